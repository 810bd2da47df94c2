//! A report of kept runs is never stale, partial or flattering.

use crate::{Desk, wait_until};

#[test]
fn an_entry_that_failed_has_no_figures() {
    let desk = Desk::new();
    desk.write(
        "once.sh",
        "case $1 in *throwaway*) exit 1;; esac; mkdir once && exec gridlock-judge",
    );
    let table = desk.ends(1, "gridlock bench --solver gridlock-judge --solver 'sh once.sh {case}' --seeds 1..4 --rounds 1 --format csv");
    assert!(table.ends_with(",sh once.sh {case},1,,,,,,,,,,,3 crashed\n"), "{table}");
}

#[test]
fn merges_respect_the_lock() {
    let desk = Desk::new();
    desk.out("for i in 1 2 3 4; do gridlock bench --seeds 1..20 --rounds 2 --shard $i/4 --output part$i; done");
    desk.out("for i in 1 2 3 4; do gridlock bench merge part$i --output all & done; wait; gridlock bench merge part1 --output all");
    assert_eq!(desk.read("all").lines().count(), 40);

    desk.write(
        "slow.sh",
        "touch began; while [ ! -e go ]; do sleep 0.05; done; exec gridlock-judge",
    );
    let mut live =
        desk.spawn("gridlock bench --solver 'sh slow.sh' --seeds 1..2 --rounds 1 --output live");
    wait_until(|| desk.path("began").exists());
    desk.fails(2, "gridlock bench merge part1 --output live", "another run is writing");
    desk.write("go", "");
    assert!(live.wait().unwrap().success() && desk.read("live").lines().count() == 2);
}

#[test]
fn a_resume_notices_a_change_in_any_file_that_the_command_names() {
    for solver in [
        "--solver 'sh s.sh'",
        "--solver 'sh -c \"sh s.sh\"'",
        "--solver 'gridlock solve --config k.toml'",
        "--solver 'gridlock solve --config=k.toml'",
        "--solver gridlock-judge --translate 'sh t.sh'",
    ] {
        let (desk, bench) =
            (Desk::new(), format!("gridlock bench {solver} --seeds 1 --rounds 1 --output runs"));
        desk.out(&format!(
            "echo gridlock-judge > s.sh; echo cat > t.sh; touch k.toml; {bench}; {bench}"
        ));
        desk.fails(2, &format!("echo | tee -a s.sh t.sh >> k.toml; {bench}"), "has changed");
    }
}

#[test]
fn a_longer_timeout_runs_again_what_timed_out() {
    let desk = Desk::new();
    desk.write("s.sh", "[ -e quick ] || sleep 1000; exec gridlock-judge");
    let bench = "gridlock bench --solver 'sh s.sh' --seeds 1..2 --rounds 1 --output runs --timeout";
    for _ in 0..2 {
        assert!(desk.ends(1, &format!("{bench} 50ms")).ends_with("2 timed-out\n"));
    }
    desk.out(&format!("touch quick; {bench} 10m; {bench} 20m; gridlock bench report runs"));
    assert_eq!(desk.read("runs").lines().count(), 4);
}

#[test]
fn times_of_separate_batches_are_not_paired() {
    let desk = Desk::new();
    let bench = "gridlock bench --seeds 1..8 --rounds 1 --solver gridlock-judge";
    desk.out(&format!("{bench} --output runs; {bench} --output later"));
    for command in [
        "gridlock bench compare runs later",
        &format!("{bench} --solver 'gridlock-judge -' --output runs"),
    ] {
        assert!(desk.out(command).ends_with("+0.00 (the same on all 8 cases)  not interleaved\n"));
    }
}

#[test]
fn an_effort_needs_a_config() {
    Desk::new().fails(2, "gridlock bench --effort '--beam 10'", "--config");
}

#[test]
fn a_longer_timeout_runs_a_translator_again() {
    let desk = Desk::new();
    desk.write("t.sh", "[ -e quick ] || sleep 1000; cat");
    let bench = "gridlock bench --translate 'sh t.sh' --seeds 1 --rounds 1 --output runs --timeout";
    assert!(desk.ends(1, &format!("{bench} 1s")).ends_with("1 timed-out\n"));
    desk.out(&format!("touch quick; {bench} 10m"));
}

#[test]
fn other_shapes_and_edited_cases_are_never_pooled() {
    let desk = Desk::new();
    let bench = "gridlock bench --rounds 1 --format csv";
    let table = desk.out(&format!(
        "{bench} --seeds 1..3 --output runs >/dev/null; {bench} --seeds 1..2 --size 8 --output runs"
    ));
    assert!(
        table.contains("; size 16 ones 64\",gridlock-judge,3,")
            && table.contains("; size 8 ones 16\",gridlock-judge,2,"),
        "{table}"
    );
    desk.out(&format!("mkdir set; cp case.txt set/1; {bench} --cases set --output one; cp small.txt set/1; {bench} --cases set --output two"));
    desk.fails(2, &format!("{bench} --cases set --output one"), "has changed since");
    assert!(desk.out("gridlock bench report one two").contains("; edited cases"));
}

#[test]
fn a_folder_may_hold_more_than_cases() {
    let desk = Desk::new();
    desk.out("mkdir set; cd set; cp ../case.txt 1.txt; cp 1.txt 1.txt~; echo 21 | tee 1.ans 1.out README; md5sum ./* > MD5SUMS");
    for (command, count) in [
        ("eval --cases set --format csv", "\n1,"),
        ("bench --cases set --rounds 1 --format csv", ",gridlock-judge,1,"),
        ("check set --runs 1", "1 of 1 cases"),
    ] {
        assert!(desk.out(&format!("gridlock {command} 2> said")).contains(count), "{command}");
        assert!(desk.read("said").contains("1.ans, 1.out, 1.txt~, README"));
    }
    desk.out("cd set; sed 2s/0/x/ 1.txt > 2.txt; md5sum ./*.txt > MD5SUMS");
    for command in ["eval --cases set", "bench --cases set", "check set"] {
        desk.fails(2, &format!("gridlock {command}"), "2.txt: line 2");
    }
}

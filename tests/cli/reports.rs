//! A report can be made again, loses nothing, and reads as a person would write it.

use std::os::unix::process::ExitStatusExt;

use crate::{Desk, wait_until};

#[test]
fn verify_prints_what_check_printed() {
    let desk = Desk::sealed();
    desk.out("cp small.txt set/unlisted.txt; echo notes > set/README; (cd set; sha256sum README case*) > published");
    for what in [
        "set --manifest published --solver gridlock-judge --solver false --overhead 1ms",
        "set",
        "set/case-002.txt --manifest published",
    ] {
        for format in ["table", "markdown", "csv", "json"] {
            let printed = desk.out(&format!(
                "gridlock check {what} --trust --runs 3 --format {format} --output result || true"
            ));
            let again = desk.out(&format!(
                "cd set; gridlock verify . ../result --manifest ../published --format {format}"
            ));
            assert_eq!(again, printed);
            assert!(!printed.contains("0ns"), "{printed}");
        }
    }
}

#[test]
fn an_interrupted_check_keeps_its_finished_rounds() {
    let desk = Desk::sealed();
    // The third round on the second case never ends.
    desk.write("s.sh", "case $1 in *002*) echo >> calls; [ $(wc -l < calls) -lt 3 ] || sleep 1000;; esac; exec gridlock-judge");
    let mut check = desk.spawn("gridlock check set --trust --runs 4 --solver 'sh s.sh {case}' --solver gridlock-judge --output result");
    wait_until(|| desk.read("calls").len() == 3);
    desk.out(&format!("kill -INT {}", check.id()));
    assert_eq!(check.wait().unwrap().signal(), Some(2));
    let result = desk.json("cat result");
    assert_eq!(result["cut_short"], true);
    for entry in result["ranking"].as_array().unwrap() {
        assert!(entry["rank"].is_null() && entry["verdict"] == "cut-short");
        assert_eq!(
            [0, 1].map(|case| entry["cases"][case]["run_seconds"].as_array().unwrap().len()),
            [4, 2]
        );
    }
    desk.fails(1, "gridlock verify set result", "cut short");
    desk.fails(1, "gridlock verify set result", "and 4 plans");
}

#[test]
fn the_logs_keep_all_that_a_failed_command_printed() {
    let desk = Desk::sealed();
    desk.write("s.sh", "seq 3000; seq 200000 >&2; exit 1");
    let check = "gridlock check set --trust --runs 1 --logs logs --solver 'sh s.sh' --name ../a --solver gridlock-judge";
    desk.ends(1, check);
    desk.ends(1, check);
    desk.out("cd logs; seq 3000 | cmp - a.case-002.txt.solver.stdout; seq 200000 | cmp - a.case-002.txt.solver-2.stderr");
    assert_eq!(desk.out("ls logs | wc -l").trim(), "8");
    desk.fails(2, "gridlock check set --logs case.txt", "cannot write the logs");
}

#[test]
fn the_table_of_cases_fits_a_terminal() {
    let solver =
        |number| format!(" --solver gridlock-judge --name the-long-name-of-entry-{number}");
    let page = Desk::sealed().out(&format!(
        "gridlock check set --trust --runs 1{}",
        String::from_iter((0..10).map(solver))
    ));
    let tables = &page[page.find("\ncase  ").unwrap()..];
    assert!(tables.lines().all(|line| line.len() <= 80) && tables.contains("rank 10\n"), "{page}");
}

#[test]
fn a_hash_of_the_other_kind_is_pointed_to_its_flag() {
    let desk = Desk::new();
    desk.fails(
        2,
        &format!("gridlock check case.txt --md5 {}", "a".repeat(64)),
        "give it to --sha256",
    );
    desk.fails(
        2,
        &format!("gridlock check case.txt --sha256 md5:{}", "a".repeat(32)),
        "give it to --md5",
    );
}

#[test]
fn a_log_keeps_the_two_ends_of_a_flood() {
    let desk = Desk::new();
    desk.write("s.sh", "seq 1000000; seq 1000000 >&2; exit 1");
    desk.ends(1, "gridlock score case.txt --runs 1 --logs logs --solver 'sh s.sh' --name a");
    let whole = desk.out("seq 1000000");
    let (start, end) = (&whole[..1 << 20], &whole[whole.len() - (1 << 20)..]);
    let log = format!("{start}\n[gridlock left out {} bytes here]\n{end}", whole.len() - (2 << 20));
    for stream in ["stdout", "stderr"] {
        assert!(desk.read(&format!("logs/a.case.txt.solver.{stream}")) == log, "{stream}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_finished_contest_is_printed_though_its_files_cannot_be_written() {
    let desk = Desk::sealed();
    let solvers = "--trust --runs 1 --solver gridlock-judge --solver 'rm -rf logs'";
    for (command, cause) in [
        ("check set --output /dev/full", "cannot write /dev/full: No space"),
        ("check set --logs logs", "cannot write the logs"),
        ("bench --cases set --logs logs", "cannot write the logs"),
    ] {
        let table = desk.ends(2, &format!("gridlock {command} {solvers} 2> said"));
        assert!(table.contains("gridlock-judge") && table.contains("rm -rf logs"), "{table}");
        assert!(desk.read("said").lines().last().unwrap().contains(cause), "{command}");
    }
    let _socket = std::os::unix::net::UnixListener::bind(desk.path("socket")).unwrap();
    desk.fails(
        2,
        "gridlock check set --trust --solver 'touch ran' --output socket",
        "cannot write",
    );
    assert!(!desk.path("ran").exists());
}

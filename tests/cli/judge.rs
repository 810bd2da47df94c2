use std::io::Write;
use std::process::{Command, Stdio};

use crate::{Desk, programs};

#[test]
fn it_prints_the_plan_of_solve() {
    let desk = Desk::new();
    for (size, seed) in [(1, 1), (16, 1), (16, 2), (17, 1), (70, 1)] {
        desk.out(&format!("gridlock gen --size {size} --seed {seed} > lock.txt"));
        let solve = |flags: &str| desk.out(&format!("gridlock solve lock.txt {flags}"));
        let plan = solve("");
        for input in [
            "lock.txt",
            "< lock.txt",
            "- < lock.txt",
            "< <(cat lock.txt)",
            "--overhead 2ms lock.txt",
        ] {
            desk.run(&format!("gridlock-judge {input}")).success().stdout(plan.clone()).stderr("");
        }
        assert_eq!(desk.out("gridlock-judge lock.txt --overhead=0"), solve("--overhead 0"));
        assert_eq!(
            desk.out("gridlock-judge lock.txt | gridlock verify lock.txt"),
            format!("{}\n", plan.lines().count())
        );
    }
}

#[test]
fn it_reads_input_that_arrives_in_pieces() {
    let desk = Desk::new();
    let mut judge = Command::new(programs().join("gridlock-judge"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let spaced =
        desk.read("case.txt").replace('0', "0 ").replace('1', "1 ").replace('\n', "   \r\n");
    for piece in spaced.as_bytes().chunks(101) {
        judge.stdin.as_mut().unwrap().write_all(piece).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    assert_eq!(
        judge.wait_with_output().unwrap().stdout,
        desk.out("gridlock-judge case.txt").as_bytes()
    );
}

/// A socket that does not block takes only part of a long plan at a time.
#[test]
#[ignore = "it is for the release build, which has no C library"]
fn it_finishes_short_writes() {
    let desk = Desk::new();
    let plan = desk.out("gridlock gen --size 420 --seed 1 | tee large.txt | gridlock-judge");
    let (ours, theirs) = std::os::unix::net::UnixStream::pair().unwrap();
    theirs.set_nonblocking(true).unwrap();
    let mut judge = Command::new(programs().join("gridlock-judge"))
        .arg(desk.path("large.txt"))
        .stdout(std::os::fd::OwnedFd::from(theirs))
        .spawn()
        .unwrap();
    assert!(plan.len() > 300_000 && std::io::read_to_string(ours).unwrap() == plan);
    assert!(judge.wait().unwrap().success());
}

#[test]
fn it_takes_no_flag_but_the_overhead() {
    let desk = Desk::new();
    desk.fails(2, "gridlock-judge --beam 2", "usage");
    desk.fails(2, "gridlock-judge case.txt case.txt", "usage");
    assert!(desk.out("gridlock-judge --help").contains("--overhead D"));
    assert_eq!(
        desk.out("gridlock-judge --version"),
        desk.out("gridlock --version").replace(' ', "-judge ")
    );
}

#[test]
fn both_programs_take_the_same_durations() {
    let desk = Desk::new();
    let judge = |text: &str| desk.out(&format!("gridlock-judge case.txt --overhead '{text}'"));
    for (text, micros) in [
        ("1.5ms", 1500),
        (".5ms", 500),
        ("1ms 500us", 1500),
        ("2MS", 2000),
        ("1µs", 1),
        ("2 msec", 2000),
        ("0.0006m", 36_000),
    ] {
        assert_eq!(judge(text), judge(&format!("{micros}us")), "{text}");
        let report =
            desk.json(&format!("gridlock score case.txt --runs 1 --json --overhead '{text}'"));
        let duration = std::time::Duration::from_micros(micros);
        assert!(
            report["clock"].as_str().unwrap().contains(&format!("plus {duration:?} ")),
            "{text}"
        );
    }
    for bad in
        ["", "2", "ms", "-1ms", "1.2.3s", "1.s", "1s 5", "2years", "99999999999999999999999s"]
    {
        for program in ["gridlock-judge", "gridlock solve"] {
            desk.fails(2, &format!("{program} case.txt --overhead='{bad}'"), "give a duration");
        }
    }
}

#[test]
fn it_reads_a_large_file_from_where_the_last_reader_stopped() {
    let desk = Desk::new();
    let plan = desk.out("gridlock gen --size 70 --seed 1 | tee large.txt | gridlock-judge");
    assert_eq!(
        desk.out("(echo 0110; cat large.txt) > led.txt; (read -r; gridlock-judge; cat) < led.txt"),
        plan
    );
}

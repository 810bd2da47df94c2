//! Outputs, streams and signals, as Linux has them.

use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::{Desk, catches, programs, wait_until};

#[test]
fn a_link_is_written_through_though_it_dangles() {
    let desk = Desk::new();
    desk.out("umask 022; mkdir far; ln -s far/hop link; ln -s plan far/hop; gridlock solve case.txt --output link");
    assert_eq!(desk.out("test -L link; test -L far/hop; gridlock verify case.txt far/plan >/dev/null; stat -c %a far/plan"), "644\n");
    desk.fails(2, "ln -s loop loop; gridlock solve case.txt --output loop", "circle");
    desk.fails(2, "gridlock solve case.txt --output new/", "it is a directory");
}

#[test]
fn a_descriptor_is_appended_to() {
    let desk = Desk::new();
    let plan = desk.out("gridlock solve case.txt");
    for (output, descriptor) in
        [("/dev/stdout", 1), ("/dev/stderr", 2), ("/proc/self/fd/2", 2), ("log", 1)]
    {
        let solve = format!("gridlock solve case.txt --quiet --output {output}");
        desk.out(&format!("{{ echo one >&{descriptor}; {solve}; echo two >&{descriptor}; }} {descriptor}>log; {solve} {descriptor}>>log"));
        assert_eq!(desk.read("log"), format!("one\n{plan}two\n{plan}"), "{output}");
    }
    assert_eq!(
        desk.out("echo one >log; gridlock solve case.txt --output /dev/fd/7 7>>log; cat log"),
        format!("one\n{plan}")
    );
}

#[test]
fn an_output_that_is_an_input_or_no_file_is_refused_before_any_work() {
    let desk = Desk::new();
    desk.out("ln case.txt twin; touch a.toml; gridlock bench --seeds 1 --rounds 1 --output runs");
    let state = || desk.out("ls -A; cat ./*");
    let before = state();
    let bench = "gridlock bench --seeds 1 --solver 'touch ran'";
    for (command, cause) in [
        ("gridlock solve --output case.txt < case.txt".into(), "also an input"),
        ("gridlock solve case.txt --output twin".into(), "also an input"),
        ("gridlock solve --config a.toml --print-config --output a.toml".into(), "also an input"),
        ("gridlock replay --html case.txt < case.txt".into(), "also an input"),
        ("gridlock tune --output new --journal ./new".into(), "also an input"),
        ("gridlock tune --config a.toml --output a.toml".into(), "also an input"),
        ("gridlock tune --config a.toml --journal a.toml".into(), "also an input"),
        ("gridlock bench report runs --plot runs".into(), "also an input"),
        ("gridlock bench merge runs --output runs".into(), "also an input"),
        (format!("{bench} --output new --plot new"), "also an input"),
        (format!("{bench} --output new --plot nowhere/plot.svg"), "cannot write nowhere/plot.svg"),
        (format!("{bench} --output /dev/stdout"), "must be a file"),
        (format!("{bench} --output -"), "cannot write `-`"),
        (format!("{bench} --plot -"), "cannot write `-`"),
        ("gridlock tune --output -".into(), "cannot write `-`"),
        ("gridlock tune --journal -".into(), "cannot write `-`"),
        ("gridlock seal -".into(), "cannot write `-`"),
    ] as [(String, _); _]
    {
        desk.fails(2, &command, cause);
        assert_eq!(state(), before, "{command}");
    }
    assert_eq!(desk.out("gridlock bench merge runs --output -"), desk.read("runs"));
}

#[test]
fn a_closed_standard_output_is_an_error() {
    let desk = Desk::new();
    for command in ["solve case.txt --time 10m", "gen", "gen <&-"] {
        desk.fails(2, &format!("gridlock {command} >&-"), "cannot write to standard output");
    }
    desk.out("gridlock gen 1<>/dev/null; gridlock solve case.txt --output plan >&- 2>&-; gridlock verify case.txt plan");
}

#[test]
fn streams_that_do_not_block_are_waited_for() {
    let desk = Desk::new();
    let plan = desk.out("gridlock gen --size 500 --seed 1 | tee large.txt | gridlock solve");
    let (mut ours, theirs) = UnixStream::pair().unwrap();
    theirs.set_nonblocking(true).unwrap();
    let (input, output) = (OwnedFd::from(theirs.try_clone().unwrap()), OwnedFd::from(theirs));
    let mut solver = Command::new(programs().join("gridlock"))
        .args(["solve", "--quiet"])
        .stdin(input)
        .stdout(output)
        .spawn()
        .unwrap();
    ours.write_all(desk.read("large.txt").as_bytes()).unwrap();
    ours.shutdown(std::net::Shutdown::Write).unwrap();
    let mut printed = String::new();
    ours.read_to_string(&mut printed).unwrap();
    assert!(printed == plan && solver.wait().unwrap().success());
}

#[test]
fn a_signal_ends_a_wait_on_a_pipe_and_leaves_no_solver() {
    let desk = Desk::new();
    desk.out("mkfifo pipe");
    for command in ["solve pipe", "solve case.txt --output pipe"] {
        let mut waiting = desk.spawn(&format!("gridlock {command}"));
        let is_asleep = || {
            std::fs::read_to_string(format!("/proc/{}/stat", waiting.id()))
                .unwrap()
                .contains(") S ")
        };
        wait_until(|| catches(&waiting, 2) && is_asleep());
        desk.out(&format!("kill -INT {}", waiting.id()));
        assert_eq!(waiting.wait().unwrap().signal(), Some(2));
    }
    desk.write("hang.sh", "sleep 1000 & echo $! > child; wait");
    let mut score = desk.spawn("gridlock score case.txt --solver 'sh hang.sh'");
    wait_until(|| desk.read("child").ends_with('\n'));
    desk.out(&format!("kill -TERM {}", score.id()));
    assert_eq!(score.wait().unwrap().signal(), Some(15));
    wait_until(|| desk.out("ps -o stat= -p $(cat child) | grep -v Z || true").is_empty());
}

#[test]
fn a_hang_up_is_ignored_under_nohup() {
    let desk = Desk::new();
    let mut solver = desk.spawn("nohup gridlock solve case.txt --time 10m");
    wait_until(|| crate::has_been_busy(&solver));
    assert!(catches(&solver, 15) && !catches(&solver, 1));
    solver.kill().and_then(|()| solver.wait()).unwrap();
}

#[test]
fn an_error_states_its_cause_once_and_names_the_file() {
    let desk = Desk::new();
    desk.out("touch inert; head -4 small.txt > a; head -16 case.txt > b");
    for (command, file, cause) in [
        ("score case.txt --solver ./inert", "inert", "Permission denied"),
        ("solve a --target b", "a and b", "sizes differ"),
    ] {
        let message = desk.ends(2, &format!("gridlock {command} 2>&1"));
        assert!(message.contains(file) && message.matches(cause).count() == 1, "{message}");
    }
}

#[test]
fn the_longest_name_is_written() {
    Desk::new().out("name=$(printf %0255d 0); gridlock solve case.txt --output $name; gridlock verify case.txt $name");
}

/// Only root can make a file that is another user's.
#[test]
fn another_users_file_in_a_sticky_folder_is_refused_before_the_search() {
    let desk = Desk::new();
    if desk.out("id -u") == "0\n" {
        desk.out("chmod 1777 .; touch theirs; chmod 666 theirs; cp \"$(command -v gridlock)\" .");
        let solve = "setpriv --reuid 65534 ./gridlock solve case.txt --time 10m --output theirs";
        desk.fails(2, solve, "may not be replaced");
        assert_eq!(desk.out("ls -A"), "case.txt\ngridlock\nsmall.txt\ntheirs\n");
    }
}

#[test]
fn a_replay_writes_a_page_and_a_still_together() {
    let desk = Desk::new();
    assert_eq!(desk.out("gridlock replay small.txt --html page --svg still"), "");
    assert!(desk.read("page").contains("<html") && desk.read("still").contains("<svg"));
}

#[test]
fn a_replays_two_pictures_need_two_places() {
    let desk = Desk::new();
    for flags in
        ["--html a --svg a", "--html a --svg ./a", "--html - --svg -", "--html - --svg /dev/stdout"]
    {
        desk.fails(
            2,
            &format!("gridlock replay case.txt {flags}"),
            "--html and --svg name the same",
        );
    }
    assert!(!desk.path("a").exists());
}

#[test]
fn a_plan_too_long_for_a_still_is_pointed_to_the_page_if_that_can_show_it() {
    let desk = Desk::new();
    for (size, remedy) in [(64, "; --html can show it"), (65, "; `gridlock verify`")] {
        desk.fails(
            2,
            &format!("gridlock gen --size {size} --seed 1 | gridlock replay --svg a"),
            remedy,
        );
    }
}

#[test]
fn a_plan_in_json_that_was_cut_off_is_called_incomplete() {
    let desk = Desk::new();
    desk.out("gridlock solve case.txt --json --output whole");
    for command in ["verify", "replay"] {
        for length in [1, 40, 300] {
            desk.fails(
                1,
                &format!("head -c {length} whole | gridlock {command} case.txt -"),
                "the JSON is incomplete",
            );
        }
    }
}

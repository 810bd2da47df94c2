use crate::Desk;

const PLANNERS: [&str; 2] = ["gridlock-judge", "gridlock solve --quiet"];

#[test]
fn bad_input_is_refused_by_both_programs() {
    let desk = Desk::new();
    desk.write("deep", "[".repeat(1_000_000));
    for program in PLANNERS {
        desk.fails(2, &format!("{program} missing.txt"), "missing.txt: No such file");
        desk.fails(2, &format!("{program} ."), "Is a directory");
        desk.fails(2, &format!("{program} < /dev/null"), "no board found");
        desk.fails(
            2,
            &format!("printf '10\\n0O\\n\\n10\\n00' | {program}"),
            "line 2, column 2: `O`",
        );
        desk.fails(
            2,
            &format!("printf '10\\n01\\n\\n10\\n00' | {program}"),
            "start has 2 ones and the target has 1",
        );
        desk.fails(2, &format!("{program} deep"), "nest too deeply");
        desk.fails(2, &format!("{program} /dev/zero"), "limit of 64 MiB");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::new();
    desk.out("gridlock gen --size 300 --seed 1 > large.txt");
    let is_bare = desk.out("grep -c GLIBC \"$(command -v gridlock-judge)\" || true") == "0\n";
    for command in
        ["gridlock-judge large.txt", "gridlock solve --quiet large.txt", "gridlock gen --size 400"]
    {
        // Only the timed program, where it has no C library, leaves SIGPIPE to end it.
        let killed = if is_bare && command.starts_with("gridlock-judge") { 141 } else { 0 };
        for (signal, code) in [("default", killed), ("ignore", 0)] {
            desk.run(&format!("env --{signal}-signal=PIPE {command} | head -1 > first"))
                .code(code)
                .stderr("");
            assert_eq!(desk.read("first").lines().count(), 1);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_is_an_error_and_leaves_the_earlier_file_whole() {
    let desk = Desk::new();
    for program in PLANNERS {
        desk.fails(2, &format!("{program} case.txt > /dev/full"), "No space left");
    }
    desk.fails(
        2,
        "gridlock solve case.txt --output nowhere/plan.txt",
        "cannot write nowhere/plan.txt",
    );
    desk.fails(2, "gridlock solve case.txt --output .", "it is a directory");
    desk.fails(2, "gridlock solve case.txt --output ./case.txt", "also an input");
    desk.write("plan.txt", "earlier");
    desk.fails(
        2,
        "trap '' XFSZ; ulimit -f 0; gridlock solve case.txt --output plan.txt",
        "cannot write",
    );
    assert_eq!(
        (desk.read("plan.txt"), desk.out("ls -A")),
        ("earlier".into(), "case.txt\nplan.txt\nsmall.txt\n".into())
    );
}

#[test]
fn an_output_that_is_a_pipe_or_a_link_stays_one() {
    let desk = Desk::new();
    desk.out("mkfifo pipe; gridlock solve case.txt --output pipe & gridlock verify case.txt pipe; test -p pipe");
    desk.out("touch real; ln -s real link; gridlock solve case.txt --output link; test -L link; gridlock verify case.txt real");
}

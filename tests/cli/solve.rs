use std::os::unix::process::ExitStatusExt;

use crate::{Desk, ROOT, wait_until};

#[test]
fn the_challenges_worked_plans_verify() {
    for (example, steps) in [(1, "2\n"), (2, "5\n")] {
        assert_eq!(
            Desk::new().out(&format!(
                "gridlock verify '{ROOT}'/bench-inputs/examples/example-{example}.{{txt,plan}}"
            )),
            steps
        );
    }
}

#[test]
fn verify_names_the_bad_line_or_the_wrong_cells() {
    let desk = Desk::new();
    desk.fails(
        1,
        "printf '# a plan\\n\\nrotate-left 0 0 1 2\\nnonsense' | gridlock verify small.txt",
        "line 3: rotate-left needs a square",
    );
    desk.fails(
        1,
        "gridlock verify small.txt /dev/null",
        "8 cells are still wrong, at (row, column) (0, 0) (0, 3)",
    );
    desk.fails(2, "gridlock verify - - < small.txt", "cannot both");
    assert_eq!(desk.out("printf '\\xef\\xbb\\xbf Cycle-Up 0 0 3 3 5\\r\\rCYCLE-DOWN\\t0 1 3 2 2 ' | gridlock verify small.txt"), "2\n");
}

#[test]
fn a_seed_gives_the_same_case_in_every_release() {
    let desk = Desk::new();
    assert_eq!(desk.out("gridlock gen --seed 1"), desk.read("case.txt"));
    assert_eq!(
        desk.out("gridlock gen --size 4 --ones 5 --seed 7 --scramble 12"),
        "0011\n0001\n0000\n1100\n\n1001\n1000\n0001\n0001\n"
    );
    assert_ne!(desk.out("gridlock gen"), desk.out("gridlock gen"));
    desk.fails(2, "gridlock gen --size 3 --ones 10", "does not fit");
    desk.fails(2, "gridlock gen --size 1025", "1024");
}

#[test]
fn solve_reports_its_score_and_its_effort() {
    let desk = Desk::new();
    let report = desk.out("gridlock solve case.txt --overhead 50ms 2>&1 >plan.txt");
    let steps = desk.out("gridlock verify case.txt plan.txt");
    assert!(
        report.starts_with(&format!("{} steps × (", steps.trim()))
            && report.contains("+ 50ms overhead) = score")
            && report.contains("clock:")
    );
    desk.run("gridlock solve --quiet --time 20ms < case.txt | gridlock verify case.txt")
        .success()
        .stderr("");

    let answer = desk
        .json("gridlock solve case.txt --beam 5 --json --output answer.json && cat answer.json");
    let lines: Vec<_> =
        answer["plan"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
    assert_eq!(desk.out("gridlock solve case.txt --beam 5").lines().collect::<Vec<_>>(), lines);
    assert_eq!(
        (answer["steps"].as_u64(), answer["optimal"].as_bool()),
        (Some(lines.len() as u64), Some(false))
    );
    assert!(
        (answer["score"].as_f64().unwrap()
            - lines.len() as f64 * answer["wall_seconds"].as_f64().unwrap())
        .abs()
            < 1e-9
    );
}

#[test]
fn a_given_overhead_counts_in_the_score() {
    let answer = Desk::new().json("gridlock solve case.txt --beam 1 --overhead 10s --json");
    let [steps, wall, score] =
        ["steps", "wall_seconds", "score"].map(|key| answer[key].as_f64().unwrap());
    assert!((score - steps * (wall + 10.0)).abs() < 1e-6);
}

#[cfg(target_os = "linux")]
#[test]
fn a_timed_search_keeps_within_the_memory_that_the_system_gives() {
    let desk = Desk::new();
    desk.out("(ulimit -v 40000; gridlock solve case.txt --time 2s) | gridlock verify case.txt");
    desk.fails(
        2,
        "ulimit -v 40000; gridlock solve case.txt --beam 500000",
        "the system will not give",
    );
}

#[test]
fn the_boards_may_be_in_two_files() {
    let script = "head -4 small.txt > a; tail -4 small.txt > b; gridlock solve a --target b | gridlock verify small.txt";
    Desk::new().run(script).success();
}

#[test]
fn optimal_is_claimed_only_when_proven() {
    let desk = Desk::new();
    let answer = desk.json("gridlock solve small.txt --optimal --time 10m --json");
    assert_eq!((answer["steps"].as_u64(), answer["optimal"].as_bool()), (Some(2), Some(true)));
    desk.ends(1, "gridlock solve case.txt --optimal --time 50ms --quiet > plan.txt 2> report");
    let steps = desk.out("gridlock verify case.txt plan.txt");
    assert!(desk.read("report").contains(&format!(", at most {} steps", steps.trim())));
}

#[test]
fn flags_override_the_config() {
    let desk = Desk::new();
    desk.write("a.toml", "version = 1\nslack = 1\nheights = 2\n");
    let config =
        desk.out("gridlock solve --config a.toml --heights 5 --hull-cells -3 --print-config");
    assert!(
        ["\nslack = 1\n", "\nheights = 5\n", "\nhull-cells = -3\n"]
            .iter()
            .all(|line| config.contains(line))
    );
    for (flags, cause) in [
        ("--hull-bits NaN", "hull-bits"),
        ("--slack 9", "from 0 to 3"),
        ("--beam 0", "--beam"),
        ("--time 5", "--time"),
        ("--memory lots", "--memory"),
        ("--beam 100000 --memory 1MiB", "raise --memory"),
        ("--config small.txt", "small.txt: line 1"),
    ] {
        desk.fails(2, &format!("gridlock solve case.txt {flags}"), cause);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_prints_the_best_plan() {
    let desk = Desk::new();
    desk.out("gridlock gen --size 300 --seed 1 > large.txt");
    for (signal, case) in [(2, "case.txt"), (15, "large.txt"), (1, "case.txt")] {
        let solver = desk
            .spawn(&format!("env --default-signal gridlock solve {case} --time 10m > plan.txt"));
        wait_until(|| crate::has_been_busy(&solver));
        desk.out(&format!("kill -{signal} {}", solver.id()));
        assert_eq!(ExitStatusExt::signal(&solver.wait_with_output().unwrap().status), Some(signal));
        desk.out(&format!("gridlock verify {case} plan.txt"));
    }
}

#[test]
fn gridlock_says_which_board_it_took_as_the_start() {
    let desk = Desk::new();
    let told =
        |text: &str| desk.out(&format!("printf '{text}' | gridlock solve --quiet 2>&1 >/dev/null"));
    assert!(
        told("Target:\\n10\\n00\\nStart:\\n01\\n00")
            .contains("took the second board of standard input as the start")
    );
    assert!(
        told("old:\\n10\\n00\\nnew:\\n01\\n00")
            .contains("took the first board of standard input as the start")
    );
    assert_eq!(told("Start:\\n10\\n00\\nTarget:\\n01\\n00"), "");
}

#[test]
fn replay_marks_the_block_and_the_wrong_cells_without_colour() {
    let desk = Desk::new();
    let shown = desk
        .ends(1, "printf 'cycle-up 0 1 1 2 1 # \\xc2\\x9b\\nspin' | gridlock replay small.txt -");
    assert!(shown.contains("Step 1 of 1: Cycle rows 0 to 1, columns 1 to 2 up by 1 (cycle-up 0 1 1 2 1)  # \\u{9b}\n"), "{shown}");
    assert!(
        shown.contains("  0  1*[0 0 ]1*   1*[1*1*]1*\n")
            && shown.contains("Line 2 of the plan is bad"),
        "{shown}"
    );
    let shown = desk.out("gridlock replay case.txt");
    assert!(shown.contains("The lock is open after") && !shown.contains('\x1b'));
    desk.fails(
        2,
        "gridlock gen --size 65 | gridlock replay --html page.html",
        "too many steps or cells to show",
    );
}

#[test]
fn every_help_has_an_example() {
    let desk = Desk::new();
    let commands = desk.out("for c in '' bench; do gridlock $c -h | sed -n \"/^Commands:/,/^$/s/^  \\([a-z]\\+\\) .*/$c \\1/p\"; done");
    assert!(commands.lines().count() > 16, "{commands}");
    for command in commands.lines().filter(|command| !command.ends_with("help")) {
        assert!(desk.out(&format!("gridlock {command} -h")).contains("\nExample"), "{command}");
    }
}

#[test]
fn the_man_page_and_completions_cover_the_flags() {
    for command in ["gridlock man | tr -d '\\\\'", "gridlock completions bash"] {
        let text = Desk::new().out(command);
        assert!(["--hull-bits", "--shard", "--md5"].iter().all(|flag| text.contains(flag)));
    }
}

#[test]
fn the_trace_follows_the_steps_as_they_were_planned() {
    let desk = Desk::new();
    desk.out("gridlock gen --size 20 --seed 1 > large.txt; gridlock gen --size 200 --ones 4 --seed 1 > sparse.txt");
    for case in ["case.txt", "large.txt", "sparse.txt"] {
        let answer = desk.json(&format!("gridlock solve {case} --beam 2 --trace --json"));
        let trace = answer["trace"].as_array().unwrap();
        let lock = gridlock::Case::read(desk.read(case)).unwrap();
        let (mut boards, mut bits) = ([lock.start(), lock.target()], None);
        for step in trace {
            let moved = gridlock::Plan::read(step["move"].as_str().unwrap()).unwrap();
            boards[usize::from(step["board"] == "target")]
                .apply(moved.moves().next().unwrap())
                .unwrap();
            let cells =
                (0..lock.size()).flat_map(|row| (0..lock.size()).map(move |column| (row, column)));
            let (rows, columns): (Vec<_>, Vec<_>) = cells
                .filter(|&(row, column)| boards[0].get(row, column) != boards[1].get(row, column))
                .unzip();
            let sides = rows
                .first()
                .map(|top| [Some(top), columns.iter().min(), rows.last(), columns.iter().max()]);
            assert_eq!(
                (&step["wrong_cells"], &step["box"]),
                (&rows.len().into(), &serde_json::json!(sides))
            );
            let [left, gained] =
                ["bits_left", "bits_gained"].map(|key| step[key].as_f64().unwrap());
            assert!(
                bits.replace(left).is_none_or(|before: f64| (before - gained - left).abs() < 1e-9)
            );
            if let Some(features) =
                gridlock::Case::new(boards[0].clone(), boards[1].clone()).unwrap().features()
            {
                assert!(
                    features
                        .iter()
                        .any(|(key, value)| key == "hull-bits" && (value - left).abs() < 0.1)
                );
            }
        }
        assert!(boards[0] == boards[1] && answer["steps"] == trace.len() && bits == Some(0.0));
        assert_eq!(trace.iter().all(|step| step["fallback"] == true), case == "sparse.txt");
    }
    let table = desk.out("gridlock solve case.txt --trace --quiet 2>&1 >plan");
    assert!(
        table.starts_with("step  board")
            && table.trim().lines().count() == 1 + desk.read("plan").lines().count()
    );
    assert!(desk.json("gridlock solve case.txt --json").get("trace").is_none());
}

#[test]
fn a_scramble_can_be_kept_as_a_plan() {
    let desk = Desk::new();
    assert_eq!(
        desk.out("gridlock gen --scramble 7 --plan plan > lock; gridlock verify lock plan"),
        "7\n"
    );
    desk.fails(2, "gridlock gen --plan plan", "--scramble");
}

#[test]
fn replay_without_a_plan_shows_that_of_solve_and_says_so() {
    let desk = Desk::new();
    assert_eq!(
        desk.out("gridlock replay case.txt 2> said"),
        desk.out("gridlock solve case.txt | gridlock replay case.txt -")
    );
    assert!(desk.read("said").contains("`gridlock solve` prints"));
}

#[test]
fn a_report_in_json_serves_as_a_plan() {
    let desk = Desk::new();
    let steps = desk.json("gridlock solve case.txt --json | tee report")["steps"].clone();
    assert_eq!(
        desk.json("gridlock replay case.txt report >&2; gridlock verify case.txt report"),
        steps
    );
}

#[test]
fn a_plan_that_ends_in_a_nul_is_malformed() {
    let script = "printf 'rotate-180 0 0 1 1\\n\\0' | gridlock verify small.txt";
    Desk::new().fails(1, script, "column 1 has a NUL byte");
}

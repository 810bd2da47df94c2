//! One clock and one planner, whichever command is asked.

use crate::{Desk, ROOT};

#[test]
fn with_no_flags_every_command_takes_the_timed_programs_steps() {
    let desk = Desk::new();
    for family in ["random", "block", "blobs", "tiling"] {
        let report = desk.json(&format!("gridlock eval --family {family} --seeds 1..4 --json"));
        for seed in 1..=4 {
            let plan = desk.out(&format!(
                "gridlock gen --family {family} --seed {seed} | tee lock | gridlock-judge"
            ));
            assert_eq!(desk.out("gridlock solve lock"), plan);
            assert_eq!(report["rows"][0]["cases"][seed - 1]["steps"], plan.lines().count());
        }
    }
}

#[test]
fn a_given_overhead_is_told_to_our_own_solvers_alone() {
    let desk = Desk::new();
    desk.out("mkdir set; cp case.txt set; touch empty.toml");
    let steps = |command: &str| desk.out(&format!("{command} case.txt")).lines().count();
    let [hurried, plain] = ["gridlock-judge --overhead 0", "gridlock-judge"].map(steps);
    assert_ne!(hurried, plain);
    for (flags, steps) in [
        ("", plain),
        ("--overhead 0", hurried),
        ("--overhead 0 --solver 'gridlock solve --quiet'", hurried),
        ("--overhead 0 --solver 'gridlock-judge --overhead 2ms'", plain),
        ("--overhead 0 --solver 'env gridlock-judge'", plain),
    ] {
        let score = desk.json(&format!("gridlock score case.txt --runs 1 --json {flags}"));
        assert_eq!(score["steps"], steps as f64, "{flags}");
    }
    for (flags, steps) in [("", plain), ("--overhead 0", hurried)] {
        let bench = "gridlock bench --config empty.toml --cases set --rounds 1 --format csv";
        assert!(
            desk.out(&format!("{bench} {flags}"))
                .contains(&format!(",gridlock solve --config empty.toml,1,{steps},"))
        );
    }
}

#[test]
fn the_effort_picks_the_set_that_is_printed() {
    let desk = Desk::new();
    let printed = |flags: &str| desk.out(&format!("gridlock solve --print-config {flags}"));
    let (narrow, wide) =
        (printed(&format!("--time 1s --config '{ROOT}/judge.toml'")), printed("--time 1s"));
    assert_ne!(narrow, wide);
    for flags in ["", "--overhead 0", "--overhead 200ms", "--beam 10", "--restarts 3"] {
        assert_eq!(printed(flags), narrow, "{flags}");
    }
    for flags in ["--beam 1000", "--optimal"] {
        assert_eq!(printed(flags), wide, "{flags}");
    }
    for effort in ["", "--beam 100"] {
        desk.write("printed.toml", printed(effort));
        let solve = format!("gridlock solve case.txt {effort}");
        assert_eq!(desk.out(&format!("{solve} --config printed.toml")), desk.out(&solve));
        assert!(
            printed(&format!("{effort} --config printed.toml --slack 1")).contains("\nslack = 1\n")
        );
    }
}

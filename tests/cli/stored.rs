//! Files that the first release wrote, which every later one must open whole.

use crate::Desk;

#[test]
fn a_config_keeps_every_value() {
    let (desk, config) = (Desk::new(), include_str!("stored/config-v1.toml"));
    desk.write("old.toml", config);
    let printed = desk.out("gridlock solve --config old.toml --print-config");
    for setting in config.lines().filter(|line| !line.starts_with('#')) {
        assert!(printed.lines().any(|line| line == setting), "{setting}");
    }
}

#[test]
fn kept_runs_are_reported() {
    let desk = Desk::new();
    desk.write("runs", include_str!("stored/bench-v1.jsonl"));
    assert!(desk.out("gridlock bench report runs --format csv").contains(",tuned.toml,2,21,21,"));
}

#[test]
fn a_tuning_resumes_though_the_keys_and_defaults_have_changed() {
    let (desk, journal) = (Desk::new(), include_str!("stored/tune-v1.jsonl"));
    desk.write("tuned.toml.jsonl", journal);
    desk.write("other.toml", "squares = 0");
    for other in ["--config other.toml", "--only squares", "--seed 1"] {
        desk.fails(2, &format!("gridlock tune --size 6 {other}"), "holds another job");
    }
    for _ in 0..2 {
        let report = desk.out("gridlock tune --size 6 --time 200ms 2>&1");
        assert!(report.contains("resuming after round"), "{report}");
    }
    assert!(desk.read("tuned.toml.jsonl").starts_with(journal));
}

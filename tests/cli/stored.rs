//! Files that the first release wrote, which every later one must open whole.

use crate::Desk;

#[test]
fn a_config_keeps_every_value() {
    let (desk, config) = (Desk::new(), include_str!("stored/config-v1.toml"));
    desk.write("old.toml", config);
    let printed = desk.out("gridlock solve --config old.toml --print-config");
    let reread = gridlock::Heuristics::read(printed).unwrap();
    for (key, value) in config.lines().skip(1).filter_map(|line| line.split_once(" = ")) {
        assert_eq!(reread.get(key).unwrap().to_string(), value, "{key}");
    }
}

#[test]
fn former_names_work_wherever_keys_do() {
    let desk = Desk::new();
    for (former, name) in [
        ("doubt", "futility-margin"),
        ("hope", "scan-cutoff"),
        ("hope-growth", "scan-cutoff-growth"),
        ("hope-decay", "scan-cutoff-decay"),
        ("favour", "rank-exponent"),
        ("promise-gain", "cost-per-score"),
        ("comb-one-in", "exhaustive-one-in"),
        ("narrowest-turn", "narrowest-half-turn"),
    ] {
        for given in [format!("--{former} 1"), format!("--config <(echo {former} = 1)")] {
            assert!(
                desk.out(&format!("gridlock solve {given} --print-config"))
                    .contains(&format!("\n{name} = 1\n"))
            );
        }
        desk.out(&format!(
            "gridlock tune --only {former} --time 0 --size 4 --output {former}.toml"
        ));
    }
}

#[test]
fn a_bench_resumes_and_its_batches_are_told_apart() {
    let desk = Desk::new();
    desk.write("s.sh", "exec gridlock-judge");
    let bench = |solver: &str, seeds: &str| {
        format!("gridlock bench {solver} --seeds {seeds} --rounds 2 --output runs")
    };
    desk.out(&bench("--solver 'sh s.sh' --solver gridlock-judge", "1..3"));
    desk.out(&bench(
        "--solver 'sh s.sh' --solver gridlock-judge --solver 'gridlock-judge -'",
        "1..3",
    ));
    // Without the keys that the first release did not write.
    desk.out(r#"sed -i.bak -E 's/,"files":\{[^}]*\}//; s/,"sitting":"[^"]*"//' runs"#);
    let report = desk.out(&bench("--solver 'sh s.sh' --solver gridlock-judge", "1..4"));
    let rows: Vec<_> = report.lines().skip(2).collect();
    assert_eq!((rows.len(), desk.read("runs").lines().count()), (3, 18 + 4), "{report}");
    assert_eq!([rows[1], rows[2]].map(|row| row.ends_with("not interleaved")), [false, true]);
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

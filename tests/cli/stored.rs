//! Files that a release wrote, which every later one must open whole.

use crate::Desk;

#[test]
fn a_config_keeps_every_value() {
    let (desk, config) = (Desk::new(), include_str!("stored/config-v1.toml"));
    desk.write("old.toml", config);
    let printed = desk.out("gridlock solve --config old.toml --print-config");
    let [stored, reread] = [config, &printed].map(|text| gridlock::Heuristics::read(text).unwrap());
    assert_eq!(
        stored.over(reread.over(gridlock::config::WIDE)),
        reread.over(gridlock::config::NARROW)
    );
    assert!(printed.contains("\nrank-exponent = 11\n") && printed.contains("\nanchors = 6\n"));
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
    desk.out(r#"sed -i.bak -E 's/,"files":\{[^}]*\}//; s/,"sitting":"[^"]*"//; s/"version":2/"version":1/' runs"#);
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
fn kept_failures_keep_their_verdicts_and_their_set() {
    let desk = Desk::new();
    desk.write("runs", include_str!("stored/bench-v1-failed.jsonl"));
    let table = desk.ends(1, "gridlock bench --seeds 1 --size 4 --runs 1 --output later >&2; gridlock bench report runs later");
    assert!(
        table.contains("; size 16 ones 64\n") && table.contains("2 unreadable-plan"),
        "{table}"
    );
    desk.write("runs", include_str!("stored/bench-v2.jsonl"));
    assert!(desk.ends(1, "gridlock bench report runs").contains("1 build-failed"));
}

fn verify() -> String {
    format!("gridlock verify '{}/bench-inputs/sealed' result", crate::ROOT)
}

#[test]
fn a_result_with_runs_is_verified() {
    let desk = Desk::new();
    for result in
        [include_str!("stored/result-v1-runs.json"), include_str!("stored/result-v2.json")]
    {
        desk.write("result", result);
        assert_eq!(desk.out(&verify()), "result is true to 5 cases, with 10 plans\n");
        desk.write("result", result.replace("\"rank\":2", "\"rank\":1"));
        desk.fails(1, &verify(), "rank");
    }
}

#[test]
fn a_published_page_is_printed_again() {
    let desk = Desk::new();
    desk.write("result", include_str!("stored/result-v2.json"));
    let page = desk.out(&format!("{} --format markdown", verify()));
    assert_eq!(page, include_str!("stored/result-v2.md"));
}

#[test]
fn a_config_that_a_journal_names_by_its_path_resumes() {
    let desk = Desk::new();
    let bench = "gridlock bench --config k.toml --seeds 1..2 --runs 1 --output runs --json";
    desk.out(&format!("touch k.toml; {bench}; sed -i.bak 's/gridlock solve --config //' runs"));
    assert_eq!(desk.json(bench)["rows"][0]["solver"], "k.toml");
    assert_eq!(desk.read("runs").lines().count(), 2);
}

#[test]
fn a_result_without_runs_has_its_hashes_and_plans_checked() {
    let (desk, result) = (Desk::new(), include_str!("stored/result-v1.json"));
    desk.write("result", result);
    desk.fails(1, &verify(), "checked: the hashes of 5 cases, and 10 plans\n");
    desk.fails(1, &verify(), "not checked: its figures and ranks, as it holds no runs");
    desk.write("result", result.replace("cycle-left 4 5 12 14 3", "cycle-left 4 5 12 14 2"));
    desk.fails(1, &verify(), "on case-001.txt: after 21 steps");
}

#[test]
fn a_tuning_resumes_from_the_champion_of_another_objective() {
    let (desk, journal) = (Desk::new(), include_str!("stored/tune-v1.jsonl"));
    desk.write("tuned.toml.jsonl", journal);
    desk.fails(2, "gridlock tune --size 6 --seed 1", "holds another job");
    let report = desk.out("gridlock tune --size 6 --time 0 2>&1");
    assert!(report.contains("resuming after") && report.contains("family `random`"), "{report}");
    let kept = desk.read("tuned.toml.jsonl");
    let round: serde_json::Value =
        serde_json::from_str(kept.strip_prefix(journal).unwrap()).unwrap();
    assert!(round["champion"].as_str().unwrap().contains("\nbox-root = 9004\n"), "{round}");
}

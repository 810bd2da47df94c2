//! The tuner: what it looks for, what it says, and what it leaves alone.

use std::os::unix::process::ExitStatusExt;

use crate::{Desk, wait_until};

/// Runs a tuning until its journal has a whole round that passes the test, and kills it.
fn tune_until(desk: &Desk, command: &str, is_awaited: impl Fn(&str) -> bool) {
    let mut tuning = desk.spawn(&format!("{command} --time 1m"));
    let is_last = |round: &str| round.ends_with('\n') && is_awaited(round);
    wait_until(|| desk.read("tuned.toml.jsonl").split_inclusive('\n').any(is_last));
    tuning.kill().and_then(|()| tuning.wait()).unwrap();
}

/// A `--time` that leaves a resumed tuning a second or two.
fn a_little_longer(desk: &Desk) -> String {
    let seconds =
        |line: &str| serde_json::from_str::<serde_json::Value>(line).ok()?["seconds"].as_f64();
    let spent: f64 = desk.read("tuned.toml.jsonl").lines().filter_map(seconds).sum();
    format!("--time {:.0}ms", 1e3 * spent + 3e3)
}

#[test]
fn a_killed_tuning_resumes_and_mends_a_bad_config() {
    let desk = Desk::new();
    desk.write("bad.toml", "half-turns = 0\n");
    let tune = "gridlock tune --config bad.toml --only half-turns --size 10";
    tune_until(&desk, tune, |round| round.contains("half-turns = 1"));
    let report = desk.out(&format!("{tune} {} 2>&1", a_little_longer(&desk)));
    for said in [
        "resuming after",
        "plan ms",
        "\nrandom ",
        "\ntiling ",
        "a gain, as its score is lower. Wrote the winner",
    ] {
        assert!(report.contains(said), "{report}");
    }
    assert_eq!(
        desk.out("gridlock solve --config tuned.toml --print-config"),
        desk.out("gridlock solve --print-config")
    );
    desk.fails(2, &format!("{tune} --beam 2"), "holds another job");
}

#[test]
fn a_winner_that_is_no_gain_is_not_written() {
    let desk = Desk::new();
    let tune = "gridlock tune --beam 2 --size 10 --only anchors,scan-cutoff,futility-margin";
    desk.out(&format!("{tune} --time 0; mv tuned.toml start.toml"));
    // This champion takes fewer steps, in several times as long. No time is left to descend.
    let mut round = desk.json("cat tuned.toml.jsonl");
    round["champion"] = "anchors = 32\nscan-cutoff = 400\nfutility-margin = -200".into();
    round["seconds"] = 4.0.into();
    desk.write("tuned.toml.jsonl", format!("{round}\n"));
    let report = desk.out(&format!("{tune} --time 4s"));
    assert!(report.contains("is no gain") && report.contains("Wrote the start"), "{report}");
    assert_eq!(desk.read("tuned.toml"), desk.read("start.toml"));
}

#[test]
fn only_a_named_file_or_an_untouched_output_is_replaced() {
    let (desk, tune) = (Desk::new(), "gridlock tune --size 4 --time 0");
    desk.write("tuned.toml", "slack = 1");
    desk.fails(2, tune, "tuned.toml is there already");
    assert!(desk.read("tuned.toml") == "slack = 1" && !desk.path("tuned.toml.jsonl").exists());
    desk.out(&format!("{tune} --output tuned.toml; {tune}; {tune} --journal other"));
    for edited in [desk.read("tuned.toml") + "# mine\n", "slack = 1".into()] {
        desk.write("tuned.toml", &edited);
        for flags in ["", "--output tuned.toml"] {
            desk.fails(2, &format!("{tune} {flags}"), "has been edited");
        }
        assert_eq!(desk.read("tuned.toml"), edited);
    }
}

#[test]
fn it_holds_keys_and_names_a_bad_one_before_any_work() {
    let desk = Desk::new();
    for (flags, cause) in [
        ("--only flips --hold flips", "nothing to tune"),
        ("--only flips,flops", "--only: unknown key `flops`"),
        ("--hold slack=9", "--hold: `slack` must be"),
        ("--config case.txt", "case.txt: line 1"),
    ] {
        desk.fails(2, &format!("gridlock tune {flags}"), cause);
    }
    assert!(!desk.path("tuned.toml.jsonl").exists());
    desk.out("gridlock tune --size 6 --hold squares=0,anchors --beam 1 --time 100ms");
    let keys = desk.json("head -1 tuned.toml.jsonl")["aim"]["keys"].to_string();
    assert!(keys.contains("flips") && !keys.contains("squares") && !keys.contains("rank-exponent"));
    assert!(desk.read("tuned.toml").contains("\nsquares = 0\n"));
}

#[test]
fn it_takes_a_folder_and_counts_a_case_once() {
    let desk = Desk::new();
    desk.out("mkdir same; for i in $(seq 8); do cp case.txt same/$i; done");
    desk.fails(2, "gridlock tune --cases same", "the folder has 1");
    desk.out("gridlock seal set --count 40 --size 8");
    let report = desk.out("gridlock tune --cases set --threads 1 --memory 64MiB --time 300ms");
    assert!(report.contains("on 40 cases") && !report.contains("tiling"), "{report}");
    desk.fails(2, "rm set/case-001.txt; gridlock tune --cases set", "holds another job");
    desk.fails(
        2,
        "gridlock tune --beam 100000 --memory 1MiB --output other.toml",
        "raise --memory",
    );
}

/// One case of either would take hours.
#[cfg(target_os = "linux")]
#[test]
fn a_heavy_tuning_ends_at_its_time_and_at_a_signal() {
    let (desk, tune) = (Desk::new(), "gridlock tune --size 400 --beam 1000 --memory 8GiB");
    assert!(desk.out(&format!("{tune} --time 200ms")).contains("as it is the start"));
    let tuning = desk.spawn(&format!("{tune} --time 1000m"));
    wait_until(|| crate::has_been_busy(&tuning));
    desk.out(&format!("kill -TERM {}", tuning.id()));
    assert_eq!(ExitStatusExt::signal(&tuning.wait_with_output().unwrap().status), Some(15));
}

#[test]
fn a_tuning_is_on_mixed_targets_by_default() {
    assert!(Desk::new().out("gridlock tune --time 0").contains("family `mixed`"));
}

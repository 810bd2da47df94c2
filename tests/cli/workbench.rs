use crate::{Desk, wait_until};

#[test]
fn score_multiplies_steps_by_wall_time() {
    let desk = Desk::new();
    let score = desk.json("gridlock score case.txt --runs 7 --overhead 100s --json");
    let steps = desk.out("gridlock-judge case.txt").lines().count() as f64;
    let [wall, low, high] =
        ["", "_low", "_high"].map(|end| score[format!("wall_seconds{end}")].as_f64().unwrap());
    assert!(100.0 < low && low <= wall && wall <= high && score["runs"] == 7);
    assert!((score["score"].as_f64().unwrap() - steps * wall).abs() < 1e-6);
    desk.fails(1, "gridlock score case.txt --solver false", "crashed");
    desk.fails(2, "gridlock score case.txt --solver no-such-solver", "no program");
    desk.fails(
        1,
        "gridlock score case.txt --solver 'echo $(touch ran); touch ran'",
        "without a shell",
    );
    assert!(!desk.path("ran").exists());
}

#[test]
fn each_misbehaving_solver_gets_its_verdict_and_the_run_goes_on() {
    let desk = Desk::new();
    desk.write("hang.sh", "sleep 1000 & echo $! > child; wait");
    let solvers = "--solver 'sh hang.sh' --solver 'sh -c \"kill -9 $$\"' --solver yes --solver 'echo rotate-180 0 0 1 1' --solver gridlock-judge";
    let table = desk.ends(
        1,
        &format!("gridlock bench {solvers} --seeds 1 --rounds 1 --timeout 2s --output runs"),
    );
    let rows: Vec<_> = table.lines().skip(2).collect();
    for (row, verdict) in rows.iter().zip(["1 timed-out", "1 crashed", "1 flooded", "1 wrong-plan"])
    {
        assert!(row.ends_with(verdict), "{table}");
    }
    assert_eq!(rows[4].split_whitespace().take(2).collect::<Vec<_>>(), ["gridlock-judge", "1"]);
    wait_until(|| desk.out("ps -o stat= -p $(cat child) | grep -v Z || true").is_empty());
}

#[test]
fn a_killed_bench_resumes_past_a_torn_line() {
    let desk = Desk::new();
    // The fourth run waits for the kill. Warm-ups do not count.
    desk.write("solver.sh", "case $1 in *throwaway*) exit 1;; esac; echo >> calls; while [ $(wc -l < calls) -gt 3 ] && [ ! -e go ]; do sleep 0.05; done; exec gridlock-judge");
    let bench =
        "gridlock bench --solver 'sh solver.sh {case}' --seeds 1..4 --rounds 2 --output runs";
    let mut first = desk.spawn(bench);
    wait_until(|| desk.read("calls").len() == 4);
    desk.fails(2, bench, "another run is writing");
    first.kill().and_then(|()| first.wait()).unwrap();
    let kept = desk.read("runs");
    desk.write("runs", format!("{kept}{}", &kept[..70]));
    desk.out(&format!("touch go; {bench}"));
    let runs = desk.read("runs");
    assert!(
        kept.lines().count() == 3 && runs.starts_with(&kept) && desk.read("calls").len() == 4 + 5
    );
    assert_eq!(
        runs.lines()
            .filter(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["version"] == 1)
            .count(),
        8
    );

    desk.write("notes", "not runs");
    desk.fails(2, "gridlock bench --output notes", "line 1 is not");
    assert_eq!(desk.read("notes"), "not runs");
}

#[test]
fn shards_merge_into_the_whole_sweep() {
    let desk = Desk::new();
    desk.write("=1+1|x.toml", "anchors = 1\ncandidates = 1\n");
    desk.write("plain.toml", "");
    let bench =
        "gridlock bench --config plain.toml --config '=1+1|x.toml' --seeds 1..15 --rounds 1";
    desk.out(&format!(
        "{bench} --output whole; for i in 1 2; do {bench} --shard $i/2 --output part$i; done"
    ));
    desk.out("gridlock bench merge part1 part2 part1 --output merged");
    let steps = |file: &str| {
        desk.out(&format!(
            "gridlock bench report {file} --format csv | rev | cut -d, -f10-13 | rev"
        ))
    };
    assert_eq!(steps("merged"), steps("whole"));
    assert!(steps("merged").contains("\n'=1+1|x.toml,15,"));
    assert!(
        desk.out("gridlock bench report merged --format markdown --plot plot.svg")
            .contains("| =1+1\\|x.toml | 15 |")
    );
    assert!(desk.read("plot.svg").contains("plain.toml"));
    let compared = desk.out("gridlock bench compare whole merged");
    assert!(compared.lines().any(|row| row.starts_with("merged: plain.toml")
        && row.contains("+0.00 (the same on all 15 cases)")));
    desk.fails(
        2,
        &format!("echo 'slack = 0' > plain.toml; {bench} --output whole"),
        "another build or config",
    );
}

#[test]
fn bench_takes_a_folder_and_keeps_its_runs_unasked() {
    let desk = Desk::new();
    desk.out("gridlock seal set --count 3; gridlock bench --cases set --rounds 2");
    assert_eq!(desk.out("cat bench-*.jsonl").lines().count(), 6);
}

#[test]
fn a_killed_tuning_resumes_and_mends_a_bad_config() {
    let desk = Desk::new();
    desk.write("bad.toml", "half-turns = 0\nsquares = 0\n");
    let tune =
        "gridlock tune --config bad.toml --only half-turns,squares --size 8 --output tuned.toml";
    desk.tune_until(tune, |round| {
        round.contains("half-turns = 1") && round.contains("squares = 1")
    });
    let report = desk.out(&format!("{tune} --time 3s 2>&1"));
    assert!(
        report.contains("resuming after round") && report.contains("wrote the winner"),
        "{report}"
    );
    assert!(
        report.contains("against the defaults: +0.00 (the same on all")
            && report.contains("no gain"),
        "{report}"
    );
    assert_eq!(
        desk.out("gridlock solve --config tuned.toml --print-config"),
        desk.out("gridlock solve --print-config")
    );
    desk.fails(2, &format!("{tune} --beam 2"), "holds another job");
    assert!(
        desk.out("gridlock tune --only noise --overhead 1ms --size 1 --time 0 --output other.toml")
            .contains("no gain over the start")
    );
}

#[test]
fn a_tuning_takes_a_folder_and_varies_only_what_it_reads() {
    let desk = Desk::new();
    desk.out("gridlock seal few --count 7; gridlock seal set --count 40 --size 8");
    desk.fails(2, "gridlock tune --cases few", "at least 8 cases");
    desk.tune_until("gridlock tune --cases set --threads 1 --memory 64MiB", |_| true);
    let round = desk.json("head -1 tuned.toml.jsonl");
    let keys = round["job"]["keys"].as_array().unwrap();
    assert!(keys.contains(&"anchors".into()) && !keys.contains(&"rank-exponent".into()));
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
    assert!(desk.out(&format!("{tune} --time 200ms")).contains("no challenger won"));
    let tuning = desk.spawn(&format!("{tune} --time 1000m"));
    wait_until(|| crate::has_been_busy(&tuning));
    desk.out(&format!("kill -TERM {}", tuning.id()));
    assert_eq!(tuning.wait_with_output().unwrap().status.code(), Some(143));
}

use crate::{Desk, wait_until};

#[test]
fn score_multiplies_steps_by_wall_time() {
    let desk = Desk::new();
    let score = desk.json("gridlock score case.txt --runs 7 --solver 'gridlock-judge --overhead 2ms' --overhead 100s --json");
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
            .filter(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["version"] == 2)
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
    desk.write("plain.toml", "");
    let bench = "gridlock bench --config plain.toml --solver gridlock-judge --name '=1+1|x.toml' --seeds 1..15 --rounds 1";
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
    assert!(
        compared.lines().any(|row| row.starts_with("merged: gridlock solve --config plain.toml")
            && row.contains("+0.00 (the same on all 15 cases)"))
    );
    desk.fails(
        2,
        &format!("echo 'slack = 0' > plain.toml; {bench} --output whole"),
        "another build or config",
    );
}

#[test]
fn bench_takes_a_folder_and_leaves_no_file_unasked() {
    let desk = Desk::new();
    let before = desk.out("gridlock seal set --count 3 >&2; ls -A");
    assert!(
        desk.out("gridlock bench --cases set --rounds 2 --format csv")
            .contains(",gridlock-judge,3,")
    );
    assert_eq!(desk.out("ls -A"), before);
}

#[test]
fn a_config_is_named_by_the_command_that_runs_it() {
    let desk = Desk::new();
    let bench = "touch k.toml; gridlock bench --config k.toml --seeds 1 --runs 1 --json";
    let rows = &desk.json(&format!("{bench} --solver gridlock-judge 2> said"))["rows"];
    assert_eq!(rows[1]["solver"], "gridlock solve --config k.toml");
    assert!(desk.read("said").contains("compare configs with each other, or by `eval`"));
    let rows = &desk.json(&format!("{bench} --effort '--beam 2' 2> said"))["rows"];
    assert_eq!(rows[0]["solver"], "gridlock solve --beam 2 --config k.toml");
    assert!(!desk.read("said").contains("compare configs"));
}

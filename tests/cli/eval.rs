use serde_json::json;

use crate::Desk;

#[test]
fn each_row_has_the_steps_that_solve_takes_with_its_flags() {
    let desk = Desk::new();
    let report = desk.json("gridlock eval --seeds 3..6 --size 12 --squares 0 --sweep beam=1,5 --sweep scan-cutoff=0,90 --worst 1 --json");
    let rows = report["rows"].as_array().unwrap();
    assert_eq!(rows.len(), 4);
    for (row, (beam, cutoff)) in rows.iter().zip([(1, 0), (1, 90), (5, 0), (5, 90)]) {
        assert_eq!(row["settings"], json!({ "beam": beam, "scan-cutoff": cutoff }));
        let solve = |seed| {
            format!(
                "gridlock gen --size 12 --seed {seed} | gridlock solve --squares 0 --beam {beam} --scan-cutoff {cutoff}"
            )
        };
        let steps = [3, 4, 5, 6].map(|seed| desk.out(&solve(seed)).lines().count());
        assert_eq!(
            [0, 1, 2, 3].map(|case| row["cases"][case]["steps"].clone()),
            steps.map(|steps| json!(steps))
        );
        assert_eq!(row["steps"], steps.iter().sum::<usize>() as f64 / 4.0);
        assert_eq!(row["worst"][0]["steps"], *steps.iter().max().unwrap());
    }
    let [first, last] = [0, 3].map(|row| rows[row]["steps"].as_f64().unwrap());
    assert_eq!(
        (&rows[0]["steps_difference"], &rows[3]["steps_difference"]["value"]),
        (&json!(null), &json!(last - first))
    );
}

#[test]
fn it_takes_a_folder_and_draws_a_sweep() {
    let desk = Desk::new();
    let table = desk.out("mkdir set; cp case.txt 'set/=1.txt'; gridlock eval --cases set --sweep ends=1,2 --worst --format csv --plot plot.svg");
    let steps = desk.out("gridlock solve case.txt").lines().count();
    assert!(
        table.starts_with("ends,cases,steps,") && table.ends_with(&format!(",'=1.txt ({steps})\n")),
        "{table}"
    );
    assert!(desk.read("plot.svg").contains("ends=2"));
    assert!(
        desk.out("gridlock eval --cases set --sweep ends=1,2")
            .contains("too few cases for an interval")
    );
}

#[test]
fn a_bad_sweep_is_refused() {
    let desk = Desk::new();
    for (flags, cause) in [
        ("--sweep anchors", "give KEY=V,V"),
        ("--sweep anchor=1", "unknown key `anchor`"),
        ("--sweep anchors=1,99", "from 1 to 32"),
        ("--sweep beam=0", "1 or more"),
        ("--sweep scan_cutoff=1 --sweep scan-cutoff=2", "swept already"),
        ("--sweep family=block,plaid", "--sweep family=block,plaid: give one of random"),
        ("--sweep target=small.txt,none", "cannot read none"),
        ("--sweep family=block --sweep target=small.txt", "chosen already"),
        ("--sweep config=small.txt", "small.txt: line 1"),
        ("--seeds 1..99999999", "over the limit"),
        ("--beam 100000 --memory 1MiB", "raise --memory"),
    ] {
        desk.fails(2, &format!("gridlock eval {flags}"), cause);
    }
}

#[test]
fn the_help_shows_the_heuristics_on_request() {
    assert!(Desk::new().out("gridlock solve --help").lines().count() < 60);
    let desk = Desk::new();
    assert!(!desk.out("gridlock solve -h").contains("--anchors"));
    assert!(
        desk.out("gridlock solve --help-all").contains("Heuristics: anchors:\n      --anchors")
    );
}

#[test]
fn configs_are_swept_under_the_other_flags() {
    let desk = Desk::new();
    desk.out("echo 'squares = 0' > a.toml; touch b.toml");
    let steps = |flags: &str| {
        let report = desk.json(&format!("gridlock eval --seeds 1..20 --beam 1 {flags} --json"));
        Vec::from_iter(report["rows"].as_array().unwrap().iter().map(|row| row["steps"].clone()))
    };
    assert_eq!(
        steps("--ends 1 --sweep flips=0 --sweep config=a.toml,b.toml"),
        steps("--ends 1 --flips 0 --sweep squares=0,1")
    );
}

#[test]
fn the_score_counts_the_time_that_any_process_takes() {
    let row = &Desk::new().json("gridlock eval --seeds 1 --json")["rows"][0];
    let [steps, seconds, score] =
        ["steps", "plan_seconds", "score"].map(|key| row[key].as_f64().unwrap());
    assert!((score - steps * (seconds + 0.0026)).abs() < 1e-9);
}

#[test]
fn families_and_targets_are_swept_and_a_whole_case_gives_its_target() {
    let desk = Desk::new();
    desk.out("tail -4 small.txt > goal");
    let cases = |flags: &str| {
        let report = desk.json(&format!("gridlock eval --seeds 1..5 {flags} --json"));
        Vec::from_iter(report["rows"].as_array().unwrap().iter().map(|row| row["cases"].clone()))
    };
    let alone = ["--family tiling", "--family block"].map(cases);
    assert_eq!(cases("--sweep family=tiling,block"), alone.concat());
    let alone = ["--target goal", "--target case.txt"].map(cases);
    assert_eq!(cases("--sweep target=small.txt,case.txt"), alone.concat());
    assert_ne!(alone[0], alone[1]);
}

#[test]
fn a_row_is_compared_with_the_first_on_the_same_cases_and_clock() {
    let desk = Desk::new();
    for (sweep, first) in
        [("family=random,block", "family=block"), ("overhead=2ms,0", "overhead=0")]
    {
        let eval = format!("gridlock eval --seeds 1..8 --sweep {sweep} --sweep noise=1,2");
        let rows = desk.json(&format!("{eval} --json"))["rows"].take();
        let column = |key: &str| serde_json::json!([0, 1, 2, 3].map(|row| &rows[row][key]));
        assert_eq!(column("compared_with"), serde_json::json!([null, 0, null, 2]));
        assert_eq!(rows[3]["steps_difference"]["value"], 0.0);
        assert!(desk.out(&eval).ends_with(&format!("  {first} noise=1\n")));
    }
}

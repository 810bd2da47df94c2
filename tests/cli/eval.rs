use serde_json::json;

use crate::Desk;

#[test]
fn each_row_has_the_steps_that_solve_takes_with_its_flags() {
    let desk = Desk::new();
    let report = desk.json("gridlock eval --seeds 3..6 --size 12 --squares 0 --sweep beam=1,5 --sweep hope=0,90 --worst 1 --json");
    let rows = report["rows"].as_array().unwrap();
    assert_eq!(rows.len(), 4);
    for (row, (beam, hope)) in rows.iter().zip([(1, 0), (1, 90), (5, 0), (5, 90)]) {
        assert_eq!(row["settings"], json!({ "beam": beam, "hope": hope }));
        let solve = |seed| {
            format!(
                "gridlock gen --size 12 --seed {seed} | gridlock solve --squares 0 --beam {beam} --hope {hope}"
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
        ("--sweep hope=1 --sweep scan-cutoff=2", "swept already"),
        ("--seeds 1..99999999", "over the limit"),
        ("--beam 100000 --memory 1MiB", "raise --memory"),
    ] {
        desk.fails(2, &format!("gridlock eval {flags}"), cause);
    }
}

#[test]
fn the_short_help_leaves_the_heuristics_to_the_long() {
    let desk = Desk::new();
    assert!(!desk.out("gridlock solve -h").contains("--anchors"));
    assert!(desk.out("gridlock solve --help").contains("Heuristics: anchors:\n      --anchors"));
}

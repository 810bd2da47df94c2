//! Which cases a comparison counts, and in what order.

use crate::Desk;

/// Two cases and six copies of them, some with CRLF.
fn with_copies() -> Desk {
    let desk = Desk::new();
    desk.out(
        "mkdir set; for seed in 1 2; do gridlock gen --size 6 --seed $seed > set/$seed.txt; done; cd set
         for copy in 3 4 5; do cp 1.txt $copy.txt; sed 's/$/\r/' 2.txt > 1$copy.txt; done",
    );
    desk
}

const COPIES: &str =
    "3.txt (as 1.txt), 4.txt (as 1.txt), 5.txt (as 1.txt), 13.txt (as 2.txt), 14.txt (as 2.txt)";

#[test]
fn a_comparison_counts_each_lock_once() {
    let desk = with_copies();
    let cases = &desk.json("gridlock eval --cases set --json 2> said")["rows"][0]["cases"];
    assert!(cases.as_array().unwrap().len() == 2 && desk.read("said").contains(COPIES));
    let report = desk.json("gridlock bench --cases set --runs 1 --json 2> said");
    assert!(report["rows"][0]["cases"] == 2 && desk.read("said").contains(COPIES));
    desk.fails(2, "gridlock eval --cases set --plot set/3.txt", "also an input");

    desk.fails(2, "gridlock tune --cases set", "the folder has 2");
    desk.out("for seed in {3..8}; do gridlock gen --size 6 --seed $seed > set/new-$seed.txt; done");
    let report = desk.out("gridlock tune --cases set --time 0 2>&1");
    assert!(report.contains("on 8 cases") && report.contains("3.txt (as 1.txt)"), "{report}");
}

#[test]
fn a_contest_keeps_every_file_and_names_the_copies() {
    let desk = with_copies();
    assert!(desk.says(0, "gridlock seal hidden --from set/*").contains("5.txt (as 1.txt)"));
    assert_eq!(desk.json("gridlock check hidden --runs 1 --json 2> said")["cases"], 8);
    assert!(desk.read("said").contains("5.txt (as 1.txt)"));
    assert!(!desk.says(0, "gridlock seal fresh; gridlock check fresh --runs 0").contains("copies"));
}

#[test]
fn one_file_is_one_case() {
    let desk = Desk::new();
    assert_eq!(
        desk.json("gridlock eval --cases case.txt --json")["rows"][0]["cases"][0]["name"],
        "case.txt"
    );
    assert_eq!(
        desk.json("gridlock bench --cases ./case.txt --runs 1 --json")["rows"][0]["cases"],
        1
    );
    let said = desk.says(2, "gridlock eval --cases absent");
    assert!(said.contains("cannot list absent: No such") && said.matches("absent").count() == 1);
}

#[test]
fn cases_come_in_counting_order() {
    let desk = Desk::new();
    desk.out("mkdir set; for seed in 1 2 10; do gridlock gen --size 4 --seed $seed > set/$seed.txt; done");
    for command in
        ["eval --cases set --json", "bench --cases set --runs 1 --output runs >&2; cat runs"]
    {
        let names =
            desk.out(&format!("{{ gridlock {command}; }} | grep -Eo '[0-9]+\\.txt' | xargs"));
        assert_eq!(names, "1.txt 2.txt 10.txt\n", "{command}");
    }
}

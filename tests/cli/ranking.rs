//! Other people's solvers: how they are run, judged and ranked.

use serde_json::json;

use crate::Desk;

#[test]
fn entries_are_ranked_and_one_that_failed_once_stands_last() {
    let desk = Desk::new();
    desk.out("gridlock seal set --count 3");
    desk.write(
        "fussy.sh",
        "case $1 in *002*) echo no luck >&2; exit 3;; esac; exec gridlock-judge $1",
    );
    // The overhead leaves only the steps to count.
    let check = "gridlock check set --runs 2 --overhead 1000s --solver 'sh fussy.sh {case}' --solver 'gridlock-judge --overhead 0' --name gridlock-judge --solver 'gridlock solve --beam 99'";
    let report: serde_json::Value =
        serde_json::from_str(&desk.ends(1, &format!("{check} --json"))).unwrap();
    let column = |key: &str| json!([0, 1, 2].map(|place| &report["ranking"][place][key]));
    assert_eq!(
        column("solver"),
        json!(["gridlock solve --beam 99", "gridlock-judge", "sh fussy.sh {case}"])
    );
    assert_eq!(
        (column("rank"), column("verdict")),
        (json!([1, 2, null]), json!(["opened", "opened", "crashed"]))
    );
    assert!(column("score")[2].is_null() && column("peak_bytes")[0].as_u64().unwrap() > 0);
    let table = desk.ends(1, &format!("{check} 2> said"));
    assert!(
        table.contains("unranked; passed 2 of 3 cases; case-002.txt: crashed\n")
            && !table.contains("no luck")
    );
    assert!(desk.read("said").contains("its standard error ends:\n    no luck"));
    assert!(desk.ends(1, &format!("{check} --format markdown")).starts_with("| rank | solver |"));
    assert!(desk.ends(1, &format!("{check} --format csv")).contains("\n2,gridlock-judge,"));
}

#[test]
fn a_translator_serves_the_solver_before_it() {
    let desk = Desk::new();
    desk.write("own.sh", "gridlock-judge | tr ' ' :");
    desk.out("gridlock seal set --count 1");
    let verdicts = |flags: &str| {
        desk.out(&format!("gridlock check set --runs 1 {flags} --format csv | cut -d, -f9 | tail -n +2 | xargs || true"))
    };
    let (own, translate) = ("--solver 'sh own.sh'", "--translate \"tr : ' '\"");
    assert_eq!(verdicts(&format!("{own} {translate} {own}")), "opened unreadable-plan\n");
    assert_eq!(verdicts(&format!("{translate} {own} {own}")), "opened opened\n");
    assert_eq!(
        verdicts("--solver 'echo rotate-180 0 0 1 1' --solver 'echo rotate-180 0 0 99 99'"),
        "wrong-plan wrong-plan\n"
    );
    desk.fails(
        1,
        "gridlock score case.txt --translate false",
        "unreadable-plan: the translator crashed",
    );
    desk.fails(
        2,
        "gridlock score case.txt --solver true --translate cat --translate cat",
        "one --translate",
    );
}

#[test]
fn the_cases_path_stays_text() {
    let desk = Desk::new();
    desk.out("gridlock-judge case.txt > case.txt.plan; cp case.txt 'a;touch ran'");
    desk.out("gridlock score case.txt --runs 1 --solver 'cat {case}.plan'");
    desk.out("gridlock score --runs 1 --solver 'gridlock-judge {case}' < case.txt");
    desk.out("gridlock score 'a;touch ran' --runs 1 --solver 'sh -c \"gridlock-judge {case} < /dev/null\"'");
    assert!(!desk.path("ran").exists());
}

#[test]
fn a_solver_may_print_as_it_likes() {
    let desk = Desk::new();
    for script in [
        "gridlock-judge | while read -r line; do echo \"$line\" > /dev/stdout; done",
        "yes debug | head -c 70000000 >&2; gridlock-judge",
    ] {
        desk.write("s.sh", script);
        desk.out("gridlock score case.txt --runs 1 --solver 'sh s.sh'");
    }
}

#[test]
fn a_failure_says_why() {
    let desk = Desk::new();
    for (script, cause) in [
        ("seq -f '  %g' 30 >&2; exit 1", "ends:\n      21\n      22\n"),
        ("echo rotate-180 0 0 1 1", "wrong-plan: after 1 step,"),
        ("echo lost >&2", "wrong-plan: after 0 steps"),
        ("kill -SEGV $$", "may be a full stack"),
        ("yes", "flooded: standard output passed its limit of 64 MiB"),
        ("cat /dev/zero >&2", "flooded: standard error passed its limit of 1024 MiB"),
    ] {
        desk.write("s.sh", script);
        desk.fails(1, "gridlock score case.txt --timeout 10m --solver 'sh s.sh'", cause);
    }
    desk.fails(
        2,
        "gridlock score case.txt --solver 'gridlock-judge < case.txt'",
        "without a shell",
    );
    desk.fails(2, "gridlock score case.txt --solver 'A=1 gridlock-judge'", "without a shell");
}

#[test]
fn a_program_is_found_as_a_shell_finds_it() {
    Desk::new().out(
        "mkdir plain real; touch plain/mine; cp \"$(command -v gridlock-judge)\" real/mine
         PATH=$PWD/plain:$PWD/real:$PATH gridlock score case.txt --runs 1 --solver mine",
    );
}

#[test]
fn our_own_failure_is_not_the_solvers() {
    let desk = Desk::new();
    for limit in ["export TMPDIR=/nowhere", "trap '' XFSZ; ulimit -f 0"] {
        desk.fails(2, &format!("{limit}; gridlock bench --output runs"), "temporary folder");
        assert_eq!(desk.read("runs"), "");
    }
}

#[test]
fn too_few_runs_give_no_interval() {
    let desk = Desk::new();
    assert!(desk.out("gridlock score case.txt --runs 5").contains("too few for an interval"));
    assert!(desk.json("gridlock score case.txt --runs 5 --json")["wall_seconds_low"].is_null());
    assert!(desk.out("gridlock score case.txt --runs 6").contains("95% interval"));
    for shape in ["--size 16", "--size 1"] {
        let table = desk.out(&format!(
            "gridlock bench --solver gridlock-judge --solver gridlock-judge --seeds 1 {shape}"
        ));
        assert!(
            table.contains("too few cases") && !table.contains("inf") && !table.contains("NaN"),
            "{table}"
        );
    }
}

#[test]
fn a_byte_order_mark_changes_no_verdict() {
    let desk = Desk::sealed();
    for (plan, verdict) in
        [("rotate-180 0 0 99 99", "it,wrong-plan\n"), ("turn", "it,unreadable-plan\n")]
    {
        for mark in ["", "\u{feff}"] {
            desk.write("plan", format!("{mark}{plan}\n"));
            assert_eq!(desk.verdicts("--runs 1 --solver 'cat plan' --name it"), verdict);
        }
    }
}

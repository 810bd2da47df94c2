//! A result says all that it rests on, anyone can check it, and no case is left out of it in silence.

use crate::Desk;

#[test]
fn a_result_can_be_published() {
    let desk = Desk::sealed();
    desk.write("chatty.sh", "echo '# by me'; gridlock-judge");
    let check =
        "gridlock check set --runs 2 --solver 'sh chatty.sh' --name mine --solver 'echo no plan'";
    let page = desk.ends(1, &format!("{check} --format markdown --output result"));
    let (hash, result) = (desk.out("sha256sum set/SHA256SUMS"), desk.json("cat result"));
    let manifest = format!("folder's own manifest: {:.64}", hash);
    for part in
        [&*manifest, "- entries: confined", "- machine: ", "| case | mine |", "passed 0 of 2"]
    {
        assert!(page.contains(part), "{page}");
    }
    let [mine, failed] = [0, 1].map(|place| &result["ranking"][place]);
    let command = &mine["commands"]["solver"];
    assert_eq!(command["files_sha256"]["chatty.sh"], desk.out("sha256sum chatty.sh")[..64]);
    assert_eq!(command["program_sha256"], desk.out("sha256sum $(command -v sh)")[..64]);
    assert_eq!(result["hashes"]["case-001.txt"]["MD5"], desk.read("set/MD5SUMS")[..32]);
    assert_eq!(mine["cases"][0]["run_seconds"].as_array().unwrap().len(), 2);
    assert_eq!(failed["failures"][0]["output"], "no plan\n");
    assert!(!mine["cases"].to_string().contains("by me"));
    desk.write("plan", mine["cases"][1].to_string());
    assert_eq!(
        desk.json("gridlock verify set/case-002.txt plan").as_f64(),
        mine["cases"][1]["steps"].as_f64()
    );

    let single = format!(
        "gridlock check set/case-001.txt --runs 1 --md5 {:.32} --output single --format markdown",
        desk.read("set/MD5SUMS")
    );
    assert!(
        desk.out(&single)
            .contains(&format!("- MD5 of case-001.txt: {:.32}", desk.read("set/MD5SUMS")))
    );
    desk.out("gridlock verify set single; rm set/case-001.txt");
    assert!(desk.ends(1, &format!("{check} --format markdown")).contains("INCOMPLETE: 1 of 2"));
    assert!(
        desk.ends(1, &format!("{check} --format csv | cut -d, -f13,14"))
            .starts_with("cases,cases_missing\n1,1\n")
    );
}

#[test]
fn no_runs_check_the_hashes_alone() {
    let desk = Desk::sealed();
    assert!(
        desk.out("gridlock check set --runs 0 --trust --solver 'touch ran'")
            .ends_with("\n2 of 2 cases match\n")
    );
    assert!(!desk.path("ran").exists());
    desk.ends(1, "echo >> set/case-001.txt; gridlock check set --runs 0");
    desk.fails(2, "gridlock score case.txt --runs 0", "1 or more");
}

#[test]
fn a_damaged_line_makes_the_result_incomplete() {
    let desk = Desk::sealed();
    for damage in ["1s/^.//", "1s/^./x/", "1s/  //", "1s/ .*//", "2s/./& /9"] {
        let check = format!(
            "sed '{damage}' set/SHA256SUMS > list; gridlock check set --manifest list --runs 1"
        );
        assert!(desk.ends(1, &check).contains("INCOMPLETE: 1 of 2"), "{damage}");
    }
    desk.out("(cd set; echo Finals; cat MD5SUMS; sha1sum case*) > list; gridlock check set --manifest list --runs 0");
}

#[test]
fn subfolders_are_used_and_side_files_are_not() {
    let desk = Desk::new();
    desk.out(
        "mkdir -p set/{sample,secret}; cp small.txt set/sample/1.in; cp case.txt set/secret/1.in; cd set
         touch desktop.ini secret/{testdata.yaml,1.in:Zone.Identifier}; md5sum ./*/* > MD5SUMS",
    );
    for (command, count) in [
        ("eval --cases set --format csv", "\n2,"),
        ("bench --cases set --runs 1 --format csv", ",gridlock-judge,2,"),
        ("check set --runs 1 --output result", "2 of 2 cases"),
        ("verify set result", "2 cases"),
    ] {
        assert!(desk.out(&format!("gridlock {command}")).contains(count), "{command}");
    }
}

#[test]
fn hashes_and_names_are_taken_as_people_give_them() {
    let desk = Desk::sealed();
    desk.out("ln -s set link; md5sum $PWD/link/case* > list; gridlock check set --manifest list --runs 0");
    let hex = &desk.out("sha256sum case.txt")[..64];
    for typed in [
        format!("sha256:{hex}"),
        format!(" {} {} ", &hex[..8], &hex[8..]),
        format!("SHA-256: {hex}"),
    ] {
        desk.out(&format!("gridlock check case.txt --runs 0 --sha256 '{typed}'"));
    }
    for output in ["list", "set/MD5SUMS", "set/SHA256SUMS"] {
        desk.fails(
            2,
            &format!("gridlock check set --manifest set/MD5SUMS --output {output}"),
            "it is a manifest",
        );
    }
}

#[test]
fn every_command_takes_every_format_and_names_stay_text() {
    let desk = Desk::sealed();
    let named = "--runs 1 --solver gridlock-judge --name 'www.a.b;=1+1\u{FFFF}'";
    for command in ["check set", "bench --seeds 1 --plot plot.svg"] {
        assert!(
            desk.json(&format!("gridlock {command} {named} --json"))
                .to_string()
                .contains("www.a.b;=1+1")
        );
        assert!(
            desk.out(&format!("gridlock {command} {named} --format markdown"))
                .contains("| www\\.a.b;")
        );
        let sheet = desk.out(&format!("gridlock {command} {named} --format csv"));
        assert!(sheet.contains(";'=1+1") && !sheet.contains(";="), "{sheet}");
    }
    assert!(
        desk.read("plot.svg").contains("www.a.b") && !desk.read("plot.svg").contains('\u{FFFF}')
    );
    assert!(
        desk.out("gridlock score case.txt --runs 1 --format csv")
            .starts_with("steps,wall_seconds,score,")
    );
}

#[test]
fn kept_runs_remember_their_overhead() {
    let desk = Desk::new();
    desk.out("gridlock bench --seeds 1 --runs 1 --solver 'gridlock solve --beam 1' --overhead 1000s --output runs");
    let seconds = |flags: &str| {
        desk.json(&format!("gridlock bench report runs --json {flags}"))["rows"][0]["wall_seconds"]
            .as_f64()
            .unwrap()
    };
    assert!((seconds("") - seconds("--overhead 0") - 1000.0).abs() < 1e-6);
}

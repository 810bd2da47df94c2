//! Hashes and results, as organisers really publish them.

use crate::Desk;

#[test]
fn one_of_a_seals_two_manifests_is_enough() {
    let desk = Desk::sealed();
    desk.out(
        "gridlock check set --runs 1 --output result; rm set/MD5SUMS; gridlock verify set result",
    );
    desk.out("mv set/SHA256SUMS published; gridlock verify set result --manifest published");
    desk.fails(1, "gridlock verify set result", "--manifest can name it");
    desk.fails(
        1,
        "head -1 published > less; gridlock verify set result --manifest less",
        "no case of less",
    );
    desk.out("cp case.txt set; (cd set; sha256sum case*) > more");
    desk.fails(1, "gridlock verify set result --manifest more", "but not in the result");
}

#[test]
fn the_case_of_a_result_of_one_file_is_found_by_its_hash() {
    let desk = Desk::sealed();
    desk.out("cp set/case-002.txt one; gridlock check - --md5 $(md5sum < one | cut -c-32) --runs 1 --output result < one");
    for given in ["set", "one", "set --manifest set/SHA256SUMS"] {
        assert!(desk.out(&format!("gridlock verify {given} result")).contains("true to 1 case"));
    }
    desk.fails(1, "gridlock verify case.txt result", "its MD5 is");
    desk.fails(1, "rm set/case-002.txt; gridlock verify set result", "not in the folder");

    desk.out("gridlock check set/case-001.txt --manifest set/MD5SUMS --runs 1 --output result --format markdown > page");
    desk.out("gridlock verify set/case-001.txt result --format markdown | cmp - page");
}

#[test]
fn a_file_is_held_to_the_line_that_matches_most_of_its_path() {
    let desk = Desk::new();
    desk.out("mkdir -p h/sub; cp case.txt h/1.txt; cp small.txt h/sub/1.txt; (cd h; md5sum 1.txt 1.txt sub/1.txt) > list");
    for file in ["h/1.txt", "h/sub/1.txt"] {
        desk.out(&format!("gridlock check {file} --manifest list --runs 1 --output result"));
        desk.out("gridlock verify h result --manifest list");
    }
    desk.ends(1, "cp h/1.txt h/sub; gridlock check h/sub/1.txt --manifest list --runs 0");
}

#[test]
fn names_match_as_windows_and_macos_write_them() {
    let (composed, decomposed) = ("a\u{f1}o.txt", "an\u{303}o.txt");
    for (file, listed) in
        [("sub/1.txt", "sub\\1.txt"), (composed, decomposed), (decomposed, composed)]
    {
        let desk = Desk::new();
        desk.write(&format!("set/{file}"), desk.read("case.txt"));
        desk.write("list", format!("{:.32} *{listed}\r\n", desk.out("md5sum case.txt")));
        let report = desk.out("gridlock check set --manifest list --runs 1 --output result");
        assert!(report.contains("1 of 1 cases match") && !report.contains("not in the manifest"));
        desk.out("gridlock verify set result --manifest list");
        desk.out(&format!("gridlock check set/{file} --manifest list --runs 0"));
    }
    let desk = Desk::sealed();
    desk.write("list", format!("{:.32}  ..\\absent\\..\\case.txt\n", desk.out("md5sum case.txt")));
    desk.fails(
        2,
        "mkdir absent; gridlock check set --manifest list --runs 0",
        "outside the folder",
    );
}

#[test]
fn a_result_with_a_key_twice_is_refused() {
    let desk = Desk::sealed();
    let result = desk.out("gridlock check set --runs 1 --json");
    for (key, forged) in [
        ("ranking", "\"ranking\":[]"),
        ("rank", "\"r\\u0061nk\":7"),
        ("run_steps", "\"run_steps\":[1]"),
    ] {
        let quoted = format!("\"{key}\":");
        desk.write("result", result.replacen(&quoted, &format!("{forged},{quoted}"), 1));
        desk.fails(2, "gridlock verify set result", &format!("`{key}` is there twice"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_large_file_of_junk_is_refused_within_little_memory() {
    let desk = Desk::sealed();
    let limited = |command: &str| format!("ulimit -v 200000; gridlock {command}");
    for junk in ["0,", "{\"a\":0},"] {
        desk.write(
            "junk",
            format!("{{\"version\":2,\"a\":[{}0]}}", junk.repeat(8_000_000 / junk.len())),
        );
        desk.fails(2, &limited("verify set junk"), "MiB of memory");
    }
    desk.write("junk", format!("a = [{}]", "0,".repeat(4_000_000)));
    for command in ["check set --entries junk", "solve case.txt --config junk"] {
        desk.fails(2, &limited(command), "1 MiB");
    }
    desk.write("junk", "a\n".repeat(4_000_000));
    desk.fails(2, &limited("check set --manifest junk"), "lines");
}

use crate::Desk;

fn check(text: &str) -> String {
    format!("gridlock check case.txt --runs 2 --md5 {:X}", md5::compute(text))
}

#[test]
fn check_scores_a_match_and_explains_a_mismatch() {
    let desk = Desk::new();
    let text = desk.read("case.txt");
    assert!(desk.out(&check(&text)).contains("matches the MD5; "));
    assert!(desk.ends(1, &format!("{} --solver true", check(&text))).contains("wrong-plan"));
    let crlf = text.replace('\n', "\r\n");
    for (committed, hint) in [
        (crlf.clone(), "would match with CRLF line ends\n"),
        (text.trim_end().into(), "would match without its final newline\n"),
        (format!("{text}\n"), "would match with a final newline added\n"),
        (
            format!("\u{FEFF}{}", crlf.trim_end()),
            "CRLF line ends and without its final newline and with a byte-order mark\n",
        ),
        (text.replacen('1', "0", 1), "explains that\n"),
    ] {
        assert!(desk.ends(1, &check(&committed)).ends_with(hint), "{hint}");
    }
    desk.write("case.txt", format!("\u{FEFF}{crlf}"));
    assert!(
        desk.ends(1, &check(&text))
            .ends_with("with LF line ends and without its byte-order mark\n")
    );
    desk.fails(2, "gridlock check case.txt --md5 abc", "32 hexadecimal digits");
    desk.fails(2, "gridlock check case.txt", "give --md5");
}

#[test]
fn a_sealed_folder_checks_until_it_changes() {
    let desk = Desk::new();
    desk.out("gridlock seal one --count 3; gridlock seal two --count 3");
    assert_ne!(desk.read("one/MD5SUMS"), desk.read("two/MD5SUMS"));
    #[cfg(target_os = "linux")]
    desk.out("cd one; md5sum -c MD5SUMS; sha256sum -c SHA256SUMS");
    let before = desk.out("cat one/*");
    desk.fails(2, "gridlock seal one --count 4", "never overwrites");
    assert_eq!(desk.out("cat one/*"), before);

    for what in ["one", "one/SHA256SUMS", "one --manifest one/MD5SUMS"] {
        assert!(
            desk.out(&format!("gridlock check {what} --runs 1")).contains("3 of 3 cases match")
        );
    }
    let report = desk.ends(1, "rm one/case-001.txt; echo >> one/case-002.txt; cp case.txt one; gridlock check one --runs 1");
    for finding in [
        "case-001.txt: missing",
        "case-002.txt: changed",
        "case.txt: not in the manifest",
        "1 of 3",
    ] {
        assert!(report.contains(finding), "{report}");
    }
    desk.fails(
        2,
        "sed 's|case-|../case-|' two/MD5SUMS > bad; gridlock check two --manifest bad",
        "outside the folder",
    );
}

#[test]
fn given_files_are_sealed_byte_for_byte() {
    let desk = Desk::new();
    desk.out("cp small.txt 'a b.txt'; gridlock seal set --from case.txt 'a b.txt'; cmp small.txt 'set/a b.txt'; gridlock check set --runs 1");
    desk.fails(2, "echo 10 > bad; gridlock seal other --from case.txt bad", "bad");
    assert!(!desk.path("other").exists());
}

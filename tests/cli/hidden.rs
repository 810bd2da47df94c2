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
    desk.out("sed 's/$/  /' one/MD5SUMS > spaced; gridlock check one --manifest spaced --runs 1");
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

/// Each is made by coreutils, or accepted by it.
#[cfg(target_os = "linux")]
#[test]
fn every_manifest_that_coreutils_accepts_is_accepted() {
    let desk = Desk::new();
    desk.out(
        r#"mkdir -p top/set/more; cd top; echo '# Notes' | tee README > set/NOTES.md
        for name in a.txt 'b (1) = c' 'back\slash' $'new\nline' $'caf\xe9' ' lead' more/deep.txt; do cp ../small.txt "set/$name"; done"#,
    );
    for (from, make) in [
        ("top/set", "$sum ./*.* b* n* c* ' lead' more/*"),
        ("top/set", "find . -type f -exec $sum --tag {} +"),
        ("top/set", "find . -type f -exec $sum --binary {} +"),
        ("top/set", r"find . -type f -exec $sum {} + | sed 's/  /\t/'"),
        ("top/set", r"find . -type f -exec $sum {} + | sed 's/  / /; s/$/\r/'"),
        (
            "top/set",
            r"echo '-----BEGIN PGP SIGNED MESSAGE-----'; echo 'Hash: SHA256'; echo; find . -type f -exec $sum {} +; echo '-----BEGIN PGP SIGNATURE-----'; echo abc",
        ),
        ("top/set", "echo 'Final round'; find $PWD -type f -exec $sum {} +"),
        ("top", "find set README -type f -exec $sum {} +"),
        (".", "find top/set -type f -exec $sum {} +"),
    ] {
        for sum in ["md5sum", "sha256sum"] {
            let report = desk.out(&format!(
                "sum={sum} list=$PWD/list; (cd {from}; ({make}) > $list; $sum --quiet -c $list)
                 gridlock check top/set --manifest list --runs 1"
            ));
            assert!(
                report.contains("7 of 7 cases match")
                    && report.contains("passed over: it is not a case"),
                "{make}\n{report}"
            );
        }
    }
    let report = desk
        .ends(1, "echo more >> top/set/NOTES.md; gridlock check top/set --manifest list --runs 1");
    assert!(report.contains("NOTES.md: changed"), "{report}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_seal_keeps_every_name_and_warns_of_a_small_board() {
    let desk = Desk::new();
    let warning = desk.out(r"mkdir from; cp small.txt $'from/caf\xe9'; cp case.txt 'from/a\b'; gridlock seal set --from from/* 2>&1");
    assert!(warning.contains("small enough to guess"));
    desk.out("gridlock check set --runs 1; cd set; md5sum -c MD5SUMS >/dev/null; rm *SUMS; diff -r . ../from");
    desk.run("gridlock seal large --count 1").success().stderr("");
}

#[test]
fn a_killed_seal_leaves_a_whole_folder_or_none() {
    let desk = Desk::new();
    for (signal, folder) in [("INT", "a"), ("KILL", "b")] {
        let mut seal = desk.spawn(&format!("gridlock seal {folder}/set --count 3000"));
        crate::wait_until(|| {
            std::fs::read_dir(desk.path(folder)).is_ok_and(|mut entries| entries.next().is_some())
        });
        desk.out(&format!("kill -{signal} {}", seal.id()));
        seal.wait().unwrap();
        let files = std::fs::read_dir(desk.path(folder).join("set")).map(Iterator::count).ok();
        assert!(files == Some(3002) || (files.is_none() && signal == "KILL"), "{files:?}");
    }
}

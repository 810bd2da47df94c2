//! The short hand-in's reader against the kernel's, and its own code under Clippy. `scripts/check-entry.sh` tests the hand-ins themselves.

#[path = "../parts/read.rs"]
mod read;

use gridlock::Case;
use gridlock::generate::Generator;

/// The plain form of what the hand-ins read.
fn entries_read(text: &str) -> Option<String> {
    let (size, boards) = read::read_boards(text.as_bytes()).ok()?;
    let line = |row: &[u8]| row.iter().map(u8::to_string).collect::<String>() + "\n";
    Some(boards.map(|cells| cells.chunks(size).map(line).collect::<String>()).join("\n"))
}

/// A case in each of the ordinary layouts.
fn layouts(case: &Case) -> Vec<String> {
    let boards = [case.start(), case.target()].map(|board| board.to_string());
    let rows = |between: &str| {
        let row = |line: &str| line.chars().map(String::from).collect::<Vec<_>>().join(between);
        boards.each_ref().map(|board| board.lines().map(row).collect::<Vec<_>>())
    };
    let mut layouts = Vec::new();
    for between in ["", " ", ", ", "\t"] {
        let [start, target] = rows(between);
        let stacked = |gap: &str| [start.join("\n"), target.join("\n")].join(gap);
        let beside =
            start.iter().zip(&target).map(|(start, target)| format!("{start} -> {target}\n"));
        layouts.extend([stacked("\n"), stacked(" \n\n"), stacked("\n->\n"), beside.collect()]);
    }
    layouts.push(rows(",").map(|board| format!("[[{}]]", board.join("],["))).join("\n"));
    layouts.push(rows(", ").map(|board| format!("{{{{{}}}}}", board.join("},\n {"))).join(",\n"));
    let [start, target] = &boards;
    let quoted = |board: &str| String::from_iter(board.lines().map(|row| format!("\"{row}\",\n")));
    let size = case.size();
    layouts.extend([
        format!("{start}------\n{target}"),
        format!("```\n{start}\n{target}```\n"),
        format!("{}\n{}", quoted(start), quoted(target)),
        format!("{size}\n{start}{size}\n{target}"),
        rows("\u{A0}").map(|board| board.join("\n")).join("\n\n"),
        rows(",\n  ").map(|board| format!("[[\n{}]]", board.join("\n],\n["))).join(", "),
    ]);
    layouts
}

#[test]
fn the_ordinary_layouts_are_read() {
    for size in 2..=17 {
        let case = Case::random(size, size * size / 2, size as u64).unwrap();
        for text in layouts(&case) {
            let saved =
                [format!("{size}\n{text}"), format!("\u{feff}{}", text.replace('\n', "\r\n"))];
            for text in saved.iter().chain([&text]) {
                assert_eq!(entries_read(text), Some(case.to_string()), "{text}");
            }
        }
    }
}

#[test]
fn a_damaged_case_is_never_read_as_another_lock() {
    let (mut random, mut compared) = (Generator::from_seed(1), 0);
    for seed in 0..20_000 {
        let size = 2 + random.below(3);
        let mut layouts = layouts(&Case::random(size, size, seed).unwrap());
        let mut text = layouts.swap_remove(random.below(layouts.len()));
        for _ in 0..=random.below(2) {
            let (place, old) = text.char_indices().nth(random.below(text.chars().count())).unwrap();
            let pieces = [
                "", "\n", "\n\n", " ", ",", "]", "[", "->", "0", "2", "-", ":", "|", "\t", "\"",
                ";", "=", "'",
            ];
            text.replace_range(
                place..place + random.below(2) * old.len_utf8(),
                pieces[random.below(pieces.len())],
            );
        }
        if let (Some(ours), Ok(kernels)) = (entries_read(&text), Case::read(&text)) {
            assert_eq!(ours, kernels.to_string(), "{text}");
            compared += 1;
        }
    }
    assert!(compared > 2000);
}

#[test]
fn what_may_mean_something_else_is_refused_at_its_line() {
    let (start, target) = ("1000\n0000\n0000\n0000\n", "0000\n0000\n0010\n0000\n");
    for (text, line) in [
        (String::new(), 1),
        ("01\n00".into(), 1),
        ("1010\n0101".into(), 1),
        ("1,0;0,0\n0,0;1,0".into(), 1),
        ("1,,\n,,\n,,\n\n,1,\n,,\n,,".into(), 7),
        ("[[1,0],[0,0]]' [[0,1],[0,0]]".into(), 1),
        ("[[1,0] [0,0]]\n[[0,1] [0,0]]".into(), 1),
        ("[[1,0],[0,0]]\n[[0,1],[0,0]].T".into(), 2),
        ("[[1,0],[0,0]]\n[[0,1],[0,0]][::-1]".into(), 2),
        (format!("{start}目标\n{target}"), 5),
        (format!("\n\nTarget\n{start}{target}"), 3),
        (format!("{start}fromState:\n{target}"), 5),
        (format!("{start}\n{}", target.replace('1', "2")), 8),
        (format!("{start}\n{}", target.replace("0010", "001")), 8),
        (format!("{start}{target}1111\n"), 9),
    ] {
        let refusal = read::read_boards(text.as_bytes()).unwrap_err();
        assert!(refusal.starts_with(&format!("line {line}:")), "{text}: {refusal}");
    }
}

#[test]
fn any_letter_is_refused() {
    for letter in ('\0'..='\u{ffff}').filter(|character| character.is_alphabetic()) {
        assert_eq!(entries_read(&format!("{letter}\n10\n00\n\n00\n01\n")), None, "{letter}");
    }
}

#[test]
fn the_hand_in_fits_a_post_with_the_longest_link_and_processor() {
    use crate::{Tuning, post::ROOM, short};
    let overhead = std::time::Duration::from_millis(2);
    let code = short::entry(&Tuning { values: gridlock::config::NARROW, overhead }, ROOM).unwrap();
    assert!(short::length(&code) <= ROOM, "{} characters, of {ROOM}", short::length(&code));
}

#[test]
fn clippy_passes_the_entrys_own_code() {
    let tuning = crate::Tuning { values: gridlock::config::NARROW, overhead: Default::default() };
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("entry.rs"), crate::short::for_linting(&tuning).unwrap())
        .unwrap();
    std::fs::write(folder.path().join("clippy.toml"), "msrv = '1.75'").unwrap();
    let flags = "entry.rs --edition=2021 -Cpanic=abort --emit=metadata -Dwarnings";
    let mut clippy = std::process::Command::new("clippy-driver");
    clippy.args(flags.split(' ')).current_dir(&folder).env("CLIPPY_CONF_DIR", folder.path());
    let said = clippy.output().unwrap();
    assert!(said.status.success(), "{}", String::from_utf8_lossy(&said.stderr));
}

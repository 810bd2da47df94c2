//! The entries' reader, against the kernel's. `scripts/check-entry.sh` tests the entries themselves.

#[path = "../parts/read.rs"]
mod read;

use gridlock::Case;
use gridlock::generate::Generator;

/// The plain form of what the entries read.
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
    layouts
}

#[test]
fn the_ordinary_layouts_are_read() {
    for size in 1..=12 {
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
    for seed in 0..4000 {
        let size = 2 + random.below(3);
        let mut layouts = layouts(&Case::random(size, size, seed).unwrap());
        let mut text = layouts.swap_remove(random.below(layouts.len()));
        for _ in 0..=random.below(2) {
            let place = random.below(text.len());
            let pieces = ["", "\n", "\n\n", " ", ",", "]", "[", "->", "0", "2", "target"];
            text.replace_range(place..place + random.below(2), pieces[random.below(pieces.len())]);
        }
        if let (Some(ours), Ok(kernels)) = (entries_read(&text), Case::read(&text)) {
            assert_eq!(ours, kernels.to_string(), "{text}");
            compared += 1;
        }
    }
    assert!(compared > 200);
}

#[test]
fn what_is_not_two_square_boards_is_refused() {
    let refused = [
        "",
        "1010\n0101",
        "10\n01",
        "10\n\n01\n01\n10",
        "Target\n1\nStart\n1",
        "3\n10\n00\n00\n01",
    ];
    for text in
        refused.into_iter().chain(["10\n00\n11\n00", "[[1,0],[0,0]]' [[0,1],[0,0]]", "1 <- 1"])
    {
        assert_eq!(entries_read(text), None, "{text}");
    }
}

//! Spreadsheets in which only the 1s are typed in, saved as a spreadsheet saves them.

use gridlock::Case;
use proptest::prelude::*;
use proptest::sample::select;

use crate::naive::{Grid, grid, seeded};

/// Where the boards stand on the sheet.
#[derive(Clone, Copy, Debug)]
struct Layout {
    is_stacked: bool,
    /// The empty lines between the boards, above them, and to their left.
    gap: usize,
    top: usize,
    left: usize,
}

/// The sheet without the empty rows and columns at its end.
fn sheet(case: &Case, Layout { is_stacked, gap, top, left }: Layout) -> Grid<bool> {
    let mut ones = Vec::new();
    for (index, board) in case.boards().iter().enumerate() {
        let offset = index * (case.size() + gap);
        let (down, right) = if is_stacked { (top + offset, left) } else { (top, left + offset) };
        for (row, cells) in grid(board).iter().enumerate() {
            ones.extend(
                (0..cells.len()).filter(|&at| cells[at]).map(|at| (down + row, right + at)),
            );
        }
    }
    let height = ones.iter().map(|one| one.0 + 1).max().unwrap();
    let width = ones.iter().map(|one| one.1 + 1).max().unwrap();
    (0..height)
        .map(|row| (0..width).map(|column| ones.contains(&(row, column))).collect())
        .collect()
}

fn reaches_its_sides(case: &Case) -> bool {
    case.boards().iter().map(grid).all(|rows| {
        let edges = [0, rows.len() - 1];
        edges.iter().all(|&edge| rows[edge].contains(&true) && rows.iter().any(|row| row[edge]))
    })
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn a_sheet_of_ones_is_its_lock_or_is_refused(
        (size, ones) in (3usize..=9).prop_flat_map(|size| (Just(size), 2..size * size * 2 / 3)),
        seed: u64,
        (is_stacked, gap, top, left) in (any::<bool>(), 0usize..4, select(&[0, 0, 0, 1, 2]), select(&[0, 0, 0, 1, 2])),
        delimiter in select(&[",", ";", "\t"]),
        line_end in select(&["\n", "\r\n"]),
        are_empty_rows_blank: bool,
    ) {
        let (case, layout) = (Case::random(size, ones, seed).unwrap(), Layout { is_stacked, gap, top, left });
        let saved = sheet(&case, layout);
        let line = |row: &Vec<bool>| match are_empty_rows_blank && !row.contains(&true) {
            true => line_end.to_owned(),
            false => Vec::from_iter(row.iter().map(|&cell| if cell { "1" } else { "" })).join(delimiter) + line_end,
        };
        let text = String::from_iter(saved.iter().map(line));
        let must_be_read = reaches_its_sides(&case) && gap <= 1 && top + left == 0;
        match Case::read(&text) {
            Err(error) => prop_assert!(!must_be_read && error.to_string().contains("; "), "{}{}", text, error),
            Ok(read) if read == case => prop_assert!(reaches_its_sides(&case) && gap <= 1, "{}", text),
            // If both boards end in an empty row and column, a smaller lock may have the very same sheet.
            Ok(read) => {
                let first = saved.iter().position(|row| row.contains(&true)).unwrap();
                let is_its_sheet = |gap| sheet(&read, Layout { is_stacked, gap, top: first, left: 0 }) == saved;
                prop_assert!(!must_be_read && reaches_its_sides(&read) && (0..2).any(is_its_sheet), "{}", text);
            }
        }
    }
}

use gridlock_kernel::board::Board;
use gridlock_kernel::read::read_case;
use proptest::prelude::*;

use crate::naive::{case, grid, seeded};

/// A board as pandas and R save and print it, with these words for 0 and 1.
fn tables(board: &Board, words: [&str; 2]) -> Vec<String> {
    let (size, cells) = (board.size(), grid(board));
    let table = |columns: std::ops::Range<usize>,
                 separator: &str,
                 header: Option<&dyn Fn(usize) -> String>,
                 index: Option<(&str, &dyn Fn(usize) -> String)>| {
        let line = |first: Option<String>, rest: Vec<String>| {
            first.into_iter().chain(rest).collect::<Vec<_>>().join(separator) + "\n"
        };
        let top = header.map(|name| {
            line(index.map(|(corner, _)| corner.to_owned()), columns.clone().map(name).collect())
        });
        let rows = cells.iter().enumerate().map(|(number, row)| {
            line(
                index.map(|(_, name)| name(number)),
                row[columns.clone()]
                    .iter()
                    .map(|&cell| words[usize::from(cell)].to_owned())
                    .collect(),
            )
        });
        top.into_iter().chain(rows).collect::<String>()
    };
    let (pandas, r_column, r_row) =
        (&|n: usize| n.to_string(), &|n| format!("\"V{}\"", n + 1), &|n| format!("\"{}\"", n + 1));
    let printed = |first: usize| {
        table(
            first..size.min(first + 14),
            "  ",
            Some(&|n| format!("[,{}]", n + 1)),
            Some((" ", &|n| format!(" [{},]", n + 1))),
        )
    };
    let in_blocks = |name: &dyn Fn(usize) -> String, index: &dyn Fn(usize) -> String, end: &str| {
        let block =
            |first: usize| table(first..size.min(first + 10), "  ", Some(name), Some((" ", index)));
        let cut = |first: usize| {
            block(first).replacen('\n', if first + 10 < size { end } else { "\n" }, 1)
        };
        Vec::from_iter((0..size).step_by(10).map(cut)).join("\n")
    };
    vec![
        in_blocks(pandas, pandas, "  \\\n"),
        in_blocks(&|n| format!("V{}", n + 1), &|n| (n + 1).to_string(), "\n"),
        table(0..size, ",", Some(pandas), Some(("", pandas))),
        table(0..size, ",", Some(pandas), None),
        table(0..size, ",", None, Some(("", pandas))),
        table(0..size, "  ", Some(pandas), Some((" ", pandas))),
        table(0..size, ",", Some(r_column), Some(("\"\"", r_row))),
        table(0..size, ";", Some(r_column), None),
        table(0..size, ",", Some(&|n| format!("V{}", n + 1)), None),
        table(0..size, " ", None, Some(("", r_row))),
        (0..size).step_by(14).map(printed).collect(),
    ]
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn tables_read_back_at_every_size(cases in (3..=40).chain([3; 6]).map(case).collect::<Vec<_>>(), words in prop::sample::select(vec![["0", "1"], ["0", "1"], ["False", "True"], ["FALSE", "TRUE"], ["0.0", "1.0"]])) {
        for case in cases {
            for (start, target) in tables(&case.start(), words).iter().zip(tables(&case.target(), words)) {
                prop_assert_eq!(&Board::read(start), &Ok(case.start()), "{}", start);
                for text in [format!("{start}\n{target}"), format!("Target:\r\n{target}Start:\r\n{start}")] {
                    prop_assert_eq!(&read_case(text.as_bytes()).map(|(case, _)| case), &Ok(case.boards().clone()), "{}", text);
                }
            }
        }
    }
}

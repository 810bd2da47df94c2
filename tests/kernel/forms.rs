//! Random boards in random forms of the grammar.

use gridlock::{Board, Case, ErrorKind};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest_derive::Arbitrary;

use crate::naive::{case, grid, seeded};

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq)]
enum Arrangement {
    Stacked,
    Sized,
    Labelled,
    TargetFirst,
    Numbered,
    Table,
    SideBySide,
    OneLine,
    Lists,
    Wrapped,
    Object,
}

/// One mixture of the ways in which people write boards.
#[derive(Clone, Debug)]
struct Form {
    arrangement: Arrangement,
    /// What stands before and after each digit, and between cells.
    cells: (&'static str, &'static str, &'static str),
    heading: &'static str,
    line_end: &'static str,
    arrows: u64,
}

fn form() -> impl Strategy<Value = Form> {
    let plain = ["", " ", "\t", "\u{A0}", ",", ", ", ";"].map(|between| ("", "", between));
    let others = [("\"", "\"", ","), ("", ".0", " "), ("", ",0", ";"), ("", ".000000e+00", " ")];
    (
        any::<Arrangement>(),
        select([&plain[..], &others].concat()),
        select(vec!["", "Test case 1\n", "Lock 10 of 11, 2026\n\n", "# 0 1 0\n", "```\n"]),
        select(vec!["\n", "\r\n", "\r", " \n", "\n\n", "\n  "]),
        prop_oneof![Just(0), Just(u64::MAX), any::<u64>()],
    )
        .prop_map(|(arrangement, cells, heading, line_end, arrows)| Form {
            arrangement,
            cells,
            heading,
            line_end,
            arrows,
        })
}

impl Form {
    fn rows(&self, board: &Board) -> Vec<String> {
        use Arrangement::*;
        let (before, after, between) = match (self.arrangement, self.cells) {
            (Lists | Wrapped | Object, (.., ";")) | (Table, (.., "")) => ("", "", ","),
            (_, cells) => cells,
        };
        let cell = |&cell: &bool| format!("{before}{}{after}", u8::from(cell));
        grid(board).iter().map(|row| Vec::from_iter(row.iter().map(cell)).join(between)).collect()
    }

    fn write(&self, case: &Case) -> String {
        let (size, [start, target]) =
            (case.size(), case.boards().each_ref().map(|board| self.rows(board)));
        let both = |write: &dyn Fn(&[String]) -> String| [write(&start), write(&target)];
        let [first, second] = both(&|rows| rows.join("\n"));
        let [first_list, second_list] = both(&|rows| format!("[[{}]]", rows.join("],\n[")));
        let indexed = |rows: &[String], mark: &str| -> String {
            rows.iter().zip(1..).map(|(row, number)| format!("{number}{mark}{row}\n")).collect()
        };
        let body = match self.arrangement {
            Arrangement::Stacked => format!("{first}\n{second}"),
            Arrangement::Sized => format!("{size}\n{first}\n{size}\n{second}"),
            Arrangement::Labelled => format!("start:\n{first}\n\nTARGET:\n{second}\n"),
            Arrangement::TargetFirst => format!("Solved\n{second}\nScrambled\n{first}"),
            Arrangement::Numbered => both(&|rows| indexed(rows, ": ")).concat(),
            Arrangement::Table => {
                let header =
                    Vec::from_iter((1..=size).map(|column| format!("V{column}"))).join(" ");
                both(&|rows| format!("{header}\n{}", indexed(rows, " "))).concat()
            }
            Arrangement::SideBySide => {
                // Two rows without an arrow could also be one board a line.
                let gap = |row: usize| {
                    if self.arrows >> row & 1 == 1 || size == 2 { " -> " } else { "    " }
                };
                (0..size)
                    .map(|row| format!("{}{}{}\n", start[row], gap(row), target[row]))
                    .collect()
            }
            Arrangement::OneLine => [start.join(" "), target.join(" ")].join(" -> "),
            Arrangement::Lists => format!("board = {first_list}\n{second_list}\n"),
            Arrangement::Wrapped => format!(
                "goal = np.array({second_list}, dtype=int)\nlet a: Grid = vec!{first_list};"
            ),
            Arrangement::Object => {
                format!("{{\"target\": {second_list}, \"start\": {first_list}}}")
            }
        };
        format!("{}{body}", self.heading).replace('\n', self.line_end)
    }
}

fn encoded(text: &str, encoding: usize) -> Vec<u8> {
    let marked = format!("\u{FEFF}{text}");
    match encoding {
        0 => marked.into(),
        1 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        2 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        3 => format!("# caf\u{E9}\n{text}").chars().map(|latin| latin as u8).collect(),
        _ => text.into(),
    }
}

proptest! {
    #![proptest_config(seeded(2500))]

    #[test]
    fn any_form_reads_back(case in (2usize..=18).prop_flat_map(case), form in form(), encoding in 0usize..6) {
        // `0,1 0,0` might have decimal commas.
        prop_assume!(case.size() > 2 || form.arrangement != Arrangement::OneLine || form.cells.2 != ",");
        let text = form.write(&case);
        prop_assert_eq!(Case::read(encoded(&text, encoding)), Ok(case), "{}", text);
    }

    #[test]
    fn one_damaged_character_changes_at_most_its_own_cell(
        case in (2usize..=9).prop_flat_map(case),
        form in form(),
        place: Index,
        damage in select(vec!["", "0", "1", "2", "O", "l", "x", "-", ".", ",", ";", " ", "\t", "\n", "[", "]", "\"", "#", ":"]),
        is_inserted: bool,
    ) {
        let mut text = form.write(&case);
        let (at, old) = text.char_indices().nth(place.index(text.chars().count())).unwrap();
        // A label that has lost its word says nothing, so then the boards may go by position.
        let is_in_a_label = text[..at].ends_with(char::is_alphabetic) || old.is_alphabetic();
        text.replace_range(at..at + if is_inserted { 0 } else { old.len_utf8() }, damage);
        // One cell changes the count of 1s, and so is refused too.
        match Case::read(&text) {
            Ok(read) if is_in_a_label && read.start() == case.target() => prop_assert_eq!(read.target(), case.start()),
            Ok(read) => prop_assert_eq!(read, case, "{}", text),
            Err(error) => {
                prop_assert!([ErrorKind::BadBoard, ErrorKind::NoLock].contains(&error.kind()));
                prop_assert!(!error.to_string().contains(": `` "), "{}: {}", text, error);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(800))]

    #[test]
    fn the_fast_path_agrees_with_the_general_reader(
        size in prop_oneof![9 => 1usize..20, 1 => 20usize..140],
        cells: [u64; 4],
        separator in select(vec!["", " ", ",", "\t"]),
        place: Index,
        stray in select(b"012 ,.-:\nx".to_vec()),
    ) {
        let board = Board::from_fn(size, |row, column| cells[(row + column / 64) % 4] >> ((row + column) % 64) & 1 == 1);
        let rows = grid(&board).into_iter().map(|row| row.iter().map(|&cell| u8::from(cell).to_string()).collect::<Vec<_>>().join(separator));
        let mut text = rows.map(|row| row + "\n").collect::<String>().into_bytes();
        // A leading blank sends a text to the general reader.
        let both = |text: &[u8]| [text, &[b" ", text].concat()].map(|text| Board::read(text).ok());
        prop_assert_eq!(both(&text), [Some(board.clone()), Some(board)]);
        let place = place.index(text.len());
        text[place] = stray;
        let [fast, general] = both(&text);
        prop_assert_eq!(fast, general);
    }
}

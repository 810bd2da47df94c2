use gridlock::Case;
use gridlock_kernel::board::Board;
use gridlock_kernel::read::{Fault, ReadError, read_board};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::naive::{case, grid, seeded};

fn read_case(bytes: &[u8]) -> Result<Case, ReadError> {
    gridlock_kernel::read::read_case(bytes)
        .map(|([start, target], _)| Case::new(start, target).unwrap())
}

const CLEAN: &str = "100\n011\n000\n\n001\n000\n110\n";

#[test]
fn every_form_reads_as_the_clean_file() {
    let forms = [
        "3\n1 0 0\n0 1 1\n0 0 0\n3\n0 0 1\n0 0 0\n1 1 0",
        "3 1 0 0 0 1 1 0 0 0 0 0 1 0 0 0 1 1 0",
        "100011000001000110",
        "100 011 000\n001 000 110",
        "100 011 000 -> 001 000 110",
        "100\n011\n000\n->\n001\n000\n110",
        "100 001\n011 → 000\n000 110",
        "[1,0,0] -> [0,0,1]\n[0,1,1] -> [0,0,0]\n[0,0,0] -> [1,1,0]",
        "Target    Start\n0 0 1 | 1 0 0\n0 0 0 | 0 1 1\n1 1 0 | 0 0 0",
        "Case 101 of 110 (1)\n2026-01-10\nExported: 10:11:01\nseed: 101\nsep=;\n1;0;0\n0;1;1\n;;\n0;0;0\n0;0;1;\n0;0;0;\n1;1;0;",
        "Target practice\n100\n011\n000\n\n001\n000\n110",
        "## Target\n```text\n001\n000\n110\n```\n## Start\n```\n100 # 1 1\n011 // 0\n000\n```",
        "goal: 001 000 110 initial: 100 011 000",
        r#"{"version": 1, "name": "case 1", "target": ["001", "000", "110"], "size": 3, "start": ["100", "011", "000"]}"#,
        r#"{"target": "001000110", "start": "100011000"}"#,
        "int target[3][3] = {{0,0,1},{0,0,0},{1,1,0}};\nint start[3][3] = {{1,0,0},{0,1,1},{0,0,0}};",
        "a = np.array([[1., 0., 0.],\n [0., 1., 1.],\n [0., 0., 0.]], dtype=float64)\nb = array([[0, 0, 1], [0, 0, 0], [1, 1, 0]])",
        "[1 0 0; 0 1 1; 0 0 0]\n[0 0 1; 0 0 0; 1 1 0]",
        "P1\n3 3\n1 0 0 0\n1 1 0 0 0\nP1 3 3 001000110",
        "matrix(c(1,0,0,0,1,1,0,0,0), nrow = 3, byrow = TRUE)\nmatrix(c(0,0,1,0,0,0,1,1,0), byrow=T, ncol=3)",
        "[[True, false, FALSE], [False, true, TRUE], [False, False, False]]\n001\n000\n110",
        "id,c0,c1,c2\n0,1,0,0\n1,0,1,1\n2,0,0,0\n0,0,0,1\n1,0,0,0\n2,1,1,0",
        "0.0,1.0,0,0\n1.0,0,1,1\n2.0,0,0,0\n\n001\n000\n110",
        ",a,b,c\n0,1,0,0\n1,0,1,1\n2,0,0,0\n\n001\n000\n110",
        "start:\n  - [1, 0, 0]\n  - [0, 1, 1]\n  - [0, 0, 0]\ntarget:\n  - '001'\n  - '000'\n  - '110'",
        "target:\n- - 0\n  - 0\n  - 1\n- - 0\n  - 0\n  - 0\n- - 1\n  - 1\n  - 0\nstart:\n- - 1\n  - 0\n  - 0\n- - 0\n  - 1\n  - 1\n- - 0\n  - 0\n  - 0",
        r#"{"note": "case #3, a//b: [1]", "target": ["001", "000", "110"], "start": ["100", "011", "000"]}"#,
        "|   | 0 | 1 | 2 |\n|--:|--:|--:|--:|\n| 0 | 1 | 0 | 0 |\n| 1 | 0 | 1 | 1 |\n| 2 | 0 | 0 | 0 |\n\n001\n000\n110",
        "a =\n\n  Columns 1 through 2\n\n 1 0\n 0 1\n 0 0\n\n  Column 3\n\n 0\n 1\n 0\n\nb =\n\n0 0 1\n0 0 0\n1 1 0",
        "Input -> Output\n100 -> 001\n011 -> 000\n000 -> 110",
        "Board  Target\n100  001\n011  000\n000  110",
        "100\n- - -\n011\n000\n- - -\n001\n000\n110",
        "+---+\n|100|\n|011|\n|000|\n+---+\n|001|\n|000|\n|110|\n+---+",
    ];
    for form in forms {
        assert_eq!(
            read_case(form.as_bytes()).map(|case| case.to_string()),
            Ok(CLEAN.to_owned()),
            "{form}"
        );
    }
}

#[test]
fn an_arrow_survives_a_stray_byte_and_a_missing_mark() {
    let text = "100 001\n011 → 000\n000 110";
    let sixteen = |unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    for bytes in [
        [b"# caf\xE9\n", text.as_bytes()].concat(),
        sixteen(u16::to_le_bytes),
        sixteen(u16::to_be_bytes),
    ] {
        assert_eq!(read_case(&bytes).unwrap().to_string(), CLEAN);
    }
}

#[test]
fn a_refusal_names_its_cause_and_place() {
    let refusals = [
        ("", "no board found"),
        ("100\n021\n000\n\n001\n000\n110", "line 2, column 2: `2` is not a cell"),
        ("O00\r100\r011\r000\r\r001\r000\r110", "line 1, column 1: `O` is not a cell"),
        (
            "1 0 0\r\n0 NaN 1\r\n0 0 0\r\n0 0 1\r\n0 0 0\r\n1 1 0",
            "line 2, column 3: `NaN` is not a cell",
        ),
        ("1 0 0\n0 0.5 1\n0 0 0\n0 0 1\n0 0 0\n1 1 0", "line 2, column 3: `0.5` is not a cell"),
        (
            "100\n01\n000\n\n001\n000\n110",
            "line 2, column 1: this row has 2 cells where the others have 3",
        ),
        ("1000\n01\n000\n\n001\n000\n110", "line 1, column 1: this row has 4 cells"),
        ("100\n011\n000", "only one 3x3 board"),
        ("100\n011\n000\n\n10\n11", "sizes differ: 3 and 2"),
        ("100\n011\n000\n\n001\n000\n100", "the start has 3 ones and the target has 2"),
        ("1010\n0101", "two readings"),
        ("99999999999\n10\n01\n\n01\n10", "line 1, column 1: `99999999999` is neither"),
        ("4\n10\n01\n\n01\n10", "`4` is neither"),
        ("Start:\n10\n01\nSTART:\n01\n10", "same label"),
        ("10\n00\nStart\n01\n00\nTarget", "the label `Target` follows a board"),
        (
            "100\nsome words\n011\n000\n001\n000\n110",
            "line 2, column 1: `some words` stands inside a board",
        ),
        ("[1 0 0 0 0 1; 0 1 1 0 0 0; 0 0 0 1 1 0]", "not grouped in whole rows"),
        ("[100 001\n011 000\n000 110]", "not grouped in whole rows"),
        ("[100001\n011000\n000110]", "not grouped in whole rows"),
        ("10\n0\x1b[2J1", "line 2, column 2: `\\u{1b}` is not a cell"),
        (
            "matrix(c(1,0,0,0), nrow=2)\nmatrix(c(0,1,0,0), 2, byrow=TRUE)",
            "line 1, column 1: R fills a flat list by columns",
        ),
        ("matrix(data = c(1,0,0,0), 2, byrow=FALSE)", "by columns"),
        ("structure(c(1L,\n0L, 0L, 0L), dim = c(2L, 2L))", "by columns"),
        ("1,0\n0,#DIV/0!\n\n1,0\n0,0", "line 2, column 3: the spreadsheet error `#DIV/0!`"),
        ("#N/A;0\n0;1\n\n1;0\n0;0", "line 1, column 1: the spreadsheet error `#N/A`"),
        (
            "[[0 1 ... 0 1]\n ...\n [0 1 ... 1 1]]",
            "line 1, column 7: `...` stands for cells that were left out",
        ),
        ("011\n000\n\n000\n110", "2x3 cells is not square"),
        (
            ",0,1,2\n0,1,0,0\n1,0,2,1\n2,0,0,0\n\n001\n000\n110",
            "line 3, column 5: `2` is not a cell",
        ),
        (
            ",0,1,2\n0,1,0,0\n1,0,,1\n2,0,0,0\n\n001\n000\n110",
            "line 3, column 3: this row has 2 cells",
        ),
        ("0,1\n0,1", "only one 2x2 board"),
        ("#.\n.#\n\n##\n..", "picture whose cells are not 0 and 1"),
        ("Start:\n■ □\n□ ■\nTarget:\n□ □\n■ ■", "line 2, column 1: this is a picture"),
        ("P4\n2 2\n\x40\x00", "pnmtoplainpnm"),
        ("\\begin{pmatrix}\n1 & 0 \\\\\n0 & 1\n\\end{pmatrix}", "this is LaTeX"),
        ("a = {0b10, 0b00};\nb = {0b01, 0b00};", "remove each `0b`"),
        ("%%MatrixMarket matrix array integer general\n2 2\n1\n0\n0\n0", "mmread"),
        ("#define a_width 2\nchar a_bits[] = {0x01, 0x00};", "xbmtopbm"),
        ("10\n0\u{9b}\n01\n10", "`\\u{9b}`"),
    ];
    for (text, cause) in refusals {
        let message = read_case(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause), "{text:?}: {message}");
    }
    assert!(read_board(b"P1\n8 2\n0101 0101 1010 1010").is_err());
}

#[test]
fn the_limits_hold() {
    let fault = |text: String| read_case(text.as_bytes()).unwrap_err().fault;
    assert_eq!(fault("[".repeat(1_000_000)), Fault::TooDeep);
    assert_eq!(fault(("0".repeat(1025) + "\n").repeat(2050)), Fault::TooLarge);
    assert_eq!(fault("a = [1, 0];".repeat(20_000)), Fault::TooLarge);
    assert_eq!(fault("a title\n".repeat(100_000)), Fault::TooMuchText);
    assert_eq!(fault(" ".repeat((64 << 20) + 1)), Fault::TooMuchInput);
    assert_eq!(
        read_board(("0".repeat(1025) + "\n").repeat(1025).as_bytes()).unwrap_err().fault,
        Fault::TooLarge
    );
    assert_eq!(
        read_case(("1024\n".to_owned() + &("0".repeat(1024) + "\n").repeat(2048)).as_bytes())
            .unwrap()
            .size(),
        1024
    );
}

#[test]
fn labels_order_two_files() {
    let [target, start] =
        ["Target:\n01\n00", "10\n00"].map(|text| read_board(text.as_bytes()).unwrap());
    assert_eq!(
        target.join(start).unwrap().0.map(|board| board.to_string()),
        ["10\n00\n", "01\n00\n"]
    );
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Arrangement {
    Stacked,
    Labelled,
    TargetFirst,
    SideBySide,
    OneLine,
    Lists,
    Object,
}

/// One mixture of the ways in which people write boards.
#[derive(Clone, Debug)]
struct Form {
    arrangement: Arrangement,
    /// What stands before and after each digit, and between cells.
    cells: (&'static str, &'static str, &'static str),
    heading: &'static str,
    states_size: bool,
    indent: &'static str,
    line_end: &'static str,
    arrows: u64,
    encoding: usize,
}

fn form() -> impl Strategy<Value = Form> {
    use Arrangement::*;
    let cells = [
        ("", "", ""),
        ("", "", " "),
        ("", "", "\t"),
        ("", "", "\u{A0}"),
        ("", "", ","),
        ("", "", ", "),
        ("", "", ";"),
        ("\"", "\"", ","),
        ("", ".0", " "),
        ("", ".000000e+00", " "),
    ];
    (
        select(vec![Stacked, Labelled, TargetFirst, SideBySide, OneLine, Lists, Object]),
        select(cells.to_vec()),
        select(vec!["", "Test case 1\n", "Lock 10 of 11, 2026\n\n", "# 0 1 0\n", "```\n"]),
        any::<bool>(),
        select(vec!["", "  ", "\t"]),
        select(vec!["\n", "\r\n", "\r", " \n", "\n\n"]),
        prop_oneof![Just(0), Just(u64::MAX), any::<u64>()],
        0usize..8,
    )
        .prop_map(
            |(arrangement, cells, heading, states_size, indent, line_end, arrows, encoding)| Form {
                arrangement,
                cells,
                heading,
                states_size,
                indent,
                line_end,
                arrows,
                encoding,
            },
        )
}

impl Form {
    /// Writes a case, with one of its cells perhaps replaced.
    fn write(&self, case: &Case, damage: Option<(usize, &str)>) -> Vec<u8> {
        let (size, (before, after, between)) = (case.size(), self.cells);
        let mut digits: Vec<_> = case
            .boards()
            .iter()
            .flat_map(grid)
            .flatten()
            .map(|cell| format!("{before}{}{after}", u8::from(cell)))
            .collect();
        if let Some((cell, typo)) = damage {
            digits[cell] = typo.to_owned();
        }
        let rows: Vec<_> = digits.chunks(size).map(|row| row.join(between)).collect();
        let (start, target) = rows.split_at(size);
        let list = |rows: &[String]| format!("[[{}]]", rows.join("],\n["));
        let body = match self.arrangement {
            Arrangement::Stacked if self.states_size && size > 1 && self.arrows & 1 == 1 => {
                format!("{}\n{size}\n{}", start.join("\n"), target.join("\n"))
            }
            Arrangement::Stacked => rows.join("\n"),
            Arrangement::Labelled => {
                format!("start:\n{}\n\nTARGET:\n{}\n", start.join("\n"), target.join("\n"))
            }
            Arrangement::TargetFirst => {
                format!("Target\n{}\nStart\n{}", target.join("\n"), start.join("\n"))
            }
            Arrangement::SideBySide => {
                // Two rows without an arrow could also be one board a line.
                let arrow = |row: usize| {
                    if self.arrows >> row & 1 == 1 || size == 2 { " -> " } else { "    " }
                };
                (0..size)
                    .map(|row| format!("{}{}{}\n", start[row], arrow(row), target[row]))
                    .collect()
            }
            Arrangement::OneLine => rows.join(" "),
            Arrangement::Lists => format!("board = {}\n{}\n", list(start), list(target)),
            Arrangement::Object => {
                format!("{{\"target\": {}, \"start\": {}}}", list(target), list(start))
            }
        };
        let size_end = if self.arrangement == Arrangement::OneLine && self.arrows & 1 == 1 {
            " "
        } else {
            "\n"
        };
        let stated = if self.states_size { format!("{size}{size_end}") } else { String::new() };
        let text = format!("{}{stated}{body}", self.heading)
            .replace('\n', &format!("{}{}", self.line_end, self.indent));
        match self.encoding {
            0 => format!("\u{FEFF}{text}").into(),
            1 => format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            2 => format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
            3 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            4 => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            5 => format!("# caf\u{E9}\n{text}").chars().map(|latin| latin as u8).collect(),
            _ => text.into(),
        }
    }
}

proptest! {
    #![proptest_config(seeded(2500))]

    #[test]
    fn any_mixture_of_forms_reads_back(case in (1usize..=18).prop_flat_map(case), form in form()) {
        let text = form.write(&case, None);
        prop_assert_eq!(read_case(&text), Ok(case), "{}", String::from_utf8_lossy(&text));
    }

    #[test]
    fn a_damaged_cell_is_refused(
        case in (2usize..=12).prop_flat_map(case),
        form in form(),
        cell: Index,
        typo in select(vec!["", "2", "O", "l", "x", "-1", "0.5", "NaN", "00", "?"]),
    ) {
        let text = form.write(&case, Some((cell.index(2 * case.size() * case.size()), typo)));
        prop_assert!(read_case(&text).is_err(), "{}", String::from_utf8_lossy(&text));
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
        let both = |text: &[u8]| [text, &[b" ", text].concat()].map(|text| read_board(text).ok().map(|lone| lone.board));
        prop_assert_eq!(both(&text), [Some(board.clone()), Some(board)]);
        let place = place.index(text.len());
        text[place] = stray;
        let [fast, general] = both(&text);
        prop_assert_eq!(fast, general);
    }
}

use gridlock::{Board, Case};

fn read_case(bytes: &[u8]) -> Result<Case, gridlock::Error> {
    Case::read(bytes)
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
        "Case 101 of 110 (1)\n2026-01-10\nExported: 10:11:01\nseed: 101\nsep=;\n1;0;0\n0;1;1\n0;0;0\n;;\n0;0;1;\n0;0;0;\n1;1;0;",
        "Practice\n100\n011\n000\n\n001\n000\n110",
        "## Target\n```text\n001\n000\n110\n```\n## Start\n```\n100 # 1 1\n011 // 0\n000\n```",
        "goal: 001 000 110 initial: 100 011 000",
        r#"{"version": 1, "name": "case 1", "target": ["001", "000", "110"], "size": 3, "start": ["100", "011", "000"]}"#,
        r#"{"target": "001000110", "start": "100011000"}"#,
        "int target[3][3] = {{0,0,1},{0,0,0},{1,1,0}};\nint start[3][3] = {{1,0,0},{0,1,1},{0,0,0}};",
        "a = np.array([[1., 0., 0.],\n [0., 1., 1.],\n [0., 0., 0.]], dtype=float64)\nb = array([[0, 0, 1], [0, 0, 0], [1, 1, 0]])",
        "[1 0 0; 0 1 1; 0 0 0]\n[0 0 1; 0 0 0; 1 1 0]",
        "P1\n3 3\n1 0 0 0\n1 1 0 0 0\nP1 3 3 001000110",
        "5,1,0,0\n6,0,1,1\n7,0,0,0\n\n,4,5,6\n10,0,0,1\n11,0,0,0\n12,1,1,0",
        "   a  b  \\\nx  1  0\ny  0  1\nz  0  0\n\n   c\nx  0\ny  1\nz  0\n\n001\n000\n110",
        "/* Two\n * boards. */ 100\n011 /* a row */\n000\n% a remark\n001#another\n000\n110",
        ";;;;\n;1;0;0;\n;0;1;1;\n;0;0;0;\n;;;;\n;;0;0;1\n;;0;0;0\n;;1;1;0",
        "1,0;0,0;0,0\n0,0;1,0;1,0\n0,0;0,0;0,0\n\n0,0 0,0 1,0\n0,0 0,0 0,0\n\"1,0\",\"1,0\",\"0,0\"",
        "Target:\n,A,B,C\nA,0,0,1\nB,0,0,0\nC,1,1,0\nStart:\n,A,B,C\nA,1,0,0\nB,0,1,1\nC,0,0,0",
        "1: 100\n2: 011\n3: 000\nrow 0: 001\nrow 1: 000\nrow 2: 110",
        "１００\n０１１\n０００\n\n\x1b[1;31m0\x1b[0m01\n000\n110",
        "start,1,0,0,0,1,1,0,0,0\ntarget,0,0,1,0,0,0,1,1,0",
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
fn one_board_is_read_beside_its_answer_and_with_only_its_ones() {
    let text = "Input: board = [[0,0,0],[0,1,0],[0,0,0]]\nOutput: 1\nExplanation: Swap two rows.\nThe first is then the last.";
    assert_eq!(Board::read(text).unwrap().to_string(), "000\n010\n000\n");
    assert_eq!(Board::read(",1,\n1,,1\n,1,").unwrap().to_string(), "010\n101\n010\n");
    assert!(Board::read(",,\n,1,\n,,").is_err());
}

#[test]
fn the_smallest_tables_have_their_margins_too() {
    for text in
        ["A,0,1\nB,0,1\n\nA,0,1\nB,1,0", ";0;1\n0;0,0;1,0\n1;0,0;1,0\n\n;0;1\n0;0,0;1,0\n1;1,0;0,0"]
    {
        assert_eq!(Case::read(text).unwrap().to_string(), "01\n01\n\n01\n10\n");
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
        ("Start:\n10\n01\nSTART:\n01\n10", "by the second `START` (line 4) names the start"),
        ("10\n00\nStart\n01\n00\nTarget", "line 3, column 1: it is not clear which board"),
        (
            "100\nsome words\n011\n000\n001\n000\n110",
            "line 2, column 1: `some words` stands inside a board",
        ),
        ("[1 0 0 0 0 1; 0 1 1 0 0 0; 0 0 0 1 1 0]", "3 row(s) of 6 cells"),
        ("1000 11000 001000110", "not grouped in whole rows"),
        ("10\n0\x1b\n01\n00", "line 2, column 2: `\\u{1b}` is not a cell"),
        (
            "matrix(c(1,0,0,0), nrow=2)\nmatrix(c(0,1,0,0), 2, byrow=TRUE)",
            "line 1, column 1: `matrix(` is part of a program",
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
        ("1,,0\n0,,1\n0,,0\n\n1,,0\n0,,1\n0,,0", "line 1, column 1: this table has empty cells"),
        (",,,\n,1,1,\n,,,\n,1,1,\n,,,\n,,,", "this table has empty cells"),
        ("1,0\n,\n0,0\n\n0,1\n0,0", "line 2, column 1: this table has empty cells"),
        ("1,,0\n0,0,0\n0,0,0\n\n0,1,0\n0,0,0\n0,0,0", "this table has empty cells"),
        ("1 0 0 1 1 0 0 1 # 0 1 1 0 1 0 0 1 1", "line 1, column 17: `#` is not a cell"),
        ("1,1,#x\n,1,\n1,,1\n\n1,1,1\n,1,\n1,,1", "`#x` is not a cell"),
        ("/* open\n10\n00\n01\n00", "line 1, column 1: this comment has no `*/`"),
        ("Matrix([\n[1, 0],\n[0, 0]])", "`.tolist()`"),
        ("a = matrix([[1, 0],\n        [0, 0]])", "`.tolist()`"),
        ("1,0;0,0\n0,0;1,0", "only one 2x2 board"),
        ("1\x000\x00\n\x00", "save it as UTF-8"),
        ("0,1\n0,1", "only one 2x2 board"),
        ("#.\n.#\n\n##\n..", "picture whose cells are not 0 and 1"),
        ("Start:\n■ □\n□ ■\nTarget:\n□ □\n■ ■", "line 2, column 1: this is a picture"),
        ("P4\n2 2\n\x40\x00", "pnmtoplainpnm"),
        ("\\begin{pmatrix}\n1 & 0 \\\\\n0 & 1\n\\end{pmatrix}", "this is LaTeX"),
        ("a = {0b10, 0b00};\nb = {0b01, 0b00};", "remove each `0b`"),
        ("%%MatrixMarket matrix array integer general\n2 2\n1\n0\n0\n0", "mmread"),
        ("#define a_width 2\nchar a_bits[] = {0x01, 0x00};", "xbmtopbm"),
        ("a := [][]int{{1, 0}, {0, 0}}", "line 1, column 6: `[][]int{` is part of a program"),
        ("a := [2][2]int{{1, 0}, {0, 0}}", "`[2][2]int{` is part of a program"),
        ("[[1, 0], [], [0, 0]]", "line 1, column 11: a cell or a list of cells is missing"),
        (">>> print(a.T)\n[[1, 0], [0, 0]]\n[[0, 1], [0, 0]]", "is a statement of a program"),
        (
            "1,0,top\n0,0,\n\n0,1,\n0,0,",
            "line 1, column 5: `top` stands in a column that has no cells; remove",
        ),
        (
            "a;b;notes\n1;0;\n0;0;this row, as it was drawn\n0;1;\n0;0;",
            "line 3, column 5: `this row, as",
        ),
        ("the top row,1,0\n,0,0\n,0,1\n,0,0", "remove that column"),
        ("1,0,O\n0,0,0\n0,0,0\n\n0,1,0\n0,0,0\n0,0,0", "`O` is not a cell"),
        ("10\n0\u{9b}\n01\n10", "`\\u{9b}`"),
    ];
    for (text, cause) in refusals {
        let message = read_case(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause), "{text:?}: {message}");
    }
    assert!(read_case(b"[[0,1],;1,0]\nStart\n]\n[[0,1],[1,0]]").is_err());
    assert!(Board::read("P1\n8 2\n0101 0101 1010 1010").is_err());
}

#[test]
fn the_limits_hold() {
    let limits = [
        ("[".repeat(1_000_000), "nest too deeply"),
        (("0".repeat(1025) + "\n").repeat(2050), "side is at most 1024"),
        ("a = [1, 0];".repeat(40_000), "too many rows"),
        ("[1, 0] ".repeat(400_000), "too many rows"),
        ("/* a */ ".repeat(400_000), "over 16 comments"),
        ("a title\n".repeat(70_000), "too much text"),
        (" ".repeat((64 << 20) + 1), "limit of 64 MiB"),
    ];
    for (text, cause) in limits {
        let message = Case::read(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let largest = "1024\n".to_owned() + &("0".repeat(1024) + "\n").repeat(2048);
    assert_eq!(Case::read(largest).unwrap().size(), 1024);
}

//! Code around a board. In each form, `N` is a name, `ROWS` a list of rows and `FLAT` a list of cells.

use gridlock::{Case, Error};
use proptest::prelude::*;
use proptest::sample::select;

use crate::naive::{case, grid, seeded};

const DATA: [&str; 21] = [
    "N = [ROWS]",
    "N = array([ROWS])  # by rows",
    "N = np.array([ROWS], dtype=np.uint8)",
    "N: np.ndarray = np.array(\n    [ROWS],\n    dtype=\"int64\",\n)",
    "import numpy as np\nN = tensor([ROWS], dtype=torch.int64)",
    "N: list[list[int]] = [ROWS]",
    "static final int[][] N = {\nBRACES\n};",
    "std::array<std::array<uint8_t, SIDE>, SIDE> N = {{BRACES}};",
    "#include <stdio.h>\nconst int N[SIDE][SIDE] = {BRACES};",
    "let N: [[u8; SIDE]; SIDE] = [ROWS];",
    "use grid::Grid;\nlet mut N: Vec<Vec<u8>> = vec![VECS];",
    "N =\n[ROWS]",
    "N [ROWS]",
    "size = SIDE\nname = \"vault; a = b\"\nN = [ROWS]\nshare = -0.25",
    "const int n = SIDE; int N[][SIDE] = {BRACES}; char *note = \"x\";",
    "from numpy import array; N = array([ROWS])",
    "/* A board,\n * by rows. */\nN = [ROWS] /* done */",
    "% by rows\nN = [ROWS];",
    "[lock]\nN = [ROWS]",
    "Example 1:\nN = [ROWS]\nGood luck!",
    "N = [SCALARS]",
];

const CALLS: [&str; 16] = [
    "mat3(_)",
    "Matrix3::from(_)",
    "matrix(rbind(_), byrow=TRUE)",
    "pd.DataFrame(_, columns=[2, 1, 0])",
    "np.transpose(_)",
    "reshape(_, n, n)",
    "list(zip(*_))",
    "Transpose[_]",
    "transpose _",
    "t(_)",
    "1 - _",
    "~_",
    "[row[::-1] for row in _]",
    "np.array(_, order=\"F\")",
    "Matrix.columns(_)",
    "np.array(reversed(_))",
];

const SUFFIXES: [&str; 14] = [
    ".T",
    "'",
    ".'",
    "[::-1]",
    "[:, ::-1]",
    ".reshape(n, n, order='F')",
    " |> permutedims",
    "^T",
    " @ p",
    " %>% t",
    "\n    .transpose()",
    ".astype(int).T",
    ".reshape(4, 4, 2)",
    " * -1",
];

const STATEMENTS: [&str; 20] = [
    "N = N.T",
    "N.reverse()",
    "np.random.shuffle(N)",
    "N.reverse!",
    "reverse N",
    "Reverse N",
    "del N",
    "N'",
    "N[0][0] = 1",
    "N.order = \"F\"",
    "N *= 1",
    "N += [ROWS]",
    "size = 4 * 4",
    "size = other",
    "name = \"a\" + b",
    "transposed = true",
    "if flipped:",
    "import os; N.reverse!",
    "N <- t(N)",
    "pass",
];

/// Reads the target and then the start, each written in a form.
fn read(case: &Case, forms: [&str; 2]) -> Result<Case, Error> {
    let write = |form: &str, name: &str, board| {
        let line = |row: &Vec<bool>| {
            Vec::from_iter(row.iter().map(|&cell| u8::from(cell).to_string())).join(", ")
        };
        let plain = Vec::from_iter(grid(board).iter().map(line));
        let rows = |rows: &[String], open: &str, close: &str| {
            format!("{open}{}{close}", rows.join(&format!("{close}, {open}")))
        };
        form.replace('N', name)
            .replace("SIDE", &case.size().to_string())
            .replace("FLAT", &plain.join(", "))
            .replace("ROWS", &rows(&plain, "[", "]"))
            .replace("BRACES", &rows(&plain, "{", "}"))
            .replace(
                "SCALARS",
                &rows(&plain, "[", "]").replace('0', "np.uint8(0)").replace('1', "np.int64(1)"),
            )
            .replace("VECS", &rows(&plain, "vec![", "]"))
    };
    let text = [write(forms[0], "target", &case.target()), write(forms[1], "start", &case.start())]
        .join("\n");
    Case::read(text)
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn data_is_read(case in (2usize..=12).prop_flat_map(case), form in select(&DATA)) {
        prop_assert_eq!(read(&case, [form; 2]), Ok(case), "{}", form);
    }

    #[test]
    fn any_other_statement_is_refused(
        case in (2usize..=6).prop_flat_map(case),
        statement in select(&STATEMENTS),
        between in select(&["\n", "; ", "\n\n    "]),
        is_first: bool,
    ) {
        let form = format!("{}{between}{statement}", DATA[0]);
        let refusal = read(&case, if is_first { [&form, DATA[0]] } else { [DATA[0], &form] });
        prop_assert!(refusal.as_ref().is_err_and(|error| error.to_string().contains("of a program")), "{form}: {refusal:?}");
    }

    #[test]
    fn any_other_call_operator_or_suffix_is_refused(
        case in (2usize..=6).prop_flat_map(case),
        value in select(vec!["[ROWS]", "[FLAT]", "np.array([ROWS])", "vec![VECS]"]),
        code in prop_oneof![
            select(&CALLS).prop_map(String::from),
            select(&SUFFIXES).prop_map(|suffix| format!("_{suffix}")),
            (select(vec!["@(_)", "_.@()", "np.@(_)", "np.array(_, @=1)", "_.@", "@![_]"]), 0..u16::MAX)
                .prop_map(|(form, name)| form.replace('@', &format!("z{name:x}q"))),
        ],
        is_first: bool,
    ) {
        let form = format!("N = {}", code.replace('_', value));
        let refusal = read(&case, if is_first { [&form, DATA[0]] } else { [DATA[0], &form] });
        let is_named = |error: &Error| error.line().is_some() && error.to_string().ends_with("print the boards and give that");
        prop_assert!(refusal.as_ref().is_err_and(is_named), "{form}: {refusal:?}");
    }
}

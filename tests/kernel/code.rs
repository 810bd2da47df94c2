//! Code around a board. In each form, `N` is a name, `ROWS` a list of rows and `FLAT` a list of cells.

use gridlock::{Case, Error};
use proptest::prelude::*;
use proptest::sample::select;

use crate::naive::{case, grid, seeded};

const DATA: [&str; 13] = [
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

const SUFFIXES: [&str; 17] = [
    "\nN = N.T",
    "; N.reverse()",
    "\nnp.random.shuffle(N)",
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

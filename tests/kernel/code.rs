//! Code around a board. In each form, `N` is a name, `ROWS` a list of rows and `FLAT` a list of cells.

use gridlock::Case;
use gridlock_kernel::read::{Fault, ReadError, read_case};
use proptest::prelude::*;
use proptest::sample::select;

use crate::naive::{case, grid, seeded};

const HARMLESS: [&str; 24] = [
    "N = [ROWS]",
    "N = np.array([ROWS], dtype=np.uint8).astype(bool)",
    "N = numpy.asarray([FLAT]).reshape(SIDE, SIDE)",
    "N = np.array([FLAT]).reshape((n, n), order='C').tolist()  # by rows",
    "N: np.ndarray = np.array(\n    [ROWS],\n    dtype=\"int64\",\n)",
    "N = torch.tensor([FLAT], dtype=torch.int64, device='cpu').view(-1, SIDE)",
    "N = pd.DataFrame([ROWS]).values",
    "N = [SCALARS]",
    "N: list[list[int]] = [ROWS]",
    "final int[][] N = new int[][]{BRACES};",
    "static final int[][] N = {\nBRACES\n};",
    "List<List<Integer>> N = List.of(LISTS);",
    "std::vector<std::vector<int>> N{BRACES};",
    "std::array<std::array<uint8_t, SIDE>, SIDE> N = {{BRACES}};",
    "const int N[SIDE][SIDE] = {BRACES};",
    "int main() {\n  auto N = std::vector<std::vector<int>>{BRACES};\n}",
    "let N: [[u8; SIDE]; SIDE] = [ROWS];",
    "let mut N: Vec<Vec<u8>> = vec![VECS];",
    "const N: &[[u8; SIDE]] = &[ROWS];",
    "let N = ndarray::arr2(&[ROWS]);",
    "N := [][]int{BRACES}",
    "N <- matrix(nrow = SIDE, data = c(FLAT), byrow = TRUE)",
    "const N = [ROWS] as const;",
    "N [ROWS]",
];

const CALLS: [&str; 12] = [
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

/// Reads the target and then the start, each written in a form.
fn read(case: &Case, forms: [&str; 2]) -> Result<Case, ReadError> {
    let write = |form: &str, name: &str, board| {
        let cells = |cell: &dyn Fn(u8) -> String| {
            Vec::from_iter(
                grid(board)
                    .iter()
                    .map(|row| Vec::from_iter(row.iter().map(|&it| cell(it.into()))).join(", ")),
            )
        };
        let (plain, scalars) =
            (cells(&|cell| cell.to_string()), cells(&|cell| format!("np.int64({cell})")));
        let rows = |rows: &[String], open: &str, close: &str| {
            format!("{open}{}{close}", rows.join(&format!("{close}, {open}")))
        };
        form.replace('N', name)
            .replace("SIDE", &case.size().to_string())
            .replace("FLAT", &plain.join(", "))
            .replace("ROWS", &rows(&plain, "[", "]"))
            .replace("BRACES", &rows(&plain, "{", "}"))
            .replace("LISTS", &rows(&plain, "Arrays.asList(", ")"))
            .replace("VECS", &rows(&plain, "vec![", "]"))
            .replace("SCALARS", &rows(&scalars, "[", "]"))
    };
    let text = [write(forms[0], "target", &case.target()), write(forms[1], "start", &case.start())]
        .join("\n");
    read_case(text.as_bytes()).map(|([start, target], _)| Case::new(start, target).unwrap())
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn known_constructors_are_passed_over(case in (2usize..=12).prop_flat_map(case), form in select(&HARMLESS)) {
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
        let refusal = read(&case, if is_first { [&form, HARMLESS[0]] } else { [HARMLESS[0], &form] });
        prop_assert!(matches!(refusal, Err(ReadError { fault: Fault::UnknownCode { .. }, place: Some(_) })), "{form}: {refusal:?}");
    }
}

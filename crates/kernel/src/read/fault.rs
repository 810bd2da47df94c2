//! Why a text is refused: the cause, the place and the remedy.

use alloc::format;
use alloc::string::String;
use core::fmt;

use super::words::{cells, offset_in, words};
use crate::board::MAX_SIZE;
use crate::error::{Error, ErrorKind};
use crate::text::{NotText, Quote, lines};

pub const TOO_MUCH_INPUT: &str = "the input is over the limit of 64 MiB; give a smaller one";

macro_rules! faults {
    ($($name:ident $({ $($field:ident: $type:ty),* })? => $message:literal,)*) => {
        pub enum Fault {
            $($name $({ $($field: $type),* })?,)*
        }

        impl fmt::Display for Fault {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$name $({ $($field),* })? => write!(out, $message),)*
                }
            }
        }
    };
}

faults! {
    TooMuchInput => "{TOO_MUCH_INPUT}",
    TooLarge => "too many cells or rows: a board's side is at most {MAX_SIZE}",
    TooDeep => "brackets nest too deeply; a board is a list of rows",
    TooMuchText => "too many rows, or too much text that is not rows; give only the boards",
    NotText { cause: NotText } => "{cause}",
    NoCells => "no board found; give rows of 0s and 1s",
    NotACell { word: Quote } => "{word} is not a cell; write 0 or 1, or start the line with `#` if it is not a row",
    NoValue => "a cell or a list of cells is missing here; write it, or remove the empty place",
    Notes { word: Quote } => "{word} stands in a column that has no cells; remove that column, and save the sheet again",
    NotTheSize { word: Quote } => "{word} is neither cells of 0 and 1 nor the side of the board that follows (1 to {MAX_SIZE}); correct or remove it",
    TextInBoard { word: Quote } => "{word} stands inside a board; correct it, or move it between the boards",
    EmptyCell => "this table has empty cells, which count as 0 only if the 1s of each board reach all four of its sides, with at most one empty line between the boards; type a 0 in each",
    ErrorCell { word: Quote } => "the spreadsheet error {word} stands in a cell; mend its formula, and save the sheet again",
    Elided => "`...` stands for cells that were left out, as NumPy and pandas do when they print; write them all, with `np.savetxt` or `to_csv`",
    Picture => "this is a picture whose cells are not 0 and 1; replace its two characters with 0 and 1",
    Foreign { format: &'static str, remedy: &'static str } => "this is {format}, which is not read; {remedy}",
    Program { word: Quote } => "{word} is part of a program, which may fill a board by columns or reorder its cells; print the boards and give that",
    Statement { word: Quote } => "{word} is a statement of a program, and may change the boards; start it with `#` if it is only text, or else print the boards and give that",
    PrintedMatrix { word: Quote } => "{word} is a call, and only lists of rows are read; print the matrix's `.tolist()` and give that",
    OpenComment => "this comment has no `*/`; close it",
    ManyComments => "this line has over 16 comments; remove them",
    Unclosed => "the bracket before this place is not closed; look for a missing or extra bracket",
    ShortList => "this list of rows ends inside a board; give each board a list of all its rows",
    RowLength { found: usize, usual: usize } => "this row has {found} cells where the others have {usual}; look for a missing or extra cell",
    UnevenLine => "these cells are not grouped in whole rows; put each row on a line of its own",
    NotSquare { rows: usize, columns: usize } => "a board of {rows}x{columns} cells is not square, and must be; look for missing, empty or extra rows or columns",
    Shape { rows: usize, columns: usize, wanted: &'static str } => "{rows} row(s) of {columns} cells do not make {wanted}; look for a missing, empty or extra row or cell",
    OneBoard { size: usize } => "found only one {size}x{size} board; a lock needs a start and a target",
    UnclearOrder { first: String, second: String } => "it is not clear which board is the start: by the first {first}, and by the second {second}; write `Start:` and `Target:` directly above the boards, in place of those words",
    UnorderedKeys { first: Quote, second: Quote } => "it is not clear which board is the start: the keys {first} and {second} do not say, and tools sort an object's keys; name them `start` and `target`",
    TwoReadings => "there are two readings: two boards side by side, or one board after the other (one board a line); put `->` between the boards, or write one row a line",
}

/// A line and a column, both from 1.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub line: usize,
    column: usize,
}

impl Spot {
    /// The spot at which `piece`, a slice of the `text`, starts.
    pub fn of(piece: &str, text: &str) -> Self {
        let before = &text[..offset_in(text, piece)];
        // `lines` takes a final CR for half of a CRLF.
        let line = lines(before).count() + usize::from(before.ends_with('\r'));
        let column = before.chars().rev().take_while(|c| !matches!(c, '\n' | '\r')).count() + 1;
        Self { line, column }
    }
}

impl Fault {
    pub fn at(self, Spot { line, column }: Spot) -> Error {
        let message = format!("line {line}, column {column}: {self}");
        Error::new(ErrorKind::BadBoard, message).at(line, Some(column))
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::new(ErrorKind::BadBoard, fault)
    }
}

const PICTURE: &str = "convert it to plain PBM, as with `magick FILE -compress none board.pbm`";

/// What a file of each format starts with, the format's name, and the way to convert it.
const FILES: [(&[u8], &str, &str); 10] = [
    (
        b"\x93NUMPY",
        "NumPy's .npy",
        "load it with `np.load`, and write each board with `np.savetxt`",
    ),
    (b"\x89PNG", "a PNG picture", PICTURE),
    (b"GIF8", "a GIF picture", PICTURE),
    (b"\xFF\xD8\xFF", "a JPEG picture", PICTURE),
    (b"/* XPM", "an XPM picture", PICTURE),
    (b"PK\x03", "a zip archive, as .xlsx and .npz are", "save the boards as CSV"),
    (b"P4\n", "a raw PBM (`P4`)", "convert it with `pnmtoplainpnm`"),
    (b"P4 ", "a raw PBM (`P4`)", "convert it with `pnmtoplainpnm`"),
    (
        b"%%MatrixMarket",
        "Matrix Market",
        "load it with `scipy.io.mmread`, and write it with `np.savetxt`",
    ),
    (b"MATLAB 5.0 MAT", "MATLAB's .mat", "write each board with `writematrix`"),
];

pub fn check_signature(bytes: &[u8]) -> Result<(), Fault> {
    let found = FILES.iter().find(|(signature, ..)| bytes.starts_with(signature));
    found.map_or(Ok(()), |&(_, format, remedy)| Err(Fault::Foreign { format, remedy }))
}

/// The start of a refused text, which is the part that is searched for the real cause.
pub fn head(text: &str) -> &str {
    &text[..text.floor_char_boundary(1 << 20)]
}

/// The real cause of a refusal, if the start of the text shows it.
pub fn telltale(text: &str) -> Option<Error> {
    let head = head(text);
    let filled = || lines(head).map(str::trim).filter(|line| !line.is_empty());
    let drawn = || filled().filter(|line| is_drawn(line));
    if 2 * drawn().count() > filled().count().max(2) {
        return Some(Fault::Picture.at(Spot::of(drawn().next()?, text)));
    }
    filled().find_map(|line| {
        let has_cells = words(line).any(|word| cells(word).is_some());
        let foreign = |format, remedy| Fault::Foreign { format, remedy };
        words(line).map(|word| word.trim_start_matches(['[', '{', '(', '$'])).find_map(|word| {
            let is_error = word.ends_with(['!', '?']) && !word.contains(char::is_lowercase);
            let fault = match word.as_bytes() {
                _ if word.starts_with("\\begin{") => foreign(
                    "LaTeX",
                    "remove `\\begin`, `\\end`, `&` and `\\\\`, and leave a row on each line",
                ),
                _ if word.ends_with("_width") && line.starts_with("#define") => {
                    foreign("an XBM picture", "convert it with `xbmtopbm FILE | pnmtoplainpnm`")
                }
                [b'0', b'b', _, _, ..] => foreign(
                    "a list of `0b` literals",
                    "remove each `0b`, and write every row with all its digits",
                ),
                [b'0', b'x', _, _, ..] => {
                    foreign("a list of hexadecimal numbers", "write each row as digits 0 and 1")
                }
                [b'#', ..] if has_cells && (is_error || word == "#N/A") => {
                    Fault::ErrorCell { word: Quote::new(word) }
                }
                _ if has_cells && matches!(word, "..." | "…") => Fault::Elided,
                _ => return None,
            };
            Some(fault.at(Spot::of(word, text)))
        })
    })
}

/// Whether a line has one or two different characters, and neither is a cell or a bracket.
fn is_drawn(line: &str) -> bool {
    let marks = || words(line).flat_map(str::chars);
    let first = marks().next();
    let second = marks().find(|&mark| Some(mark) != first);
    let is_drawing = |mark| [first, second].contains(&Some(mark)) && !"01[]{}".contains(mark);
    line.len() > 1 && first.is_some() && marks().all(is_drawing)
}

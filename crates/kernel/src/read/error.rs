//! Why a text is refused: the cause, the place and the remedy.

use core::fmt;

use super::MAX_INPUT;
use super::lex::offset_in;
use crate::board::MAX_SIZE;
use crate::error::Error;
use crate::text::{Quote, lines};

const MAX_MIB: usize = MAX_INPUT >> 20;

macro_rules! faults {
    ($($name:ident $({ $($field:ident: $type:ty),* })? => $message:literal,)*) => {
        #[derive(Clone, Debug, PartialEq, Eq)]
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
    TooMuchInput => "the input is over the limit of {MAX_MIB} MiB; give a smaller one",
    TooLarge => "too many cells or rows: a board's side is at most {MAX_SIZE}",
    TooDeep => "brackets nest too deeply; a board is a list of rows",
    TooMuchText => "too much text that is not rows of cells; remove it",
    NoCells => "no board found; give rows of 0s and 1s",
    NotACell { word: Quote } => "{word} is not a cell; write 0 or 1, or start the line with `#` if it is not a row",
    NotTheSize { word: Quote } => "{word} is neither cells of 0 and 1 nor the side of the board that follows (1 to {MAX_SIZE}); correct or remove it",
    TextInBoard { word: Quote } => "{word} stands inside a board; correct it, or move it between the boards",
    ErrorCell { word: Quote } => "the spreadsheet error {word} stands in a cell; mend its formula, and save the sheet again",
    Elided => "`...` stands for cells that were left out, as NumPy and pandas do when they print; write them all, with `np.savetxt` or `to_csv`",
    ColumnMajor => "R fills a flat list by columns, so this would be read transposed; add `byrow = TRUE` to a list of rows, or use `write.csv`",
    Picture => "this is a picture whose cells are not 0 and 1; replace its two characters with 0 and 1",
    Foreign { format: &'static str, remedy: &'static str } => "this is {format}, which is not read; {remedy}",
    UnknownCode { word: Quote } => "{word} may transpose or reorder the cells; run the code and give the boards that it prints, or remove it",
    RowLength { found: usize, usual: usize } => "this row has {found} cells where the others have {usual}; look for a missing or extra cell",
    UnevenLine => "these cells are not grouped in whole rows; put each row on a line of its own",
    NotSquare { rows: usize, columns: usize } => "a board of {rows}x{columns} cells is not square, and must be; look for missing or extra rows or columns",
    Shape { rows: usize, columns: usize, wanted: &'static str } => "{rows} row(s) of {columns} cells do not make {wanted}; look for a missing or extra row or cell",
    OneBoard { size: usize } => "found only one {size}x{size} board; a lock needs a start and a target",
    LabelsClash => "both boards have the same label; label one `Start:` and the other `Target:`",
    UnclearOrder { word: Quote } => "{word} may mean that the target comes first; write `Start:` and `Target:` directly above the boards",
    LabelAfterBoard { word: Quote } => "the label {word} follows a board; put each label directly above its board",
    TwoReadings => "there are two readings: two boards side by side, or one board after the other (one board a line); put `->` between the boards, or write one row a line",
    NoLock { cause: Error } => "{cause}",
}

impl Fault {
    /// Places the fault at a slice of the text.
    pub(super) fn at(self, text: &str, piece: &str) -> ReadError {
        let before = &text[..offset_in(text, piece)];
        // `lines` takes a final CR for half of a CRLF.
        let after_cr = before.ends_with('\r');
        let line = lines(before).count() + usize::from(after_cr);
        let column = before.chars().rev().take_while(|c| !matches!(c, '\n' | '\r')).count() + 1;
        ReadError { fault: self, place: Some((line, column)) }
    }
}

impl core::error::Error for Fault {}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    pub fault: Fault,
    /// The line and column, from 1.
    pub place: Option<(usize, usize)>,
}

impl From<Fault> for ReadError {
    fn from(fault: Fault) -> Self {
        Self { fault, place: None }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.place {
            write!(out, "line {line}, column {column}: ")?;
        }
        self.fault.fmt(out)
    }
}

impl core::error::Error for ReadError {}

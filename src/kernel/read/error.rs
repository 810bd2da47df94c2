//! Why a text is refused: the cause, the place and the remedy.

use alloc::string::String;
use core::fmt;

use super::{MAX_INPUT, lines};
use crate::board::MAX_SIZE;

/// The user's text with control characters shown, so that a terminal does not obey them.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        let invisible = matches!(character, '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{2069}');
        if character.is_control() || invisible {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// A piece of the user's text for a message: short, and [`printable`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quote(String);

impl Quote {
    pub fn new(text: &str) -> Self {
        const LONGEST: usize = 60;
        Self(match text.char_indices().nth(LONGEST) {
            Some((cut, _)) => printable(&text[..cut]) + "...",
            None => printable(text),
        })
    }
}

impl fmt::Display for Quote {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}`", self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    TooMuchInput,
    TooLarge,
    TooDeep,
    TooMuchText,
    BrokenUtf16,
    Control(char),
    NoCells,
    NotACell(Quote),
    NotTheSize(Quote),
    TextInBoard(Quote),
    RowLength { found: usize, usual: usize },
    UnevenLine,
    Shape { rows: usize, columns: usize, boards: usize },
    OneBoard { size: usize },
    SizesDiffer { first: usize, second: usize },
    LabelsClash,
    LabelAfterBoards,
    TwoReadings,
    UnequalOnes { start: usize, target: usize },
}

impl Fault {
    /// Places the fault at a byte of the text.
    pub(super) fn at(self, text: &str, byte: usize) -> ReadError {
        let before = &text[..byte];
        // `lines` takes a final CR for half of a CRLF.
        let after_cr = before.ends_with('\r');
        let line = lines(before).count() + usize::from(after_cr);
        let column = before.chars().rev().take_while(|c| !matches!(c, '\n' | '\r')).count() + 1;
        ReadError { fault: self, place: Some((line, column)) }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooMuchInput => write!(out, "the input is over the limit of {} MiB; give a smaller one", MAX_INPUT >> 20),
            Self::TooLarge => write!(out, "too many cells or rows: a board's side is at most {MAX_SIZE}"),
            Self::TooDeep => out.write_str("brackets nest too deeply; a board is a list of rows"),
            Self::TooMuchText => out.write_str("too much text that is not rows of cells; remove it"),
            Self::BrokenUtf16 => out.write_str("the input starts as UTF-16 but is not; save it as UTF-8 text"),
            Self::Control(character) => {
                write!(out, "control character `{}`: this is not text; save it as plain text", character.escape_default())
            }
            Self::NoCells => out.write_str("no board found; give rows of 0s and 1s"),
            Self::NotACell(word) => {
                write!(out, "{word} is not a cell; write 0 or 1, or start the line with `#` if it is not a row")
            }
            Self::NotTheSize(word) => write!(
                out,
                "{word} is neither cells of 0 and 1 nor the side of the board that follows (1 to {MAX_SIZE}); correct or remove it"
            ),
            Self::TextInBoard(text) => write!(out, "{text} stands inside a board; correct it, or move it between the boards"),
            Self::RowLength { found, usual } => {
                write!(out, "this row has {found} cells where the others have {usual}; look for a missing or extra cell")
            }
            Self::UnevenLine => out.write_str("these cells are not grouped in whole rows; put each row on a line of its own"),
            Self::Shape { rows, columns, boards } => {
                let wanted = if *boards == 1 { "one square board" } else { "two square boards of one size" };
                write!(out, "{rows} row(s) of {columns} cells do not make {wanted}; look for a missing or extra row or cell")
            }
            Self::OneBoard { size } => write!(out, "found only one {size}x{size} board; a lock needs a start and a target"),
            Self::SizesDiffer { first, second } => {
                write!(out, "the boards' sizes differ: {first} and {second} cells a side; give two of one size")
            }
            Self::LabelsClash => out.write_str("both boards have the same label; label one `Start:` and the other `Target:`"),
            Self::LabelAfterBoards => out.write_str("this label follows the boards; put each label before its board"),
            Self::TwoReadings => out.write_str(
                "there are two readings: two boards side by side, or one board after the other (one board a line); \
                 put `->` between the boards, or write one row a line",
            ),
            Self::UnequalOnes { start, target } => write!(
                out,
                "the start has {start} ones and the target has {target}; moves never change that count, so look for a wrong cell"
            ),
        }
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

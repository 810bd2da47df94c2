//! The one type of error.
#![warn(missing_docs)]

use alloc::string::{String, ToString};
use core::fmt;

/// Why something was refused. Its text names the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    /// Lines that picture the cause, and are printed below the message.
    drawing: String,
    line: Option<usize>,
    column: Option<usize>,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text or the rows are not square boards of 0s and 1s, of a size that is allowed.
    BadBoard,
    /// Two boards differ in their size or their count of 1s.
    NoLock,
    /// A move is malformed, or does not fit the board.
    BadMove,
    /// A plan leaves cells wrong.
    NotOpen,
    /// A config, a heuristic or another setting is unknown or out of its range.
    BadSetting,
    /// The search needs more memory than it may use.
    OutOfMemory,
    /// No swaps make the board a chessboard.
    NoChessboard,
    /// An answer to a sudoku or a chessboard is wrong, or cannot be read.
    WrongAnswer,
    /// A fault of this library.
    Internal,
}

impl Error {
    #[doc(hidden)]
    #[cold]
    pub fn new(kind: ErrorKind, cause: impl fmt::Display) -> Self {
        Self { kind, message: cause.to_string(), drawing: String::new(), line: None, column: None }
    }

    #[doc(hidden)]
    pub fn at(self, line: usize, column: Option<usize>) -> Self {
        Self { line: Some(line), column, ..self }
    }

    #[doc(hidden)]
    pub fn with_drawing(self, drawing: String) -> Self {
        Self { drawing, ..self }
    }

    /// The cause in words, without any drawing.
    #[doc(hidden)]
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The kind of thing that was refused.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The line of the text that is at fault, from 1, if one is.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The character of that line, from 1, if one is at fault.
    pub fn column(&self) -> Option<usize> {
        self.column
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)?;
        out.write_str(&self.drawing)
    }
}

impl core::error::Error for Error {}

use std::fmt;

use gridlock_kernel::case::Mismatch;
use gridlock_kernel::read::{Fault, ReadError};

use crate::referee::Rejection;
use crate::search::SearchError;
use gridlock_config::ConfigError;

/// Why something was refused. Its text names the cause.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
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
    /// A fault of this library.
    Internal,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, cause: impl fmt::Display) -> Self {
        Self { kind, message: cause.to_string(), line: None, column: None }
    }

    /// What it is about.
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

    pub(super) fn of_boards(error: ReadError) -> Self {
        let is_no_lock = matches!(error.fault, Fault::NoLock { .. });
        let kind = if is_no_lock { ErrorKind::NoLock } else { ErrorKind::BadBoard };
        let (line, column) = error.place.unzip();
        Self { line, column, ..Self::new(kind, error) }
    }

    pub(super) fn of_pair(error: Mismatch) -> Self {
        Self::new(ErrorKind::NoLock, error)
    }

    pub(super) fn of_plan(error: Rejection) -> Self {
        match error {
            Rejection::BadLine { line, column, .. } => Self {
                line: Some(line),
                column: Some(column),
                ..Self::new(ErrorKind::BadMove, error)
            },
            Rejection::TooLong => Self::new(ErrorKind::BadMove, error),
            Rejection::NotOpen { .. } => Self::new(ErrorKind::NotOpen, error),
        }
    }

    pub(super) fn of_config(error: ConfigError) -> Self {
        let line = if let ConfigError::Toml { line, .. } = error { Some(line) } else { None };
        Self { line, ..Self::new(ErrorKind::BadSetting, error) }
    }

    pub(super) fn of_search(error: SearchError) -> Self {
        let kind = match error {
            SearchError::NoWidth => ErrorKind::BadSetting,
            SearchError::TooWide { .. } | SearchError::NotGranted { .. } => ErrorKind::OutOfMemory,
            SearchError::WrongPlan => ErrorKind::Internal,
        };
        Self::new(kind, error)
    }
}

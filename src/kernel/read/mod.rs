//! The one reader of boards, for every command and the timed program.
//!
//! Text in the plain form takes a fast path. Anything else goes through four stages:
//!
//! 1. `decode`: bytes to text.
//! 2. `lex`: text to stretches of words, between line ends, brackets, colons and arrows.
//! 3. `rows`: stretches to cells in rows, with marks for the text among them.
//! 4. `layout`: the count of cells gives the size, and each way to lay out the boards is held
//!    against the rows and marks. Exactly one reading must remain; `diagnose` says why none does.

mod decode;
mod diagnose;
mod error;
mod layout;
mod lex;
mod plain;
mod rows;
mod words;

use crate::board::Board;
use crate::case::Case;
pub use decode::{decode, lines};
pub use error::{Fault, Quote, ReadError, printable};
use words::Role;

/// The largest input, in bytes.
pub const MAX_INPUT: usize = 64 << 20;

/// Reads a start and a target.
#[inline]
pub fn read_case(bytes: &[u8]) -> Result<Case, ReadError> {
    match plain::read(bytes) {
        Some([start, target]) => Ok(Case::new(start, target)?),
        None => read_any_case(bytes),
    }
}

#[cold]
#[inline(never)]
fn read_any_case(bytes: &[u8]) -> Result<Case, ReadError> {
    let text = decode(bytes)?;
    layout::case(&rows::find(&text)?)
}

/// A board that was alone in its text.
#[derive(Debug)]
pub struct LoneBoard {
    pub board: Board,
    role: Option<Role>,
}

impl LoneBoard {
    /// The case of two files. The first is the start, unless their labels say otherwise.
    pub fn join(self, second: Self) -> Result<Case, Fault> {
        words::in_roles([self.board, second.board], [self.role, second.role])
    }
}

/// Reads one board.
pub fn read_board(bytes: &[u8]) -> Result<LoneBoard, ReadError> {
    if let Some([board]) = plain::read(bytes) {
        return Ok(LoneBoard { board, role: None });
    }
    let text = decode(bytes)?;
    layout::board(&rows::find(&text)?)
}

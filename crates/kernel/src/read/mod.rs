//! The one reader of boards, for every command and the timed program.
//!
//! Text in the plain form takes a fast path. Anything else goes through three stages:
//!
//! 1. `lex`: text to stretches of words, between line ends, brackets, colons and arrows.
//! 2. `rows`: stretches to `cells` in rows, with marks for the text among them.
//! 3. `layout`: the count of cells gives the size, and each way to lay out the boards is held
//!    against the rows and marks. Exactly one reading must remain; `diagnose` says why none does.
//!
//! Text that makes no boards may be a `table`, or `foreign`. The `labels` put the boards in order.

mod cells;
mod diagnose;
mod error;
mod foreign;
mod labels;
mod layout;
mod lex;
mod plain;
mod rows;
mod table;

use crate::board::Board;
use crate::case::Case;
use crate::text::decode;
pub use error::{Fault, ReadError};
use labels::Label;
pub use labels::Order;
use rows::Sheet;

/// The largest input, in bytes.
pub const MAX_INPUT: usize = 64 << 20;

/// Reads a start and a target, and says how it told them apart.
#[inline(always)]
pub fn read_case(bytes: &[u8]) -> Result<(Case, Order), ReadError> {
    match plain::read(bytes) {
        Some([start, target]) => {
            Ok((Case::new(start, target).map_err(|cause| Fault::NoLock { cause })?, Order::Plain))
        }
        None => read_any(bytes, 2, layout::case),
    }
}

/// A board that was alone in its text.
#[derive(Debug)]
pub struct LoneBoard {
    pub board: Board,
    label: Option<Label>,
}

impl LoneBoard {
    /// The case of two files. The first is the start, unless their labels say otherwise.
    pub fn join(self, second: Self) -> Result<(Case, Order), Fault> {
        labels::in_order([self.board, second.board], [self.label, second.label], false)
    }
}

/// Reads one board.
pub fn read_board(bytes: &[u8]) -> Result<LoneBoard, ReadError> {
    match plain::read(bytes) {
        Some([board]) => Ok(LoneBoard { board, label: None }),
        None => read_any(bytes, 1, layout::board),
    }
}

#[cold]
#[inline(never)]
fn read_any<T>(
    bytes: &[u8],
    boards: usize,
    lay_out: fn(&Sheet) -> Result<T, ReadError>,
) -> Result<T, ReadError> {
    if bytes.len() > MAX_INPUT {
        return Err(Fault::TooMuchInput.into());
    }
    let (text, read) = (decode(bytes), |text: &str| lay_out(&rows::find(text)?));
    // A header or an index always spoils the count of cells, so no text has both readings.
    read(&text)
        .or_else(|refusal| {
            table::without_margins(&text, boards).map_or(Err(refusal), |cells| read(&cells))
        })
        .map_err(|refusal| foreign::telltale(&text, &refusal.fault).unwrap_or(refusal))
}

//! The one reader of boards, for every command and the timed program.
//!
//! Text in the plain form takes a fast path. Anything else goes through four stages:
//!
//! 1. `code` blanks out the code that is known to be harmless, and refuses the rest.
//! 2. `rows` finds `cells` in rows, with marks for the text among them. `lex` cuts the lines for it.
//! 3. `layout`: the count of cells gives the size, and each way to lay out the boards is held
//!    against the rows and marks. Exactly one reading must remain; `diagnose` says why none does.
//! 4. `order` says which board is the start.
//!
//! Text that makes no boards may be a `table`, or `foreign`.

mod cells;
mod code;
mod diagnose;
mod error;
mod foreign;
mod layout;
mod lex;
mod order;
mod plain;
mod rows;
mod table;

use alloc::format;
use alloc::string::String;

use crate::board::Board;
use crate::checked::check_lock;
use crate::error::{Error, ErrorKind};
use crate::text::decode;
pub use error::{Fault, ReadError};
pub use order::Order;
use rows::Sheet;

/// The largest input, in bytes.
pub const MAX_INPUT: usize = 64 << 20;

/// Reads a start and a target, and says how it told them apart.
#[inline(always)]
pub fn read_case(bytes: &[u8]) -> Result<([Board; 2], Order), ReadError> {
    match plain::read(bytes) {
        Some(boards) => Ok(in_order(boards, Order::Plain)?),
        None => read_any(bytes, 2, layout::case),
    }
}

/// A board that was alone in its text.
#[derive(Debug)]
pub struct LoneBoard {
    pub board: Board,
    /// The text before it and after it.
    around: [String; 2],
}

impl LoneBoard {
    /// The case of two files. The first is the start, unless their labels say otherwise.
    pub fn join(self, second: Self) -> Result<([Board; 2], Order), Fault> {
        let gap = format!("{}\n\n{}", self.around[1], second.around[0]);
        let order = order::decide([&self.around[0], &gap, &second.around[1]], false);
        in_order([self.board, second.board], order.map_err(|(fault, _)| fault)?)
    }
}

#[inline(always)]
fn in_order([first, second]: [Board; 2], order: Order) -> Result<([Board; 2], Order), Fault> {
    let boards = if order == Order::Swapped { [second, first] } else { [first, second] };
    check_lock(&boards).map_err(|cause| Fault::NoLock { cause })?;
    Ok((boards, order))
}

impl From<ReadError> for Error {
    fn from(cause: ReadError) -> Self {
        let is_no_lock = matches!(cause.fault, Fault::NoLock { .. });
        let kind = if is_no_lock { ErrorKind::NoLock } else { ErrorKind::BadBoard };
        let error = Self::new(kind, &cause);
        cause.place.into_iter().fold(error, |error, (line, column)| error.at(line, Some(column)))
    }
}

impl Board {
    /// Reads one board, in any form that the programs read.
    pub fn read(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        Ok(read_board(text.as_ref())?.board)
    }
}

/// Reads one board.
pub fn read_board(bytes: &[u8]) -> Result<LoneBoard, ReadError> {
    match plain::read(bytes) {
        Some([board]) => Ok(LoneBoard { board, around: Default::default() }),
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
    let (text, read) = (decode(bytes), |text: &str| lay_out(&rows::find(text, boards)?));
    let with_tables = |text: String| {
        // A header or an index always spoils the count of cells, so no text has both readings.
        read(&text).or_else(|refusal| {
            table::unwrapped(&text)
                .or_else(|| table::without_margins(&text, boards))
                .map_or(Err(refusal), |cells| read(&cells))
        })
    };
    code::strip(&text)
        .and_then(with_tables)
        .map_err(|refusal| foreign::telltale(&text, &refusal.fault).unwrap_or(refusal))
}

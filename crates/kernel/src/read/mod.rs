//! The one reader of boards, for every command and the timed program.
//!
//! `docs/boards.md` states the grammar. Text in the `plain` form takes a fast path. For any other:
//!
//! 1. `lines`, `table`, `data` and `code` are the grammar's rules, over the `words` of the text. They
//!    fill a `sheet` with rows of cells and the text around them. `empty` settles its empty cells.
//! 2. `layout` finds the one way in which the rows make square boards.
//! 3. `nearby` gathers the text by each board into `clues` to its role, and `order` judges those.
//!
//! What the grammar does not cover is a `fault`, such as a column of `notes`.

mod clues;
mod code;
mod data;
mod empty;
mod fault;
mod layout;
mod lines;
mod nearby;
mod notes;
mod order;
mod plain;
mod roles;
mod sheet;
mod table;
mod words;

use crate::board::Board;
use crate::checked::check_lock;
use crate::error::Error;
use crate::text::decode;
use clues::Clues;
use fault::Fault;
pub use fault::TOO_MUCH_INPUT;
pub use order::Order;
use sheet::Sheet;

/// The largest input, in bytes.
pub const MAX_INPUT: usize = 64 << 20;

/// Reads a start and a target, and says how it told them apart.
#[inline(always)]
pub fn read_case(bytes: &[u8]) -> Result<([Board; 2], Order), Error> {
    match plain::read(bytes) {
        Some(boards) => in_order(boards, Order::Plain),
        None => read_any_case(bytes),
    }
}

#[cold]
#[inline(never)]
fn read_any_case(bytes: &[u8]) -> Result<([Board; 2], Order), Error> {
    let (boards, clues) = read_any(bytes, 2, layout::two_boards)?;
    in_order(boards, order::decide(&clues)?)
}

/// Reads a start and a target whose counts of 1s may differ, so that they can be shown and mended.
pub fn read_two_boards(bytes: &[u8]) -> Result<[Board; 2], Error> {
    let ([first, second], clues) = read_any(bytes, 2, layout::two_boards)?;
    Ok(if order::decide(&clues)? == Order::Swapped { [second, first] } else { [first, second] })
}

/// A board that was alone in its text.
#[derive(Debug)]
pub struct LoneBoard {
    pub board: Board,
    clues: Clues,
}

impl LoneBoard {
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        match plain::read(bytes) {
            Some([board]) => Ok(board.into()),
            None => {
                read_any(bytes, 1, layout::one_board).map(|(board, clues)| Self { board, clues })
            }
        }
    }

    /// Reads a board, or the target of a whole case. No count of cells makes both one square and two,
    /// so there is no doubt.
    pub fn read_target(bytes: &[u8]) -> Result<Self, Error> {
        let Ok((boards, clues)) = read_any(bytes, 2, layout::two_boards) else {
            return Self::read(bytes);
        };
        let ([_, target], _) = in_order(boards, order::decide(&clues)?)?;
        Ok(target.into())
    }

    /// The case of two files. The first is the start, unless the text by them says otherwise.
    pub fn join(self, second: Self) -> Result<([Board; 2], Order), Error> {
        in_order([self.board, second.board], order::decide(&[self.clues, second.clues])?)
    }
}

impl From<Board> for LoneBoard {
    fn from(board: Board) -> Self {
        Self { board, clues: Clues::default() }
    }
}

impl Board {
    /// Reads one board, in any form that the programs read.
    pub fn read(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        Ok(LoneBoard::read(text.as_ref())?.board)
    }
}

#[inline(always)]
fn in_order([first, second]: [Board; 2], order: Order) -> Result<([Board; 2], Order), Error> {
    let boards = if order == Order::Swapped { [second, first] } else { [first, second] };
    check_lock(&boards)?;
    Ok((boards, order))
}

#[cold]
#[inline(never)]
fn read_any<T>(
    bytes: &[u8],
    boards: usize,
    lay_out: fn(&Sheet) -> Result<T, Error>,
) -> Result<T, Error> {
    if bytes.len() > MAX_INPUT {
        return Err(Fault::TooMuchInput.into());
    }
    fault::check_signature(bytes)?;
    let text = decode(bytes).map_err(|cause| Fault::NotText { cause })?;
    let text = words::as_typed(&text);
    let read = || {
        let mut sheet = lines::file(&text)?;
        let laid_out = empty::settle(&mut sheet, boards).and_then(|()| lay_out(&sheet));
        laid_out.map_err(|refusal| notes::refusal(&sheet).unwrap_or(refusal))
    };
    read().map_err(|refusal| fault::telltale(&text).unwrap_or(refusal))
}

//! Chessboard: the fewest swaps of rows or columns that leave no two neighbours equal.
//!
//! Swaps keep rows equal or complementary, as a chessboard's are, so the rows must be so already.
//! The first column then orders the rows, and the first row the columns, each on its own.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::board::{Board, chunks, low_bits};
use crate::error::{Error, ErrorKind};

/// One swap. Rows and columns count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Swap {
    /// Two rows trade places.
    Rows(usize, usize),
    /// Two columns trade places.
    Columns(usize, usize),
}

impl Board {
    /// The fewest swaps that make a chessboard, or the reason that none do.
    ///
    /// ```
    /// use gridlock::{Board, Swap};
    ///
    /// assert_eq!(Board::read("110\n001\n001")?.chessboard()?, [Swap::Rows(0, 1), Swap::Columns(1, 2)]);
    /// assert!(Board::read("01\n11")?.chessboard().is_err());
    /// # Ok::<(), gridlock::Error>(())
    /// ```
    pub fn chessboard(&self) -> Result<Vec<Swap>, Error> {
        solve(self).map_err(|reason| Error::new(ErrorKind::NoChessboard, reason))
    }
}

fn solve(board: &Board) -> Result<Vec<Swap>, String> {
    let size = board.size();
    if let Some(row) =
        (1..size).find(|&row| !follows_row_0(board, row, board.cell(row, 0) != board.cell(0, 0)))
    {
        return Err(format!("row {row} is neither row 0 nor its complement"));
    }
    let columns =
        alternate("row", &(0..size).map(|column| board.cell(0, column)).collect::<Vec<_>>())?;
    let rows = alternate("column", &(0..size).map(|row| board.cell(row, 0)).collect::<Vec<_>>())?;

    let rows = rows.into_iter().map(|(first, second)| Swap::Rows(first, second));
    let columns = columns.into_iter().map(|(first, second)| Swap::Columns(first, second));
    let swaps = Vec::from_iter(rows.chain(columns));
    check_swaps(board, &swaps).expect("the swaps make a chessboard");
    Ok(swaps)
}

/// Names two neighbours that are still equal after the `swaps`, which must be on the board.
pub fn check_swaps(board: &Board, swaps: &[Swap]) -> Result<(), String> {
    let board = swapped(board, swaps);
    if is_chessboard(&board) {
        return Ok(());
    }
    let cells =
        (0..board.size()).flat_map(|row| (0..board.size()).map(move |column| (row, column)));
    let mut neighbours = cells.flat_map(|(row, column)| {
        [(row, column + 1), (row + 1, column)].map(|next| ((row, column), next))
    });
    let (one, other) = neighbours
        .find(|&(one, other)| board.get(one.0, one.1) == board.get(other.0, other.1))
        .expect("only a chessboard has no equal neighbours");
    Err(format!("the moves leave the neighbours at (row, column) {one:?} and {other:?} equal"))
}

/// The board after the swaps. A swap of rows and one of columns give the same in either order, so the
/// rows go first, and then the columns as the rows of the transpose.
pub fn swapped(board: &Board, swaps: &[Swap]) -> Board {
    let mut board = board.clone();
    for is_transposed in [false, true] {
        for &swap in swaps {
            if let (Swap::Rows(first, second), false) | (Swap::Columns(first, second), true) =
                (swap, is_transposed)
            {
                board.swap_rows(first, second);
            }
        }
        board = board.transposed();
    }
    board
}

/// Whether a row equals row 0, or its complement.
fn follows_row_0(board: &Board, row: usize, complement: bool) -> bool {
    let (first, this) = (board.row(0), board.row(row));
    let flipped = |(_, count)| if complement { low_bits(count) } else { 0 };
    let words = first.iter().zip(this.iter()).zip(chunks(0..board.size()).map(flipped));
    words.fold(0, |differing, ((first, this), flipped)| differing | (first ^ this ^ flipped)) == 0
}

fn is_chessboard(board: &Board) -> bool {
    (1..board.size()).all(|line| {
        board.cell(0, line) != board.cell(0, line - 1) && follows_row_0(board, line, line % 2 == 1)
    })
}

/// The fewest swaps that make a line alternate.
fn alternate(line: &str, cells: &[bool]) -> Result<Vec<(usize, usize)>, String> {
    let ones = cells.iter().filter(|&&cell| cell).count();
    let swaps_to_start_with = |first: bool| {
        let misplaced = |value| {
            (0..cells.len())
                .filter(move |&place| cells[place] == value && value != (first ^ (place % 2 == 1)))
        };
        // A line of odd length must start with the value that it has more of.
        let fits = ones == (cells.len() + usize::from(first)) / 2;
        fits.then(|| {
            misplaced(true)
                .zip(misplaced(false))
                .map(|(one, zero)| (one.min(zero), one.max(zero)))
                .collect()
        })
    };
    let options = [false, true].into_iter().filter_map(swaps_to_start_with);
    options.min_by_key(Vec::len).ok_or_else(|| {
        let zeros = cells.len() - ones;
        format!("{line} 0 has {ones} ones and {zeros} zeros, too uneven to alternate")
    })
}

use std::fmt;

use gridlock_kernel::board::{self, MAX_SIZE};
use gridlock_kernel::read::read_board;

use super::{Error, ErrorKind, Move};
use crate::exact::chessboard::{self, Swap};
use crate::exact::sudoku::{self, BoxShape};

/// One square board of 0s and 1s. Rows and columns count from 0. It prints in the plain form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board(pub(crate) board::Board);

pub(super) fn checked_size(size: usize) -> Result<usize, Error> {
    let refusal = || format!("a board's side is from 1 to {MAX_SIZE}, not {size}");
    (1..=MAX_SIZE)
        .contains(&size)
        .then_some(size)
        .ok_or_else(|| Error::new(ErrorKind::BadBoard, refusal()))
}

impl Board {
    /// Reads one board, in any form that the programs read.
    pub fn read(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        read_board(text.as_ref()).map(|lone| Self(lone.board)).map_err(Error::of_boards)
    }

    /// A board from its rows, whose cells are `bool`s, or 0 and 1 of any integer type.
    ///
    /// ```
    /// let board = gridlock::Board::from_rows([[0, 1], [0, 0]])?;
    /// assert_eq!((board.size(), board.get(0, 1), board.get(2, 0)), (2, Some(true), None));
    /// # Ok::<(), gridlock::Error>(())
    /// ```
    pub fn from_rows<C: Copy + TryInto<u8>>(
        rows: impl IntoIterator<Item = impl AsRef<[C]>>,
    ) -> Result<Self, Error> {
        let rows: Vec<_> = rows.into_iter().take(MAX_SIZE + 1).collect();
        let size = checked_size(rows.len())?;
        let refusal = |cause: String| Err(Error::new(ErrorKind::BadBoard, cause));
        let mut board = board::Board::new(size);
        for (row, cells) in rows.iter().map(AsRef::as_ref).enumerate() {
            if cells.len() != size {
                return refusal(format!(
                    "row {row} has {} cells, and a board of {size} rows is square",
                    cells.len()
                ));
            }
            for (column, &cell) in cells.iter().enumerate() {
                match cell.try_into() {
                    Ok(0) => {}
                    Ok(1) => board.toggle(row, column),
                    _ => {
                        return refusal(format!(
                            "the cell at row {row}, column {column} is not 0 or 1"
                        ));
                    }
                }
            }
        }
        Ok(Self(board))
    }

    /// The cells on each side.
    pub fn size(&self) -> usize {
        self.0.size()
    }

    /// Whether a cell is 1, or `None` off the board.
    pub fn get(&self, row: usize, column: usize) -> Option<bool> {
        (row.max(column) < self.size()).then(|| self.0.get(row, column))
    }

    /// All the cells, row by row.
    pub fn rows(&self) -> impl Iterator<Item = Vec<bool>> {
        (0..self.size()).map(|row| (0..self.size()).map(|column| self.0.get(row, column)).collect())
    }

    /// Makes a move. It fails if the block is off the board.
    pub fn apply(&mut self, mv: Move) -> Result<(), Error> {
        let mv = mv.on_board(self.size()).map_err(|cause| Error::new(ErrorKind::BadMove, cause))?;
        self.0.apply(mv);
        Ok(())
    }

    /// The fewest cells to toggle, as rows and columns from 0, that make every row, column and box
    /// even. `boxes` is a box's rows and columns, or `None` for square ones; they must tile the board.
    ///
    /// ```
    /// let board = gridlock::Board::read("0000\n0010\n0000\n0000")?;
    /// assert_eq!(board.sudoku(None)?, [(1, 2)]);
    /// # Ok::<(), gridlock::Error>(())
    /// ```
    pub fn sudoku(&self, boxes: Option<(usize, usize)>) -> Result<Vec<(usize, usize)>, Error> {
        sudoku::solve(&self.0, boxes.map(|(height, width)| BoxShape { height, width }))
            .map_err(|error| Error::new(ErrorKind::BadSetting, error))
    }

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
        chessboard::solve(&self.0).map_err(|reason| Error::new(ErrorKind::NoChessboard, reason))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

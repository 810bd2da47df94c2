//! The methods of boards and moves that check what they are given. The library's users call these.
#![warn(missing_docs)]

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use crate::board::{Board, MAX_SIZE};
use crate::error::{Error, ErrorKind};
use crate::moves::{Move, Op};
use crate::plan::checked_block;

/// The side of a board, if it is allowed.
pub fn checked_size(size: usize) -> Result<usize, Error> {
    let refusal = || format!("a board's side is from 1 to {MAX_SIZE}, not {size}");
    (1..=MAX_SIZE)
        .contains(&size)
        .then_some(size)
        .ok_or_else(|| Error::new(ErrorKind::BadBoard, refusal()))
}

/// Fails unless some plan joins the start and the target.
#[inline]
pub fn check_lock([start, target]: &[Board; 2]) -> Result<(), Error> {
    let refusal = |cause| Err(Error::new(ErrorKind::NoLock, cause));
    match ([start.size(), target.size()], [start.ones(), target.ones()]) {
        ([first, second], _) if first != second => refusal(format!(
            "the boards' sizes differ: {first} and {second} cells a side; give two of one size"
        )),
        (_, [start, target]) if start != target => refusal(format!(
            "the start has {start} ones and the target has {target}; moves never change that count, so look for a wrong cell"
        )),
        _ => Ok(()),
    }
}

impl Board {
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
        let mut board = Self::new(size);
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
        Ok(board)
    }

    /// Whether a cell is 1, or `None` off the board.
    pub fn get(&self, row: usize, column: usize) -> Option<bool> {
        (row.max(column) < self.size()).then(|| self.cell(row, column))
    }

    /// All the cells, row by row.
    pub fn rows(&self) -> impl Iterator<Item = Vec<bool>> {
        (0..self.size()).map(|row| (0..self.size()).map(|column| self.cell(row, column)).collect())
    }

    /// Makes a move. It fails if the block is off the board.
    pub fn apply(&mut self, mv: Move) -> Result<(), Error> {
        checked_block(mv.op, mv.block.sides(), self.size())?;
        self.make(mv);
        Ok(())
    }
}

impl Move {
    /// A cycle's amount is taken modulo the block's length. Any other operation's must be 0.
    ///
    /// ```
    /// use gridlock::{Move, Op};
    ///
    /// assert_eq!(Move::new(Op::CycleLeft, 0..=1, 2..=4, 5)?.to_string(), "cycle-left 0 2 1 4 2");
    /// assert!(Move::new(Op::RotateLeft, 0..=1, 2..=4, 0).is_err());
    /// # Ok::<(), gridlock::Error>(())
    /// ```
    pub fn new(
        op: Op,
        rows: RangeInclusive<usize>,
        columns: RangeInclusive<usize>,
        amount: usize,
    ) -> Result<Self, Error> {
        let sides = [*rows.start(), *columns.start(), *rows.end(), *columns.end()];
        let block = checked_block(op, sides, MAX_SIZE)?;
        if amount > 0 && !op.is_cycle() {
            return Err(Error::new(ErrorKind::BadMove, format!("{} takes no amount", op.name())));
        }
        Ok(Self::cycle(op, block, amount % op.cycle_length(block)))
    }

    /// The operation that the move makes on its block.
    pub fn op(self) -> Op {
        self.op
    }

    /// The rows of its block.
    pub fn rows(self) -> RangeInclusive<usize> {
        self.block.top.into()..=self.block.bottom.into()
    }

    /// The columns of its block.
    pub fn columns(self) -> RangeInclusive<usize> {
        self.block.left.into()..=self.block.right.into()
    }

    /// How far a cycle moves, and otherwise 0.
    pub fn amount(self) -> usize {
        self.amount.into()
    }
}

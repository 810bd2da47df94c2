//! Square boards of 0s and 1s: one interface over two bit-packed storages.

pub mod tile;
mod words;

use alloc::borrow::Cow;
use core::fmt::{self, Write};
use core::ops::Range;

use crate::lanes::{Lanes, Portable};
use crate::moves::{Block, Move};
use crate::symmetry::Symmetry;
use tile::{TILE, Tile, Views};
use words::Words;
pub(crate) use words::transpose;

/// The largest side of a board.
pub const MAX_SIZE: usize = 1024;

/// The most cells that are read or written at once.
pub const WORD: usize = 64;

/// Splits columns into words: the first column and the count of each.
#[inline]
pub fn chunks(columns: Range<usize>) -> impl DoubleEndedIterator<Item = (usize, usize)> {
    let Range { start, end } = columns;
    (0..(end - start).div_ceil(WORD)).map(move |word| {
        let column = start + word * WORD;
        (column, WORD.min(end - column))
    })
}

/// The lowest `count` bits, for a count from 1 to 64.
#[inline]
pub const fn low_bits(count: usize) -> u64 {
    u64::MAX >> (WORD - count)
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Storage {
    Tile(Tile),
    Words(Words),
}

/// One square board of 0s and 1s. Rows and columns count from 0. It prints in the plain form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    size: usize,
    storage: Storage,
}

impl Board {
    /// The cells on each side.
    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }
}

/// A cell or a move that is given to any of these methods must be on the board.
#[doc(hidden)]
impl Board {
    /// The board of a single 0.
    pub const SMALLEST: Self = Self { size: 1, storage: Storage::Tile(Tile([0; TILE])) };

    /// A board of 0s, with a side from 1 to [`MAX_SIZE`].
    #[inline]
    pub fn new(size: usize) -> Self {
        assert!((1..=MAX_SIZE).contains(&size), "a board's side is from 1 to 1,024");
        let storage = if size <= TILE {
            Storage::Tile(Tile::default())
        } else {
            Storage::Words(Words::new(size, size))
        };
        Self { size, storage }
    }

    /// A board whose cells `cell(row, column)` gives. It is called in reading order.
    pub fn from_fn(size: usize, mut cell: impl FnMut(usize, usize) -> bool) -> Self {
        let mut board = Self::new(size);
        for row in 0..size {
            for (first, count) in chunks(0..size) {
                let bits =
                    (0..count).fold(0, |bits, i| bits | u64::from(cell(row, first + i)) << i);
                board.put_word(row, first, bits);
            }
        }
        board
    }

    /// The board as one value, if it is small enough.
    #[inline]
    pub fn as_tile(&self) -> Option<Tile> {
        match self.storage {
            Storage::Tile(tile) => Some(tile),
            Storage::Words(_) => None,
        }
    }

    /// Reads `count` cells of a row from `column` on, with the first in the lowest bit. `count` is from
    /// 1 to 64.
    #[inline]
    pub fn bits(&self, row: usize, column: usize, count: usize) -> u64 {
        match &self.storage {
            Storage::Tile(tile) => u64::from(tile.0[row]) >> column & low_bits(count),
            Storage::Words(words) => words.bits(row, column, count),
        }
    }

    /// Writes cells as [`Self::bits`] reads them. `bits` has no 1s beyond `count`.
    #[inline]
    pub fn put(&mut self, row: usize, column: usize, count: usize, bits: u64) {
        match &mut self.storage {
            Storage::Tile(Tile(rows)) => {
                rows[row] =
                    rows[row] & !(low_bits(count) << column) as u16 | (bits << column) as u16;
            }
            Storage::Words(words) => words.put(row, column, count, bits),
        }
    }

    /// Writes the whole word of a row that starts at `column`.
    #[inline]
    pub fn put_word(&mut self, row: usize, column: usize, bits: u64) {
        match &mut self.storage {
            Storage::Tile(Tile(rows)) => rows[row] = bits as u16,
            Storage::Words(words) => words.row_mut(row)[column / WORD] = bits,
        }
    }

    #[inline]
    pub fn cell(&self, row: usize, column: usize) -> bool {
        self.bits(row, column, 1) == 1
    }

    pub fn toggle(&mut self, row: usize, column: usize) {
        self.put(row, column, 1, self.bits(row, column, 1) ^ 1);
    }

    /// A row's cells as words, with 0s beyond the last.
    #[inline]
    pub fn row(&self, row: usize) -> Cow<'_, [u64]> {
        match &self.storage {
            Storage::Tile(tile) => Cow::Owned(alloc::vec![tile.0[row].into()]),
            Storage::Words(words) => Cow::Borrowed(words.row(row)),
        }
    }

    /// The 1s in part of a row.
    #[inline]
    pub fn ones_in(&self, row: usize, columns: Range<usize>) -> usize {
        chunks(columns)
            .map(|(column, count)| self.bits(row, column, count).count_ones() as usize)
            .sum()
    }

    #[inline]
    pub fn ones(&self) -> usize {
        match &self.storage {
            Storage::Tile(tile) => tile.0.iter().map(|row| row.count_ones() as usize).sum(),
            Storage::Words(words) => words.ones(),
        }
    }

    /// Counts the cells that differ from those of another board of the same size.
    #[inline(always)]
    pub fn distance(&self, other: &Self) -> usize {
        match (&self.storage, &other.storage) {
            (Storage::Tile(one), Storage::Tile(other)) => one
                .0
                .iter()
                .zip(other.0)
                .map(|(one, other)| (one ^ other).count_ones() as usize)
                .sum(),
            (Storage::Words(one), Storage::Words(other)) => one.distance(other),
            _ => unreachable!("the boards have one size"),
        }
    }

    /// The first and last column in which a row differs from that of another board.
    #[inline(always)]
    pub fn span(&self, other: &Self, row: usize) -> Option<(usize, usize)> {
        let mut span = None;
        for (column, count) in chunks(0..self.size) {
            let wrong = self.bits(row, column, count) ^ other.bits(row, column, count);
            if let Some(last) = wrong.checked_ilog2() {
                let (first, _) = span.unwrap_or((column + wrong.trailing_zeros() as usize, 0));
                span = Some((first, column + last as usize));
            }
        }
        span
    }

    /// The bounding box of the cells that differ from those of another board.
    #[inline(always)]
    pub fn wrong_box(&self, other: &Self) -> Option<Block> {
        let [mut top, mut left, mut bottom, mut right] = [self.size, self.size, 0, 0];
        // The rows are taken from the top and the bottom alternately, as a random lock reaches all
        // sides within a few rows.
        for seen in 0..self.size {
            let row = if seen % 2 == 0 { seen / 2 } else { self.size - 1 - seen / 2 };
            if let Some((first, last)) = self.span(other, row) {
                [top, left, bottom, right] =
                    [top.min(row), left.min(first), bottom.max(row), right.max(last)];
                if top + left == 0 && bottom + right == 2 * (self.size - 1) {
                    break;
                }
            }
        }
        (top <= bottom).then(|| Block::new(top, left, bottom, right))
    }

    pub fn transposed(&self) -> Self {
        let storage = match &self.storage {
            Storage::Tile(tile) => {
                Storage::Tile(Tile(Portable::load(&tile.0).transposed().store()))
            }
            Storage::Words(words) => Storage::Words(words.transposed(self.size)),
        };
        Self { size: self.size, storage }
    }

    pub fn swap_rows(&mut self, first: usize, second: usize) {
        match &mut self.storage {
            Storage::Tile(Tile(rows)) => rows.swap(first, second),
            Storage::Words(words) => words.swap_rows(first, second),
        }
    }

    pub fn make(&mut self, mv: Move) {
        match &mut self.storage {
            Storage::Tile(Tile(rows)) => {
                *rows = Views::new(Portable::load(rows))
                    .after::<Portable>(Symmetry::IDENTITY, mv)
                    .store();
            }
            Storage::Words(words) => words.apply(mv),
        }
    }
}

/// The plain form: a line of digits for each row.
impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in 0..self.size {
            for column in 0..self.size {
                out.write_char(if self.cell(row, column) { '1' } else { '0' })?;
            }
            out.write_char('\n')?;
        }
        Ok(())
    }
}

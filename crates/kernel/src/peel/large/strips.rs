//! Two large boards, each cut into strips of 64 columns, so that a pane's rows are adjacent words.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::DerefMut;

use super::pane::{PANE, Pane, pane};
use crate::board::{Board, WORD, chunks, low_bits, transpose};
use crate::lanes::{Backend, Lanes, Quad, WithLanes};
use crate::moves::{Block, Move, Op};
use crate::step::{End, Step};

/// Spare rows lie before and after each strip, so any pane that touches a board can be loaded.
/// Its cells beyond the board are junk.
#[derive(Clone)]
pub struct Strips<W = Vec<u64>> {
    pub height: usize,
    pub width: usize,
    /// The strips of the two boards alternate.
    words: W,
}

impl Strips {
    /// Strips whose cells `bits(end, row, column, count)` gives.
    #[inline(always)]
    pub fn new(
        height: usize,
        width: usize,
        bits: impl Fn(End, usize, usize, usize) -> u64,
    ) -> Self {
        let mut strips = Self::blank(height, width);
        for end in End::BOTH {
            for (column, count) in chunks(0..width) {
                let first = strips.index(end, 0, column);
                for (row, word) in strips.words[first..][..height].iter_mut().enumerate() {
                    *word = bits(end, row, column, count);
                }
            }
        }
        strips
    }

    #[inline(always)]
    fn blank(height: usize, width: usize) -> Self {
        Self { height, width, words: vec![0; Self::words_for(height, width)] }
    }

    #[inline(always)]
    pub fn words_for(height: usize, width: usize) -> usize {
        PANE + 2 * width.div_ceil(WORD) * (height + PANE)
    }

    /// Makes half turns on the boards, far faster than [`Board::apply`] if they are many.
    pub fn replay(boards: &mut [Board; 2], half_turns: &[Step], backend: Backend) {
        let size = boards[0].size();
        let mut strips = Self::new(size, size, |end, row, column, count| {
            boards[end as usize].bits(row, column, count)
        });
        backend.run(Apply(&mut strips, half_turns));
        for (board, end) in boards.iter_mut().zip(End::BOTH) {
            for row in 0..size {
                for (column, _) in chunks(0..size) {
                    board.put_word(row, column, strips.word(end, row, column));
                }
            }
        }
    }

    /// The transpose of the rows from `top` on, which are at most 64.
    #[inline(always)]
    pub fn transposed(&self, top: usize) -> Self {
        let mut transposed = Self::blank(self.width, self.height - top);
        for end in End::BOTH {
            for (column, count) in chunks(0..self.width) {
                let mut square = [0; WORD];
                let (from, to) = (self.index(end, top, column), transposed.index(end, column, 0));
                square[..transposed.width].copy_from_slice(&self.words[from..][..transposed.width]);
                transpose(&mut square);
                transposed.words[to..][..count].copy_from_slice(&square[..count]);
            }
        }
        transposed
    }

    /// Borrows the boards, with their sizes and their address held by value.
    #[inline(always)]
    pub fn lend(&mut self) -> Strips<&mut [u64]> {
        Strips { height: self.height, width: self.width, words: &mut self.words }
    }
}

impl<W: DerefMut<Target = [u64]>> Strips<W> {
    #[inline(always)]
    fn index(&self, end: End, row: usize, column: usize) -> usize {
        (PANE + (2 * (column / WORD) + end as usize) * (self.height + PANE)).wrapping_add(row)
    }

    /// The places of the two words that hold a cell and the 63 cells after it. In the last strip, both
    /// places are the same.
    #[inline(always)]
    fn pair(&self, end: End, row: usize, column: usize) -> [usize; 2] {
        let low = self.index(end, row, column);
        let is_last = column | (WORD - 1) >= self.width - 1;
        [low, low + if is_last { 0 } else { 2 * (self.height + PANE) }]
    }

    /// The word of a row that holds a column. It has 0s beyond the board.
    #[inline(always)]
    pub fn word(&self, end: End, row: usize, column: usize) -> u64 {
        self.words[self.index(end, row, column)]
    }

    /// The wrong cells in the word of a row that holds a column.
    #[inline(always)]
    pub fn wrong(&self, row: usize, column: usize) -> u64 {
        self.word(End::Start, row, column) ^ self.word(End::Target, row, column)
    }

    /// The first wrong column of a row, from a column on.
    #[inline(always)]
    pub fn next_wrong(&self, row: usize, mut from: usize) -> Option<usize> {
        while from < self.width {
            let wrong = self.wrong(row, from) >> (from % WORD);
            if wrong != 0 {
                return Some(from + wrong.trailing_zeros() as usize);
            }
            from = (from | (WORD - 1)) + 1;
        }
        None
    }

    /// Reads `count` cells of a row from `column` on, with the first in the lowest bit. `count` is from
    /// 1 to 64.
    #[inline(always)]
    pub fn bits(&self, end: End, row: usize, column: usize, count: usize) -> u64 {
        let [low, high] = self.pair(end, row, column);
        let both = u128::from(self.words[high]) << WORD | u128::from(self.words[low]);
        (both >> (column % WORD)) as u64 & low_bits(count)
    }

    #[inline(always)]
    fn rows(&self, index: usize) -> &[u64; PANE] {
        self.words[index..index + PANE].as_array().expect("a pane")
    }

    /// The pane with this top left cell. The row may have wrapped below 0, by less than a pane.
    #[inline(always)]
    pub fn pane<Q: Quad>(&self, end: End, row: usize, column: usize) -> Pane<Q> {
        let ([low, high], shift) = (self.pair(end, row, column), (column % WORD) as u32);
        let (low, high) = (Pane::<Q>::load(self.rows(low)), Pane::<Q>::load(self.rows(high)));
        pane!(|i| low.0[i].shr(shift) | high.0[i].shl(WORD as u32 - shift))
    }

    /// The cells of a block that fits a pane, upside down. For a half turn they are mirrored too.
    #[inline(always)]
    fn take<Q: Quad>(&self, end: End, op: Op, block: Block) -> Pane<Q> {
        let [_, left, bottom, _] = block.sides();
        let flipped = self.pane::<Q>(end, bottom.wrapping_sub(PANE - 1), left).flipped();
        if op == Op::Rotate180 { flipped.mirrored(block.width()) } else { flipped }
    }

    /// Fills a block that fits a pane.
    #[inline(always)]
    fn put<Q: Quad>(&mut self, end: End, block: Block, cells: Pane<Q>) {
        let [top, left, ..] = block.sides();
        let (before, inside) =
            (self.pane::<Q>(end, top, left), Pane::<Q>::corner(block.height(), block.width()));
        let changed = pane!(|i| (before.0[i] ^ cells.0[i]) & inside.0[i]);
        let ([low, high], shift) = (self.pair(end, top, left), (left % WORD) as u32);
        self.toggle(low, pane!(|i| changed.0[i].shl(shift)));
        self.toggle(high, pane!(|i| changed.0[i].shr(WORD as u32 - shift)));
    }

    #[inline(always)]
    fn toggle<Q: Quad>(&mut self, index: usize, cells: Pane<Q>) {
        let rows = self.words[index..index + PANE].as_mut_array().expect("a pane");
        let before = Pane::<Q>::load(rows);
        pane!(|i| before.0[i] ^ cells.0[i]).store(rows);
    }

    /// Makes a move as [`Self::apply`] does, for a block that fits a pane.
    #[inline(always)]
    pub fn apply_in_a_pane<Q: Quad>(&mut self, end: End, Move { op, block, .. }: Move) {
        debug_assert!(block.height() <= PANE && block.width() <= WORD);
        self.put(end, block, self.take::<Q>(end, op, block));
    }

    /// Makes a half turn of any block, or a vertical flip of a block that is at most 64 large.
    #[inline(always)]
    pub fn apply<Q: Quad>(&mut self, end: End, mv @ Move { op, block, .. }: Move) {
        debug_assert!(op == Op::Rotate180 || (op == Op::FlipVertical && block.width() <= WORD));
        if block.height() <= PANE && block.width() <= WORD {
            return self.apply_in_a_pane::<Q>(end, mv);
        }
        // Each piece trades places with the one opposite, from the outside in.
        let [top, left, bottom, right] = block.sides();
        for [upper, lower] in opposite_pieces(top, bottom, PANE) {
            for [near, far] in opposite_pieces(left, right, WORD) {
                let diagonals = if upper == lower || near == far { 1 } else { 2 };
                for &(one, other) in &[(near, far), (far, near)][..diagonals] {
                    let one = Block::new(upper.0, one.0, upper.1, one.1);
                    let other = Block::new(lower.0, other.0, lower.1, other.1);
                    let cells = [self.take::<Q>(end, op, one), self.take(end, op, other)];
                    self.put(end, one, cells[1]);
                    self.put(end, other, cells[0]);
                }
            }
        }
    }
}

struct Apply<'a>(&'a mut Strips, &'a [Step]);

impl WithLanes for Apply<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        for &half_turn in self.1 {
            self.0.apply::<L::Quad>(half_turn.end, half_turn.mv);
        }
    }
}

/// Cuts a range into pieces of at most `longest`, paired with their mirror images. Each piece is
/// its first and last place, and the middle one is its own image.
#[inline(always)]
fn opposite_pieces(
    mut first: usize,
    last: usize,
    longest: usize,
) -> impl Iterator<Item = [(usize, usize); 2]> {
    let mut end = last + 1;
    core::iter::from_fn(move || {
        let left = end.checked_sub(first).filter(|&left| left > 0)?;
        let length = if left <= longest { left } else { longest.min(left / 2) };
        let pieces = [(first, first + length - 1), (end - length, end - 1)];
        (first, end) = (first + length, end - length);
        Some(pieces)
    })
}

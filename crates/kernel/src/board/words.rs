//! The storage for boards over 16×16, and moves on it by whole words.

use alloc::vec;
use alloc::vec::Vec;

use super::{WORD, chunks, low_bits};
use crate::moves::{Block, Move};
use crate::outline::warm;

/// A rectangle of cells, each row starting a word. Bits beyond the width are 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Words {
    stride: usize,
    words: Vec<u64>,
}

impl Words {
    pub fn new(height: usize, width: usize) -> Self {
        let stride = width.div_ceil(WORD);
        // With the spare word, any read may span two words.
        Self { stride, words: vec![0; height * stride + 1] }
    }

    #[inline]
    pub fn bits(&self, row: usize, column: usize, count: usize) -> u64 {
        let index = row * self.stride + column / WORD;
        let pair = u128::from(self.words[index + 1]) << WORD | u128::from(self.words[index]);
        (pair >> (column % WORD)) as u64 & low_bits(count)
    }

    #[inline]
    pub fn put(&mut self, row: usize, column: usize, count: usize, bits: u64) {
        let index = row * self.stride + column / WORD;
        let changed = u128::from(self.bits(row, column, count) ^ bits) << (column % WORD);
        self.words[index] ^= changed as u64;
        self.words[index + 1] ^= (changed >> WORD) as u64;
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.stride..][..self.stride]
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [u64] {
        &mut self.words[row * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn ones(&self) -> usize {
        warm(
            #[inline(always)]
            || self.words.iter().map(|word| word.count_ones() as usize).sum(),
        )
    }

    #[inline(always)]
    pub fn distance(&self, other: &Self) -> usize {
        let pairs = self.words.iter().zip(&other.words);
        warm(
            #[inline(always)]
            || pairs.map(|(one, other)| (one ^ other).count_ones() as usize).sum(),
        )
    }

    pub fn swap_rows(&mut self, first: usize, second: usize) {
        for word in 0..self.stride {
            self.words.swap(first * self.stride + word, second * self.stride + word);
        }
    }

    /// A copy of a block.
    fn cut(&self, block: Block) -> Self {
        let [top, left, ..] = block.sides();
        let mut copy = Self::new(block.height(), block.width());
        for row in 0..block.height() {
            for (column, count) in chunks(0..block.width()) {
                copy.words[row * copy.stride + column / WORD] =
                    self.bits(top + row, left + column, count);
            }
        }
        copy
    }

    /// The transpose of a square of this side.
    pub fn transposed(&self, side: usize) -> Self {
        let mut transposed = Self::new(side, side);
        for (top, height) in chunks(0..side) {
            for (left, width) in chunks(0..side) {
                let mut square = [0; WORD];
                for (row, word) in square[..height].iter_mut().enumerate() {
                    *word = self.words[(top + row) * self.stride + left / WORD];
                }
                transpose(&mut square);
                for (row, &word) in square[..width].iter().enumerate() {
                    transposed.words[(left + row) * self.stride + top / WORD] = word;
                }
            }
        }
        transposed
    }

    pub fn apply(&mut self, mv: Move) {
        let [top, left, ..] = mv.block.sides();
        let (height, width) = (mv.block.height(), mv.block.width());
        let symmetry = mv.op.symmetry();
        let (rows, columns) = mv.wrapped();
        let copy = self.cut(mv.block);
        let transposed = symmetry.transposes().then(|| copy.transposed(width));
        let source = transposed.as_ref().unwrap_or(&copy);
        let seam = width - columns;
        for row in 0..height {
            let from = match row + rows {
                _ if symmetry.flips() => height - 1 - row,
                beyond if beyond >= height => beyond - height,
                within => within,
            };
            for (column, count) in chunks(0..seam) {
                let bits = if symmetry.mirrors() {
                    source.bits(from, width - column - count, count).reverse_bits()
                        >> (WORD - count)
                } else {
                    source.bits(from, column + columns, count)
                };
                self.put(top + row, left + column, count, bits);
            }
            for (column, count) in chunks(seam..width) {
                self.put(top + row, left + column, count, source.bits(from, column - seam, count));
            }
        }
    }
}

/// Trades the off-diagonal quarters of the square, then those of each quarter, and so on.
pub fn transpose(square: &mut [u64; WORD]) {
    let mut mask = u64::MAX;
    for side in [32, 16, 8, 4, 2, 1] {
        mask ^= mask << side;
        for pair in square.chunks_exact_mut(2 * side) {
            let (upper, lower) = pair.split_at_mut(side);
            for (above, below) in upper.iter_mut().zip(lower) {
                let differing = (*above >> side ^ *below) & mask;
                *above ^= differing << side;
                *below ^= differing;
            }
        }
    }
}

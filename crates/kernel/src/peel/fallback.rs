//! The fallback, which always makes progress: bring the other value to the first wrong cell.

use crate::board::{chunks, low_bits};
use crate::moves::{Block, Move, Op};

/// A half turn of one board, whose cells `bits(row, column, count)` reads. All wrong cells are in
/// `region`, and the first is in its top row, at column `first`. No earlier cell is touched.
///
/// Either the move rights that cell, or the next call's move does: the boards have equally many
/// 1s, so a later cell holds the wanted value. If that one lies to the left, it is first carried
/// across.
#[inline(always)]
pub fn fallback(bits: impl Fn(usize, usize, usize) -> u64, region: Block, first: usize) -> Move {
    let [top, left, bottom, right] = region.sides();
    let unwanted = if bits(top, first, 1) == 1 { u64::MAX } else { 0 };
    let find = |from_row: usize, from_column: usize| {
        for row in from_row..bottom + 1 {
            for (column, count) in chunks(from_column..right + 1) {
                let wanted = (bits(row, column, count) ^ unwanted) & low_bits(count);
                if wanted != 0 {
                    return Some((row, column + wanted.trailing_zeros() as usize));
                }
            }
        }
        None
    };
    let block = match find(top, first) {
        Some((row, column)) => Block::new(top, first, row, column),
        None => {
            let (row, column) = find(top + 1, left).expect("the boards have equally many 1s");
            Block::new(row, column, row, first)
        }
    };
    Move::of(Op::Rotate180, block)
}

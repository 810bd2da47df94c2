//! The fallback, which always makes progress: bring the right value to the first wrong cell.

use crate::board::{Board, chunks, low_bits};
use crate::moves::{Block, Move, Op};

/// A move on the start that touches only cells of `region` from the first wrong one on, in
/// reading order. That cell is in the region's top row, and all wrong cells are in the region.
///
/// Either the move rights that cell, or the next call's move does: the boards have equally many
/// 1s, so a later wrong cell holds the wanted value. If that one lies to the left, it is first
/// carried across.
#[cold]
pub fn fetch([start, target]: &[Board; 2], region: Block) -> Move {
    let [top, left, bottom, right] = region.sides();
    let (first, _) = start.span(target, top).expect("the top row has a wrong cell");
    let flip = if target.get(top, first) { 0 } else { u64::MAX };
    // The cells that hold the wanted value: all of them, or only those that are wrong where they are.
    let supply = |row, column, count, spare_only: bool| {
        let needed_there = if spare_only { target.bits(row, column, count) ^ flip } else { 0 };
        (start.bits(row, column, count) ^ flip) & !needed_there & low_bits(count)
    };
    let find = |from: usize, spare_only| {
        (top..=bottom).find_map(|row| {
            let found = chunks(from..right + 1)
                .map(|(column, count)| (column, supply(row, column, count, spare_only)));
            let (column, bits) = { found }.find(|&(_, bits)| bits != 0)?;
            Some((row, column + bits.trailing_zeros() as usize))
        })
    };
    // Going on to the far side of a patch of spare cells brings the whole patch.
    let is_spare = |row, column| supply(row, column, 1, true) != 0;
    let lowest = |row, column| {
        (row + 1..=bottom).take_while(|&row| is_spare(row, column)).last().unwrap_or(row)
    };
    // Failing a spare cell, trading with the row that has one leaves just that row to mend.
    let level_with_a_spare = || {
        let (row, _) = find(left, true)?;
        (supply(row, first, 1, false) != 0).then_some((row, first))
    };
    let source = find(first, true).or_else(level_with_a_spare).or_else(|| find(first, false));
    if let Some((row, column)) = source {
        let column = (column + 1..=right)
            .take_while(|&column| is_spare(row, column))
            .last()
            .unwrap_or(column);
        return Move::new(Op::Rotate180, Block::new(top, first, lowest(row, column), column));
    }
    let (row, column) = find(left, true).expect("the boards have equally many 1s");
    Move::new(Op::FlipHorizontal, Block::new(row, column, lowest(row, column), right))
}

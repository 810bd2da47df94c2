//! Finds the move that opens a lock, if there is one, at any size and density.
//!
//! Any move's block holds the box of wrong cells. A smaller block with the same motion does as well
//! if it holds the box too, which leaves few to try.

use gridlock_kernel::board::{Board, chunks};
use gridlock_kernel::moves::{Block, Move, Op};
use gridlock_kernel::symmetry::Symmetry;
use indexmap::IndexSet;

use super::isometry::{parts, square};
use crate::Case;

pub fn one_move(case: &Case) -> Option<Move> {
    let (boards @ [start, target], size) = (case.boards(), case.size());
    let wrong_box = start.wrong_box(target)?;
    let [top, _, bottom, _] = wrong_box.sides();
    let rows = (top..bottom).step_by(wrong_box.height().div_ceil(8)).chain([bottom]);
    let ends = rows
        .filter_map(|row| start.span(target, row).map(|(first, last)| [(row, first), (row, last)]));
    let some_wrong: Vec<_> = ends.flatten().collect();
    let opens = |&mv: &Move| {
        let [(_, back), _] = parts(mv);
        let is_righted = |(row, column): (usize, usize)| {
            let [[from_row, from_column], _] =
                back.of_rectangle(square([row as i32, column as i32], 1));
            start.cell(from_row as usize, from_column as usize) == target.cell(row, column)
        };
        // Nearly all moves fail on a few wrong cells, or on the right ones of their block's diagonal.
        let [top, left, bottom, right] = mv.block.sides();
        some_wrong.iter().copied().chain((top..=bottom).zip(left..=right)).all(is_righted) && {
            let mut board = start.clone();
            board.make(mv);
            board == *target
        }
    };
    // A move that is its own inverse trades wrong cells in pairs, so their box is its block.
    let is_square = wrong_box.height() == wrong_box.width();
    let own_inverses =
        Op::ALL.into_iter().filter(|&op| op == op.inverse() && (is_square || !op.needs_square()));
    let quarter_turns = squares(wrong_box, size)
        .flat_map(|block| [Op::RotateRight, Op::RotateLeft].map(|op| Move::of(op, block)));
    own_inverses.map(|op| Move::of(op, wrong_box)).chain(quarter_turns).find(opens).or_else(|| {
        let (across, transpose) = (boards.each_ref().map(Board::transposed), Symmetry::TRANSPOSE);
        cycle_up(boards, &across, wrong_box).or_else(|| {
            Some(
                cycle_up(&across, boards, wrong_box.in_view(transpose, size))?
                    .in_view(transpose, size),
            )
        })
    })
}

/// The squares around a box that share two of its sides, as the outermost ring of a quarter turn
/// has wrong cells on two.
fn squares(around: Block, size: usize) -> impl Iterator<Item = Block> {
    let ([top, left, bottom, right], least) = (around.sides(), around.height().max(around.width()));
    (least..=size).flat_map(move |side| {
        let firsts = move |first: usize, last: usize| {
            let all = (last + 1).saturating_sub(side)..=first.min(size - side);
            all.clone().take(if side == least { size } else { 0 }).chain([*all.start(), *all.end()])
        };
        firsts(top, bottom).flat_map(move |top| {
            firsts(left, right)
                .map(move |left| Block::new(top, left, top + side - 1, left + side - 1))
        })
    })
}

/// An upward cycle in the box's columns. `across` has the transposes of the boards.
fn cycle_up(boards: &[Board; 2], across: &[Board; 2], wrong_box: Block) -> Option<Move> {
    let ([top, left, bottom, right], size) = (wrong_box.sides(), boards[0].size());
    (left..=right)
        .all(|column| across[0].ones_in(column, 0..size) == across[1].ones_in(column, 0..size))
        .then_some(())?;
    let mut kinds = IndexSet::<Vec<u64>>::new();
    let [from, to] = boards.each_ref().map(|board| {
        let cells = |row| {
            chunks(left..right + 1).map(|(column, count)| board.bits(row, column, count)).collect()
        };
        (0..size).map(|row| kinds.insert_full(cells(row)).0).collect::<Vec<_>>()
    });

    // The cycle lifts `kept` rows by `amount`, to just above a seam, and drops `amount` rows by `kept`.
    // For each distance: how many rows above the seam are so lifted, and where those so dropped end.
    let (mut lifted, mut dropped_until) = (vec![0; size], vec![0; size]);
    for seam in 1..size {
        for (amount, rows) in lifted.iter_mut().enumerate() {
            *rows = if from.get(seam - 1 + amount) == Some(&to[seam - 1]) { *rows + 1 } else { 0 };
        }
        // For each value of `kept`, this has the value up to it that allows the largest amount, and
        // that amount.
        let mut best = vec![(0, 0); seam + 1];
        for kept in seam.saturating_sub(top).max(1)..=seam {
            let until = &mut dropped_until[kept];
            *until =
                (seam.max(*until)..size).find(|&row| to[row] != from[row - kept]).unwrap_or(size);
            best[kept] = best[kept - 1].max((*until - seam, kept));
        }
        for amount in (bottom + 1).saturating_sub(seam).max(1)..=size - seam {
            let (most, kept) = best[lifted[amount]];
            if most >= amount {
                return Some(Move::cycle(
                    Op::CycleUp,
                    Block::new(seam - kept, left, seam + amount - 1, right),
                    amount,
                ));
            }
        }
    }
    None
}

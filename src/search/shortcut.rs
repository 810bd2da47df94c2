//! Notices a lock that one move opens, wherever its block is.

use gridlock_kernel::board::tile::TILE;
use gridlock_kernel::case::Case;
use gridlock_kernel::lanes::Backend;
use gridlock_kernel::moves::{Block, Move};

/// Whether [`one_move`] tries every move of the board, so that finding none is a proof.
pub fn is_exhaustive(case: &Case) -> bool {
    case.size() <= TILE
}

/// A move's block must hold every wrong cell. On large boards, it may reach only a little beyond them.
pub fn one_move(case: &Case, backend: Backend) -> Option<Move> {
    let [top, left, bottom, right] = case.start().wrong_box(case.target())?.sides();
    let margin = match case.size() {
        _ if is_exhaustive(case) => TILE,
        ..=128 => 2,
        _ => 0,
    };
    let outwards = |first: usize, last: usize| {
        let lasts = last..case.size().min(last + margin + 1);
        (first.saturating_sub(margin)..=first)
            .rev()
            .flat_map(move |first| lasts.clone().map(move |last| (first, last)))
    };
    outwards(top, bottom)
        .flat_map(|(top, bottom)| {
            outwards(left, right).map(move |(left, right)| Block::new(top, left, bottom, right))
        })
        .flat_map(Move::distinct_on)
        .find(|&mv| rights_its_diagonal(case, mv, [top, left]) && case.is_opened_by(&[mv], backend))
}

/// A quick test that nearly all moves fail: the cells on a diagonal of the block, through a given
/// cell and wrapping around, must come out right.
fn rights_its_diagonal(case: &Case, mv: Move, [row, column]: [usize; 2]) -> bool {
    let [top, left, ..] = mv.block.sides();
    let (height, width) = (mv.block.height(), mv.block.width());
    let ((rows, columns), symmetry) = (mv.wrapped(), mv.op.symmetry());
    (0..height.max(width)).all(|along| {
        let (down, across) = ((row - top + along) % height, (column - left + along) % width);
        let from_down = if symmetry.flips() { height - 1 - down } else { (down + rows) % height };
        let from_across =
            if symmetry.mirrors() { width - 1 - across } else { (across + columns) % width };
        let (from_down, from_across) =
            if symmetry.transposes() { (from_across, from_down) } else { (from_down, from_across) };
        case.start().get(top + from_down, left + from_across)
            == case.target().get(top + down, left + across)
    })
}

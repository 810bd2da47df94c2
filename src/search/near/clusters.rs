//! Finds wrong cells that lie apart from the others, and can be solved apart.

use gridlock_kernel::board::{Board, chunks};
use gridlock_kernel::moves::Block;
use gridlock_kernel::symmetry::Symmetry;

use crate::Case;

/// The fewest right lines that part two clusters.
const LEAST_GAP: usize = 2;

/// A block of whole rows or columns that has some of the wrong cells, and equally many 1s on both
/// boards. The block between the widest gaps is chosen.
pub fn cluster(case: &Case) -> Option<Block> {
    let columns = band(&case.boards().each_ref().map(Board::transposed));
    let columns =
        columns.map(|(gap, block)| (gap, block.in_view(Symmetry::TRANSPOSE, case.size())));
    band(case.boards())
        .into_iter()
        .chain(columns)
        .max_by_key(|&(gap, _)| gap)
        .map(|(_, block)| block)
}

/// A cluster of whole rows, with the height of the narrower of the two gaps around it.
fn band([start, target]: &[Board; 2]) -> Option<(usize, Block)> {
    let size = start.size();
    // Each gap's height, the row after it, and the 1s that the start has to spare above it.
    let (mut gaps, mut spare, mut last_wrong) = (Vec::new(), 0, None);
    for row in (0..size).filter(|&row| start.span(target, row).is_some()) {
        let gap = last_wrong.replace(row).map_or(size, |last| row - last - 1);
        gaps.extend((gap >= LEAST_GAP).then_some((gap, row, spare)));
        spare += start.ones_in(row, 0..size) as isize - target.ones_in(row, 0..size) as isize;
    }
    let pairs = gaps
        .iter()
        .enumerate()
        .flat_map(|(index, above)| gaps[index + 1..].iter().map(move |below| (above, below)));
    // Of equal gaps, the band that is nearest to half of the rows keeps the recursion shallow.
    pairs
        .filter(|(above, below)| above.2 == below.2)
        .map(|(above, below)| (above.0.min(below.0), Block::new(above.1, 0, below.1 - 1, size - 1)))
        .max_by_key(|&(gap, block)| (gap, block.height().min(size - block.height())))
}

/// Cuts the wrong cells of a block out as a lock of their own, on the least square that holds their box
/// and a little more. It also returns that square's first row and column.
pub fn cut(case: &Case, block: Block) -> (Case, (usize, usize)) {
    let copy = |from: &Board, part: Block, to: &mut Board, (top, left): (usize, usize)| {
        let [first, start, last, end] = part.sides();
        for row in first..=last {
            for (column, count) in chunks(start..end + 1) {
                to.put(row - top, column - left, count, from.bits(row, column, count));
            }
        }
    };
    let [start, target] = case.boards();
    let mut wanted = start.clone();
    copy(target, block, &mut wanted, (0, 0));
    let wrong_box = start.wrong_box(&wanted).unwrap_or(block);
    let side = (wrong_box.height().max(wrong_box.width()) + 4).min(case.size());
    let first = |line: u16| usize::from(line).saturating_sub(2).min(case.size() - side);
    let corner @ (top, left) = (first(wrong_box.top), first(wrong_box.left));
    let [start, target] = [start, &wanted].map(|board| {
        let mut square = Board::new(side);
        copy(board, Block::new(top, left, top + side - 1, left + side - 1), &mut square, corner);
        square
    });
    (Case::new(start, target).expect("the block has equally many 1s on both boards"), corner)
}

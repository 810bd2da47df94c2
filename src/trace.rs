//! What each step of a plan did to the lock, worked out afterwards so that no search pays for it.

use std::ops::{Range, RangeInclusive};

use gridlock_kernel::board::{Board, chunks};
use gridlock_kernel::step::{End, Step};

use crate::Case;
use crate::Move;

/// A step as it was planned, and the lock after it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TracedStep {
    /// The move, as it was made on its board.
    pub mv: Move,
    /// True if the move was made on the target. The plan then has the move's inverse, counted from the
    /// plan's end.
    pub is_on_target: bool,
    /// Whether the planner found no step and fell back, or shuffled a large board.
    pub is_fallback: bool,
    /// The rows and columns of the box around the wrong cells, if any are left.
    pub wrong_box: Option<[RangeInclusive<usize>; 2]>,
    /// The cells in which the boards still differ.
    pub wrong_cells: usize,
    /// The entropy of the hull of the wrong cells: log2 of the ways to arrange its 1s.
    pub bits_left: f64,
    /// How far the step lowered `bits_left`.
    pub bits_gained: f64,
}

/// A row's wrong cells: how many, and the columns from the first to the last.
#[derive(Clone, Default)]
struct WrongCells {
    count: usize,
    span: Option<Range<usize>>,
}

impl WrongCells {
    fn of([start, target]: &[Board; 2], row: usize) -> Self {
        let wrong =
            |(column, count)| start.bits(row, column, count) ^ target.bits(row, column, count);
        Self {
            count: chunks(0..start.size()).map(|word| wrong(word).count_ones() as usize).sum(),
            span: start.span(target, row).map(|(first, last)| first..last + 1),
        }
    }
}

/// For each row, the columns from the first to the last that is wrong in it or in a row before it.
fn spans_so_far<'a>(rows: impl Iterator<Item = &'a WrongCells>) -> Vec<Range<usize>> {
    let widen = |so_far: &mut (usize, usize), row: &WrongCells| {
        if let Some(span) = &row.span {
            *so_far = (so_far.0.min(span.start), so_far.1.max(span.end));
        }
        Some(so_far.0..so_far.1)
    };
    rows.scan((usize::MAX, 0), widen).collect()
}

pub fn trace(case: &Case, steps: &[Step]) -> Vec<TracedStep> {
    let mut boards = case.boards().clone();
    let mut rows: Vec<_> = (0..case.size()).map(|row| WrongCells::of(&boards, row)).collect();
    let mut log_factorial = vec![0.0];
    (1..=case.size().pow(2))
        .for_each(|n| log_factorial.push(log_factorial[n - 1] + (n as f64).log2()));
    let hull_bits = |board: &Board, rows: &[WrongCells]| {
        let (above, below) = (spans_so_far(rows.iter()), spans_so_far(rows.iter().rev()));
        let hull = above
            .iter()
            .zip(below.iter().rev())
            .map(|(above, below)| above.start.max(below.start)..above.end.min(below.end));
        let (cells, ones) = hull.enumerate().filter(|(_, columns)| !columns.is_empty()).fold(
            (0, 0),
            |(cells, ones), (row, columns)| {
                (cells + columns.len(), ones + board.ones_in(row, columns))
            },
        );
        log_factorial[cells] - log_factorial[ones] - log_factorial[cells - ones]
    };

    let mut bits_left = hull_bits(&boards[0], &rows);
    let follow = |&Step { end, mv, is_fallback }: &Step| {
        boards[end as usize].make(mv);
        (mv.block.top.into()..=mv.block.bottom.into())
            .for_each(|row| rows[row] = WrongCells::of(&boards, row));
        let before = std::mem::replace(&mut bits_left, hull_bits(&boards[0], &rows));
        let wrong_box = boards[0].wrong_box(&boards[1]).map(|block| block.sides());
        TracedStep {
            mv,
            is_on_target: end == End::Target,
            is_fallback,
            wrong_box: wrong_box.map(|[top, left, bottom, right]| [top..=bottom, left..=right]),
            wrong_cells: rows.iter().map(|row| row.count).sum(),
            bits_left,
            bits_gained: before - bits_left,
        }
    };
    steps.iter().map(follow).collect()
}

//! Opens a lock by swapping its wrong cells in pairs, in at most two steps for each.
//!
//! Two cells of a line trade places by a flip of the line between them, and a flip of what lies
//! strictly between. Any other two go by way of the cell in the row of one and the column of the other.

use alloc::vec::Vec;

use crate::board::{Board, chunks};
use crate::moves::{Block, Move, Op};
use crate::step::{End, Step};

/// A row and a column.
type Cell = (usize, usize);

#[cold]
pub fn swaps([start, target]: &[Board; 2]) -> Vec<Step> {
    let mut wrong = Vec::new();
    for row in 0..start.size() {
        for (column, count) in chunks(0..start.size()) {
            let mut bits = start.bits(row, column, count) ^ target.bits(row, column, count);
            while bits != 0 {
                wrong.push((row, column + bits.trailing_zeros() as usize));
                bits &= bits - 1;
            }
        }
    }
    let mut swapper = Swapper { board: start.clone(), steps: Vec::new() };
    // The cheapest pairs go first: those in a row, and then those in a column.
    let mut wrong = swapper.pair_up(wrong, |one, other| one.0 == other.0);
    wrong.sort_unstable_by_key(|&(row, column)| (column, row));
    let wrong = swapper.pair_up(wrong, |one, other| one.1 == other.1);
    swapper.pair_up(wrong, |_, _| true);
    swapper.steps
}

struct Swapper {
    board: Board,
    steps: Vec<Step>,
}

impl Swapper {
    fn differ(&self, one: Cell, other: Cell) -> bool {
        self.board.cell(one.0, one.1) != self.board.cell(other.0, other.1)
    }

    /// Matches 0s with 1s as brackets are matched, swaps the pairs that are allowed, and returns the rest.
    fn pair_up(&mut self, cells: Vec<Cell>, is_allowed: fn(Cell, Cell) -> bool) -> Vec<Cell> {
        let mut waiting = Vec::new();
        for cell in cells {
            match waiting.pop_if(|&mut last| is_allowed(last, cell) && self.differ(last, cell)) {
                Some(last) => self.swap(last, cell),
                None => waiting.push(cell),
            }
        }
        waiting
    }

    /// Swaps two cells, which must hold different values.
    fn swap(&mut self, one: Cell, other: Cell) {
        let block = Block::new(
            one.0.min(other.0),
            one.1.min(other.1),
            one.0.max(other.0),
            one.1.max(other.1),
        );
        let [top, left, bottom, right] = block.sides();
        let mut make = |op, block| self.steps.push(Step::new(End::Start, Move::of(op, block)));
        if top == bottom || left == right {
            let (op, down, across) =
                if top == bottom { (Op::FlipHorizontal, 0, 1) } else { (Op::FlipVertical, 1, 0) };
            make(op, block);
            if block.area() > 3 {
                make(op, Block::new(top + down, left + across, bottom - down, right - across));
            }
        } else if block.area() == 4 {
            make(
                if [one, other].contains(&(top, left)) {
                    Op::FlipAntidiagonal
                } else {
                    Op::FlipDiagonal
                },
                block,
            );
        } else {
            let corner = (one.0, other.1);
            let (first, second) =
                if self.differ(one, corner) { (one, other) } else { (other, one) };
            self.swap(first, corner);
            return self.swap(corner, second);
        }
        self.board.toggle(one.0, one.1);
        self.board.toggle(other.0, other.1);
    }
}

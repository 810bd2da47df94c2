//! Boxes too large for a tile: peel the top row until 16 rows remain, transpose, and peel again.
//!
//! The look-ahead is bounded, so the time is linear in the cells.

use alloc::vec::Vec;

use super::evaluate::SCALE;
use super::fetch::fetch;
use super::position::{End, Position, Step};
use super::promise::Prices;
use super::slide::Slide;
use crate::board::Board;
use crate::board::tile::{TILE, Tile};
use crate::case::Case;
use crate::heuristics::Heuristics;
use crate::lanes::Backend;
use crate::moves::{Block, Move};
use crate::symmetry::Symmetry;

/// Five bits, in the unit of prices.
const LINE_COST: i32 = 5 * SCALE;

/// A pair of boards of any size, part way through the peel.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Wide {
    boards: [Board; 2],
    /// How the boards have been turned.
    view: Symmetry,
    /// Holds every wrong cell, with one in its top row. `None` once the boards are equal.
    region: Option<Block>,
    /// The 1s in the region, which are equally many on both boards.
    ones: usize,
    prices: Prices,
}

impl Wide {
    pub fn new(case: &Case, heuristics: &Heuristics) -> Self {
        let cells = case.size() * case.size();
        let ones_in_a_tile = (case.start().ones() * TILE * TILE / cells).clamp(1, TILE * TILE - 1);
        let mut wide = Self {
            boards: case.boards().clone(),
            view: Symmetry::IDENTITY,
            region: None,
            ones: 0,
            prices: Prices::new(TILE * TILE, ones_in_a_tile, heuristics),
        };
        wide.find_region();
        wide.advance();
        wide
    }

    pub fn fits_a_tile(&self) -> bool {
        self.region.is_none_or(|region| region.height() <= TILE && region.width() <= TILE)
    }

    /// The cells that are still to be peeled.
    pub fn cells_left(&self) -> usize {
        self.region.map_or(0, Block::area)
    }

    /// What remains, once it fits a tile.
    pub fn tile(&self) -> Position {
        Position(
            self.boards
                .each_ref()
                .map(|board| self.region.map_or(Tile::default(), |region| board.cut_tile(region))),
        )
    }

    /// A step on [`Self::tile`] as a step on the case's boards.
    pub fn place(&self, step: Step) -> Step {
        let [top, left, ..] = self.region.unwrap_or_default().sides();
        Step { turn: self.turned(step.turn.shifted(top, left)), ..step }
    }

    /// Converts between the case's rows and columns and ours, either way.
    fn turned(&self, turn: Move) -> Move {
        self.view.turn_move(turn, self.boards[0].size())
    }

    pub fn apply(&mut self, step: Step) {
        let turn = self.turned(step.turn);
        self.boards[step.end as usize].apply(turn);
        self.advance();
    }

    fn find_region(&mut self) {
        self.region = self.boards[0].wrong_box(&self.boards[1]);
        self.ones = self.region.map_or(0, |region| {
            (region.top..=region.bottom).map(|row| self.ones_in(region, row)).sum()
        });
    }

    fn ones_in(&self, region: Block, row: u16) -> usize {
        self.boards[0].ones_in(row.into(), region.left.into()..usize::from(region.right) + 1)
    }

    fn span(&self, row: u16) -> Option<(usize, usize)> {
        self.boards[0].span(&self.boards[1], row.into())
    }

    /// Drops the finished rows, and turns to the columns once few rows remain.
    fn advance(&mut self) {
        while let Some(region) = self.region.filter(|region| self.span(region.top).is_none()) {
            self.ones -= self.ones_in(region, region.top);
            self.region =
                (region.top < region.bottom).then_some(Block { top: region.top + 1, ..region });
        }
        if self.region.is_some_and(|region| region.height() <= TILE && region.width() > TILE) {
            self.boards = self.boards.each_ref().map(Board::transposed);
            self.view = self.view.then(Symmetry::TRANSPOSE);
            self.find_region();
        }
    }

    /// At least one step, each with the cost of the position that it leads to. Each rights the
    /// first wrong cell, or the row's last without undoing its first, or prepares a fetch; so any
    /// chain of them ends. The boards are moved to and fro, and left as they were.
    pub fn children(&mut self, heuristics: &Heuristics, backend: Backend) -> Vec<(i32, Step)> {
        let region = self.region.expect("an open lock has no children");
        let (first, last) = self.span(region.top).expect("the top row is wrong");
        let slide = Slide {
            boards: &self.boards,
            region,
            span: (first, last),
            prices: self.prices,
            heuristics,
        };
        let mut children = Vec::new();
        // With less than one rare cell to a tile, the scan would only push such cells along.
        let tiles = region.height().div_ceil(TILE) * region.width().div_ceil(TILE);
        let is_sparse = self.ones.min(region.area() - self.ones) < tiles;
        for step in if is_sparse { Vec::new() } else { backend.run(slide) } {
            self.boards[step.end as usize].apply(step.turn);
            if self
                .span(region.top)
                .is_none_or(|(from, to)| first <= from && to <= last && to - from < last - first)
            {
                children.push((self.cost(region), Step { turn: self.turned(step.turn), ..step }));
            }
            self.boards[step.end as usize].apply(step.turn.inverse());
        }
        if children.is_empty() {
            let turn = self.turned(fetch(&self.boards, region));
            children.push((self.cost(region), Step { end: End::Start, turn }));
        }
        children
    }

    /// The worth of the cells from the first wrong row's span on, and a charge for each line,
    /// since the step that finishes a line seldom has a long run to match.
    fn cost(&self, mut region: Block) -> i32 {
        let mut ones = self.ones;
        loop {
            ones -= self.ones_in(region, region.top);
            if let Some((first, last)) = self.span(region.top) {
                let cells = region.area() - region.width() + last + 1 - first;
                ones += self.boards[0].ones_in(region.top.into(), first..last + 1);
                return self.prices.total(cells, ones)
                    + LINE_COST * (region.height() + region.width()) as i32;
            }
            if region.top == region.bottom {
                return 0;
            }
            region.top += 1;
        }
    }
}

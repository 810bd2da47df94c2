//! Boxes too large for a tile: peel the top row until 16 rows remain, transpose, and peel again.
//!
//! A step is the half turn that brings the longest run of wanted cells from a *window* below the
//! edge. `pane` finds it, and `strips` makes it. `sweep` takes the best step each time, and `rows`
//! offers a beam the choice. The window is bounded, so the time is linear in the cells.

mod balance;
pub mod pane;
pub mod rows;
pub mod strips;
pub mod sweep;

use core::ops::Range;

use crate::board::tile::{TILE, Tile};
use crate::board::{Board, MAX_SIZE, WORD, low_bits};
use crate::lanes::Backend;
use crate::moves::{Block, Move, Op};
use crate::outline::warm;
use crate::peel::fallback::fallback;
use crate::peel::tile::evaluate::log2;
use crate::peel::tile::position::Position;
use crate::step::{End, Step};
use crate::symmetry::Symmetry;
use balance::Balance;
use strips::Strips;

/// Where the steps of a large board are sought.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// The window's height in panes, from the edge down.
    pub panes: usize,
    /// The boards that are searched: 1 for the start alone, and 2 for the target too.
    pub ends: usize,
}

impl Window {
    pub const LEAST: Self = Self { panes: 1, ends: 1 };
}

/// Where the strips lie on the case's boards: their top left cell, and whether they are transposed.
#[derive(Clone, Copy)]
struct Frame {
    top: usize,
    left: usize,
    is_transposed: bool,
}

impl Frame {
    /// A move on the strips as a step on the case's boards.
    #[inline(always)]
    fn place(self, end: End, on_strips: Move) -> Step {
        let upright = if self.is_transposed {
            on_strips.in_view(Symmetry::TRANSPOSE, MAX_SIZE)
        } else {
            on_strips
        };
        Step::new(end, upright.shifted(self.top, self.left))
    }
}

/// The box of a large case, part way through the peel.
#[derive(Clone)]
pub struct Large {
    strips: Strips,
    frame: Frame,
    /// The first row that is not finished, and its first and last wrong column.
    top: usize,
    span: (usize, usize),
    /// The count of 1s from row `top` on, which is the same on both boards.
    ones: usize,
    balance: Balance,
}

impl Large {
    #[inline(always)]
    pub fn new(boards @ [start, target]: &[Board; 2]) -> Self {
        let wrong_box = start.wrong_box(target).unwrap_or_default();
        let [top, left, ..] = wrong_box.sides();
        let strips =
            Strips::new(wrong_box.height(), wrong_box.width(), |end, row, column, count| {
                boards[end as usize].bits(top + row, left + column, count)
            });
        let mut large = Self {
            strips,
            frame: Frame { top, left, is_transposed: false },
            top: 0,
            span: (0, 0),
            ones: 0,
            balance: Balance::default(),
        };
        large.ones = (0..wrong_box.height())
            .map(|row| large.ones_in(End::Start, row, 0..wrong_box.width()))
            .sum();
        large.advance();
        large
    }

    /// Counts the rows that are not finished.
    #[inline(always)]
    fn height(&self) -> usize {
        self.strips.height - self.top
    }

    #[inline(always)]
    pub fn fits_a_tile(&self) -> bool {
        self.height() == 0 || (self.height() <= TILE && self.strips.width <= TILE)
    }

    /// The cells of the span, and of all the rows below it.
    #[inline(always)]
    pub fn cells_left(&self) -> usize {
        (self.height() * self.strips.width + self.span.1 + 1 - self.span.0)
            .saturating_sub(self.strips.width)
    }

    /// The cells that remain, once they fit a tile.
    #[inline(always)]
    pub fn tile(&self) -> Position {
        let mut tiles = [Tile::default(); 2];
        for end in End::BOTH {
            for (row, cells) in (self.top..self.strips.height).zip(&mut tiles[end as usize].0) {
                *cells = self.strips.word(end, row, 0) as u16;
            }
        }
        Position(tiles)
    }

    /// A step on [`Self::tile`] as a step on the case's boards.
    #[inline(always)]
    pub fn place_tile_step(&self, step: Step) -> Step {
        Step { mv: self.frame.place(step.end, step.mv.shifted(self.top, 0)).mv, ..step }
    }

    #[inline(always)]
    fn ones_in(&self, end: End, row: usize, columns: Range<usize>) -> usize {
        let (mut ones, mut column) = (0, columns.start);
        while column < columns.end {
            let count = (WORD - column % WORD).min(columns.end - column);
            ones += (self.strips.word(end, row, column) >> (column % WORD) & low_bits(count))
                .count_ones();
            column += count;
        }
        ones as usize
    }

    /// The first and last column of a row's wrong cells, which `wrong(column)` gives by the word.
    #[inline(always)]
    fn span_of(&self, wrong: impl Fn(usize) -> u64) -> Option<(usize, usize)> {
        let mut words = (0..self.strips.width.div_ceil(WORD))
            .map(|word| (word * WORD, wrong(word * WORD)))
            .filter(|&(_, bits)| bits != 0);
        let (first, first_bits) = words.next()?;
        let (last, last_bits) = words.next_back().unwrap_or((first, first_bits));
        Some((first + first_bits.trailing_zeros() as usize, last + last_bits.ilog2() as usize))
    }

    /// Finds the span, dropping finished rows, and goes on to the columns once few rows remain.
    #[inline(always)]
    fn advance(&mut self) {
        while self.height() > 0 {
            if self.height() <= TILE && self.strips.width > TILE {
                self.strips = warm(
                    #[inline(always)]
                    || self.strips.transposed(self.top),
                );
                self.frame.top += core::mem::take(&mut self.top);
                self.frame.is_transposed = true;
            }
            if let Some(span) = self.span_of(|column| self.strips.wrong(self.top, column)) {
                return self.span = span;
            }
            self.ones -= self.ones_in(End::Start, self.top, 0..self.strips.width);
            self.top += 1;
        }
    }

    /// The worth of a right 0 and of a right 1: the bits of information in each, scaled.
    #[inline(always)]
    fn prices(&self) -> [i32; 2] {
        let cells = self.height() * self.strips.width;
        let price = |count: usize| i32::from(log2(cells).saturating_sub(log2(count.max(1)))) + 1;
        [price(cells - self.ones), price(self.ones)]
    }

    /// The fallback's move. It is made on the board that lacks the rarer value at the first wrong cell,
    /// as that leaves one fewer of the rare cells to place.
    #[inline(always)]
    fn fall_back(&self) -> (End, Move) {
        let (first, region) =
            (self.span.0, Block::new(self.top, 0, self.strips.height - 1, self.strips.width - 1));
        let rarer = u64::from(2 * self.ones < region.area());
        let is_on_start = self.strips.bits(End::Start, self.top, first, 1) == rarer;
        let end = if is_on_start { End::Target } else { End::Start };
        let cells = |row, column, count| self.strips.bits(end, row, column, count);
        (
            end,
            warm(
                #[inline(always)]
                || fallback(cells, region, first),
            ),
        )
    }
}

/// True if the steps make the two boards equal. Every block must be on the boards. Long runs of half
/// turns are made on strips.
pub fn opens(boards: &[Board; 2], steps: &[Step], backend: Backend) -> bool {
    let mut boards = boards.clone();
    for run in steps.chunk_by(|one, next| one.mv.op == next.mv.op) {
        if run[0].mv.op == Op::Rotate180 && run.len() > boards[0].size() {
            Strips::replay(&mut boards, run, backend);
        } else {
            run.iter().for_each(|step| boards[step.end as usize].make(step.mv));
        }
    }
    boards[0] == boards[1]
}

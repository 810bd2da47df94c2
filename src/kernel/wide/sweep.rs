//! The greedy peel of a large board: right the top row from left to right, in place.

use super::balance::Balance;
use super::pane::{PANE, Pane};
use super::strips::Strips;
use super::{Wide, Window};
use crate::board::WORD;
use crate::board::tile::TILE;
use crate::lanes::{Lanes, Quad, WithLanes};
use crate::moves::{Block, Move, Op};
use crate::peel::position::{End, Sink, Step, digest};

/// Notices a window that lacks what the edge wants, as patterns bring about.
#[derive(Clone, Copy, Default)]
pub struct Hunger {
    cells: usize,
    stirred: End,
}

impl Hunger {
    /// A step that finishes fewer cells adds to the hunger, and one that finishes more stills it.
    const ENOUGH: usize = 7;
    const STARVED: usize = 24;

    #[inline(always)]
    pub fn feed(&mut self, cells: usize) {
        self.cells = (self.cells + Self::ENOUGH).saturating_sub(cells);
    }

    #[inline(always)]
    pub fn is_starved(&self) -> bool {
        self.cells >= Self::STARVED
    }

    /// The board to stir now, if any. They alternate.
    #[inline(always)]
    fn next_to_stir(&mut self) -> Option<End> {
        self.is_starved().then(|| {
            *self = Self { cells: 0, stirred: self.stirred.other() };
            self.stirred
        })
    }
}

/// Finishes the top row.
pub struct Sweep<'a, S> {
    pub wide: &'a mut Wide,
    pub window: Window,
    pub hunger: &'a mut Hunger,
    pub sink: &'a mut S,
}

impl<S: Sink> WithLanes for Sweep<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { wide, window, hunger, sink } = self;
        let (is_sparse, prices) = (wide.is_sparse(), wide.prices());
        let mut first = Some(wide.span.0);
        while let Some(column) = first {
            wide.span.0 = column;
            let unusual = match hunger.next_to_stir() {
                Some(end) => Some((end, wide.stir(end))),
                None if is_sparse => Some(wide.fall_back()),
                None => {
                    // The cheapest window gets a loop that is compiled for it.
                    first = if window == Window::LEAST {
                        follow_window::<L::Quad>(wide, Window::LEAST, [1; 2], hunger, sink)
                    } else {
                        L::aside(
                            #[inline(always)]
                            || follow_window::<L::Quad>(wide, window, prices, hunger, sink),
                        )
                    };
                    first.filter(|_| !hunger.is_starved()).map(|_| wide.fall_back())
                }
            };
            if let Some((end, half_turn)) = unusual {
                L::aside(
                    #[inline(always)]
                    || wide.strips.apply::<L::Quad>(end, half_turn),
                );
                sink.take(Step { is_fallback: true, ..wide.frame.place(end, half_turn) });
                first = wide.strips.next_wrong(wide.top, wide.span.0);
                hunger.feed(first.map_or(0, |next| next - wide.span.0));
            }
        }
        // The step that ends a row has few places to choose from, and few cells left to finish.
        hunger.feed(2 * Hunger::ENOUGH);
        wide.advance();
    }
}

/// Takes the window's best step until the row is finished, the window has nothing to give, or it
/// is starved. Returns the first wrong column that is left.
#[inline(always)]
fn follow_window<Q: Quad>(
    wide: &mut Wide,
    window: Window,
    prices: [i32; 2],
    hunger: &mut Hunger,
    sink: &mut impl Sink,
) -> Option<usize> {
    // Copies of these stay in registers, where the originals might be changed by any store.
    let (top, mut first, frame, mut appetite) = (wide.top, wide.span.0, wide.frame, *hunger);
    let (mut strips, mut balance) = (wide.strips.lend(), wide.balance);
    let left = loop {
        let Some((end, block)) =
            best_half_turn::<Q>(&strips, (top, first), window, prices, balance)
        else {
            break Some(first);
        };
        let half_turn = Move::new(Op::Rotate180, block);
        if window.ends == 2 {
            balance.count(end);
        }
        if window == Window::LEAST {
            strips.apply_in_a_pane::<Q>(end, half_turn);
        } else {
            strips.apply::<Q>(end, half_turn);
        }
        sink.take(frame.place(end, half_turn));
        let Some(next) = strips.next_wrong(top, first) else { break None };
        appetite.feed(next - first);
        first = next;
        if appetite.is_starved() {
            break Some(first);
        }
    };
    (wide.span.0, wide.balance, *hunger) = (first, balance, appetite);
    left
}

/// The block in the window whose half turn brings a cell the run of most worth. Of equal runs in
/// a pane the furthest is taken, as stirring the window breaks up patterns.
#[inline(always)]
fn best_half_turn<Q: Quad>(
    strips: &Strips<&mut [u64]>,
    (top, first): (usize, usize),
    window: Window,
    prices: [i32; 2],
    balance: Balance,
) -> Option<(End, Block)> {
    let columns = WORD.min(strips.width - first);
    // The worth of the best run, above its board and its corner.
    let mut best = 0;
    for &end in &End::BOTH[..window.ends] {
        let wanted = strips.bits(end.other(), top, first, columns);
        let (mut length, mut corner) = (0, 0);
        // A neglected board's window lies at the bottom, as a taller block cuts more rows.
        let bonus = if window.ends == 2 { balance.bonus(end) } else { 0 };
        let spare_panes = (strips.height - top).div_ceil(PANE).saturating_sub(window.panes);
        let first_pane = if bonus > 0 { spare_panes } else { 0 };
        for pane in first_pane..first_pane + window.panes {
            let row = top + pane * PANE;
            if row >= strips.height || length == columns {
                break;
            }
            let (cells, corners) =
                (strips.pane::<Q>(end, row, first), Pane::corner(strips.height - row, columns));
            if let Some(mut runs) = cells.longest(corners, wanted, length + 1, columns)
                && let Some((down, across)) = runs.next()
            {
                (length, corner) = (runs.length, (row + down) << 16 | (first + across));
            }
        }
        let ones = (wanted & !u64::MAX.unbounded_shl(length as u32)).count_ones() as i32;
        let worth = (length as i32 - ones) * prices[0] + ones * prices[1];
        let worth = if length > 0 { worth + bonus } else { 0 };
        best = best.max((worth as u64) << 33 | (end.other() as u64) << 32 | corner as u64);
    }
    let end = if window.ends == 1 || best >> 32 & 1 == 1 { End::Start } else { End::Target };
    let block = Block::new(top, first, usize::from((best >> 16) as u16), usize::from(best as u16));
    (best >> 33 > 0).then_some((end, block))
}

impl Wide {
    /// With less than one rare cell to a tile, a window would only push such cells along. The
    /// fallback places one with each step.
    #[inline(always)]
    pub fn is_sparse(&self) -> bool {
        let (height, width) = (self.height(), self.strips.width);
        self.ones.min(height * width - self.ones) < height.div_ceil(TILE) * width.div_ceil(TILE)
    }

    /// A half turn from just below the first wrong cell to a far cell that the place picks.
    ///
    /// It refills the window at once. And as each cuts the board anew, about as many as there are
    /// rows leave any pattern as easy as a random board.
    #[inline(always)]
    fn stir(&self, end: End) -> Move {
        let (top, first) = (self.top + 1, self.span.0);
        let random = digest([top as u64, first as u64, end as u64].into_iter()) as usize;
        let bottom = top + (random & 0xFFFF) % (self.height() - 1);
        let column = (random >> 16) % self.strips.width;
        let beyond = (first + WORD).min(self.strips.width) - 1;
        Move::new(Op::Rotate180, Block::new(top, first.min(column), bottom, beyond.max(column)))
    }
}

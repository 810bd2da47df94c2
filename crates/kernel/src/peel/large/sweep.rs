//! The greedy peel of a large board: right the top row from left to right, in place.

use super::balance::Balance;
use super::pane::{PANE, Pane};
use super::strips::Strips;
use super::{Large, Window};
use crate::board::WORD;
use crate::board::tile::TILE;
use crate::lanes::{Lanes, Quad, WithLanes};
use crate::moves::{Block, Move, Op};
use crate::peel::tile::position::digest;
use crate::step::{End, Sink, Step};

/// Notices when step after step finishes few cells, as happens when the window holds a pattern.
#[derive(Clone, Copy, Default)]
pub struct StallCounter {
    cells: usize,
    shuffled: End,
}

impl StallCounter {
    /// A step that finishes fewer than this many cells raises the count of stalls, and one that
    /// finishes more lowers it.
    const ENOUGH: usize = 7;
    const STALLED: usize = 24;

    #[inline(always)]
    pub fn count(&mut self, cells: usize) {
        self.cells = (self.cells + Self::ENOUGH).saturating_sub(cells);
    }

    #[inline(always)]
    pub fn is_stalled(&self) -> bool {
        self.cells >= Self::STALLED
    }

    /// The board that must be shuffled now, if the sweep has stalled. The two boards take turns.
    #[inline(always)]
    fn next_to_shuffle(&mut self) -> Option<End> {
        self.is_stalled().then(|| {
            *self = Self { cells: 0, shuffled: self.shuffled.other() };
            self.shuffled
        })
    }
}

/// Finishes the top row.
pub struct Sweep<'a, S> {
    pub large: &'a mut Large,
    pub window: Window,
    pub stalls: &'a mut StallCounter,
    pub sink: &'a mut S,
}

impl<S: Sink> WithLanes for Sweep<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { large, window, stalls, sink } = self;
        let (is_sparse, prices) = (large.is_sparse(), large.prices());
        let mut first = Some(large.span.0);
        while let Some(column) = first {
            large.span.0 = column;
            let unusual = match stalls.next_to_shuffle() {
                Some(end) => Some((end, large.shuffle(end))),
                None if is_sparse => Some(large.fall_back()),
                None => {
                    // The cheapest window gets a loop that is compiled for it.
                    first = if window == Window::LEAST {
                        follow_window::<L::Quad>(large, Window::LEAST, [1; 2], stalls, sink)
                    } else {
                        L::aside(
                            #[inline(always)]
                            || follow_window::<L::Quad>(large, window, prices, stalls, sink),
                        )
                    };
                    first.filter(|_| !stalls.is_stalled()).map(|_| large.fall_back())
                }
            };
            if let Some((end, half_turn)) = unusual {
                L::aside(
                    #[inline(always)]
                    || large.strips.apply::<L::Quad>(end, half_turn),
                );
                sink.take(Step { is_fallback: true, ..large.frame.place(end, half_turn) });
                first = large.strips.next_wrong(large.top, large.span.0);
                stalls.count(first.map_or(0, |next| next - large.span.0));
            }
        }
        // The step that ends a row has few places to choose from, and few cells left to finish.
        stalls.count(2 * StallCounter::ENOUGH);
        large.advance();
    }
}

/// Takes the window's best step until the row is finished, the window has nothing to give, or it
/// has stalled. Returns the first wrong column that is left.
#[inline(always)]
fn follow_window<Q: Quad>(
    large: &mut Large,
    window: Window,
    prices: [i32; 2],
    stalls: &mut StallCounter,
    sink: &mut impl Sink,
) -> Option<usize> {
    // These copies stay in registers, whereas the compiler must assume that any store may change the
    // originals.
    let (top, mut first, frame, mut own_stalls) = (large.top, large.span.0, large.frame, *stalls);
    let (mut strips, mut balance) = (large.strips.lend(), large.balance);
    let left = loop {
        let Some((end, block)) =
            best_half_turn::<Q>(&strips, (top, first), window, prices, balance)
        else {
            break Some(first);
        };
        let half_turn = Move::of(Op::Rotate180, block);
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
        own_stalls.count(next - first);
        first = next;
        if own_stalls.is_stalled() {
            break Some(first);
        }
    };
    (large.span.0, large.balance, *stalls) = (first, balance, own_stalls);
    left
}

/// The block in the window whose half turn brings the run of most worth to the first wrong cell. Of
/// equal runs in a pane the furthest is taken, as shuffling the window breaks up patterns.
#[inline(always)]
fn best_half_turn<Q: Quad>(
    strips: &Strips<&mut [u64]>,
    (top, first): (usize, usize),
    window: Window,
    prices: [i32; 2],
    balance: Balance,
) -> Option<(End, Block)> {
    let columns = WORD.min(strips.width - first);
    // One number holds the best run: its worth in the high bits, and its board and its corner below.
    let mut best = 0;
    for &end in &End::BOTH[..window.ends] {
        let wanted = strips.bits(end.other(), top, first, columns);
        let (mut length, mut corner) = (0, 0);
        // A neglected board's window lies at the bottom, as a taller block cuts more rows. If it is
        // far behind, even a tall window keeps to the lower half.
        let bonus = if window.ends == 2 { balance.bonus(end) } else { 0 };
        let all = (strips.height - top).div_ceil(PANE);
        let spare_panes = if bonus > 0 { all.saturating_sub(window.panes) } else { 0 };
        let first_pane = spare_panes.max(if bonus > Balance::FAR_BEHIND { all / 2 } else { 0 });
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

impl Large {
    /// True if there is less than one rare cell to a tile. A window would then only push such cells
    /// along, whereas the fallback places one with each step.
    #[inline(always)]
    pub fn is_sparse(&self) -> bool {
        let (height, width) = (self.height(), self.strips.width);
        self.ones.min(height * width - self.ones) < height.div_ceil(TILE) * width.div_ceil(TILE)
    }

    /// A half turn that breaks up a pattern. Its block runs from just below the first wrong cell to a
    /// far cell, which depends on that place.
    ///
    /// It refills the window at once. And as each cuts the board anew, about as many as there are
    /// rows leave any pattern as easy as a random board.
    #[inline(always)]
    fn shuffle(&self, end: End) -> Move {
        let (top, first) = (self.top + 1, self.span.0);
        let random = digest([top as u64, first as u64, end as u64].into_iter()) as usize;
        let bottom = top + (random & 0xFFFF) % (self.height() - 1);
        let column = (random >> 16) % self.strips.width;
        let beyond = (first + WORD).min(self.strips.width) - 1;
        Move::of(Op::Rotate180, Block::new(top, first.min(column), bottom, beyond.max(column)))
    }
}

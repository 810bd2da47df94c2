//! The exhaustive expansion: tries, one at a time, every move that rights the end of a span.
//!
//! The scan keeps one move a lane and misses a position's best child one time in five. This
//! takes as long as a few hundred expansions, so it is for the very best positions of a wide beam.

use alloc::vec::Vec;

use super::evaluate::cost;
use super::expand::Child;
use super::position::Position;
use crate::board::tile::{TILE, Views, on_tile};
use crate::lanes::Lanes;
use crate::moves::{Block, Move, Op};
use crate::settings::Settings;
use crate::step::End;
use crate::symmetry::Symmetry;

/// A move is evaluated only if it leaves the edge right through so many cells of the span.
pub const LEAST_RUN: u32 = 3;

/// Visits children that cost at most the ceiling and less than their parent, some more than once.
/// Each visit returns the ceiling from then on.
#[inline(always)]
pub fn expand_exhaustively<L: Lanes>(
    position: &Position,
    settings: &Settings,
    ceiling: i32,
    visit: &mut impl FnMut(i32, Child) -> i32,
) {
    L::aside(
        #[inline(always)]
        || try_edges::<L>(position, settings, ceiling, visit),
    );
}

#[inline(always)]
fn try_edges<L: Lanes>(
    position: &Position,
    settings: &Settings,
    ceiling: i32,
    visit: &mut impl FnMut(i32, Child) -> i32,
) {
    let Some(wrong_box) = position.wrong_box::<L>() else { return };
    let [start, target] = position.lanes::<L>();
    let own_cost = cost(start, target, settings);
    let mut ceiling = ceiling.min(own_cost - 1);
    let views = [Views::new(start), Views::new(target)];
    let mut moves = Vec::new();
    for view in (0..2 * settings.edges as usize).map(Symmetry::from_index) {
        let viewed_box = wrong_box.in_view(view, TILE);
        let edge = on_tile(viewed_box.top.into());
        let wrong = views[0].rows(view)[edge] ^ views[1].rows(view)[edge];
        let run = ((1u32 << (wrong.trailing_zeros() + LEAST_RUN)) - 1) as u16;
        for left in viewed_box.left..=wrong.trailing_zeros() as u16 {
            for right in (wrong & run).ilog2() as u16..=viewed_box.right {
                list_moves(Block { left, right, ..viewed_box }, settings, &mut moves);
                for &end in &End::BOTH[..settings.ends as usize] {
                    let trial = Trial { views: &views, end, view, run, ceiling };
                    ceiling = trial.try_each::<L>(&moves, settings, visit);
                }
            }
        }
    }
}

/// What the moves on one board, in one view, must do to be visited.
struct Trial<'a> {
    views: &'a [Views; 2],
    end: End,
    view: Symmetry,
    /// The cells of the edge that must come out right.
    run: u16,
    ceiling: i32,
}

impl Trial<'_> {
    /// Evaluates, at each of its heights, every listed move that rights the run.
    #[inline(always)]
    fn try_each<L: Lanes>(
        self,
        moves: &[(Move, u16)],
        settings: &Settings,
        visit: &mut impl FnMut(i32, Child) -> i32,
    ) -> i32 {
        let Self { views, end, view, run, mut ceiling } = self;
        let goal = L::load(views[end.other() as usize].rows(view));
        for &(mut viewed, last_bottom) in moves {
            let moving = views[end as usize].moving::<L>(view, viewed);
            let (edge, lowest) = (on_tile(viewed.block.top.into()), viewed.block.bottom);
            if (moving.down_to(lowest.into()) ^ goal).store()[edge] & run != 0 {
                continue;
            }
            for bottom in lowest..last_bottom + 1 {
                let cost = cost(moving.down_to(bottom.into()), goal, settings);
                if cost <= ceiling {
                    viewed.block.bottom = bottom;
                    ceiling = ceiling.min(visit(cost, Child { end, view, viewed }));
                }
            }
        }
        ceiling
    }
}

/// The moves on a strip's top line and any lines below it. Of those that leave the same top line,
/// only the lowest is listed, with the last row that its block may grow to.
fn list_moves(strip: Block, settings: &Settings, moves: &mut Vec<(Move, u16)>) {
    let line = Block { bottom: strip.top, ..strip };
    moves.clear();
    if settings.flips != 0 {
        moves.push((Move::of(Op::FlipHorizontal, line), strip.bottom));
    }
    if settings.cycle_widths != 0 {
        let cycle = |amount| (Move::cycle(Op::CycleLeft, line, amount), strip.bottom);
        moves.extend((1..strip.width()).map(cycle));
    }
    for bottom in strip.top + 1..strip.bottom + 1 {
        let block = Block { bottom, ..strip };
        if settings.flips != 0 {
            moves.push((Move::cycle(Op::CycleUp, block, block.height() - 1), strip.bottom));
            moves.push((Move::of(Op::FlipVertical, block), bottom));
        }
        if settings.half_turns != 0 {
            moves.push((Move::of(Op::Rotate180, block), bottom));
        }
        if settings.squares != 0 && block.height() == block.width() {
            let ops = Op::ALL.into_iter().filter(|op| op.needs_square());
            moves.extend(ops.map(|op| (Move::of(op, block), bottom)));
        }
    }
}

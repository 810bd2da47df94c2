//! The greedy planner: follow the best child until the lock is open.

use alloc::vec::Vec;

use super::expand::{Breadth, Child, Expander};
use super::fetch::fetch;
use super::position::{End, Position, Step, join};
use super::wide::Wide;
use crate::board::Board;
use crate::case::Case;
use crate::heuristics::Heuristics;
use crate::lanes::{Backend, Job, Lanes};
use crate::moves::Move;

/// The steps that may pass without the box shrinking. After them the fallback finishes the top
/// edge, in at most two steps a cell. So a tile is done within 31 × (`PATIENCE` + 32) steps.
const PATIENCE: usize = 10;

/// A valid plan, for any case and any settings within range.
#[inline]
pub fn plan(case: &Case, heuristics: &Heuristics, backend: Backend) -> Vec<Move> {
    let mut steps = Vec::with_capacity(32);
    match Position::of(case) {
        Some(position) => backend.run(Descent { position, heuristics, steps: &mut steps }),
        None => plan_wide(case, heuristics, backend, &mut steps),
    }
    join(&steps)
}

#[inline(never)]
fn plan_wide(case: &Case, heuristics: &Heuristics, backend: Backend, steps: &mut Vec<Step>) {
    let mut wide = Wide::new(case, heuristics);
    while !wide.fits_a_tile() {
        let children = wide.children(heuristics, backend);
        let (_, step) =
            children.into_iter().min_by_key(|&(cost, _)| cost).expect("there is always a child");
        wide.apply(step);
        steps.push(step);
    }
    let peeled = steps.len();
    backend.run(Descent { position: wide.tile(), heuristics, steps });
    steps[peeled..].iter_mut().for_each(|step| *step = wide.place(*step));
}

struct Descent<'a> {
    position: Position,
    heuristics: &'a Heuristics,
    steps: &'a mut Vec<Step>,
}

impl Job for Descent<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { mut position, heuristics, steps } = self;
        let mut expander = Expander::<L>::new(heuristics);
        let (mut area, mut stalled) = (0, 0);
        while let Some(wrong_box) = position.wrong_box::<L>() {
            stalled = if wrong_box.area() == area { stalled + 1 } else { 0 };
            area = wrong_box.area();
            let mut best = Child::NONE;
            if stalled < PATIENCE {
                expander.expand(
                    &position,
                    Breadth::of(heuristics),
                    #[inline(always)]
                    |child| {
                        if child.cost < best.cost {
                            best = child;
                        }
                    },
                );
            }
            let step = if best.cost == Child::NONE.cost {
                Step { end: End::Start, turn: fetch(&position.0.map(Board::from_tile), wrong_box) }
            } else {
                best.step()
            };
            position.apply::<L>(step);
            steps.push(step);
        }
    }
}

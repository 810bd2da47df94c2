//! The greedy planner: follow the best child until the lock is open.

use alloc::vec::Vec;
use core::borrow::Borrow;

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
///
/// A type that always lends the same constant gets a planner compiled for those settings.
#[inline]
pub fn plan(case: &Case, heuristics: &impl Borrow<Heuristics>, backend: Backend) -> Vec<Move> {
    let mut steps = Vec::with_capacity(32);
    match Position::of(case) {
        Some(position) => backend.run(Descent { position, heuristics, steps: &mut steps }),
        None => plan_wide(case, heuristics, backend, &mut steps),
    }
    join(&steps)
}

#[inline(never)]
fn plan_wide(
    case: &Case,
    heuristics: &impl Borrow<Heuristics>,
    backend: Backend,
    steps: &mut Vec<Step>,
) {
    let mut wide = Wide::new(case, heuristics.borrow());
    while !wide.fits_a_tile() {
        let children = wide.children(heuristics.borrow(), backend);
        let (_, step) =
            children.into_iter().min_by_key(|&(cost, _)| cost).expect("there is always a child");
        wide.apply(step);
        steps.push(step);
    }
    let peeled = steps.len();
    backend.run(Descent { position: wide.tile(), heuristics, steps });
    steps[peeled..].iter_mut().for_each(|step| *step = wide.place(*step));
}

struct Descent<'a, H> {
    position: Position,
    heuristics: &'a H,
    steps: &'a mut Vec<Step>,
}

impl<H: Borrow<Heuristics>> Job for Descent<'_, H> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { mut position, heuristics, steps } = self;
        let heuristics = heuristics.borrow();
        let mut expander = Expander::<L>::new(heuristics);
        let (mut area, mut stalled) = (0, 0);
        while let Some(wrong_box) = position.wrong_box::<L>() {
            stalled = if wrong_box.area() == area { stalled + 1 } else { 0 };
            area = wrong_box.area();
            let mut best = Child::NONE;
            if stalled < PATIENCE {
                expander.expand(
                    &position,
                    heuristics,
                    Breadth::greedy(heuristics),
                    i32::MAX,
                    #[inline(always)]
                    |child| {
                        best = child;
                        child.cost - 1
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

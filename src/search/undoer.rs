//! The rungs for a lock that is nearly open: one move, seams, and clusters.

use std::time::Duration;

use gridlock_kernel::planner::Planner;
use gridlock_kernel::settings::Settings;
use gridlock_kernel::step::{End, Step};

use super::account::Shortfall;
use super::best::Best;
use super::memory::is_granted;
use super::near::{self, Seams};
use super::resources::Resources;
use super::scheduler::Steady;
use crate::Case;

/// Looks for a single move that opens the lock. Finding none proves that two are needed.
pub fn try_one_move(case: &Case, best: &mut Best) {
    if best.steps() > 1 && best.at_least < 2 {
        match near::one_move(case) {
            Some(mv) => best.offer(vec![Step::new(End::Start, mv)]),
            None => best.raise_bound(2),
        }
    }
}

/// The first steps of some plans, likeliest first.
pub struct Openings(Vec<Vec<Step>>);

impl Openings {
    /// The one opening of no steps, after which clusters are still sought.
    pub fn empty() -> Self {
        Self(vec![Vec::new()])
    }

    /// The openings that a search for seams suggests, and how that search fell short, if it did.
    pub fn by_seams(
        case: &Case,
        seams: Seams,
        resources: &mut Resources,
        best: &Best,
    ) -> (Self, Option<Shortfall>) {
        let (Seams { deadline, width, .. }, Resources { memory, pool, .. }) = (seams, resources);
        let work = if seams.is_shared { deadline.time_left() } else { Duration::ZERO };
        let threads = pool.count_for(work);
        let bytes = near::bytes(case, width, threads);
        if bytes > memory.left_for(threads) || !is_granted(bytes) {
            return (Self::empty(), Some(Shortfall::SeamsSkipped { width, bytes }));
        }
        if threads == 1 {
            memory.used_by_caller = memory.used_by_caller.max(bytes);
        }
        let most = best.steps().saturating_sub(1);
        let (openings, gave_up) = pool.run(work, || seams.undo(case, most));
        let shortfall = match gave_up {
            true => Some(Shortfall::SeamsGivenUp { width }),
            false => deadline.is_due().then_some(Shortfall::SeamsCutShort { width }),
        };
        (Self(openings), shortfall)
    }

    /// Plans what each opening leaves. Returns whether that gave a shorter plan.
    pub fn finish(
        &self,
        case: &Case,
        planner: &Planner<Settings>,
        mut scheduler: Steady,
        best: &mut Best,
    ) -> bool {
        let before = best.steps();
        for opening in &self.0 {
            let Some(most) = best.steps().checked_sub(opening.len() + 1) else { continue };
            if let Some(rest) = near::finish(&case.after(opening), most, planner, &mut scheduler) {
                best.offer([&opening[..], &rest].concat());
            }
            if scheduler.deadline.is_due() || best.is_proven() {
                break;
            }
        }
        best.steps() < before
    }
}

//! The one ladder of searches, from cheap to dear. An effort says where to stop, and the best plan
//! so far is always kept. So more effort repeats what less would do, and then goes on.

use std::time::Duration;

use gridlock_kernel::board::tile::TILE;
use gridlock_kernel::effort::{ASSUMED_OVERHEAD, Level, SHELL};

use super::climb::{Budget, Climb};
use super::near::{is_near, is_patterned};
use super::{Effort, LONGEST_TIME};
use crate::{Error, Plan};

/// The width of the beam on seams when the score sets the effort, and the most in any time.
const NEAR_WIDTH: usize = 2;
const WIDEST_NEAR: usize = 1000;
/// For each unit of that width, the work of a step in planning what is left.
const NEAR_WORK: u64 = 8000;
/// The first of the short beams. Each takes eight times as long as the last.
const SHORTEST_BEAM: Duration = Duration::from_millis(1);

pub fn climb(mut climb: Climb) -> Result<Plan, Error> {
    let (case, effort) = (climb.case, climb.search.effort);
    let overhead = match effort {
        Effort::Beam(width) => return as_asked(climb, width, 0, false),
        Effort::Restarts { width, count, prove, .. } => {
            return as_asked(climb, width, count, prove);
        }
        Effort::Score(overhead) => overhead.min(LONGEST_TIME),
        Effort::Time(_) | Effort::Optimal(_) => ASSUMED_OVERHEAD,
    };
    let (size, is_near) = (case.size(), is_near(case));
    let is_erratic = is_near || case.boards().iter().all(is_patterned);
    // About the longest that a search for seams takes, if it never gives up.
    let all_seams = Duration::from_micros(60_000 + 20 * size.pow(2) as u64);

    let (mut last_level, mut last_budget, mut peeled) = (None, None, 0);
    for overhead in overheads(overhead, is_erratic) {
        // Step 1. The peel that the score chooses, which is the timed program's plan.
        let level = climb.level_for(overhead);
        let is_new_level = last_level.replace(level) != Some(level);
        if is_new_level {
            peeled = climb.peel(level);
        }

        // Step 2. One move. Finding none proves that two are needed.
        climb.try_one_move();

        // Step 3. Seams and clusters, since the peel wrecks a lock that is nearly open.
        let budget = if overhead > 2 * all_seams { Budget::Ample } else { Budget::Thrifty };
        let is_new_budget = last_budget.replace(budget) != Some(budget);
        if is_near && is_new_budget {
            climb.undo_seams(NEAR_WIDTH, budget);
        }
        if is_near && (is_new_level || is_new_budget) {
            climb.finish_undone(level, budget);
        }
    }

    // Step 4. A proof may save a step, so where one is near it gets half of what a step is worth.
    if climb.best.is_near_proof() {
        climb.prove((SHELL + overhead) / (2 * climb.best.steps().max(1) as u32));
    }

    // The score stops here. It has read no clock, so its plan is always the same.
    let Some(time) = effort.time_limit() else {
        let level = last_level.expect("there is always an overhead");
        let rows = if size > TILE { format!("{}, then ", level.large) } else { String::new() };
        return climb.finish(format!(
            "{rows}beam {}, for the least expected steps × (wall time + {overhead:?} overhead)",
            level.tile_width.max(1)
        ));
    };
    climb.start_timing(peeled);

    // Step 5. Ever wider searches for seams. On a tile the peel finds as much, and keeps most of the
    // time. Any lock gets a first look if the time is ample, as a scramble may cover the whole board.
    let kept = climb.time_left().mul_f64(if size <= TILE { 0.7 } else { 0.2 });
    let is_ample = climb.time_left() > 1000 * climb.quickest_plan();
    for width in (0..).map(|power| 3_usize.pow(power)).take_while(|&width| width <= WIDEST_NEAR) {
        let is_promising = is_near || (is_ample && width == 1) || 3 * climb.best.steps() < peeled;
        if !is_promising || climb.is_over() || climb.time_left() <= kept {
            break;
        }
        let budget = Budget::Until(climb.deadline.less(kept));
        let fits = climb.undo_seams(width, budget);
        let level = Level::within(width as u64 * NEAR_WORK, size, &climb.planner.settings);
        climb.finish_undone(level, budget);
        if !fits {
            break;
        }
    }

    // Step 6. Short beams give an interrupt a good plan to print, and a proof a bound to aim at.
    let mut short = SHORTEST_BEAM;
    while size <= TILE && short <= time / 32 && !climb.is_over() {
        climb.peel_in_time(0, short);
        climb.prove(if climb.best.is_near_proof() { 8 * short } else { short });
        short *= 8;
    }

    // Step 7. A proof, with all of the time if one was asked for.
    let share = match effort {
        Effort::Optimal(_) => 1.0,
        _ if climb.best.is_near_proof() => 0.5,
        _ => 0.08,
    };
    climb.prove(climb.time_left().mul_f64(share));

    // Step 8. One beam as wide as the time left allows. If the memory or a small board keeps it
    // narrow, restarts use the rest.
    let mut number = 0;
    while !climb.is_over() && climb.time_left() > 2 * climb.quickest_plan() {
        climb.peel_in_time(number, climb.time_left());
        number += 1;
    }
    let why = match climb.best.is_proven() {
        true => "until the plan was proven shortest".to_owned(),
        false => format!("to fill {time:?}"),
    };
    let widest = climb.widest_used;
    climb.finish(format!("beams up to {widest} wide, {why}"))
}

/// The clocks to plan for, in order.
///
/// A random board makes the steps fall smoothly with the work, so one search does. Between two
/// patterns, or near the end, a cheap search may be lucky by half. Such a lock climbs fixed rungs to
/// the nearest, so that a slower clock runs every search that a quicker one would.
fn overheads(overhead: Duration, is_erratic: bool) -> Vec<Duration> {
    if !is_erratic {
        return vec![overhead];
    }
    let rungs = std::iter::successors(Some(ASSUMED_OVERHEAD), |&rung| Some(5 * rung));
    [Duration::ZERO].into_iter().chain(rungs).take_while(|&rung| rung <= 2 * overhead).collect()
}

/// A given width is no rung: it runs that search and nothing else, so that it can be measured.
fn as_asked(mut climb: Climb, width: usize, restarts: u32, prove: bool) -> Result<Plan, Error> {
    climb.memory.check_beam(width)?;
    let level = Level::beam(width, &climb.planner.settings);
    climb.peel(level);
    climb.restart(level, restarts);
    if prove {
        climb.try_one_move();
        climb.prove(climb.time_left());
    }
    if climb.deadline.is_due() {
        climb.fall_short(super::Limit::Time, "it was cut short".to_owned());
    }
    climb.finish(format!("beam {width} and {restarts} restarts, as asked"))
}

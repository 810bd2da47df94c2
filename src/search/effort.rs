//! Decides what to search, and for how long.

use std::time::Duration;

use super::run::Run;
use super::{Outcome, SearchError};

/// A timed search starts with short beams, each four times as long as the last, from this one.
/// They give an interrupt a good plan to print, and a proof a bound to aim at.
const FIRST_RUNG: Duration = Duration::from_millis(4);

pub fn spend(mut run: Run) -> Result<Outcome, SearchError> {
    let options = run.options;
    let effort = match (options.beam, options.restarts, options.time_limit()) {
        (None, None, None) => by_score(&mut run),
        (None, None, Some(time)) => by_time(&mut run, time),
        (width, restarts, _) => {
            as_asked(&mut run, width.map_or(1, Into::into), restarts.unwrap_or(0))?
        }
    };
    Ok(run.finish(effort))
}

fn as_asked(run: &mut Run, width: usize, restarts: u32) -> Result<String, SearchError> {
    let widest = run.widest();
    if width > widest {
        return Err(SearchError::TooWide {
            width,
            widest,
            needed: run.beam_bytes(width),
            memory: run.options.memory,
        });
    }
    if width > 1 {
        run.run_beam(width, 0, None);
    }
    run.run_restarts(width, restarts);
    if run.options.optimal {
        run.try_one_move();
        run.run_proof(run.time_left());
    }
    let within =
        if run.options.time_limit().is_some() { ", as far as the time allowed" } else { "" };
    Ok(format!("beam {width} and {restarts} restarts, as asked{within}"))
}

fn by_score(run: &mut Run) -> String {
    run.try_one_move();
    if run.is_proven() {
        return "no beam, as the plan was already proven shortest".to_owned();
    }
    let overhead = run.options.overhead;
    let spent = run.began.elapsed() + overhead;
    let width = run.speed.best_width(spent, run.widest(), |work| run.workers.count_for(work));
    if width > 1 {
        run.run_beam(width, 0, None);
    }
    // A proof may save a step, so where one is near it gets about half of what a step is worth.
    if is_near_proof(run) {
        run.run_proof(spent / (2 * run.plan.len().max(1) as u32));
    }
    format!(
        "beam {width}, for the least expected steps × (wall time + {overhead:?} overhead): {:.1} steps expected from {} greedy, at {:.1?} a position",
        run.speed.expected_steps(width),
        run.speed.steps,
        run.speed.node_time,
    )
}

fn by_time(run: &mut Run, time: Duration) -> String {
    run.try_one_move();
    let mut rung = FIRST_RUNG.max(run.speed.work(4));
    while rung <= time / 16 && !run.is_over() {
        run.run_beam(run.widest(), 0, Some(rung));
        run.run_proof(if is_near_proof(run) { 4 * rung } else { rung });
        rung *= 4;
    }
    let share = match () {
        () if run.options.optimal => 1.0,
        () if is_near_proof(run) => 0.5,
        () => 0.08,
    };
    run.run_proof(run.time_left().mul_f64(share));
    // A beam that memory or a small board keeps narrow ends early, and restarts use the rest.
    let mut beams = 0;
    while !run.is_over() && run.time_left() > run.speed.work(2) {
        run.run_beam(run.widest(), beams, Some(run.time_left()));
        beams += 1;
    }
    let capped =
        if run.widest_used == run.widest() { ", the most that the memory holds" } else { "" };
    let why = if run.is_proven() {
        "until the plan was proven shortest".to_owned()
    } else {
        format!("to fill {time:?}")
    };
    format!("beams up to {} wide{capped}, {why}", run.widest_used)
}

fn is_near_proof(run: &Run) -> bool {
    run.plan.len() <= run.at_least + 3
}

//! Decides what to search, and for how long.

use std::time::Duration;

use gridlock_kernel::board::tile::TILE;
use gridlock_kernel::effort::{self, Level, SHELL};

use super::LONGEST_TIME;
use super::run::{Budget, Run};
use crate::config::{NARROW, Values, WIDE};
use crate::{Error, ErrorKind, Plan};

/// A timed search on a tile starts with short beams, each eight times as long as the last, from
/// this one. They give an interrupt a good plan to print, and a proof a bound to aim at.
const FIRST_RUNG: Duration = Duration::from_millis(1);

/// The width of the beam that looks for structure when the score sets the effort, and the most in any time.
const NEAR_WIDTH: usize = 2;
const WIDEST_NEAR: usize = 1000;
/// For each unit of that width, the work of a step in planning what is left.
const NEAR_WORK: u64 = 8000;

/// A search is wide from this width, or from the overhead that buys about as much.
const WIDE_BEAM: usize = 64;
const WIDE_OVERHEAD: Duration = Duration::from_millis(22);

const CAPPED: &str = " (all that the memory holds: raise --memory)";

/// How hard to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// Whatever minimises steps × (wall time + this overhead). It reads no clock, so it gives the
    /// same plan every time.
    Score(Duration),
    /// The shortest plan that this time allows.
    Time(Duration),
    /// One beam of this width, which gives the same plan every time. Width 1 is the greedy planner.
    Beam(usize),
    /// Spend up to this time on a proof; [`Plan::is_optimal`](crate::Plan::is_optimal) says whether
    /// it was reached.
    Optimal(Duration),
    /// One beam, and then restarts from its plan.
    Restarts {
        /// The width of every beam.
        width: usize,
        /// How often the end of the best plan is planned again, with noise.
        count: u32,
        /// When to stop short, if ever.
        time: Option<Duration>,
        /// Whether to spend the time that is left on a proof.
        prove: bool,
    },
}

impl Effort {
    /// The set of settings that it starts from. The timed program's does a third of the work for
    /// each unit of width, and wins while the beam is narrow.
    #[doc(hidden)]
    pub fn base(self) -> Values {
        let is_narrow = match self {
            Self::Score(overhead) => overhead < WIDE_OVERHEAD,
            Self::Beam(width) | Self::Restarts { width, .. } => width < WIDE_BEAM,
            Self::Time(_) | Self::Optimal(_) => false,
        };
        if is_narrow { NARROW } else { WIDE }
    }

    /// The time that the whole search may take, if it has a limit.
    pub fn time_limit(self) -> Option<Duration> {
        match self {
            Self::Score(_) | Self::Beam(_) => None,
            Self::Time(time) | Self::Optimal(time) => Some(time),
            Self::Restarts { time, .. } => time,
        }
        .map(|time| time.min(LONGEST_TIME))
    }
}

pub fn spend(mut run: Run) -> Result<Plan, Error> {
    let effort = match run.options.effort {
        Effort::Score(overhead) => by_score(&mut run, overhead.min(LONGEST_TIME)),
        Effort::Time(time) => by_time(&mut run, time, false),
        Effort::Optimal(time) => by_time(&mut run, time, true),
        Effort::Beam(width) => as_asked(&mut run, width, 0, false)?,
        Effort::Restarts { width, count, prove, .. } => as_asked(&mut run, width, count, prove)?,
    };
    run.finish(effort)
}

fn as_asked(run: &mut Run, width: usize, restarts: u32, prove: bool) -> Result<String, Error> {
    if width == 0 {
        return Err(Error::new(ErrorKind::BadSetting, "a beam's width is 1 or more"));
    }
    let (widest, needed) = (run.widest(), effort::bytes_a_width(run.size()).saturating_mul(width));
    if width > widest {
        return Err(Error::new(
            ErrorKind::OutOfMemory,
            format!(
                "a beam of width {width} may need {} MiB, over the limit of {} MiB; use --beam {widest} or less, or raise --memory",
                needed.div_ceil(1 << 20),
                run.options.memory >> 20
            ),
        ));
    }
    if run.granted(width, 1) < width {
        return Err(Error::new(
            ErrorKind::OutOfMemory,
            format!(
                "a beam of width {width} may need {} MiB, which the system will not give; use a narrower one",
                needed.div_ceil(1 << 20)
            ),
        ));
    }
    let level = Level::beam(width, &run.planner.settings);
    run.run_steady(level);
    run.run_restarts(level, restarts);
    if prove {
        run.try_one_move();
        run.run_proof(run.time_left());
    }
    let is_cut_short = run.is_over() && !run.is_proven();
    let cut = if is_cut_short { ", but cut short: raise --time" } else { "" };
    Ok(format!("beam {width} and {restarts} restarts, as asked{cut}"))
}

/// Reads no clock, so it always gives the same plan.
fn by_score(run: &mut Run, overhead: Duration) -> String {
    let best = Level::for_score(overhead, run.size(), &run.planner.settings);
    let level =
        best.at_most(run.granted(run.widest().min(best.tile_width.max(best.large.width)), 1));
    let capped = if level == best { "" } else { CAPPED };
    run.run_steady(level);
    run.try_one_move();
    if run.is_near() {
        // About the longest that a search for seams takes, if it never gives up.
        let longest = Duration::from_micros(60_000 + 20 * run.size().pow(2) as u64);
        let budget = if overhead > 2 * longest { Budget::Ample } else { Budget::Thrifty };
        run.run_near(NEAR_WIDTH, level, budget);
    }
    // A proof may save a step, so where one is near it gets about half of what a step is worth.
    if is_near_proof(run) {
        run.run_proof((SHELL + overhead) / (2 * run.best().max(1) as u32));
    }
    let rows = match level.large {
        _ if run.size() <= TILE => String::new(),
        large => format!("{large}, then "),
    };
    format!(
        "{rows}beam {}{capped}, for the least expected steps × (wall time + {overhead:?} overhead)",
        level.tile_width.max(1)
    )
}

fn by_time(run: &mut Run, time: Duration, prove: bool) -> String {
    run.run_first();
    run.try_one_move();
    near_by_time(run);
    let mut rung = FIRST_RUNG;
    while run.size() <= TILE && rung <= time.min(LONGEST_TIME) / 32 && !run.is_over() {
        run.run_timed(0, rung);
        run.run_proof(if is_near_proof(run) { 8 * rung } else { rung });
        rung *= 8;
    }
    let share = match () {
        () if prove => 1.0,
        () if is_near_proof(run) => 0.5,
        () => 0.08,
    };
    run.run_proof(run.time_left().mul_f64(share));
    // A beam that memory or a small board keeps narrow ends early, and restarts use the rest.
    let mut beams = 0;
    while !run.is_over() && run.time_left() > 2 * run.first_time {
        run.run_timed(beams, run.time_left());
        beams += 1;
    }
    let capped = if run.is_capped { CAPPED } else { "" };
    let why = if run.is_proven() {
        "until the plan was proven shortest".to_owned()
    } else {
        format!("to fill {time:?}")
    };
    format!("beams up to {} wide{capped}, {why}", run.widest_used)
}

/// Ever wider looks for structure. On a tile the peel finds it too, and gets most of the time.
fn near_by_time(run: &mut Run) {
    let kept = run.time_left().mul_f64(if run.size() <= TILE { 0.7 } else { 0.2 });
    // Any lock gets a first look if the time is ample, as a scramble may have covered the whole board.
    let is_ample = run.time_left() > 1000 * run.first_time;
    let (mut width, first_plan) = (1, run.best());
    let is_promising =
        |run: &Run, width| run.is_near() || (is_ample && width == 1) || 3 * run.best() < first_plan;
    while width <= WIDEST_NEAR
        && !run.is_over()
        && run.time_left() > kept
        && is_promising(run, width)
    {
        let level = Level::within(width as u64 * NEAR_WORK, run.size(), &run.planner.settings);
        if !run.run_near(width, level, Budget::Time(run.time_left().saturating_sub(kept))) {
            break;
        }
        width *= 3;
    }
}

fn is_near_proof(run: &Run) -> bool {
    run.best() <= run.at_least + 3
}

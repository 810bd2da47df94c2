//! Runs solvers as whole processes. `score`, `check` and `bench` share this one interleaved runner.

pub mod bench;
mod offspring;
mod process;
pub mod record;
pub mod score;
pub mod solver;
pub mod stopwatch;

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridlock::Case;
use gridlock::generate::Generator;

use crate::cases::{NamedCase, Shape, fresh_seed};
use crate::report::statistics::median;
use solver::{RunError, Solver, Verdict};
use stopwatch::{Stopwatch, Timing};

/// When no count of rounds is given, they go on for about this long a solver, within these counts.
const USUAL_TIME: Duration = Duration::from_secs(2);
const USUAL_ROUNDS: RangeInclusive<u32> = 3..=200;

/// A solver is suspected of keeping answers if its first sight of a case takes so many times as long
/// as a repeat. It is then tried on so many fresh cases, and fails if that holds for all but one.
const SUSPICIOUS: f64 = 1.5;
const PROBES: usize = 8;

/// Says which runs on a case are wanted, and keeps them. A solver is named by its place.
pub trait Log {
    fn wants(&self, solver: usize, round: u32) -> bool;
    fn keep(&mut self, solver: usize, round: u32, timing: Timing) -> Result<()>;
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Cold,
    Warm,
    Probed,
}

pub struct Runner<'a, S> {
    stopwatch: S,
    pub solvers: &'a [Solver],
    rounds: Option<u32>,
    standings: Vec<Standing>,
}

impl<'a, S: Stopwatch> Runner<'a, S> {
    pub fn new(stopwatch: S, solvers: &'a [Solver], rounds: Option<u32>) -> Self {
        Self { stopwatch, solvers, rounds, standings: vec![Standing::Cold; solvers.len()] }
    }

    /// Each round takes the solvers in a new order, which the case's text fixes.
    pub fn run(&mut self, case: &NamedCase, log: &mut impl Log) -> Result<()> {
        let mut shuffler =
            Generator::from_seed(u128::from_le_bytes(md5::compute(&case.text).0) as u64);
        let (began, mut allowed) = (Instant::now(), Duration::ZERO);
        // For each solver: the seconds of its warm-up, if it has one now, and of the runs that opened the lock.
        let mut times = vec![(0.0, Vec::new()); self.solvers.len()];
        for round in 0..self.rounds.unwrap_or(*USUAL_ROUNDS.end()) {
            if self.rounds.is_none() && round >= *USUAL_ROUNDS.start() && began.elapsed() > allowed
            {
                break;
            }
            let mut waiting: Vec<_> =
                (0..self.solvers.len()).filter(|&solver| log.wants(solver, round)).collect();
            allowed = allowed.max(USUAL_TIME * waiting.len() as u32);
            while !waiting.is_empty() {
                let solver = waiting.swap_remove(shuffler.below(waiting.len()));
                if self.standings[solver] == Standing::Cold {
                    self.standings[solver] = Standing::Warm;
                    times[solver].0 = self.seconds(solver, &throwaway(case)?)?.unwrap_or(0.0);
                }
                let timing = self.time(solver, case)?;
                times[solver].1.extend(timing.verdict.steps().map(|_| timing.wall.as_secs_f64()));
                log.keep(solver, round, timing)?;
            }
        }
        for (solver, (warm_up, runs)) in times.into_iter().enumerate() {
            let Some(&first) = runs.first().filter(|_| self.standings[solver] == Standing::Warm)
            else {
                continue;
            };
            if first.max(warm_up) > SUSPICIOUS * median(runs[1..].to_vec()).unwrap_or(first) {
                self.standings[solver] = Standing::Probed;
                if let Some(verdict) = self.probe(solver, case)? {
                    log.keep(solver, u32::MAX, Timing::failed(verdict))?;
                }
            }
        }
        Ok(())
    }

    /// Of several solvers, one that cannot be started fails alone.
    fn time(&mut self, solver: usize, case: &NamedCase) -> Result<Timing> {
        match self.stopwatch.time(&self.solvers[solver], case) {
            Err(error @ (RunError::NoProgram(_) | RunError::Start(..)))
                if self.solvers.len() > 1 =>
            {
                let detail = format!("{:#}", anyhow::Error::new(error));
                Ok(Timing::failed(Verdict::NotStarted { detail }))
            }
            timing => Ok(timing?),
        }
    }

    /// The time of a run that is not kept, if it opens the lock.
    fn seconds(&mut self, solver: usize, case: &NamedCase) -> Result<Option<f64>> {
        let Timing { wall, verdict, .. } = self.time(solver, case)?;
        Ok(verdict.steps().map(|_| wall.as_secs_f64()))
    }

    fn probe(&mut self, solver: usize, like: &NamedCase) -> Result<Option<Verdict>> {
        let mut ratios = Vec::new();
        for tried in 0..PROBES {
            let case = throwaway(like)?;
            let times = self.seconds(solver, &case)?.zip(self.seconds(solver, &case)?);
            ratios.extend(
                times.map(|(first, repeat)| first / repeat).filter(|&ratio| ratio > SUSPICIOUS),
            );
            if ratios.len() < tried {
                return Ok(None);
            }
        }
        let detail =
            |ratio| format!("its first run on a case takes {ratio:.1} times as long as a repeat");
        Ok(median(ratios).map(|ratio| Verdict::Cached { detail: detail(ratio) }))
    }
}

/// A case of the same shape that nobody has seen.
fn throwaway(like: &NamedCase) -> Result<NamedCase> {
    let Shape { size, ones } = Shape::of(&like.case.start());
    Ok(NamedCase::drawn("throwaway.txt".into(), Case::random(size, ones, fresh_seed()?)?))
}

//! Runs solvers as whole processes. `score`, `check` and `bench` share this one interleaved runner.

pub mod bench;
mod process;
pub mod record;
pub mod score;
pub mod solver;
pub mod stopwatch;

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridlock_core::generate::Generator;

use crate::cases::NamedCase;
use solver::Solver;
use stopwatch::{Stopwatch, Timing};

/// When no count of rounds is given, they go on for about this long a solver, within these counts.
const USUAL_TIME: Duration = Duration::from_secs(2);
const USUAL_ROUNDS: RangeInclusive<u32> = 3..=200;

/// Says which runs on a case are wanted, and keeps them. A solver is named by its place.
pub trait Log {
    fn wants(&self, solver: usize, round: u32) -> bool;
    fn keep(&mut self, solver: usize, round: u32, timing: Timing) -> Result<()>;
}

pub struct Runner<'a, S> {
    pub stopwatch: S,
    pub solvers: &'a [Solver],
    pub rounds: Option<u32>,
}

impl<S: Stopwatch> Runner<'_, S> {
    /// Each round takes the solvers in a new order, which the case's text fixes.
    pub fn run(&mut self, case: &NamedCase, log: &mut impl Log) -> Result<()> {
        let mut shuffler =
            Generator::from_seed(u128::from_le_bytes(md5::compute(&case.text).0) as u64);
        let (began, mut allowed) = (Instant::now(), Duration::ZERO);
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
                log.keep(solver, round, self.stopwatch.time(&self.solvers[solver], case)?)?;
            }
        }
        Ok(())
    }
}

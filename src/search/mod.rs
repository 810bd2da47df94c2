//! The full planner: as many rungs of the `ladder` as the effort calls for.

mod account;
mod best;
mod clocks;
mod effort;
mod ladder;
mod meet;
mod memory;
mod monitor;
mod near;
mod peeler;
mod prover;
mod resources;
mod restarts;
mod scheduler;
mod timer;
mod undoer;
mod workers;

#[cfg(test)]
mod tests;

use std::num::NonZero;
use std::time::{Duration, Instant};

use crate::{Case, Error, Heuristics, Plan};
pub use effort::Effort;
pub use gridlock_kernel::effort::DEFAULT_MEMORY;
pub use monitor::{Monitor, cancel_flag};

/// No duration may be longer than this, so that sums of durations cannot overflow.
pub const LONGEST_TIME: Duration = Duration::from_secs(366 * 24 * 3600);

/// What kept a search from going further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Time,
    Memory,
    /// The boards are larger than a tile, and proofs are for tiles alone.
    Size,
}

/// A search's effort and settings, for any number of cases.
///
/// ```
/// use gridlock::{Case, Effort, Search};
///
/// let case = Case::random(16, 64, 1)?;
/// let plan = Search::new(Effort::Beam(20)).threads(1).memory(16 << 20).run(&case)?;
/// assert_eq!(case.verify_plan(&plan)?, plan.steps());
/// # Ok::<(), gridlock::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Search {
    effort: Effort,
    heuristics: Heuristics,
    threads: Option<NonZero<usize>>,
    seed: u64,
    memory: usize,
    began: Option<Instant>,
}

impl Search {
    /// A search with the default settings.
    pub fn new(effort: Effort) -> Self {
        Self {
            effort,
            heuristics: Heuristics::default(),
            threads: None,
            seed: 0,
            memory: DEFAULT_MEMORY,
            began: None,
        }
    }

    /// Sets the weights and switches.
    pub fn heuristics(mut self, heuristics: Heuristics) -> Self {
        self.heuristics = heuristics;
        self
    }

    /// Sets the most workers. The default is 0, for one a core. The count of workers changes the plan
    /// only for an effort that has a time.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = NonZero::new(threads);
        self
    }

    /// Sets the seed of the restarts' noise, which is 0 by default.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets the most bytes that the search may use, which is 1 GiB by default.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.memory = bytes;
        self
    }

    /// Counts the effort's time from `began`, and not from the start of each run.
    pub fn timed_from(mut self, began: Instant) -> Self {
        self.began = Some(began);
        self
    }

    /// Finds a plan. It fails only for a beam of width 0, or one too wide for the memory.
    pub fn run(&self, case: &Case) -> Result<Plan, Error> {
        self.run_watched(case, &Monitor::default())
    }

    /// Finds a plan as [`Self::run`] does, while other threads watch or cancel the search. A cancelled
    /// search still has a plan.
    pub fn run_watched(&self, case: &Case, monitor: &Monitor) -> Result<Plan, Error> {
        let timer = timer::Timer::Wall(self.began.unwrap_or_else(Instant::now));
        ladder::climb(case, self, &timer, monitor)
    }
}

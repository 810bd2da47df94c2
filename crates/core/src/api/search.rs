use std::num::NonZero;
use std::time::Instant;

use super::{Case, Error, Heuristics, Plan};
use crate::search::{self, Effort, Monitor, Options};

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
    options: Options,
    began: Option<Instant>,
}

impl Search {
    /// A search with the default settings.
    pub fn new(effort: Effort) -> Self {
        Self { options: Options::new(effort), began: None }
    }

    /// The weights and switches.
    pub fn heuristics(mut self, heuristics: Heuristics) -> Self {
        self.options.heuristics = heuristics.0;
        self
    }

    /// The most workers. The default is 0, for one a core. Only an effort with a time gives other
    /// plans on other threads.
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = NonZero::new(threads);
        self
    }

    /// The seed of the restarts' noise, 0 by default.
    pub fn seed(mut self, seed: u64) -> Self {
        self.options.seed = seed;
        self
    }

    /// The most bytes that the search may use, 1 GiB by default.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.options.memory = bytes;
        self
    }

    /// Counts the effort's time from then, and not from the start of each run.
    pub fn timed_from(mut self, began: Instant) -> Self {
        self.began = Some(began);
        self
    }

    /// Finds a plan. It fails only for a beam of width 0, or one too wide for the memory.
    pub fn run(&self, case: &Case) -> Result<Plan, Error> {
        self.run_watched(case, &Monitor::default())
    }

    /// As [`Self::run`], while other threads watch or cancel it. A cancelled search still has a plan.
    pub fn run_watched(&self, case: &Case, monitor: &Monitor) -> Result<Plan, Error> {
        let began = self.began.unwrap_or_else(Instant::now);
        search::solve(&case.0, &self.options, began, monitor).map(Plan).map_err(Error::of_search)
    }
}

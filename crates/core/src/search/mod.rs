//! The full planner: as much search as the options call for.

mod effort;
mod meet;
mod monitor;
mod near;
mod restarts;
mod run;
mod scheduler;
mod workers;

#[cfg(test)]
mod tests;

use std::num::NonZero;
use std::time::{Duration, Instant};

use gridlock_kernel::case::Case;
use gridlock_kernel::heuristics::Heuristics;
use gridlock_kernel::moves::Move;
use gridlock_kernel::step::Step;

pub use effort::Effort;
pub use gridlock_kernel::effort::DEFAULT_MEMORY;
pub use meet::Limit;
pub use monitor::{Monitor, cancel_flag};

/// No duration is longer, so that sums of them cannot overflow.
pub const LONGEST_TIME: Duration = Duration::from_secs(366 * 24 * 3600);

#[derive(Clone, Debug)]
pub struct Options {
    pub effort: Effort,
    pub heuristics: Heuristics,
    pub threads: Option<NonZero<usize>>,
    pub seed: u64,
    pub memory: usize,
}

impl Options {
    pub fn new(effort: Effort) -> Self {
        Self {
            effort,
            heuristics: Heuristics::DEFAULT,
            threads: None,
            seed: 0,
            memory: DEFAULT_MEMORY,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Outcome {
    /// In the order in which they were planned.
    pub steps: Vec<Step>,
    pub plan: Vec<Move>,
    /// No plan has fewer steps.
    pub at_least: usize,
    /// What kept a proof from going further.
    pub limit: Limit,
    /// What was searched, and why.
    pub effort: String,
}

#[derive(Debug, thiserror::Error)]
pub enum SearchError {
    #[error("a beam's width is 1 or more")]
    NoWidth,
    #[error("a beam of width {width} may need {} MiB, over the limit of {} MiB; use --beam {widest} or less, or raise --memory", needed.div_ceil(1 << 20), memory >> 20)]
    TooWide { width: usize, widest: usize, needed: usize, memory: usize },
    #[error("a beam of width {width} may need {} MiB, which the system will not give; use a narrower one", needed.div_ceil(1 << 20))]
    NotGranted { width: usize, needed: usize },
    #[error("internal fault: the plan does not open the lock; please report this case")]
    WrongPlan,
}

/// Plans, and replays the plan. Time limits count from `began`.
pub fn solve(
    case: &Case,
    options: &Options,
    began: Instant,
    monitor: &Monitor,
) -> Result<Outcome, SearchError> {
    effort::spend(run::Run::new(case, options, began, monitor))
}

/// Whether the system would give so much more memory. A failed allocation ends the process, so a
/// search asks before it starts.
fn is_granted(bytes: usize) -> bool {
    let mut room = Vec::<u8>::new();
    // The compiler would take an allocation that is not used to have succeeded.
    bytes < 1 << 18
        || (room.try_reserve_exact(bytes).is_ok() && std::hint::black_box(room).is_empty())
}

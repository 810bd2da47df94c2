//! Where a search stops, and which set of settings suits it.

use std::time::Duration;

use super::LONGEST_TIME;
use crate::config::{NARROW, Values, WIDE};

/// A beam of at least this width starts from the wide settings.
const WIDE_BEAM: usize = 64;

/// How hard to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// Whatever minimises steps × (wall time + this overhead). It reads no clock, so it gives the
    /// same plan every time.
    Score(Duration),
    /// The shortest plan that this time allows. It starts with the search that the score chooses for
    /// 2 ms, so given the time for that, its plan is at least as short.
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
    /// The set of settings that this effort starts from. The timed program's set does a third of the
    /// work for each unit of width, and wins while the beam is narrow.
    #[doc(hidden)]
    pub fn base(self) -> Values {
        let is_narrow = match self {
            // This effort must run the timed program's search, and a wide search as well would not
            // repay its time.
            Self::Score(_) => true,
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

//! The score, and the figures that every report gives beside it.

use std::time::Duration;

use gridlock_kernel::effort::SHELL;

use super::statistics::{Estimate, mean, median};

/// What was timed. Each has the *overhead*: what the judge's clock adds to the time of a process.
#[derive(Clone, Copy, Debug)]
pub enum Clock {
    Process {
        overhead: Duration,
    },
    /// The search alone, in our own process. The score adds what any process takes to start and end.
    Planning {
        overhead: Duration,
    },
}

/// One verified plan, and the time that was measured for it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Run {
    pub steps: usize,
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figures {
    pub steps: f64,
    /// A process's time with the overhead, or the planning time.
    pub seconds: f64,
    pub score: f64,
}

impl Figures {
    /// The one score formula: the mean steps × the median time of the runs on one case.
    pub fn of_case(runs: &[Run], clock: Clock) -> Self {
        let steps = mean(runs.iter().map(|run| run.steps as f64)).expect("a run");
        let measured = median(runs.iter().map(|run| run.seconds).collect()).expect("a run");
        let (seconds, unmeasured) = match clock {
            Clock::Process { overhead } => (measured + overhead.as_secs_f64(), 0.0),
            Clock::Planning { overhead } => (measured, (SHELL + overhead).as_secs_f64()),
        };
        Self { steps, seconds, score: steps * (seconds + unmeasured) }
    }

    /// The means over some cases.
    pub fn mean(cases: &[Self]) -> Option<Self> {
        let of = |figure: fn(&Self) -> f64| mean(cases.iter().map(figure));
        Some(Self {
            steps: of(|case| case.steps)?,
            seconds: of(|case| case.seconds)?,
            score: of(|case| case.score)?,
        })
    }

    /// How many more steps ours take than theirs, on the same cases.
    pub fn steps_difference(pairs: impl Iterator<Item = (Self, Self)>) -> Option<Estimate> {
        let (ours, theirs): (Vec<_>, Vec<_>) =
            pairs.map(|(ours, theirs)| (ours.steps, theirs.steps)).unzip();
        Estimate::paired(&ours, &theirs)
    }

    /// By how many per cent our score is higher than theirs, on the same cases.
    pub fn score_difference(pairs: impl Iterator<Item = (Self, Self)>) -> Option<Estimate> {
        let (ours, theirs): (Vec<_>, Vec<_>) =
            pairs.map(|(ours, theirs)| (ours.score, theirs.score)).unzip();
        Estimate::paired_percent(&ours, &theirs)
    }
}

//! The score, and the figures that every report gives beside it.

use std::time::Duration;

use gridlock_kernel::effort::SHELL;

use super::statistics::{mean, median};

/// What was timed. Each kind has an *overhead*, which is what the judge's clock adds to the time of a
/// process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    Process {
        overhead: Duration,
    },
    /// The search alone, in our own process. The score adds what any process takes to start and end.
    Planning {
        overhead: Duration,
    },
}

/// Words that say what a measured time covers.
pub fn clock_in_words(overhead: Duration) -> String {
    let covers =
        "from starting the process to its exit, with the case on standard input and no shell";
    match overhead {
        Duration::ZERO => covers.to_owned(),
        _ => format!("{covers}, plus {overhead:?} of overhead"),
    }
}

/// One verified plan, and the time that was measured for it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    pub steps: usize,
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Figures {
    pub steps: f64,
    /// The time of a whole process with the overhead, or the time of the planning alone.
    #[serde(rename = "wall_seconds")]
    pub seconds: f64,
    pub score: f64,
}

impl Figures {
    /// The one score formula: the mean steps × the median time of the runs on one case.
    pub fn of_case(runs: &[Sample], clock: Clock) -> Self {
        let steps = mean(runs.iter().map(|run| run.steps as f64)).expect("a run");
        let measured = median(runs.iter().map(|run| run.seconds).collect()).expect("a run");
        let (seconds, unmeasured) = match clock {
            Clock::Process { overhead } => (measured + overhead.as_secs_f64(), 0.0),
            Clock::Planning { overhead } => (measured, (SHELL + overhead).as_secs_f64()),
        };
        Self { steps, seconds, score: steps * (seconds + unmeasured) }
    }
}

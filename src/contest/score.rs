//! The judge's score of one solver on one case: steps × wall time.

use std::time::Duration;

use gridlock_kernel::case::Case;

use super::solver::{RunError, Solver, Stopwatch, Verdict};
use super::statistics::Estimate;

/// When no count of runs is given, they go on for about this long, within these counts.
const USUAL_TIME: Duration = Duration::from_secs(2);
const USUAL_RUNS: std::ops::RangeInclusive<usize> = 3..=200;

#[derive(Debug)]
pub struct Score {
    pub runs: usize,
    /// The mean, as a solver need not give the same plan every time.
    pub steps: f64,
    /// The median, with the overhead.
    pub wall_seconds: Estimate,
    pub score: f64,
}

impl std::fmt::Display for Score {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Estimate { value, low, high } = self.wall_seconds;
        let (steps, runs) = ((self.steps * 100.0).round() / 100.0, self.runs);
        write!(out, "{steps} steps × {value:.6} s wall time = score {:.6}", self.score)?;
        write!(out, " (median of {runs} verified runs; 95% interval {low:.6} to {high:.6} s)")
    }
}

/// The score, or the verdict of the first run that fails.
pub fn measure(
    stopwatch: &mut impl Stopwatch,
    solver: &Solver,
    (case, input): (&Case, &[u8]),
    runs: Option<usize>,
    overhead: Duration,
) -> Result<Result<Score, Verdict>, RunError> {
    let (mut walls, mut all_steps, mut spent) = (Vec::new(), 0, Duration::ZERO);
    loop {
        let timing = stopwatch.time(solver, case, input)?;
        let Verdict::Opened { steps } = timing.verdict else { return Ok(Err(timing.verdict)) };
        all_steps += steps;
        spent += timing.wall;
        walls.push((timing.wall + overhead).as_secs_f64());
        let wanted = runs.unwrap_or(if spent < USUAL_TIME {
            *USUAL_RUNS.end()
        } else {
            *USUAL_RUNS.start()
        });
        if walls.len() >= wanted
            && let Some(wall_seconds) = Estimate::median(&walls)
        {
            let steps = all_steps as f64 / walls.len() as f64;
            return Ok(Ok(Score {
                runs: walls.len(),
                steps,
                wall_seconds,
                score: steps * wall_seconds.value,
            }));
        }
    }
}

//! The judge's score of solvers on one case: steps × wall time.

use std::time::{Duration, Instant};

use super::solver::{RunError, Solver, Verdict};
use super::statistics::{Estimate, mean};
use super::stopwatch::{NamedCase, Stopwatch};
use crate::generate::Generator;

/// When no count of runs is given, they go on for about this long a solver, within these counts.
const USUAL_TIME: Duration = Duration::from_secs(2);
const USUAL_RUNS: std::ops::RangeInclusive<usize> = 3..=200;

/// The verified runs of one solver on one case, of which there is at least one.
#[derive(Clone, Debug, Default)]
pub struct Score {
    /// The steps of each run, and its seconds with the overhead.
    pub runs: Vec<(f64, f64)>,
    pub peak: u64,
}

impl Score {
    /// The mean, as a solver need not give the same plan every time.
    pub fn steps(&self) -> f64 {
        mean(self.runs.iter().map(|&(steps, _)| steps)).expect("a run")
    }

    /// The median.
    pub fn wall_seconds(&self) -> Estimate {
        Estimate::median(&self.runs.iter().map(|&(_, seconds)| seconds).collect::<Vec<_>>())
            .expect("a run")
    }

    pub fn score(&self) -> f64 {
        self.steps() * self.wall_seconds().value
    }
}

impl std::fmt::Display for Score {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Estimate { value, interval } = self.wall_seconds();
        let (steps, runs) = ((self.steps() * 100.0).round() / 100.0, self.runs.len());
        write!(out, "{steps} steps × {value:.6} s wall time = score {:.6}", self.score())?;
        write!(out, " (median of {runs} verified runs; ")?;
        match interval {
            Some((low, high)) => write!(out, "95% interval {low:.6} to {high:.6} s)"),
            None => write!(out, "too few for an interval)"),
        }
    }
}

/// For each round on a case, a new order of so many solvers.
pub fn orders(case: &NamedCase, solvers: usize) -> impl Iterator<Item = Vec<usize>> + use<> {
    let mut shuffler = Generator::from_seed(u128::from_le_bytes(md5::compute(&case.text).0) as u64);
    std::iter::repeat_with(move || {
        let mut waiting: Vec<_> = (0..solvers).collect();
        (0..solvers).map(|_| waiting.swap_remove(shuffler.below(waiting.len()))).collect()
    })
}

/// Runs the solvers interleaved. Each gets its score, or the verdict of its first run that fails.
pub fn measure(
    stopwatch: &mut impl Stopwatch,
    solvers: &[&Solver],
    case: &NamedCase,
    runs: Option<usize>,
    overhead: Duration,
) -> Result<Vec<Result<Score, Verdict>>, RunError> {
    let (mut scores, began) = (vec![Ok(Score::default()); solvers.len()], Instant::now());
    for (order, round) in orders(case, solvers.len()).zip(1..) {
        for index in order {
            let Ok(score) = &mut scores[index] else { continue };
            let timing = stopwatch.time(solvers[index], case)?;
            match timing.verdict.steps() {
                Some(steps) => {
                    score.runs.push((steps as f64, (timing.wall + overhead).as_secs_f64()));
                    score.peak = score.peak.max(timing.peak);
                }
                None => scores[index] = Err(timing.verdict),
            }
        }
        let has_time = began.elapsed() < USUAL_TIME * solvers.len() as u32;
        let usual = if has_time { USUAL_RUNS.end() } else { USUAL_RUNS.start() };
        if round >= runs.unwrap_or(*usual) || scores.iter().all(Result::is_err) {
            break;
        }
    }
    Ok(scores)
}

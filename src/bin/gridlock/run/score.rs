//! Scores solvers case by case, for `score` and `check`.

use std::fmt;

use anyhow::Result;

use super::solver::Verdict;
use super::stopwatch::{Stopwatch, Timing};
use super::{Log, Runner};
use crate::cases::NamedCase;
use crate::report::figures::{Clock, Figures, Run};
use crate::report::statistics::Estimate;

/// The verified runs of one solver on one case, of which there is at least one.
#[derive(Clone, Debug)]
pub struct Score {
    pub case: String,
    /// That of the first run, if plans are kept.
    pub plan: Option<Vec<u8>>,
    pub runs: Vec<Run>,
    pub clock: Clock,
    pub peak: u64,
}

impl Score {
    pub fn figures(&self) -> Figures {
        Figures::of_case(&self.runs, self.clock)
    }

    /// The 95% interval of the median time, if there are runs enough.
    pub fn interval(&self) -> Option<(f64, f64)> {
        let seconds = self.runs.iter().map(|&run| Figures::of_case(&[run], self.clock).seconds);
        Estimate::median(&seconds.collect::<Vec<_>>())?.interval
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Figures { steps, seconds, score } = self.figures();
        let (steps, runs) = ((steps * 100.0).round() / 100.0, self.runs.len());
        write!(out, "{steps} steps × {seconds:.6} s wall time = score {score:.6}")?;
        write!(out, " (median of {runs} verified runs; ")?;
        match self.interval() {
            Some((low, high)) => write!(out, "95% interval {low:.6} to {high:.6} s)"),
            None => write!(out, "too few for an interval)"),
        }
    }
}

/// A solver's scores so far, and the first case on which it failed.
#[derive(Default)]
pub struct Entry {
    pub name: String,
    pub scores: Vec<Score>,
    pub failure: Option<(String, Verdict)>,
}

impl Entry {
    /// The means over the cases, unless it has failed on any.
    pub fn figures(&self) -> Option<Figures> {
        let cases: Vec<_> = self.scores.iter().map(Score::figures).collect();
        Figures::mean(&cases).filter(|_| self.failure.is_none())
    }
}

/// A solver's score on a case, or the verdict of its first run that failed. `None` if it is not run.
pub type Outcome = Option<Result<Score, Verdict>>;

impl Log for Vec<Outcome> {
    fn wants(&self, solver: usize, _: u32) -> bool {
        matches!(self[solver], Some(Ok(_)))
    }

    fn keep(&mut self, solver: usize, _: u32, timing: Timing) -> Result<()> {
        match (&mut self[solver], timing.verdict.steps()) {
            (Some(Ok(score)), Some(steps)) => {
                score
                    .plan
                    .iter_mut()
                    .filter(|_| score.runs.is_empty())
                    .for_each(|plan| plan.clone_from(&timing.plan));
                score.runs.push(Run { steps, seconds: timing.wall.as_secs_f64() });
                score.peak = score.peak.max(timing.peak);
            }
            (outcome, _) => *outcome = Some(Err(timing.verdict)),
        }
        Ok(())
    }
}

pub struct Contest<'a, S> {
    runner: Runner<'a, S>,
    clock: Clock,
    keeps_plans: bool,
    pub entries: Vec<Entry>,
}

impl<'a, S: Stopwatch> Contest<'a, S> {
    pub fn new(runner: Runner<'a, S>, clock: Clock, keeps_plans: bool) -> Self {
        let entries = runner
            .solvers
            .iter()
            .map(|solver| Entry { name: solver.name.clone(), ..Entry::default() });
        Self { entries: entries.collect(), runner, clock, keeps_plans }
    }

    /// Scores the entries on a case. Of several, one that has failed is not run again.
    pub fn enter(&mut self, case: &NamedCase) -> Result<Vec<Outcome>> {
        let is_in = |entry: &Entry| self.entries.len() == 1 || entry.failure.is_none();
        let no_runs = || {
            let (case, plan) = (case.name.clone(), self.keeps_plans.then(Vec::new));
            Ok(Score { case, plan, runs: Vec::new(), clock: self.clock, peak: 0 })
        };
        let mut outcomes: Vec<_> =
            self.entries.iter().map(|entry| is_in(entry).then(no_runs)).collect();
        self.runner.run(case, &mut outcomes)?;
        for (entry, outcome) in self.entries.iter_mut().zip(outcomes.clone()) {
            match outcome {
                Some(Err(verdict)) => _ = entry.failure.get_or_insert((case.name.clone(), verdict)),
                outcome => entry.scores.extend(outcome.and_then(Result::ok)),
            }
        }
        Ok(outcomes)
    }
}

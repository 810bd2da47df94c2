use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::solvers::SolverFlags;
use super::streams::{note, print};
use super::{Ending, Exit, files, flags, signals};
use crate::contest::score::{self, measure};
use crate::contest::solver::{Solver, Verdict};
use crate::contest::statistics::Estimate;
use crate::contest::stopwatch::{CLOCK, NamedCase, Process};

/// Time a solver as a whole process, verify its plans, and print steps × wall time
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock score case.txt\n  gridlock score case.txt --solver 'gridlock solve --quiet --overhead 200ms' --overhead 200ms"
)]
pub struct Score {
    /// The case; `-` is standard input
    #[arg(default_value = "-")]
    case: PathBuf,
    #[command(flatten)]
    scoring: Scoring,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// The flags of `score`, which `check` has too.
#[derive(clap::Args)]
pub struct Scoring {
    #[command(flatten)]
    pub solvers: SolverFlags,
    /// Timed runs [default: 200, or as many as take 2 s, but 3 at least]
    #[arg(long, value_name = "N", value_parser = flags::positive::<usize>)]
    runs: Option<usize>,
    /// Add a judge's own overhead to every run
    #[arg(long, value_name = "D", default_value = "0", value_parser = flags::duration)]
    overhead: Duration,
    /// End a run that takes longer
    #[arg(long, value_name = "D", default_value = "60s", value_parser = flags::duration)]
    timeout: Duration,
}

impl Scoring {
    pub fn measure(
        &self,
        solvers: &[&Solver],
        case: &NamedCase,
    ) -> Result<Vec<Result<score::Score, Verdict>>> {
        let mut stopwatch = Process { timeout: self.timeout, monitor: signals::monitor() };
        Ok(measure(&mut stopwatch, solvers, case, self.runs, self.overhead)?)
    }

    pub fn clock(&self) -> String {
        format!("{CLOCK}, plus {:?} of overhead", self.overhead)
    }
}

impl Score {
    pub fn run(self) -> Ending {
        let [(_, solver)] = &self.scoring.solvers.named()?[..] else {
            anyhow::bail!("`score` takes one --solver; `bench` and `check` compare several")
        };
        let case = files::named_case(&self.case, files::read(&self.case, "a case")?)?;
        let score = match self.scoring.measure(&[solver], &case)?.remove(0) {
            Ok(score) => score,
            Err(verdict) => {
                note(format_args!("gridlock: the solver failed: {verdict}"));
                return Ok(Exit::SaidNo);
            }
        };
        let ([wall, low, high], clock) =
            (Estimate::parts(Some(score.wall_seconds())), self.scoring.clock());
        print(if self.json {
            let report = serde_json::json!({
                "version": 1, "steps": score.steps(), "runs": score.runs.len(), "score": score.score(), "clock": clock,
                "wall_seconds": wall, "wall_seconds_low": low, "wall_seconds_high": high,
            });
            format!("{report}\n")
        } else {
            format!("{score}\nclock: {clock}\n")
        })?;
        Ok(Exit::Answered)
    }
}

use std::path::PathBuf;

use crate::cases::NamedCase;
use crate::run::score::Contest;
use crate::run::solver::Solver;
use crate::run::stopwatch::Process;
use crate::system::streams::{note, print};
use anyhow::ensure;

use super::{Ending, Exit};
use crate::flags::OverheadFlag;
use crate::flags::solvers::RunFlags;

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
    pub run: RunFlags,
    /// Timed runs of each solver on each case [default: 200, or as many as take 2 s, but 3 at least]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    runs: Option<u32>,
    #[command(flatten)]
    pub judge: OverheadFlag,
}

impl Scoring {
    pub fn contest<'a>(&self, solvers: &'a [Solver], keeps_plans: bool) -> Contest<'a, Process> {
        Contest::new(self.run.runner(solvers, self.runs), self.judge.clock(), keeps_plans)
    }
}

impl Score {
    pub fn run(self) -> Ending {
        let (solvers, clock) = (
            self.scoring.run.solvers.named(self.scoring.judge.overhead)?,
            self.scoring.judge.clock_in_words(),
        );
        ensure!(
            solvers.len() == 1,
            "`score` takes one --solver; `bench` and `check` compare several"
        );
        let case = NamedCase::read(&self.case)?;
        let outcome = self.scoring.contest(&solvers, false).enter(&case)?.remove(0);
        let score = match outcome.expect("a lone entry runs") {
            Ok(score) => score,
            Err(verdict) => {
                note(format!("gridlock: the solver failed: {verdict}"));
                return Ok(Exit::SaidNo);
            }
        };
        let (figures, (low, high)) = (score.figures(), score.interval().unzip());
        let report = serde_json::json!({
            "version": 1, "steps": figures.steps, "runs": score.runs.len(), "score": figures.score, "clock": clock,
            "wall_seconds": figures.seconds, "wall_seconds_low": low, "wall_seconds_high": high,
        });
        print(if self.json {
            format!("{report}\n")
        } else {
            format!("{score}\nclock: {clock}\n")
        })?;
        Ok(Exit::Answered)
    }
}

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Ending, Exit};
use crate::cases::NamedCase;
use crate::flags::solvers::RunFlags;
use crate::flags::{FormatFlags, OverheadFlag};
use crate::journal::Journal;
use crate::report::figures::clock_in_words;
use crate::report::ranking::{Ranking, Standing, VERSION};
use crate::report::table::{Figure, Format, Table};
use crate::run::confine::Confinement;
use crate::run::record::Sitting;
use crate::run::schedule::Schedule;
use crate::run::solver::Solver;
use crate::run::stopwatch::Stopwatch;
use crate::system::progress;
use crate::system::streams::{note, print};

/// Time a solver as a whole process, verify its plans, and print steps × wall time
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock score case.txt\n  gridlock score case.txt --solver 'gridlock solve --quiet' --overhead 200ms"
)]
pub struct Score {
    /// The case; `-` is standard input
    #[arg(default_value = "-")]
    case: PathBuf,
    #[command(flatten)]
    scoring: Scoring,
}

/// The flags of `score`, which `check` has too.
#[derive(clap::Args)]
pub struct Scoring {
    #[command(flatten)]
    pub run: RunFlags,
    #[command(flatten)]
    pub judge: OverheadFlag,
    #[command(flatten)]
    pub export: FormatFlags,
}

impl Scoring {
    pub fn rank(
        &self,
        solvers: &[Solver],
        cases: &[NamedCase],
        confinement: Option<Confinement>,
    ) -> Result<Ranking> {
        let (sitting, limits) = (
            Sitting::new("file".into(), self.judge.overhead.unwrap_or_default()),
            self.run.limits(),
        );
        let mut ranking = Ranking {
            version: VERSION,
            gridlock: sitting.gridlock.clone(),
            date: humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string(),
            cases: cases.len(),
            clock: clock_in_words(sitting.overhead()),
            machine: sitting.machine.to_string(),
            overhead_seconds: sitting.overhead_seconds,
            timeout_seconds: limits.timeout.as_secs_f64(),
            memory_bytes: limits.memory,
            confined: confinement.is_some(),
            ranking: solvers.iter().map(Standing::of).collect::<Result<_>>()?,
            ..Ranking::default()
        };
        let stopwatch = Stopwatch::new(limits, confinement)?;
        let mut schedule =
            Schedule::new(stopwatch, solvers, self.run.runs, sitting, Journal::unkept())?;
        schedule.keeps_outputs = true;
        for case in progress::bar(Some(cases.len() as u64)).wrap_iter(cases.iter()) {
            schedule.run(case)?;
            let runs = schedule.take_runs();
            ranking.ranking.iter_mut().try_for_each(|entry| entry.add(&runs))?;
        }
        ranking.settle();
        Ok(ranking)
    }
}

impl Score {
    pub fn run(self) -> Ending {
        let solvers = self.scoring.run.solvers.named(self.scoring.judge.overhead)?;
        ensure!(
            solvers.len() == 1,
            "`score` takes one --solver; `bench` and `check` compare several"
        );
        self.scoring.run.some_runs()?;
        let ranking = self.scoring.rank(&solvers, &[NamedCase::read(&self.case)?], None)?;
        let Standing { cases, failures, .. } = &ranking.ranking[0];
        let [case] = &cases[..] else {
            note(format!("gridlock: the solver failed: {}", failures[0].detail));
            return Ok(Exit::SaidNo);
        };
        let (clock, (low, high)) = (&ranking.clock, case.interval(ranking.clock()).unzip());
        print(match self.scoring.export.format() {
            Format::Table => format!("{}\nclock: {clock}\n", case.in_words(ranking.clock())),
            Format::Json => {
                let report = json!({
                    "version": 1, "steps": case.steps, "runs": case.runs, "score": case.score, "clock": clock,
                    "wall_seconds": case.wall_seconds, "wall_seconds_low": low, "wall_seconds_high": high,
                });
                format!("{report}\n")
            }
            format => [Figure::Steps, Figure::Wall, Figure::Score]
                .into_iter()
                .fold(Table::new(cases, format), |table, figure| {
                    table.figure(figure, |case| Some(case.figures()))
                })
                .number("runs", |case| Some(case.runs))
                .our_text("clock", |_| clock.clone())
                .render(),
        })?;
        Ok(Exit::Answered)
    }
}

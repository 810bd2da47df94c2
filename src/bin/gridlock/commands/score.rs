use std::path::PathBuf;

use anyhow::ensure;
use serde::Serialize;
use serde_json::json;

use super::{Ending, Exit};
use crate::cases::NamedCase;
use crate::contest::facts::{About, Conditions};
use crate::contest::ranking::{CaseScore, Ranking};
use crate::contest::tally;
use crate::flags::runs::RunFlags;
use crate::flags::{FormatFlags, OverheadFlag};
use crate::measure::figures::Figures;
use crate::report::export::export;
use crate::report::table::{Audience, Columns, Figure, Table};
use crate::report::{Block, Medium, Report, Text};
use crate::run::secrets::Secrets;
use crate::seal::audit::Listing;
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
    pub fn conditions(&self) -> Conditions {
        Conditions::now(self.judge.overhead.unwrap_or_default(), self.run.limits(), self.run.runs)
    }
}

impl Score {
    /// Holds a contest of one entry on one case.
    pub fn run(self) -> Ending {
        let (scoring, mut entries) = (&self.scoring, Vec::new());
        scoring.run.solvers.add_to(&mut entries, scoring.judge.overhead)?;
        ensure!(
            entries.len() == 1,
            "`score` takes one --solver; `bench` and `check` compare several"
        );
        scoring.run.some_runs()?;
        let cases = [NamedCase::read(&self.case)?];
        let mut stopwatch = scoring.run.stopwatch(&entries, Secrets::default())?;
        let contest = tally::hold(
            &mut stopwatch,
            vec![About::default()],
            &cases,
            scoring.conditions(),
            Listing::default(),
        )?;
        ensure!(!contest.cut_short, "interrupted");

        let Ranking { ranking, clock, .. } = &Ranking::of(&contest);
        if let Some(run) = ranking[0].failures.first() {
            note(format!("gridlock: the solver failed: {}", run.failure));
            return stopwatch.finish().map(|()| Exit::SaidNo);
        }
        print(export(&OneScore { case: &ranking[0].cases[0], clock }, scoring.export.format()))?;
        Ok(Exit::Answered)
    }
}

struct OneScore<'a> {
    case: &'a CaseScore<'a>,
    clock: &'a str,
}

impl OneScore<'_> {
    fn table(&self, audience: Audience) -> Table {
        let figures = |case: &&CaseScore| Some(case.figures);
        Columns::new(&[self.case], audience)
            .figure(Figure::Steps, figures)
            .figure(Figure::Wall, figures)
            .figure(Figure::Score, figures)
            .number("runs", |case| Some(case.runs))
            .our_text("clock", |_| self.clock.to_owned())
            .table()
    }
}

impl Report for OneScore<'_> {
    fn data(&self) -> impl Serialize {
        let (Figures { steps, seconds, score }, (low, high)) =
            (self.case.figures, self.case.interval.unzip());
        json!({
            "version": 1, "steps": steps, "runs": self.case.runs, "score": score, "clock": self.clock,
            "wall_seconds": seconds, "wall_seconds_low": low, "wall_seconds_high": high,
        })
    }

    fn sheet(&self) -> Table {
        self.table(Audience::Programs)
    }

    fn page(&self, medium: Medium) -> Vec<Block> {
        let lines = [self.case.in_words(), format!("clock: {}", self.clock)];
        vec![match medium {
            Medium::Terminal => Block::Lines(lines.map(|line| vec![Text::Ours(line)]).into()),
            Medium::Published => Block::Table(self.table(Audience::People)),
        }]
    }
}

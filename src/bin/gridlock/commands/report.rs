//! The subcommands of `bench` that read kept runs.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use gridlock_kernel::text::printable;

use super::{Ending, Exit};
use crate::bench::comparison::compare;
use crate::bench::run::{Run, add_to, merged, side_by_side};
use crate::flags::{FormatFlags, OverheadFlag};
use crate::journal::to_line;
use crate::measure::figures::clock_in_words;
use crate::picture::plot;
use crate::report::export::export;
use crate::system::output::Output;
use crate::system::streams::{note, print};

#[derive(clap::Subcommand)]
pub enum Kept {
    /// Print the table of kept runs
    #[command(after_help = "Example:\n  gridlock bench report runs.jsonl --format csv")]
    Report {
        #[arg(required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        presentation: Presentation,
    },
    /// Compare the steps of two kept runs on the cases that they share
    #[command(after_help = "Example:\n  gridlock bench compare before.jsonl after.jsonl")]
    Compare {
        before: PathBuf,
        after: PathBuf,
        #[command(flatten)]
        presentation: Presentation,
    },
    /// Join the shards of a sweep in one file
    #[command(after_help = "Example:\n  gridlock bench merge shard-*.jsonl --output sweep.jsonl")]
    Merge {
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// The file to write; runs that it holds already are kept [default: standard output]
        #[arg(long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
pub struct Presentation {
    #[command(flatten)]
    pub judge: OverheadFlag,
    #[command(flatten)]
    export: FormatFlags,
    /// Also draw steps against time, as an SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

impl Kept {
    pub fn run(self) -> Ending {
        match self {
            Self::Report { files, presentation } => {
                presentation.show(presentation.plot(&files)?, &merged(&files)?)
            }
            Self::Compare { before, after, presentation } => {
                let files = [before, after];
                presentation.show(presentation.plot(&files)?, &side_by_side(&files)?)
            }
            Self::Merge { files, output } => {
                let (sink, records) = (Output::new(output.as_deref(), &files)?, merged(&files)?);
                match output.filter(|_| sink.is_a_file()) {
                    Some(path) => add_to(&path, records)?,
                    None => sink.write(records.iter().map(to_line).collect::<String>())?,
                }
                Ok(Exit::Answered)
            }
        }
    }
}

impl Presentation {
    /// Where the plot goes, if one is wanted.
    pub fn plot<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Option<Output>> {
        Output::beside_stdout(self.plot.as_deref(), inputs)
    }

    /// Prints the comparison of the runs. The exit code is 1 if any run failed.
    pub fn show(&self, plot: Option<Output>, records: &[Run]) -> Ending {
        let comparison = compare(records, self.judge.overhead);
        let rows = &comparison.rows;
        if let Some(output) = plot {
            let is_of_one = rows.iter().all(|row| row.title == rows[0].title);
            ensure!(is_of_one, "a plot needs the runs of one machine on one set of cases");
            let points: Vec<_> =
                rows.iter().filter_map(|row| Some((row.name.clone(), row.figures?))).collect();
            output.write(plot::draw("Steps against time", "wall time, ms", &points)?)?;
        }
        print(export(&comparison, self.export.format()))?;
        for overhead in BTreeSet::from_iter(rows.iter().filter_map(|row| row.overhead)) {
            let clock = clock_in_words(overhead);
            note(format!("clock: {clock}; each case counts its median; ± is a 95% interval"));
        }
        let configs = records.iter().filter(|run| run.entry.config.is_some()).count();
        if 0 < configs && configs < records.len() {
            note(
                "a config is run by `gridlock solve`, which starts more slowly than `gridlock-judge`, so compare configs with each other, or by `eval`",
            );
        }
        let mut exit = Exit::Answered;
        for row in rows.iter().filter(|row| row.overhead.is_some()) {
            if let Some((case, failure)) = &row.first_failure {
                let who =
                    printable(&format!("{} has no figures, as it failed on {case}", row.name));
                note(format!("{who}: {failure}"));
                exit = Exit::SaidNo;
            }
        }
        Ok(exit)
    }
}

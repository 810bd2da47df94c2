//! The subcommands of `bench` that read kept runs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use gridlock_kernel::text::printable;

use super::files;
use super::output::Output;
use super::streams::{note, print};
use super::{Ending, Exit, flags};
use crate::contest::journal::{self, Journal};
use crate::contest::record::Record;
use crate::contest::stopwatch::CLOCK;
use crate::contest::summary::{render, summarise};
use crate::contest::table::Format;
use crate::picture::plot::{self, Point};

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
    /// Add a judge's own overhead to every time
    #[arg(long, value_name = "D", default_value = "0", value_parser = flags::duration)]
    overhead: Duration,
    /// How to print the table
    #[arg(long, value_enum, default_value_t)]
    format: Format,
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
                let (paths, mut records) = ([before, after], Vec::<Record>::new());
                let plot = presentation.plot(&paths)?;
                for path in &paths {
                    let first_place = records
                        .iter()
                        .map(|record| record.place.saturating_add(1))
                        .max()
                        .unwrap_or(0);
                    records.extend(read(path)?.into_iter().map(|mut record| {
                        record.entrant.name =
                            format!("{}: {}", path.display(), record.entrant.name);
                        Record { place: first_place.saturating_add(record.place), ..record }
                    }));
                }
                presentation.show(plot, &records)
            }
            Self::Merge { files, output } => {
                let (sink, records) = (Output::new(output.as_deref(), &files)?, merged(&files)?);
                match output.filter(|_| sink.is_a_file()) {
                    Some(path) => add_to(&path, records).with_context(|| {
                        format!("cannot keep the runs in {}", files::name(&path))
                    })?,
                    None => sink.write(records.iter().map(journal::to_line).collect::<String>())?,
                }
                Ok(Exit::Answered)
            }
        }
    }
}

fn read(path: &Path) -> Result<Vec<Record>> {
    journal::read(path).with_context(|| format!("cannot read {}", files::name(path)))
}

/// Appends the runs that a journal lacks, under its lock.
fn add_to(path: &Path, records: Vec<Record>) -> Result<()> {
    let mut journal = Journal::<Record>::open(path)?;
    let kept: HashSet<_> = journal.entries.iter().map(journal::to_line).collect();
    let mut new = records.into_iter().filter(|record| !kept.contains(&journal::to_line(record)));
    Ok(new.try_for_each(|record| journal.append(record))?)
}

/// The runs of all the files. One that is in several counts once.
fn merged(paths: &[PathBuf]) -> Result<Vec<Record>> {
    let mut records = paths.iter().map(|path| read(path)).collect::<Result<Vec<_>>>()?.concat();
    let mut seen = HashSet::new();
    records.retain(|record| seen.insert(journal::to_line(record)));
    ensure!(!records.is_empty(), "there are no runs in those files");
    Ok(records)
}

impl Presentation {
    /// Where the plot goes, if one is wanted.
    pub fn plot<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Option<Output>> {
        self.plot.as_deref().map(|path| Output::beside_stdout(path, inputs)).transpose()
    }

    /// Says no if any run failed.
    pub fn show(&self, plot: Option<Output>, records: &[Record]) -> Ending {
        let groups = summarise(records, self.overhead);
        if let Some(output) = plot {
            let [group] = &groups[..] else {
                anyhow::bail!("a plot needs the runs of one machine, as times are never pooled")
            };
            let points: Vec<_> = group
                .rows
                .iter()
                .filter_map(|row| {
                    Some(Point { name: &row.name, seconds: row.seconds?, steps: row.steps? })
                })
                .collect();
            let svg = plot::draw("Steps against time", "wall time, ms", &points)
                .map_err(|error| anyhow!(error))?;
            output.write(svg)?;
        }
        print(render(&groups, self.format))?;
        note(format_args!(
            "clock: {CLOCK}, plus {:?} of overhead; each case counts its median; ± is a 95% interval",
            self.overhead
        ));
        let mut failed = false;
        for row in
            groups.iter().filter(|group| group.machine.is_some()).flat_map(|group| &group.rows)
        {
            if let Some(failure) = &row.first_failure {
                note(printable(&format!("{} has no figures, as it failed on {failure}", row.name)));
                failed = true;
            }
        }
        Ok(if failed { Exit::SaidNo } else { Exit::Answered })
    }
}

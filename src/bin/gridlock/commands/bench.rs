use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use gridlock::config::KEYS;

use super::Ending;
use super::report::{Kept, Presentation};
use crate::flags::CasesFlags;
use crate::flags::solvers::{RunFlags, unique};
use crate::journal::Journal;
use crate::run::record::{Run, Sitting};
use crate::run::schedule::Schedule;
use crate::run::solver::{CommandLine, Solver};
use crate::run::stopwatch::Stopwatch;
use crate::system::output::check_journal;
use crate::system::streams::note;
use crate::system::{files, progress};

const USUAL_RUNS: u32 = 5;

/// Compare solvers or configs over many cases
///
/// Differences are paired with the first entry. Solvers come before configs.
#[derive(clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    after_help = "Examples:\n  gridlock bench --solver gridlock-judge --solver 'gridlock solve --quiet' --seeds 1..50\n  \
                  gridlock bench --config a.toml --config b.toml --effort '--beam 10' --cases suite --output runs.jsonl"
)]
pub struct Bench {
    #[command(subcommand)]
    kept: Option<Kept>,
    #[command(flatten)]
    run: RunFlags,
    /// A config, run by `gridlock solve`
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// The flags that `gridlock solve` gets with each config [default: none, so the score chooses the effort]
    #[arg(
        long,
        value_name = "FLAGS",
        default_value = "",
        hide_default_value = true,
        allow_hyphen_values = true,
        requires = "config"
    )]
    effort: String,
    #[command(flatten)]
    cases: CasesFlags,
    /// Take only every Nth case, starting with the Ith, for I from 1 to N
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard)]
    shard: (usize, usize),
    /// Keep the runs in this file, and resume from it
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    presentation: Presentation,
}

fn shard(text: &str) -> Result<(usize, usize), String> {
    let parts =
        text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    parts
        .filter(|&(index, count)| 1 <= index && index <= count)
        .ok_or("give I/N with I from 1 to N, such as 2/4".to_owned())
}

impl Bench {
    pub fn run(self) -> Ending {
        if let Some(kept) = self.kept {
            return kept.run();
        }
        let (solvers, cases, runs) = (self.solvers()?, self.cases.list()?, self.run.some_runs()?);
        let numbers = (self.shard.0 - 1..cases.count()).step_by(self.shard.1);
        let mut inputs =
            Vec::from_iter(cases.paths().iter().cloned().chain(self.cases.source.recipe.target));
        inputs.extend(solvers.iter().flat_map(Solver::paths));
        self.output.iter().try_for_each(|path| check_journal(path, &inputs))?;
        let plot = self.presentation.plot(inputs.iter().chain(&self.output))?;
        let journal = self.output.as_deref().map_or(Ok(Journal::<Run>::unkept()), Journal::open)?;
        if let Some(path) = &self.output {
            let (name, kept) = (files::name(path), journal.entries.len());
            note(format!("keeping the runs in {name}, which has {kept} already"));
        }
        cases.caveat().inspect(|caveat| note(caveat));
        // A bad file is better found before the runs than after an hour of them.
        let kept = HashMap::<_, _>::from_iter(
            journal.entries.iter().map(|run| (&run.case.name, &run.case.md5)),
        );
        for number in numbers.clone().filter(|_| !cases.paths().is_empty()) {
            let case = cases.named(number)?.id();
            ensure!(
                kept.get(&case.name).is_none_or(|md5| **md5 == case.md5),
                "the case {:?} has changed since its runs were kept; write to a new file",
                case.name
            );
        }
        let sitting =
            Sitting::new(cases.family(), self.presentation.judge.overhead.unwrap_or_default());
        let stopwatch = Stopwatch::new(self.run.limits(), None)?;
        let mut schedule =
            Schedule::new(stopwatch, &solvers, runs.or(Some(USUAL_RUNS)), sitting, journal)?;
        for number in progress::bar(Some(numbers.len() as u64)).wrap_iter(numbers) {
            schedule.run(&cases.named(number)?)?;
        }
        self.presentation.show(plot, &schedule.take_runs())
    }

    fn solvers(&self) -> Result<Vec<Solver>> {
        let overhead = self.presentation.judge.overhead;
        let has_solvers = !self.run.solvers.is_empty() || self.config.is_empty();
        let mut solvers = if has_solvers { self.run.solvers.named(overhead)? } else { Vec::new() };
        for path in &self.config {
            let given = KEYS.iter().zip(files::read_config(Some(path))?.given);
            let config =
                Some(given.filter_map(|(key, value)| Some((key.name.into(), value?))).collect());
            let path = path.to_str().context("a config's path must be Unicode")?;
            let mut command =
                CommandLine::parse(&format!("gridlock solve --quiet {}", self.effort))?;
            command.arguments.push(format!("--config={path}"));
            let name = unique(path.to_owned(), &solvers);
            solvers.push(Solver { config, ..Solver::new(name, command.with_overhead(overhead)) });
        }
        Ok(solvers)
    }
}

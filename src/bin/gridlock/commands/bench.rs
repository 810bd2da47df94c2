use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use gridlock::config::KEYS;

use super::Ending;
use super::report::{Kept, Presentation};
use crate::bench::resume::KeptRuns;
use crate::bench::run::{Invocation, Run};
use crate::cases::Cases;
use crate::flags::CasesFlags;
use crate::flags::runs::{EntryFlags, RunFlags};
use crate::flags::solvers::unique;
use crate::journal::Journal;
use crate::run::command::CommandLine;
use crate::run::entry::Entry;
use crate::run::schedule;
use crate::run::secrets::Secrets;
use crate::system::output::check_journal;
use crate::system::streams::note;
use crate::system::{files, progress};

const USUAL_RUNS: u32 = 5;

/// Compare solvers or configs over many cases
///
/// Differences are paired with the first row. The entries of a file come first, and are confined. Then
/// come solvers and configs, which run with your rights.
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
    #[command(flatten)]
    contest: EntryFlags,
    /// A config, run by `gridlock solve`; compare it with other configs, as that program starts more slowly than `gridlock-judge`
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
        let (mut entries, cases, runs) =
            (self.entries()?, self.cases.list()?, self.run.some_runs()?);
        let numbers = (self.shard.0 - 1..cases.count()).step_by(self.shard.1);
        let case_files = Vec::from_iter(
            cases.inputs().into_iter().chain(self.cases.source.recipe.target.clone()),
        );
        let mut inputs = Vec::from_iter(case_files.iter().chain(&self.contest.entries).cloned());
        inputs.extend(entries.iter().flat_map(Entry::inputs));
        self.output.iter().try_for_each(|path| check_journal(path, &inputs))?;
        let plot = self.presentation.plot(inputs.iter().chain(&self.output))?;
        let journal = self.output.as_deref().map_or(Ok(Journal::<Run>::unkept()), Journal::open)?;
        if let Some(path) = &self.output {
            let (name, kept) = (files::name(path), journal.records.len());
            note(format!("keeping the runs in {name}, which has {kept} already"));
        }
        cases.caveat().inspect(|caveat| note(caveat));
        keep_config_names(&mut entries, &journal.records);
        check_files(&cases, numbers.clone(), &journal.records)?;

        let overhead = self.presentation.judge.overhead.unwrap_or_default();
        let mut kept = KeptRuns::new(
            journal,
            &entries,
            Invocation::new(cases.family(), overhead),
            self.run.limits(),
        )?;
        let secrets = case_files.iter().chain(&self.cases.source.cases).chain(&self.output);
        let mut stopwatch = self.run.stopwatch(&entries, Secrets(secrets.cloned().collect()))?;
        for number in progress::bar(Some(numbers.len() as u64)).wrap_iter(numbers) {
            let case = cases.named(number)?;
            schedule::run(
                &mut stopwatch,
                &case,
                runs.or(Some(USUAL_RUNS)),
                &mut kept.on(cases.id(&case)),
            )?;
        }
        let logged = stopwatch.finish();
        self.presentation.show(plot, &kept.journal.records).and_then(|exit| logged.map(|()| exit))
    }

    fn entries(&self) -> Result<Vec<Entry>> {
        let (solvers, overhead) = (&self.run.solvers, self.presentation.judge.overhead);
        let mut entries = self.contest.read(solvers, overhead)?;
        if !solvers.is_empty() || entries.is_empty() && self.config.is_empty() {
            solvers.add_to(&mut entries, overhead)?;
        }
        for path in &self.config {
            let given = KEYS.iter().zip(files::read_config(Some(path))?.given);
            let config =
                Some(given.filter_map(|(key, value)| Some((key.name.into(), value?))).collect());
            let path = path.to_str().context("a config's path must be Unicode")?;
            let mut command =
                CommandLine::parse(&format!("gridlock solve --quiet {}", self.effort))?;
            command.arguments.push(format!("--config={path}"));
            let words = ["gridlock solve", self.effort.trim(), "--config", path];
            let name = Vec::from_iter(words.into_iter().filter(|word| !word.is_empty())).join(" ");
            let name = unique(name, &entries);
            entries.push(Entry { config, ..Entry::new(name, command.with_overhead(overhead)) });
        }
        self.contest.give_rights(&mut entries)?;
        Ok(entries)
    }
}

/// A stored journal may name a config's runs by its path alone. They are resumed under that name.
fn keep_config_names(entries: &mut [Entry], runs: &[Run]) {
    let kept = HashSet::<_>::from_iter(
        runs.iter().filter(|run| run.entry.config.is_some()).map(|run| &*run.entry.name),
    );
    for entry in entries.iter_mut().filter(|entry| entry.config.is_some()) {
        let path = entry.name.split_once(" --config ").and_then(|(_, path)| kept.get(path));
        entry.name = path.map_or(entry.name.clone(), |&path| path.to_owned());
    }
}

/// A file that has changed is better found before the runs than after an hour of them.
fn check_files(cases: &Cases, numbers: impl Iterator<Item = usize>, runs: &[Run]) -> Result<()> {
    let kept = HashMap::<_, _>::from_iter(runs.iter().map(|run| (&run.case.name, &run.case.md5)));
    for number in numbers.take_while(|_| !cases.paths().is_empty()) {
        let case = cases.id(&cases.named(number)?);
        ensure!(
            kept.get(&case.name).is_none_or(|md5| **md5 == case.md5),
            "the case {:?} has changed since its runs were kept; write to a new file",
            case.name
        );
    }
    Ok(())
}

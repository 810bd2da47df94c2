use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use gridlock_kernel::heuristics::SETTINGS;

use super::cases::CasesFlags;
use super::output::check_journal;
use super::report::{Kept, Presentation};
use super::solvers::{SolverFlags, unique};
use super::streams::note;
use super::{Ending, files, flags, progress, signals};
use crate::contest::bench::{self, BenchError};
use crate::contest::hashes::Algorithm;
use crate::contest::journal::Journal;
use crate::contest::record::{Entrant, Record};
use crate::contest::solver::{Command, Solver};
use crate::contest::stopwatch::Process;
use crate::search::config;

/// Compare solvers or configs over many cases, keeping every run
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
    solvers: SolverFlags,
    /// A config, run by `gridlock solve`
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// The flags that `gridlock solve` gets with each config
    #[arg(
        long,
        value_name = "FLAGS",
        default_value = "--beam 1",
        allow_hyphen_values = true,
        requires = "config"
    )]
    effort: String,
    #[command(flatten)]
    cases: CasesFlags,
    /// Runs of each solver on each case
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = flags::positive::<u32>)]
    rounds: u32,
    /// End a run that takes longer
    #[arg(long, value_name = "D", default_value = "60s", value_parser = flags::duration)]
    timeout: Duration,
    /// Take only every Nth case, starting with the Ith, for I from 1 to N
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard)]
    shard: (usize, usize),
    /// Keep the runs in this file, and resume from it [default: a new bench-TIME.jsonl]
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
        let (entrants, cases) = (self.entrants()?, self.cases.list()?);
        let numbers = (self.shard.0 - 1..cases.count()).step_by(self.shard.1);
        // A bad file is better found before the runs than after an hour of them.
        if !cases.paths().is_empty() {
            numbers.clone().try_for_each(|number| cases.case(number).map(drop))?;
        }

        let path = self.output.clone().unwrap_or_else(|| {
            format!("bench-{}.jsonl", humantime::format_rfc3339_millis(SystemTime::now()))
                .replace(':', "")
                .into()
        });
        let named = |solver: &Solver| {
            solver
                .command
                .named_files()
                .map(PathBuf::from)
                .chain([solver.command.program.clone()])
                .collect::<Vec<_>>()
        };
        let programs: Vec<_> = entrants.iter().flat_map(|(_, solver)| named(solver)).collect();
        let inputs = || cases.paths().iter().chain(&programs).chain(&self.cases.recipe.target);
        check_journal(&path, inputs())?;
        let plot = self.presentation.plot(inputs().chain([&path]))?;
        let cannot_keep = || format!("cannot keep the runs in {}", files::name(&path));
        let mut journal = Journal::<Record>::open(&path).with_context(cannot_keep)?;
        note(format_args!(
            "keeping the runs in {}, which has {} already",
            files::name(&path),
            journal.entries.len()
        ));
        cases.caveat().inspect(|caveat| note(caveat));
        if journal.entries.iter().any(|run| run.entrant.files.is_none()) {
            note(
                "an earlier release kept some of them, and did not note the files that a command names; they are taken to be unchanged",
            );
        }
        let mut stopwatch = Process { timeout: self.timeout, monitor: signals::monitor() };
        let mut bench = bench::Bench::new(&entrants, self.rounds, self.timeout, &mut journal)
            .with_context(cannot_keep)?;
        for number in progress::bar(Some(numbers.len() as u64)).wrap_iter(numbers) {
            match bench.run(&mut stopwatch, &cases.named(number)?, &cases.family()) {
                Err(BenchError::Journal(error)) => return Err(error).with_context(cannot_keep),
                result => result?,
            }
        }
        self.presentation.show(plot, &journal.entries)
    }

    fn entrants(&self) -> Result<Vec<(Entrant, Solver)>> {
        let has_solvers = !self.solvers.is_empty() || self.config.is_empty();
        let mut named = if has_solvers { self.solvers.named()? } else { Vec::new() };
        let mut configs = vec![None; named.len()];
        for path in &self.config {
            let values = flags::read_config(Some(path))?.0.values();
            let mut command = Command::parse(&format!("gridlock solve --quiet {}", self.effort))?;
            command.arguments.push(format!(
                "--config={}",
                path.to_str().context("a config's path must be Unicode")?
            ));
            named.push((
                unique(path.display().to_string(), &named),
                Solver { command, translator: None },
            ));
            configs.push(Some(SETTINGS.iter().map(config::key).zip(values).collect()));
        }
        named
            .into_iter()
            .zip(configs)
            .map(|((name, solver), config)| Ok((entrant(name, &solver, config)?, solver)))
            .collect()
    }
}

fn entrant(
    name: String,
    solver: &Solver,
    config: Option<BTreeMap<String, i32>>,
) -> Result<Entrant> {
    let md5 = |path: &Path| {
        File::open(path)
            .and_then(|file| Algorithm::Md5.hex_of(file))
            .with_context(|| format!("cannot read {}", files::name(path)))
    };
    let mut hashes = BTreeMap::new();
    // A config counts by its settings, so its comments may change.
    let commands =
        config.is_none().then_some(&solver.command).into_iter().chain(&solver.translator);
    for file in commands.flat_map(Command::named_files) {
        hashes.insert(file.clone(), md5(file.as_ref())?);
    }
    if let Some(translator) = &solver.translator {
        hashes.insert(format!("--translate {}", translator.text), md5(&translator.program)?);
    }
    let Command { program, arguments, .. } = &solver.command;
    Ok(Entrant {
        name,
        arguments: arguments.clone(),
        program_md5: md5(program)?,
        config,
        files: Some(hashes),
    })
}

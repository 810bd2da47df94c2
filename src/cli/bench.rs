use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use gridlock_kernel::heuristics::SETTINGS;

use super::files;
use super::flags::{self, ShapeFlags};
use super::output::check_journal;
use super::report::{Kept, Presentation};
use super::streams::note;
use super::{Ending, progress, signals};
use crate::contest::bench::{self, BenchError, NamedCase};
use crate::contest::hashes::Algorithm;
use crate::contest::journal::Journal;
use crate::contest::record::Entrant;
use crate::contest::solver::{Process, Solver};
use crate::generate::Generator;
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
    /// A solver, run without a shell and given each case on standard input [default: gridlock-judge]
    #[arg(long, value_name = "COMMAND")]
    solver: Vec<String>,
    /// A config, run by `gridlock solve`
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// The flags that `gridlock solve` gets with each config
    #[arg(long, value_name = "FLAGS", default_value = "--beam 1", allow_hyphen_values = true)]
    effort: String,
    /// A folder of cases
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["seeds", "size", "ones"])]
    cases: Option<PathBuf>,
    /// The seeds of random cases, both ends included
    #[arg(long, value_name = "A..B", default_value = "1..100", value_parser = seeds)]
    seeds: RangeInclusive<u64>,
    #[command(flatten)]
    shape: ShapeFlags,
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

fn seeds(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text
        .split_once("..=")
        .or(text.split_once(".."))
        .or(text.split_once('-'))
        .unwrap_or((text, text));
    let range = first.parse().ok().zip(last.parse().ok()).map(|(first, last)| first..=last);
    range
        .filter(|range: &RangeInclusive<u64>| {
            !range.is_empty() && range.end() - range.start() < 1 << 32
        })
        .ok_or("give a range such as 1..100, of at most 2^32 seeds".to_owned())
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
        let (entrants, shape) = (self.entrants()?, self.shape.shape()?);
        let paths = self.cases.as_deref().map(files::cases_in).transpose()?;
        let load = |index: usize| match &paths {
            Some(paths) => {
                let text = files::read(&paths[index], "a case")?;
                Ok(NamedCase {
                    name: files::file_name(&paths[index]),
                    case: files::parse_case(&paths[index], &text)?,
                    text,
                })
            }
            None => {
                let seed = self.seeds.start() + index as u64;
                let case = Generator::from_seed(seed).case(shape);
                anyhow::Ok(NamedCase {
                    name: format!("size {} ones {} seed {seed}", shape.size, shape.ones),
                    text: case.to_string().into(),
                    case,
                })
            }
        };
        let count =
            paths.as_ref().map_or((self.seeds.end() - self.seeds.start()) as usize + 1, Vec::len);
        ensure!(count > 0, "the folder has no cases");
        let indices = (self.shard.0 - 1..count).step_by(self.shard.1);
        // A bad file is better found before the runs than after an hour of them.
        if paths.is_some() {
            indices.clone().try_for_each(|index| load(index).map(drop))?;
        }

        let path = self.output.clone().unwrap_or_else(|| {
            format!("bench-{}.jsonl", humantime::format_rfc3339_millis(SystemTime::now()))
                .replace(':', "")
                .into()
        });
        let inputs = || {
            self.config
                .iter()
                .chain(paths.iter().flatten())
                .chain(entrants.iter().map(|(_, solver)| &solver.program))
        };
        check_journal(&path, inputs())?;
        let plot = self.presentation.plot(inputs().chain([&path]))?;
        let cannot_keep = || format!("cannot keep the runs in {}", files::name(&path));
        let mut journal = Journal::open(&path).with_context(cannot_keep)?;
        note(format_args!(
            "keeping the runs in {}, which has {} already",
            files::name(&path),
            journal.entries.len()
        ));
        if paths.is_none() {
            note("the cases are random stand-ins, not the judge's file");
        }
        let mut stopwatch = Process { timeout: self.timeout, monitor: signals::monitor() };
        let mut bench =
            bench::Bench::new(&entrants, self.rounds, &mut journal).with_context(cannot_keep)?;
        for index in progress::bar(Some(indices.len() as u64)).wrap_iter(indices) {
            match bench.run(&mut stopwatch, &load(index)?) {
                Err(BenchError::Journal(error)) => return Err(error).with_context(cannot_keep),
                result => result?,
            }
        }
        self.presentation.show(plot, &journal.entries)
    }

    fn entrants(&self) -> Result<Vec<(Entrant, Solver)>> {
        let default =
            (self.solver.is_empty() && self.config.is_empty()).then_some("gridlock-judge");
        let mut named = Vec::new();
        for command in self.solver.iter().map(String::as_str).chain(default) {
            named.push((command.to_owned(), Solver::parse(command)?, None));
        }
        for path in &self.config {
            let values = flags::read_config(Some(path))?.values();
            let mut solver = Solver::parse(&format!("gridlock solve --quiet {}", self.effort))?;
            solver.arguments.push(format!(
                "--config={}",
                path.to_str().context("a config's path must be Unicode")?
            ));
            named.push((
                path.display().to_string(),
                solver,
                Some(SETTINGS.iter().map(config::key).zip(values).collect()),
            ));
        }
        let mut entrants: Vec<(Entrant, Solver)> = Vec::new();
        for (mut name, solver, config) in named {
            // The same solver twice is a fair way to see the noise.
            if entrants.iter().any(|(entrant, _)| entrant.name == name) {
                name = format!("{name} ({})", entrants.len() + 1);
            }
            let program = std::fs::read(&solver.program)
                .with_context(|| format!("cannot read {}", files::name(&solver.program)))?;
            entrants.push((
                Entrant {
                    name,
                    arguments: solver.arguments.clone(),
                    program_md5: Algorithm::Md5.hex(&program),
                    config,
                },
                solver,
            ));
        }
        Ok(entrants)
    }
}

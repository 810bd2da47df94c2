use std::num::NonZero;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use gridlock_kernel::heuristics::{Heuristics, SETTINGS};

use super::flags::{self, RECIPE, RecipeFlags, ResourceFlags};
use super::output::{Output, check_journal};
use super::streams::{note, print};
use super::{Ending, Exit, files, progress, signals};
use crate::Case;
use crate::contest::hashes::Algorithm;
use crate::contest::journal::Journal;
use crate::contest::recipe::Recipe;
use crate::contest::statistics::Estimate;
use crate::contest::tune::{FEWEST_CASES, Job, Round, Tuner};
use crate::generate::Shape;
use crate::search::config;

/// The part of the time that is kept for the confirmation.
const CONFIRMING: f64 = 0.1;

/// Search the heuristics by racing, and write the winner as a config
///
/// The objective is the mean steps at --beam, or with --overhead the score. The winner is
/// confirmed on cases that it has not seen; if it is no better than the start, the start is written.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock tune --beam 10 --time 2m --output tuned.toml\n  gridlock tune --config judge.toml --overhead 2ms --output tuned.toml"
)]
pub struct Tune {
    /// The config to write
    #[arg(long, value_name = "FILE", default_value = "tuned.toml")]
    output: PathBuf,
    /// The config to start from [default: the defaults]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Minimise the score on a clock that adds this to a shell's, and not the steps alone
    #[arg(long, value_name = "D", value_parser = flags::duration)]
    overhead: Option<Duration>,
    /// The width that is tuned for [default: 1; with --overhead, the width is tuned too]
    #[arg(long, value_name = "W")]
    beam: Option<NonZero<usize>>,
    /// The time for the whole job, counting that before a resume
    #[arg(long, value_name = "D", default_value = "1m", value_parser = flags::duration)]
    time: Duration,
    /// Change only these keys, separated by commas [default: all that bear on the objective]
    #[arg(long, value_name = "KEYS", value_delimiter = ',')]
    only: Vec<String>,
    /// Tune on a folder of cases, a quarter of which are kept back for the confirmation [default: random ones]
    #[arg(long, value_name = "FOLDER", conflicts_with_all = RECIPE)]
    cases: Option<PathBuf>,
    #[command(flatten)]
    recipe: RecipeFlags,
    #[command(flatten)]
    resources: ResourceFlags,
    /// The seed of the cases and the variations
    #[arg(long, value_name = "S", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..1 << 23))]
    seed: u32,
    /// Keep the rounds in this file, and resume from it [default: the output's name with .jsonl added]
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
}

impl Tune {
    pub fn run(self) -> Ending {
        let mut start = flags::read_config(self.config.as_deref())?.0;
        let paths = self.cases.as_deref().map(files::cases_in).transpose()?.unwrap_or_default();
        let folder =
            paths.iter().map(|path| files::read_case(path, None)).collect::<Result<Vec<_>>>()?;
        let recipe = &self.recipe.recipe()?;
        let mut job = self.job(&start, recipe, &folder)?;

        let path =
            self.journal.clone().unwrap_or_else(|| self.output.with_added_extension("jsonl"));
        let output = Output::beside_stdout(
            &self.output,
            self.config.iter().chain(&paths).chain(&self.recipe.target).chain([&path]),
        )?;
        check_journal(&path, self.config.iter().chain(&paths).chain(&self.recipe.target))?;
        let context = || format!("cannot keep the rounds in {}", files::name(&path));
        let mut journal = Journal::<Round>::open(&path).with_context(context)?;
        let mut champion = start;
        if let Some(last) = journal.entries.last() {
            ensure!(
                job.continues(&last.job),
                "{} holds another job; remove it, or name a new one with --journal",
                files::name(&path)
            );
            job = last.job.clone();
            start = config::read(job.start.as_bytes()).with_context(context)?;
            champion = config::read(last.champion.as_bytes()).with_context(context)?;
            note(format_args!(
                "resuming after round {} from {}",
                journal.entries.len(),
                files::name(&path)
            ));
        }

        // Timed trials do not compete for a core, unless they are told to.
        let trials = self.resources.trials(if job.overhead.is_some() { 1 } else { usize::MAX })?;
        let tuner = Tuner { job: &job, recipe, trials, folder: &folder };
        let (monitor, began) = (signals::monitor(), Instant::now());
        let earlier: f64 = journal.entries.iter().map(|round| round.seconds).sum();
        let spent = || earlier + began.elapsed().as_secs_f64();
        let bar = progress::bar(Some(self.time.as_millis() as u64));
        let is_due = |limit: f64| {
            bar.set_position((spent() * 1e3) as u64);
            spent() >= limit || monitor.is_cancelled()
        };
        loop {
            let (round, before) = (journal.entries.len() as u64, spent());
            bar.set_message(format!("round {}", round + 1));
            let Some(winner) = tuner
                .race(champion, round, || is_due(self.time.as_secs_f64() * (1.0 - CONFIRMING)))?
            else {
                break;
            };
            if winner != champion {
                bar.suspend(|| {
                    note(format_args!("round {}: {}", round + 1, changes(&champion, &winner)))
                });
            }
            champion = winner;
            journal
                .append(Round {
                    job: job.clone(),
                    champion: config::write(&champion),
                    seconds: spent() - before,
                })
                .with_context(context)?;
        }
        bar.set_message("confirming");
        let until = spent() + self.time.as_secs_f64() * CONFIRMING;
        let ([from_start, from_defaults], cases) =
            tuner.confirm(champion, [start, Heuristics::DEFAULT], || is_due(until))?;
        bar.finish_and_clear();
        if monitor.is_cancelled() {
            anyhow::bail!("interrupted; the same command resumes");
        }

        let gained = from_start.is_some_and(Estimate::is_clearly_negative);
        output.write(config::write(if gained { &champion } else { &start }))?;
        let objective = if job.overhead.is_some() { "score" } else { "steps" };
        let written = if gained {
            "wrote the winner to"
        } else {
            "no gain over the start, so the start is written to"
        };
        let defaults = if from_defaults.is_some_and(Estimate::is_clearly_negative) {
            "a gain"
        } else {
            "no gain"
        };
        let kind = if folder.is_empty() {
            format!("stand-ins of the family `{}`", job.family)
        } else {
            "cases".to_owned()
        };
        let [from_start, from_defaults] = [from_start, from_defaults].map(|estimate| {
            estimate.map_or("not measured".to_owned(), |estimate| estimate.to_string())
        });
        print(format!(
            "{} rounds; the winner's {objective} on {cases} unseen {kind}, in per cent:\n  \
             against the start: {from_start}\n  against the defaults: {from_defaults}, {defaults}\n{written} {}\n",
            journal.entries.len(),
            files::name(&self.output),
        ))?;
        Ok(Exit::Answered)
    }

    fn job(&self, start: &Heuristics, recipe: &Recipe, folder: &[Case]) -> Result<Job> {
        ensure!(
            self.cases.is_none() || folder.len() >= FEWEST_CASES,
            "a tuning needs at least {FEWEST_CASES} cases, and hundreds to find much; the folder has {}",
            folder.len()
        );
        let largest = folder.iter().max_by_key(|case| case.size());
        let text = || folder.iter().map(Case::to_string).collect::<String>();
        let mut job = Job {
            overhead: self.overhead,
            beam: self.beam.unwrap_or(NonZero::<usize>::MIN),
            by_score: self.beam.is_none() && self.overhead.is_some(),
            shape: largest.map_or(recipe.shape, |case| Shape {
                size: case.size(),
                ones: case.0.start().ones(),
            }),
            family: recipe.family(),
            cases: largest.map(|_| Algorithm::Md5.hex(text().as_bytes())),
            seed: self.seed,
            keys: Vec::new(),
            start: config::write(start),
        };
        let only = self.only.iter().map(|key| config::find(key)).collect::<Result<Vec<_>, _>>()?;
        for (index, key) in SETTINGS.iter().map(config::key).enumerate() {
            if only.contains(&index) && !job.reads(index) {
                note(format_args!("gridlock: warning: this tuning's searches do not read `{key}`"));
            }
            if only.contains(&index) || (only.is_empty() && job.reads(index)) {
                job.keys.push(key);
            }
        }
        Ok(job)
    }
}

fn changes(before: &Heuristics, after: &Heuristics) -> String {
    let values = SETTINGS.iter().zip(before.values().into_iter().zip(after.values()));
    let changed = values.filter(|(_, (before, after))| before != after);
    changed
        .map(|(setting, (before, after))| format!("{} {before} → {after}", config::key(setting)))
        .collect::<Vec<_>>()
        .join(", ")
}

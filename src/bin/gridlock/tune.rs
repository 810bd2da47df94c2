use std::collections::HashSet;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use gridlock::Case;
use gridlock_config as config;
use gridlock_kernel::heuristics::SETTINGS;
use gridlock_workbench::cases::{Recipe, Shape};
use gridlock_workbench::report::statistics::Estimate;
use gridlock_workbench::seal::hashes::Algorithm;
use gridlock_workbench::system::files;
use gridlock_workbench::system::output::{Output, check_journal};
use gridlock_workbench::system::streams::{note, print};
use gridlock_workbench::tune::job::Job;
use gridlock_workbench::tune::race::{FEWEST_CASES, Tuner};
use gridlock_workbench::tune::{Tuned, tune};

use crate::flags::{self, OverheadFlag, ResourceFlags, SourceFlags};
use crate::{Ending, Exit};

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
    #[command(flatten)]
    judge: OverheadFlag,
    /// The width that is tuned for [default: 1; with --overhead, the width is tuned too]
    #[arg(long, value_name = "W")]
    beam: Option<NonZero<usize>>,
    /// The time for the whole job, counting that before a resume
    #[arg(long, value_name = "D", default_value = "1m", value_parser = flags::duration)]
    time: Duration,
    /// Change only these keys, separated by commas [default: all that bear on the objective]
    #[arg(long, value_name = "KEYS", value_delimiter = ',')]
    only: Vec<String>,
    /// Hold these keys fixed, at the start's value or at the one given
    #[arg(long, value_name = "KEY[=V],...", value_delimiter = ',')]
    hold: Vec<String>,
    #[command(flatten)]
    source: SourceFlags,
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
        let paths =
            self.source.cases.as_deref().map(files::cases_in).transpose()?.unwrap_or_default();
        let mut folder =
            paths.iter().map(|path| files::read_case(path, None)).collect::<Result<Vec<_>>>()?;
        let recipe = &self.source.recipe.recipe()?;
        let job = &self.job(recipe, &folder)?;
        // A case that is there twice could be both tuned on and confirmed on.
        let mut seen = HashSet::new();
        folder.retain(|case| seen.insert(case.to_string()));
        ensure!(
            self.source.cases.is_none() || folder.len() >= FEWEST_CASES,
            "a tuning needs at least {FEWEST_CASES} cases that differ, and hundreds to find much; the folder has {}",
            folder.len()
        );

        let path = self.journal.unwrap_or_else(|| self.output.with_added_extension("jsonl"));
        let inputs = || self.config.iter().chain(&paths).chain(&self.source.recipe.target);
        let output = Output::beside_stdout(Some(&self.output), inputs().chain([&path]))?;
        check_journal(&path, inputs())?;
        // Timed trials do not compete for a core, unless they are told to.
        let trials = self.resources.trials(if job.overhead.is_some() { 1 } else { usize::MAX })?;
        let Tuned { rounds, start, winner, losses, cases } =
            tune(Tuner { job, recipe, trials, folder: &folder }, &path, self.time)?;

        let [gained, beats_defaults] =
            losses.map(|loss| loss.is_some_and(Estimate::is_clearly_negative));
        output.expect("it was named").write(config::write(if gained {
            &winner
        } else {
            &start
        }))?;
        let objective = if job.overhead.is_some() { "score" } else { "steps" };
        let kind = match folder.is_empty() {
            true => format!("stand-ins of the family `{}`", job.family),
            false => "cases".to_owned(),
        };
        let [from_start, from_defaults] =
            losses.map(|loss| loss.map_or("not measured".to_owned(), |loss| loss.to_string()));
        let defaults = if beats_defaults { "a gain" } else { "no gain" };
        let found = match winner == start {
            true => format!("no challenger won on the {kind}"),
            false => format!(
                "the winner's {objective} on {cases} unseen {kind}, in per cent:\n  \
                 against the start: {from_start}\n  against the defaults: {from_defaults}, {defaults}"
            ),
        };
        let written = if gained {
            "wrote the winner"
        } else {
            "no gain over the start, so the start is written"
        };
        print(format!("{rounds} rounds; {found}\n{written} to {}\n", files::name(&self.output)))?;
        Ok(Exit::Answered)
    }

    fn job(&self, recipe: &Recipe, folder: &[Case]) -> Result<Job> {
        let (mut start, mut held) = (files::read_config(self.config.as_deref())?, Vec::new());
        for hold in &self.hold {
            let (key, value) = hold.split_once('=').unzip();
            let index = config::find(key.unwrap_or(hold))?;
            if let Some(value) = value {
                start.set(SETTINGS[index].name, config::value(&SETTINGS[index], value)?)?;
            }
            held.push(index);
        }
        let largest = folder.iter().max_by_key(|case| case.size());
        let text = || folder.iter().map(Case::to_string).collect::<String>();
        let mut job = Job {
            overhead: self.judge.overhead,
            beam: self.beam.unwrap_or(NonZero::<usize>::MIN),
            by_score: self.beam.is_none() && self.judge.overhead.is_some(),
            shape: largest.map_or(recipe.shape, |case| Shape::of(&case.start())),
            family: recipe.family(),
            cases: largest.map(|_| Algorithm::Md5.hex(text().as_bytes())),
            seed: self.seed,
            keys: Vec::new(),
            start: start.to_string(),
        };
        let only = self.only.iter().map(|key| config::find(key)).collect::<Result<Vec<_>, _>>()?;
        for (index, key) in SETTINGS.iter().map(config::key).enumerate() {
            if only.contains(&index) && !job.reads(index) {
                note(format_args!("gridlock: warning: this tuning's searches do not read `{key}`"));
            }
            if !held.contains(&index)
                && (only.contains(&index) || only.is_empty() && job.reads(index))
            {
                job.keys.push(key);
            }
        }
        ensure!(!job.keys.is_empty(), "every key is held, so there is nothing to tune");
        Ok(job)
    }
}

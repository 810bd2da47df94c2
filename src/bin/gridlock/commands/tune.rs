use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use gridlock::config::{self, KEYS};
use gridlock::generate::Shape;
use gridlock::{Case, Family};

use super::{Ending, Exit};
use crate::cases::copies::Copies;
use crate::cases::{self, Recipe};
use crate::flags::{self, OverheadFlag, ResourceFlags, SourceFlags};
use crate::hashes::Algorithm;
use crate::journal::{self, Journal};
use crate::system::files;
use crate::system::output::{Output, check_journal};
use crate::system::streams::{note, print};
use crate::tune::job::{Aim, Job, Round, seconds};
use crate::tune::output::{self, DEFAULT_NAME, check_replaceable};
use crate::tune::{FEWEST_CASES, Tuned, Tuner, verdict, without_comments};

/// Search the heuristics for a lower score, and write the winner as a config
///
/// The winner meets the start on cases that it has not seen, and on the other families. If it is no
/// gain, the start is written.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock tune --time 2m --output tuned.toml\n  gridlock tune --beam 10 --only hull-bits,box-bits --output weights.toml"
)]
pub struct Tune {
    /// The config to write [default: tuned.toml, unless that is a file of yours]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The config to start from [default: the settings that `solve` would use]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    judge: OverheadFlag,
    /// Look for fewer steps at this width in no more planning time [default: the width is tuned too]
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
        let config = self.output.as_deref().unwrap_or(DEFAULT_NAME.as_ref());
        let path = self.journal.clone().unwrap_or_else(|| config.with_added_extension("jsonl"));
        let (base, paths) =
            self.source.cases.as_deref().map(cases::listed).transpose()?.unwrap_or_default();
        let inputs = || self.config.iter().chain(&paths).chain(&self.source.recipe.target);
        let output =
            Output::beside_stdout(Some(config), inputs().chain([&path]))?.expect("it was named");
        check_journal(&path, inputs())?;
        // A refusal leaves no new journal behind.
        let kept = if path.exists() { journal::read(&path)? } else { Vec::new() };

        let mut folder =
            paths.iter().map(|path| files::read_case(path, None)).collect::<Result<Vec<_>>>()?;
        let recipe = &self.recipe(&kept)?;
        let job = self.job(recipe, &folder);
        let aim = self.aim(job.shape.size)?;
        // A lock that is there twice could be both tuned on and confirmed on.
        let (mut copies, mut names) =
            (Copies::default(), paths.iter().map(|path| files::name_in(&base, path)));
        folder.retain(|case| names.next().is_some_and(|name| copies.is_new(&name, case)));
        copies.note_left_out();
        ensure!(
            self.source.cases.is_none() || folder.len() >= FEWEST_CASES,
            "a tuning needs at least {FEWEST_CASES} cases that differ, and hundreds to find much; the folder has {}",
            folder.len()
        );

        check_replaceable(self.output.as_deref(), &kept)?;
        let (mut journal, name) = (Journal::<Round>::open(&path)?, files::name(&path));
        if let Some(last) = journal.records.last() {
            ensure!(
                last.job == job && last.aim.as_ref().is_none_or(|kept| *kept == aim),
                "{name} holds another job; remove it, or name a new one with --journal"
            );
            note(format!("resuming after {:.1} s from {name}", seconds(&journal.records)));
        }

        let tuner = Tuner { job, aim, recipe, trials: self.resources.trials()?, folder: &folder };
        let Tuned { start, winner, comparisons } = tuner.tune(&mut journal, self.time)?;
        let gain = match comparisons.first() {
            Some(own) => own.gain(&tuner.aim),
            None if winner == start => Err("it is the start"),
            None => Err("there was no time to try it on unseen cases"),
        };
        check_replaceable(self.output.as_deref(), &journal.records)?;
        output.write(output::text(if gain.is_ok() { winner } else { start }.into()))?;
        journal.append(Round { has_written: true, ..tuner.round(winner, 0.0) })?;
        let table =
            if comparisons.is_empty() { String::new() } else { verdict::report(&comparisons) };
        let verdict = match gain {
            Ok(why) => format!("The winner is a gain, as {why}. Wrote the winner"),
            Err(why) => format!("The winner is no gain, as {why}. Wrote the start"),
        };
        let cases = match folder.len() {
            0 => format!("stand-ins of the family `{}`", tuner.job.family),
            count => format!("{count} cases"),
        };
        let (seconds, name) = (seconds(&journal.records), files::name(config));
        print(format!("Tuned for {seconds:.1} s on {cases}\n{table}{verdict} to {name}\n"))?;
        Ok(Exit::Answered)
    }

    /// If no flag chooses the targets, they are those of the `kept` rounds, or else mixed, which is
    /// what `judge.toml` is tuned for.
    fn recipe(&self, kept: &[Round]) -> Result<Recipe> {
        let mut recipe = self.source.recipe.clone();
        if recipe.is_plain() && self.source.cases.is_none() {
            let own = kept.last().and_then(|round| flags::family(&round.job.family).ok());
            recipe.family = own.or(Some(Family::Mixed));
        }
        recipe.recipe()
    }

    fn job(&self, recipe: &Recipe, folder: &[Case]) -> Job {
        let largest = folder.iter().max_by_key(|case| case.size());
        let text = || folder.iter().map(Case::to_string).collect::<String>();
        Job {
            shape: largest.map_or(recipe.shape, |case| Shape::of(&case.start())),
            family: recipe.family(),
            cases: largest.map(|_| Algorithm::Md5.hex(text())),
            seed: self.seed,
        }
    }

    fn aim(&self, size: usize) -> Result<Aim> {
        let (mut start, mut held) = (files::read_config(self.config.as_deref())?, Vec::new());
        for hold in &self.hold {
            let (key, value) = hold.split_once('=').unzip();
            let place = config::find(key.unwrap_or(hold)).context("--hold")?;
            if let Some(value) = value {
                start.given[place] = Some(config::value(place, value).context("--hold")?);
            }
            held.push(place);
        }
        let only = self.only.iter().map(|key| config::find(key));
        let only = only.collect::<Result<Vec<_>, _>>().context("--only")?;
        let (overhead, start) = (self.judge.assumed(), without_comments(start));
        let mut aim = Aim { overhead, beam: self.beam, keys: Vec::new(), start };
        for (place, key) in KEYS.iter().enumerate().filter(|(place, _)| !held.contains(place)) {
            let (is_named, is_read) = (only.contains(&place), aim.reads(place, size));
            if is_named && !is_read {
                note(format!(
                    "gridlock: warning: this tuning's searches do not read `{}`",
                    key.name
                ));
            }
            if is_named || only.is_empty() && is_read {
                aim.keys.push(key.name.into());
            }
        }
        ensure!(!aim.keys.is_empty(), "every key is held, so there is nothing to tune");
        Ok(aim)
    }
}

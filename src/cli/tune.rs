use std::num::NonZero;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use gridlock_kernel::board::tile::TILE;
use gridlock_kernel::heuristics::{Heuristics, SETTINGS};
use gridlock_kernel::text::Quote;

use super::files;
use super::flags::{self, ShapeFlags};
use super::output::{Output, check_journal};
use super::streams::{note, print};
use super::{Ending, Exit, progress, signals};
use crate::contest::journal::Journal;
use crate::contest::tune::{Job, Round};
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
    #[command(flatten)]
    shape: ShapeFlags,
    /// The seed of the cases and the variations
    #[arg(long, value_name = "S", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..1 << 23))]
    seed: u32,
    /// Keep the rounds in this file, and resume from it [default: the output's name with .jsonl added]
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
}

impl Tune {
    pub fn run(self) -> Ending {
        let mut start = flags::read_config(self.config.as_deref())?;
        let mut job = self.job(&start)?;

        let path =
            self.journal.clone().unwrap_or_else(|| self.output.with_added_extension("jsonl"));
        let output = Output::beside_stdout(&self.output, self.config.iter().chain([&path]))?;
        check_journal(&path, &self.config)?;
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

        let (monitor, began) = (signals::monitor(), Instant::now());
        let earlier: f64 = journal.entries.iter().map(|round| round.seconds).sum();
        let spent = || earlier + began.elapsed().as_secs_f64();
        let bar = progress::bar(Some(self.time.as_millis() as u64));
        let is_due = |limit: f64| {
            bar.set_position((spent() * 1e3) as u64);
            spent() >= limit || monitor.is_interrupted()
        };
        loop {
            let (round, before) = (journal.entries.len() as u64, spent());
            bar.set_message(format!("round {}", round + 1));
            let Some(winner) =
                job.race(champion, round, || is_due(self.time.as_secs_f64() * (1.0 - CONFIRMING)))?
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
            job.confirm(champion, [start, Heuristics::DEFAULT], || is_due(until))?;
        bar.finish_and_clear();
        if monitor.is_interrupted() {
            anyhow::bail!("interrupted; the same command resumes");
        }

        let gained = from_start.high < 0.0;
        output.write(config::write(if gained { &champion } else { &start }))?;
        let objective = if job.overhead.is_some() { "score" } else { "steps" };
        let written = if gained {
            "wrote the winner to"
        } else {
            "no gain over the start, so the start is written to"
        };
        let defaults = if from_defaults.high < 0.0 { "a gain" } else { "no gain" };
        print(format!(
            "{} rounds; the winner's {objective} on {cases} unseen stand-in cases, in per cent:\n  \
             against the start: {from_start}\n  against the defaults: {from_defaults}, {defaults}\n{written} {}\n",
            journal.entries.len(),
            files::name(&self.output),
        ))?;
        Ok(Exit::Answered)
    }

    fn job(&self, start: &Heuristics) -> Result<Job> {
        let shape = self.shape.shape()?;
        let only: Vec<_> =
            self.only.iter().map(|key| key.trim().to_lowercase().replace('_', "-")).collect();
        let mut keys: Vec<_> = SETTINGS.iter().map(config::key).collect();
        if let Some(unknown) = only.iter().find(|key| !keys.contains(key)) {
            return Err(config::ConfigError::UnknownKey(Quote::new(unknown)).into());
        }
        let (beam, by_score) = (
            self.beam.unwrap_or(NonZero::<usize>::MIN),
            self.beam.is_none() && self.overhead.is_some(),
        );
        keys.retain(|key| match key.as_str() {
            _ if !only.is_empty() => only.contains(key),
            // Trials make no restarts.
            "noise" => false,
            "reach" => shape.size > TILE,
            "comb-one-in" => beam.get() > 1,
            "planning-share" => by_score,
            "margin" | "margin-growth" | "margin-endgame" | "scan-cutoff-lead"
            | "futility-lead" => by_score || beam.get() > 1,
            _ => true,
        });
        Ok(Job {
            overhead: self.overhead,
            beam,
            by_score,
            shape,
            seed: self.seed,
            keys,
            start: config::write(start),
        })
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

//! The flags that say which entries run, how often, and with what rights.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::solvers::SolverFlags;
use crate::run::entry::{Entry, GivenPath, refuse_shared_builds};
use crate::run::limits::Limits;
use crate::run::logs::Logs;
use crate::run::secrets::Secrets;
use crate::run::stopwatch::Stopwatch;
use crate::run::{confine, entries_file};

#[derive(Args)]
pub struct RunFlags {
    #[command(flatten)]
    pub solvers: SolverFlags,
    /// Timed runs of each solver on each case [default: 5 in `bench`; elsewhere 200, or as many as take 2 s, but 3 at least]
    #[arg(long, visible_alias = "rounds", value_name = "N", value_parser = clap::value_parser!(u32).range(..=10_000_000))]
    pub runs: Option<u32>,
    /// End any run that takes longer than this; a build may take ten times as long, and a minute at least
    #[arg(long, value_name = "D", default_value = "60s", value_parser = super::duration)]
    timeout: Duration,
    /// Fail any run that holds more memory than this
    #[arg(long, value_name = "SIZE", value_parser = super::bytes)]
    memory: Option<usize>,
    /// Keep what each failed command printed in this folder, up to the first and last MiB of a stream
    #[arg(long, value_name = "FOLDER")]
    logs: Option<PathBuf>,
}

impl RunFlags {
    pub fn limits(&self) -> Limits {
        Limits { timeout: self.timeout, memory: self.memory.map(|bytes| bytes as u64) }
    }

    /// The value of `--runs`, for a command that has nothing to do without runs and so refuses 0.
    pub fn some_runs(&self) -> Result<Option<u32>> {
        ensure!(self.runs != Some(0), "--runs must be 1 or more; only `check` takes 0");
        Ok(self.runs)
    }

    pub fn stopwatch<'a>(
        &self,
        entries: &'a [Entry],
        mut secrets: Secrets,
    ) -> Result<Stopwatch<'a>> {
        let logs = self.logs.as_deref().map(Logs::new).transpose()?;
        secrets.0.extend(self.logs.clone());
        Stopwatch::new(entries, self.limits(), secrets, logs)
    }
}

/// The flags of a contest, which `check` and `bench` share.
#[derive(Args)]
pub struct EntryFlags {
    /// A TOML file with each entry's folder, build, command and rights
    #[arg(long, value_name = "FILE")]
    pub entries: Option<PathBuf>,
    /// Let every confined entry read this file or folder too
    #[arg(long, value_name = "PATH", value_parser = existing)]
    allow: Vec<GivenPath>,
    /// Run every entry with all of your rights, unconfined
    #[arg(long)]
    trust: bool,
}

fn existing(typed: &str) -> std::io::Result<GivenPath> {
    GivenPath::new(typed, ".".as_ref(), typed.as_ref())
}

impl EntryFlags {
    /// The entries of the `--entries` file, or none if there is no such file.
    pub fn read(&self, solvers: &SolverFlags, overhead: Option<Duration>) -> Result<Vec<Entry>> {
        let Some(path) = &self.entries else { return Ok(Vec::new()) };
        ensure!(
            !solvers.is_empty() || !solvers.has_helpers(),
            "--name, --prepare and --translate belong to a --solver; an entry of the file has keys for them"
        );
        entries_file::read(path, overhead)
    }

    /// Gives the entries the rights of the flags. It fails if one is to be confined, and cannot be.
    pub fn give_rights(&self, entries: &mut [Entry]) -> Result<()> {
        for entry in entries.iter_mut() {
            entry.is_trusted |= self.trust;
            entry.allowed.extend(self.allow.iter().cloned());
        }
        refuse_shared_builds(entries)?;
        if entries.iter().all(|entry| entry.is_trusted) {
            return Ok(());
        }
        confine::check_support()
            .context("this system cannot confine the entries; --trust runs them with your rights")
    }
}

//! What a contest ran and measured. Nothing here is worked out from anything else here.
//!
//! The fields are keys of the stored result.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::hashes::{Algorithm, hex_of_folder};
use crate::measure::figures::Sample;
use crate::run::command::CommandLine;
use crate::run::entry::{Entry, Role};
use crate::run::limits::Limits;
use crate::run::machine::Machine;
use crate::run::verdict::Failure;
use crate::seal::audit::Listing;

#[derive(Deserialize)]
pub struct Contest {
    #[serde(flatten)]
    pub conditions: Conditions,
    #[serde(flatten)]
    pub listing: Listing,
    /// The rounds that were finished on each case. An entry has a run in each, until it fails.
    pub rounds: BTreeMap<String, u32>,
    /// Whether a signal ended the contest.
    pub cut_short: bool,
    #[serde(rename = "ranking")]
    pub entries: Vec<EntryRuns>,
}

#[derive(Serialize, Deserialize)]
pub struct Conditions {
    /// The release, and when it ran.
    pub gridlock: String,
    pub date: String,
    pub machine: String,
    pub overhead_seconds: f64,
    pub timeout_seconds: f64,
    pub memory_bytes: Option<u64>,
    /// The value of `--runs`. Without one, the time decides.
    pub rounds_asked: Option<u32>,
}

impl Conditions {
    pub fn now(overhead: Duration, limits: Limits, rounds_asked: Option<u32>) -> Self {
        Self {
            gridlock: env!("CARGO_PKG_VERSION").to_owned(),
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            machine: Machine::this().to_string(),
            overhead_seconds: overhead.as_secs_f64(),
            timeout_seconds: limits.timeout.as_secs_f64(),
            memory_bytes: limits.memory,
            rounds_asked,
        }
    }

    pub fn overhead(&self) -> Duration {
        Duration::try_from_secs_f64(self.overhead_seconds).unwrap_or_default()
    }
}

#[derive(Default, Deserialize)]
pub struct EntryRuns {
    #[serde(flatten)]
    pub about: About,
    /// The highest of its runs that opened a lock.
    pub peak_bytes: Option<u64>,
    pub peak_is_a_bound: bool,
    /// The cases that it opened in every round.
    pub cases: Vec<CaseRuns>,
    pub failures: Vec<FailedRun>,
}

/// An entry as it was handed in, with its rights.
#[derive(Default, Serialize, Deserialize)]
pub struct About {
    pub solver: String,
    pub confined: bool,
    /// What it could read beyond the rule, as that was typed.
    pub allowed: Vec<String>,
    /// The names in its `env`. Their values may be secrets.
    pub variables: Vec<String>,
    /// Of each of its own folders, before any build.
    pub folders_sha256: BTreeMap<String, String>,
    pub commands: BTreeMap<Role, Program>,
}

impl About {
    pub fn of(entry: &Entry) -> Result<Self> {
        let folders =
            entry.own_folders().into_iter().map(|(name, path)| Ok((name, hex_of_folder(&path)?)));
        let commands =
            entry.commands().map(|(role, command)| Ok((role, Program::of(entry, command)?)));
        Ok(Self {
            solver: entry.name.clone(),
            confined: !entry.is_trusted,
            allowed: entry.allowed.iter().map(|path| path.typed.clone()).collect(),
            variables: entry.variables.keys().cloned().collect(),
            folders_sha256: folders.collect::<Result<_>>()?,
            commands: commands.collect::<Result<_>>()?,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Program {
    command: String,
    /// `None` if there is no such program before the build.
    program_sha256: Option<String>,
    /// Of each file that a `--solver`'s command names, such as a script.
    files_sha256: BTreeMap<String, String>,
}

impl Program {
    fn of(entry: &Entry, command: &CommandLine) -> Result<Self> {
        let hash = |path: &std::path::Path| Algorithm::Sha256.hex_of_file(path);
        let files = entry.files_named_by(command).into_iter();
        let files = files.map(|file| Ok((file.to_string_lossy().into_owned(), hash(&file)?)));
        Ok(Self {
            command: command.text.clone(),
            program_sha256: entry.locate(&command.program).as_deref().map(hash).transpose()?,
            files_sha256: files.collect::<Result<_>>()?,
        })
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct CaseRuns {
    pub name: String,
    /// That of the first run, and one for each other count of steps.
    pub plan: Vec<String>,
    pub other_plans: Vec<Vec<String>>,
    /// Of each run, without the overhead.
    pub run_steps: Vec<usize>,
    pub run_seconds: Vec<f64>,
}

impl CaseRuns {
    pub fn samples(&self) -> impl Iterator<Item = Sample> {
        self.run_steps
            .iter()
            .zip(&self.run_seconds)
            .map(|(&steps, &seconds)| Sample { steps, seconds })
    }
}

#[derive(Serialize, Deserialize)]
pub struct FailedRun {
    pub case: String,
    #[serde(flatten)]
    pub failure: Failure,
    pub wall_seconds: f64,
    /// The start of its standard output.
    pub output: String,
}

//! What a contest ran and measured. Nothing here is worked out from anything else here.
//!
//! The fields are keys of the stored result.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::hashes::{Algorithm, hex_of_folder};
use crate::measure::figures::Sample;
use crate::run::entry::{Entry, Role};
use crate::run::limits::Limits;
use crate::run::machine::Machine;
use crate::run::record::{Program, Setup};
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

/// The setup of a contest, with its limits. A bench records no limits, since it may be resumed under others.
#[derive(Serialize, Deserialize)]
pub struct Conditions {
    #[serde(flatten)]
    pub setup: Setup<String>,
    pub timeout_seconds: f64,
    pub memory_bytes: Option<u64>,
    /// The value of `--runs`. If none was given, the time that the runs took decided their count.
    pub rounds_asked: Option<u32>,
}

impl Conditions {
    pub fn now(overhead: Duration, limits: Limits, rounds_asked: Option<u32>) -> Self {
        let date = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        Self {
            setup: Setup::new(Some(date), Machine::this().to_string(), overhead),
            timeout_seconds: limits.timeout.as_secs_f64(),
            memory_bytes: limits.memory,
            rounds_asked,
        }
    }
}

#[derive(Default, Deserialize)]
pub struct EntryRuns {
    #[serde(flatten)]
    pub about: About,
    /// The highest peak of memory among the entry's runs that opened a lock.
    pub peak_bytes: Option<u64>,
    pub peak_is_a_bound: bool,
    /// The cases that the entry opened in every round.
    pub cases: Vec<CaseRuns>,
    pub failures: Vec<FailedRun>,
}

/// An entry as it was handed in, with its rights. This is published for people to check, whereas a
/// bench's `Fingerprint` only tells whether runs may be pooled, and so has no rights and does have settings.
#[derive(Default, Serialize, Deserialize)]
pub struct About {
    pub solver: String,
    pub confined: bool,
    /// The paths that the entry was allowed to read beyond the rule, as they were typed.
    pub allowed: Vec<String>,
    /// The names in the entry's `env`. Their values are left out, since they may be secrets.
    pub variables: Vec<String>,
    /// The SHA-256 of each of the entry's own folders, before any build.
    pub folders_sha256: BTreeMap<String, String>,
    pub commands: BTreeMap<Role, Program>,
}

impl About {
    pub fn of(entry: &Entry) -> Result<Self> {
        let folders =
            entry.own_folders().into_iter().map(|(name, path)| Ok((name, hex_of_folder(&path)?)));
        let commands = entry
            .commands()
            .map(|(role, command)| Ok((role, Program::of(entry, command, Algorithm::Sha256)?)));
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

#[derive(Default, Serialize, Deserialize)]
pub struct CaseRuns {
    pub name: String,
    /// The plan of the first run. `other_plans` has one plan for each other count of steps.
    pub plan: Vec<String>,
    pub other_plans: Vec<Vec<String>>,
    /// The count of steps in each run. `run_seconds` has the wall time of each run, without the
    /// overhead.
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
    /// The start of the standard output of the command that failed.
    pub output: String,
}

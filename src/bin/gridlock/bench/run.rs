//! One timed run, with all that is needed to read it alone.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::fingerprint::Fingerprint;
use crate::cases::CaseId;
use crate::journal::{Journal, Record, read, to_line};
use crate::measure::figures::Sample;
use crate::run::machine::Machine;
use crate::run::record::Setup;
use crate::run::stopwatch::Timing;
use crate::run::verdict::Verdict;

/// What all the runs of one command share. Only the runs of one invocation were interleaved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Invocation {
    #[serde(rename = "sitting")]
    pub name: String,
    #[serde(flatten)]
    pub setup: Setup<Machine>,
    /// The family of the drawn cases, or `file` for cases from files.
    pub family: String,
}

impl Invocation {
    pub fn new(family: String, overhead: Duration) -> Self {
        let now = humantime::format_rfc3339_micros(SystemTime::now());
        Self {
            name: format!("{now}-{}", std::process::id()),
            setup: Setup::new(None, Machine::this(), overhead),
            family,
        }
    }
}

/// One line of a journal. Every table of `bench` is made from a list of these.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    #[serde(flatten)]
    pub invocation: Rc<Invocation>,
    /// The entry's place in the command that ran it.
    pub place: usize,
    #[serde(rename = "entrant")]
    pub entry: Rc<Fingerprint>,
    /// The SHA-256 of the entry's folder after its build. A trusted build changes the folder, and a
    /// resumed bench finds it so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub built_sha256: Option<String>,
    #[serde(flatten)]
    pub case: Rc<CaseId>,
    pub round: u32,
    /// The earlier invocation whose run this one replaces, because that run did not start or failed
    /// under a tighter limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaces: Option<String>,
    #[serde(flatten)]
    pub timing: Timing,
}

impl Record for Run {
    const FORMAT: &str = "gridlock-bench";
    const VERSION: u32 = 2;

    fn migrate(runs: &mut [Map<String, Value>]) {
        super::stored::migrate(runs);
    }
}

/// The name of a run's entry, its case, and its round.
pub type RunKey = (String, Rc<CaseId>, u32);

impl Run {
    pub fn key(&self) -> RunKey {
        (self.entry.name.clone(), self.case.clone(), self.round)
    }

    /// The run's steps and time, or `None` if it failed.
    pub fn sample(&self) -> Option<Sample> {
        Some(Sample { steps: self.timing.outcome.steps()?, seconds: self.timing.wall_seconds })
    }

    pub fn has_started(&self) -> bool {
        let verdict = self.timing.outcome.failure().map(|failure| failure.verdict);
        !matches!(verdict, Some(Verdict::NotStarted | Verdict::BuildFailed))
    }
}

/// The runs that no other replaces.
pub fn current(records: &[Run]) -> Vec<&Run> {
    let replaced: HashSet<_> =
        records.iter().filter_map(|run| Some((run.key(), run.replaces.as_ref()?))).collect();
    records.iter().filter(|run| !replaced.contains(&(run.key(), &run.invocation.name))).collect()
}

/// The runs of all the files. One that is in several counts once.
pub fn merged(paths: &[PathBuf]) -> Result<Vec<Run>> {
    let mut records =
        paths.iter().map(|path| read::<Run>(path)).collect::<Result<Vec<_>>>()?.concat();
    let mut seen = HashSet::new();
    records.retain(|record| seen.insert(to_line(record)));
    ensure!(!records.is_empty(), "there are no runs in those files");
    Ok(records)
}

/// The runs of all the files, with each file's entries apart under its name.
pub fn side_by_side(paths: &[PathBuf]) -> Result<Vec<Run>> {
    let mut records = Vec::<Run>::new();
    for path in paths {
        let first_place = records.iter().map(|run| run.place.saturating_add(1)).max().unwrap_or(0);
        records.extend(read::<Run>(path)?.into_iter().map(|mut run| {
            Rc::make_mut(&mut run.entry).name.insert_str(0, &format!("{}: ", path.display()));
            Run { place: first_place.saturating_add(run.place), ..run }
        }));
    }
    Ok(records)
}

/// Appends the runs that a journal lacks, under its lock.
pub fn add_to(path: &Path, mut records: Vec<Run>) -> Result<()> {
    let mut journal = Journal::<Run>::open(path)?;
    let kept: HashSet<_> = journal.records.iter().map(to_line).collect();
    records.retain(|record| !kept.contains(&to_line(record)));
    records.into_iter().try_for_each(|record| journal.append(record))
}

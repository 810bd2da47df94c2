//! One timed run, with all that is needed to read it alone.

use std::collections::{BTreeMap, HashSet};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::solver::{Command, Solver, Verdict};
use crate::journal::{Journal, Line, read, to_line};
use crate::seal::hashes::Algorithm;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Machine {
    pub cpu: String,
    pub cores: usize,
    /// A digest of the host's name, which tells machines of one kind apart.
    pub host: String,
}

impl Machine {
    pub fn this() -> Self {
        let about = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = about
            .lines()
            .find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim()));
        #[cfg(unix)]
        let name = rustix::system::uname().nodename().to_bytes().to_vec();
        #[cfg(not(unix))]
        let name = std::env::var("COMPUTERNAME").unwrap_or_default();
        Self {
            cpu: model.unwrap_or(std::env::consts::ARCH).to_owned(),
            cores: std::thread::available_parallelism().map_or(1, NonZero::get),
            host: format!("{:x}", md5::compute(name))[..8].to_owned(),
        }
    }
}

impl std::fmt::Display for Machine {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}, {} cores, host {}", self.cpu, self.cores, self.host)
    }
}

/// A solver as it was run. Runs are pooled only if all of this is the same.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    pub arguments: Vec<String>,
    pub program_md5: String,
    /// Every setting, for an entry that was given as a config.
    pub config: Option<BTreeMap<String, i32>>,
    /// The MD5 of each file that its arguments name, and of its preparer and translator. The first releases kept none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<BTreeMap<String, String>>,
}

impl Entrant {
    pub fn of(solver: &Solver) -> Result<Self> {
        let Solver { name, command, config, preparer, translator } = solver.clone();
        let (md5, mut files) = (|path: &Path| Algorithm::Md5.hex_of_file(path), BTreeMap::new());
        let program_md5 =
            |command: &Command| command.program.as_deref().map_or(Ok(String::new()), md5);
        // A config counts by its settings, so its comments may change.
        let commands =
            config.is_none().then_some(&command).into_iter().chain(&preparer).chain(&translator);
        for file in commands.flat_map(Command::named_files) {
            files.insert(file.clone(), md5(file.as_ref())?);
        }
        for (flag, helper) in [("--prepare", preparer), ("--translate", translator)] {
            if let Some(helper) = helper {
                files.insert(format!("{flag} {}", helper.text), program_md5(&helper)?);
            }
        }
        let program_md5 = program_md5(&command)?;
        Ok(Self { name, program_md5, arguments: command.arguments, config, files: Some(files) })
    }

    /// Whether nothing that is known of both tells them apart.
    pub fn may_be(&self, other: &Self) -> bool {
        let files = self.files.as_ref().zip(other.files.as_ref());
        (&self.name, &self.arguments, &self.program_md5, &self.config)
            == (&other.name, &other.arguments, &other.program_md5, &other.config)
            && files.is_none_or(|(ours, theirs)| ours == theirs)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// The release that made the record.
    pub gridlock: String,
    pub machine: Machine,
    /// The entrant's place in the command that ran it.
    pub place: usize,
    pub entrant: Entrant,
    /// A file's name, or the shape and seed that `gridlock gen` takes.
    pub case: String,
    pub case_md5: String,
    /// That of a drawn case, or `file`.
    #[serde(default = "crate::cases::first_family")]
    pub family: String,
    pub round: u32,
    /// Names the invocation of `bench` that made it. Only the runs of one batch were interleaved.
    #[serde(default, rename = "sitting")]
    pub batch: String,
    /// The batch in which this run did not start, or timed out under a shorter limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaces: Option<String>,
    pub wall_seconds: f64,
    #[serde(flatten)]
    pub verdict: Verdict,
}

impl Line for Record {
    const FORMAT: &str = "gridlock-bench";
    const VERSION: u32 = 1;

    /// The first releases named no batches, but wrote those runs of a case together and by rounds.
    fn migrate(records: &mut [Self]) {
        let follows = |one: &Self, next: &Self| {
            (&one.batch, &one.machine, &one.case_md5)
                == (&next.batch, &next.machine, &next.case_md5)
                && one.round <= next.round
        };
        for runs in records.chunk_by_mut(follows).filter(|runs| runs[0].batch.is_empty()) {
            let batch = format!("{:x}", md5::compute(to_line(&runs[0])));
            runs.iter_mut().for_each(|run| run.batch.clone_from(&batch));
        }
    }
}

/// The names of a run's entrant and case, the case's hash, and the round.
pub type RunKey = (String, String, String, u32);

impl Record {
    pub fn key(&self) -> RunKey {
        (self.entrant.name.clone(), self.case.clone(), self.case_md5.clone(), self.round)
    }
}

/// The runs that no other replaces.
pub fn current(records: &[Record]) -> Vec<&Record> {
    let replaced: HashSet<_> =
        records.iter().filter_map(|run| Some((run.key(), run.replaces.as_ref()?))).collect();
    records.iter().filter(|run| !replaced.contains(&(run.key(), &run.batch))).collect()
}

/// The runs of all the files. One that is in several counts once.
pub fn merged(paths: &[PathBuf]) -> Result<Vec<Record>> {
    let mut records =
        paths.iter().map(|path| read::<Record>(path)).collect::<Result<Vec<_>>>()?.concat();
    let mut seen = HashSet::new();
    records.retain(|record| seen.insert(to_line(record)));
    ensure!(!records.is_empty(), "there are no runs in those files");
    Ok(records)
}

/// The runs of all the files, with each file's entrants apart under its name.
pub fn side_by_side(paths: &[PathBuf]) -> Result<Vec<Record>> {
    let mut records = Vec::<Record>::new();
    for path in paths {
        let first_place = records.iter().map(|run| run.place.saturating_add(1)).max().unwrap_or(0);
        records.extend(read::<Record>(path)?.into_iter().map(|mut run| {
            run.entrant.name = format!("{}: {}", path.display(), run.entrant.name);
            Record { place: first_place.saturating_add(run.place), ..run }
        }));
    }
    Ok(records)
}

/// Appends the runs that a journal lacks, under its lock.
pub fn add_to(path: &Path, mut records: Vec<Record>) -> Result<()> {
    let mut journal = Journal::<Record>::open(path)?;
    let kept: HashSet<_> = journal.entries.iter().map(to_line).collect();
    records.retain(|record| !kept.contains(&to_line(record)));
    records.into_iter().try_for_each(|record| journal.append(record))
}

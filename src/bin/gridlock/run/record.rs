//! One timed run, with all that is needed to read it alone.

use std::collections::{BTreeMap, HashSet};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::solver::{CommandLine, Solver};
use super::verdict::Verdict;
use crate::journal::{Journal, Record, read, to_line};
use crate::report::figures::Sample;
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
    /// The MD5 of each file that its arguments name, and of its preparer and translator. A stored run may lack them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<BTreeMap<String, String>>,
}

impl Entrant {
    pub fn of(solver: &Solver) -> Result<Self> {
        let Solver { name, command, config, preparer, translator } = solver.clone();
        let (md5, mut files) = (|path: &Path| Algorithm::Md5.hex_of_file(path), BTreeMap::new());
        let program_md5 =
            |command: &CommandLine| command.program.as_deref().map_or(Ok(String::new()), md5);
        // A config counts by its settings, so its comments may change.
        let commands =
            config.is_none().then_some(&command).into_iter().chain(&preparer).chain(&translator);
        for file in commands.flat_map(CommandLine::named_files) {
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

/// What all the runs of one command share. Only those were interleaved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sitting {
    #[serde(default, rename = "sitting")]
    pub name: String,
    /// The release that made the runs.
    pub gridlock: String,
    pub machine: Machine,
    /// That of drawn cases, or `file`.
    #[serde(default = "crate::cases::first_family")]
    pub family: String,
    /// What the judge's clock adds to each run.
    #[serde(default)]
    pub overhead_seconds: f64,
}

impl Sitting {
    pub fn new(family: String, overhead: Duration) -> Self {
        let now = humantime::format_rfc3339_micros(SystemTime::now());
        Self {
            name: format!("{now}-{}", std::process::id()),
            gridlock: env!("CARGO_PKG_VERSION").to_owned(),
            machine: Machine::this(),
            family,
            overhead_seconds: overhead.as_secs_f64(),
        }
    }

    pub fn overhead(&self) -> Duration {
        Duration::try_from_secs_f64(self.overhead_seconds).unwrap_or_default()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CaseId {
    /// A file's name, or the shape and seed that `gridlock gen` takes.
    #[serde(rename = "case")]
    pub name: String,
    #[serde(rename = "case_md5")]
    pub md5: String,
}

/// The one model of a result. Every report is made from a list of these.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    #[serde(flatten)]
    pub sitting: Rc<Sitting>,
    /// The entrant's place in the command that ran it.
    pub place: usize,
    pub entrant: Rc<Entrant>,
    #[serde(flatten)]
    pub case: Rc<CaseId>,
    pub round: u32,
    /// The sitting in which this run did not start, or failed under a tighter limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaces: Option<String>,
    pub wall_seconds: f64,
    #[serde(default)]
    pub peak_bytes: u64,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// What the solver printed, if that is kept.
    #[serde(skip)]
    pub output: Option<Vec<u8>>,
}

impl Record for Run {
    const FORMAT: &str = "gridlock-bench";
    const VERSION: u32 = 1;

    /// Runs without a sitting's name were written together for each case, and by rounds.
    fn migrate(records: &mut [Self]) {
        let follows = |one: &Self, next: &Self| {
            (&one.sitting, &one.case) == (&next.sitting, &next.case) && one.round <= next.round
        };
        for runs in records.chunk_by_mut(follows).filter(|runs| runs[0].sitting.name.is_empty()) {
            let name = Algorithm::Md5.hex(to_line(&runs[0]));
            runs.iter_mut().for_each(|run| Rc::make_mut(&mut run.sitting).name.clone_from(&name));
        }
        for run in records {
            if let Verdict::WrongPlan { detail, .. } = &run.verdict
                && detail.starts_with("the translator timed-out")
            {
                run.verdict = Verdict::TimedOut { detail: detail.clone() };
            }
        }
    }
}

/// The name of a run's entrant, its case, and its round.
pub type RunKey = (String, Rc<CaseId>, u32);

impl Run {
    pub fn key(&self) -> RunKey {
        (self.entrant.name.clone(), self.case.clone(), self.round)
    }

    /// `None` if it failed.
    pub fn sample(&self) -> Option<Sample> {
        Some(Sample { steps: self.verdict.steps()?, seconds: self.wall_seconds })
    }
}

/// The runs that no other replaces.
pub fn current(records: &[Run]) -> Vec<&Run> {
    let replaced: HashSet<_> =
        records.iter().filter_map(|run| Some((run.key(), run.replaces.as_ref()?))).collect();
    records.iter().filter(|run| !replaced.contains(&(run.key(), &run.sitting.name))).collect()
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

/// The runs of all the files, with each file's entrants apart under its name.
pub fn side_by_side(paths: &[PathBuf]) -> Result<Vec<Run>> {
    let mut records = Vec::<Run>::new();
    for path in paths {
        let first_place = records.iter().map(|run| run.place.saturating_add(1)).max().unwrap_or(0);
        records.extend(read::<Run>(path)?.into_iter().map(|mut run| {
            Rc::make_mut(&mut run.entrant).name.insert_str(0, &format!("{}: ", path.display()));
            Run { place: first_place.saturating_add(run.place), ..run }
        }));
    }
    Ok(records)
}

/// Appends the runs that a journal lacks, under its lock.
pub fn add_to(path: &Path, mut records: Vec<Run>) -> Result<()> {
    let mut journal = Journal::<Run>::open(path)?;
    let kept: HashSet<_> = journal.entries.iter().map(to_line).collect();
    records.retain(|record| !kept.contains(&to_line(record)));
    records.into_iter().try_for_each(|record| journal.append(record))
}

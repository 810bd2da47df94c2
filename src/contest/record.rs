//! One timed run, with all that is needed to read it alone.

use std::collections::BTreeMap;
use std::num::NonZero;

use serde::{Deserialize, Serialize};

use super::journal::Entry;
use super::solver::Verdict;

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
    pub round: u32,
    pub wall_seconds: f64,
    #[serde(flatten)]
    pub verdict: Verdict,
}

impl Entry for Record {
    const FORMAT: &str = "gridlock-bench";
    const VERSION: u32 = 1;
}

//! What `check` and `bench` both record of their runs: the setup, and the programs that ran.
//!
//! The fields are keys of a stored result or of a journal.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::command::CommandLine;
use super::entry::Entry;
use crate::hashes::Algorithm;

/// Where and how runs were timed. `M` describes the machine: a result has it in words, and a journal
/// has its parts, by which runs are grouped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup<M> {
    /// The version that made the runs.
    pub gridlock: String,
    /// When a contest began. A journal has its time in the name of each invocation instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    pub machine: M,
    /// What the judge's clock adds to each run.
    pub overhead_seconds: f64,
}

impl<M> Setup<M> {
    pub fn new(date: Option<String>, machine: M, overhead: Duration) -> Self {
        let gridlock = env!("CARGO_PKG_VERSION").to_owned();
        Self { gridlock, date, machine, overhead_seconds: overhead.as_secs_f64() }
    }

    pub fn overhead(&self) -> Duration {
        Duration::try_from_secs_f64(self.overhead_seconds).unwrap_or_default()
    }
}

/// One of an entry's commands, with the hashes of what it runs. A result stores this as it is, with
/// SHA-256. A journal's fingerprint is made from it, with MD5.
#[derive(Serialize, Deserialize)]
pub struct Program {
    command: String,
    /// The hash of the program, or `None` if there was no such program before the build.
    #[serde(rename = "program_sha256")]
    pub hash: Option<String>,
    /// The hash of each file that a `--solver`'s command names, such as a script.
    #[serde(rename = "files_sha256")]
    pub files: BTreeMap<String, String>,
}

impl Program {
    pub fn of(entry: &Entry, command: &CommandLine, algorithm: Algorithm) -> Result<Self> {
        let hash = entry.locate(&command.program).map(|program| algorithm.hex_of_file(&program));
        let mut files = BTreeMap::new();
        for file in entry.files_named_by(command) {
            files.insert(file.to_string_lossy().into_owned(), algorithm.hex_of_file(&file)?);
        }
        Ok(Self { command: command.text.clone(), hash: hash.transpose()?, files })
    }
}

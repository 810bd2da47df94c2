//! The folder of `--logs`, which keeps what the commands of each failed run printed.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::command::is_plain;
use super::entry::Role;
use super::process::Finished;
use crate::system::{files, private};

/// A name is cut to this length, since a file system takes only 255 bytes.
const LONGEST_NAME: usize = 80;

pub struct Logs(PathBuf);

impl Logs {
    /// Makes the folder if need be, and finds out that it can be written.
    pub fn new(folder: &Path) -> Result<Self> {
        let logs = Self(folder.to_owned());
        let tried = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        tried.with_context(|| logs.cannot_write())?;
        Ok(logs)
    }

    fn cannot_write(&self) -> String {
        format!("cannot write the logs to {}", files::name(&self.0))
    }

    /// Writes files such as `alice.case-001.txt.solver.stderr`. A build has no case. No file is replaced.
    pub fn keep(
        &self,
        entry: &str,
        case: Option<&str>,
        role: Role,
        finished: &Finished,
    ) -> Result<()> {
        let names = Vec::from_iter([entry].into_iter().chain(case).map(file_name));
        let stem = format!("{}.{role}", names.join("."));
        let numbered = (2..).map(|number: u32| format!("{stem}-{number}"));
        let paths =
            |stem: String| ["stdout", "stderr"].map(|end| self.0.join(format!("{stem}.{end}")));
        let mut choices = [stem.clone()].into_iter().chain(numbered).map(paths);
        let is_free =
            |paths: &[PathBuf; 2]| paths.iter().all(|path| path.symlink_metadata().is_err());
        let [output, errors] = choices.find(is_free).expect("there is no end of numbers");
        let write = || -> io::Result<()> {
            finished.output.write_to(private::create(&output)?)?;
            finished.errors.write_to(private::create(&errors)?)
        };
        write().with_context(|| self.cannot_write())
    }
}

/// Makes a user's name fit to be part of a file's name, which then leads out of no folder and is not
/// hidden.
fn file_name(name: &str) -> String {
    let plain = name.trim_start_matches(['.', '/', '-']).chars().take(LONGEST_NAME);
    plain.map(|character| if is_plain(character) { character } else { '_' }).collect()
}

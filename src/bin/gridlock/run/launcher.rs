//! Starts an entry's commands, each with its own folder, its variables and its rights.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::cache::Cache;
use super::command::{CommandLine, is_plain};
use super::confine::{self, Confinement};
use super::entry::{Entry, Folder, Role};
use super::limits::Limits;
use super::memory::{self, Gauge};
use super::process::{self, Finished, Watch};
use super::secrets::Secrets;
use crate::cases::NamedCase;
use crate::system::private::{self, Scratch};
use crate::system::signals;

/// One scratch folder holds all the private folders of a contest, and its name begins with this.
pub const SCRATCH_PREFIX: &str = ".gridlock-run-";

/// A run during which we were suspended has no true time, so it is made again, up to this many times.
const MOST_REPEATS: usize = 10;

/// A signal ended a command, so it has no verdict.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// What a command is given.
#[derive(Clone, Copy, Default)]
pub struct Input<'a> {
    /// A case, with the text for the file that `{case}` names.
    pub file: Option<(&'a NamedCase, &'a [u8])>,
    pub stdin: &'a [u8],
}

/// What a confined entry keeps from one command to the next.
struct Confined {
    confinement: Confinement,
    cache: Cache,
}

pub struct Launcher {
    /// Each confined entry, by its name.
    confined: HashMap<String, Confined>,
    scratch: Scratch,
}

fn cannot_write() -> String {
    format!("cannot write to the temporary folder {:?}", std::env::temp_dir())
}

impl Launcher {
    pub fn new(entries: &[Entry], mut secrets: Secrets) -> Result<Self> {
        // From here on, a signal lets the folder be removed.
        signals::prepare_for_solvers();
        memory::forget_own_peak();
        let temporary = std::env::temp_dir().canonicalize().with_context(cannot_write)?;
        let scratch = Scratch::new(&temporary, SCRATCH_PREFIX).with_context(cannot_write)?;
        secrets.0.push(scratch.path().to_owned());
        let mut confined = HashMap::new();
        if entries.iter().any(|entry| !entry.is_trusted) {
            for (name, confinement) in confine::prepare(entries, &secrets, scratch.path())? {
                let cache = Cache::new(scratch.path()).with_context(cannot_write)?;
                confined.insert(name, Confined { confinement, cache });
            }
        }
        Ok(Self { confined, scratch })
    }

    /// From now on, each of the entry's commands finds its cache as it is now.
    pub fn freeze_cache(&mut self, entry: &Entry) -> Result<()> {
        let Some(confined) = self.confined.get_mut(&entry.name) else { return Ok(()) };
        confined.cache.freeze().with_context(cannot_write)
    }

    /// Runs one of an entry's commands to its end.
    pub fn launch(
        &self,
        entry: &Entry,
        role: Role,
        input: Input,
        limits: Limits,
    ) -> Result<Finished> {
        let mut repeats = 0..if role == Role::Build { 0 } else { MOST_REPEATS };
        signals::was_suspended();
        loop {
            let folder = private::folder_in(self.scratch.path()).with_context(cannot_write)?.keep();
            let finished = match self.confined.get(&entry.name) {
                None => launch_in(&folder, None, entry, role, input, limits),
                Some(Confined { confinement, cache }) => {
                    let confined = Some((confinement, cache.lend().with_context(cannot_write)?));
                    let finished =
                        launch_in(&folder, confined, confinement.entry(), role, input, limits);
                    cache.take_back(&folder).with_context(cannot_write)?;
                    finished
                }
            };
            private::remove(&folder);
            if signals::interruption().is_some() {
                return Err(Interrupted.into());
            } else if !signals::was_suspended() || repeats.next().is_none() {
                return finished;
            }
        }
    }
}

/// Runs a command with the new folder `temporary`. For a confined entry, `confined` has its confinement
/// and the folder of its cache.
fn launch_in(
    temporary: &Path,
    confined: Option<(&Confinement, &Path)>,
    entry: &Entry,
    role: Role,
    input: Input,
    limits: Limits,
) -> Result<Finished> {
    let line = &entry.commands[&role];
    let stdin = file_with(input.stdin, temporary).with_context(cannot_write)?;
    let case = input.file.map(|(case, text)| copy_case(entry, line, case, text, temporary));
    let case = case.transpose().with_context(cannot_write)?.unwrap_or_default();
    let mut command = entry.to_command(line, &case)?;

    let mut writable = vec![temporary.to_owned()];
    if let Some((confinement, cache)) = confined {
        confinement.set_variables(&mut command, temporary, cache);
        writable.push(cache.to_owned());
        if role == Role::Build {
            writable.extend(confinement.build_folders());
        }
    } else {
        command.envs(&entry.variables);
    }
    match &entry.folder {
        Folder::Working => &mut command,
        Folder::Given(given) => command.current_dir(&given.path).env("PWD", &given.path),
        Folder::Absent(_) => command.current_dir(temporary).env("PWD", temporary),
    };
    let memory = limits.memory.map(|limit| Gauge::new(limit, &writable, &stdin));
    command.stdin(stdin);
    let confine = || confined.map_or(Ok(None), |(confinement, _)| confinement.enter(&writable));
    process::run(command, confine, &Watch { timeout: limits.timeout, memory })
}

/// A file without a name, ready to be read.
fn file_with(text: &[u8], folder: &Path) -> io::Result<File> {
    let mut file = tempfile::tempfile_in(folder)?;
    file.write_all(text)?;
    file.rewind().map(|()| file)
}

/// Writes what the command names as `{case}`, and gives its path.
fn copy_case(
    entry: &Entry,
    command: &CommandLine,
    case: &NamedCase,
    text: &[u8],
    folder: &Path,
) -> io::Result<PathBuf> {
    // A shell may read the path, so it has only plain characters.
    let name = case.name.rsplit('/').next().filter(|name| name.chars().all(is_plain));
    let path = folder.join(name.filter(|name| !name.is_empty()).unwrap_or("case.txt"));
    for suffix in command.suffixes() {
        private::write(&path, text)?;
        // `{case}.plan` names a file beside the case. That may be the answer, so it takes trust.
        let beside = case.path.as_ref().filter(|_| entry.is_trusted && !suffix.is_empty());
        if let Some(Ok(text)) = beside.map(|own| fs::read(format!("{}{suffix}", own.display()))) {
            private::write(format!("{}{suffix}", path.display()).as_ref(), &text)?;
        }
    }
    Ok(path)
}

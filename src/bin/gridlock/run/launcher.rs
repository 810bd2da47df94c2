//! Starts an entry's commands, each with its own folder, its variables and its rights.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::cache::Cache;
use super::command::{CommandLine, is_plain};
use super::confine::Confinement;
use super::entry::{Entry, Folder, Role};
use super::limits::Limits;
use super::memory::{self, Gauge};
use super::process::{self, Finished, Watch};
use super::secrets::Secrets;
use crate::cases::NamedCase;
use crate::system::private::{self, Scratch};
use crate::system::signals;

/// The variables that a confined entry gets from us. They find its runtime or set its language, and
/// any other may be a secret. `docs/entries.md` lists them.
const PASSED_VARIABLES: &str = "PATH HOME TZ LANG LANGUAGE LC_ALL LC_COLLATE LC_CTYPE LC_MESSAGES LC_NUMERIC \
    LD_LIBRARY_PATH JAVA_HOME GOROOT GOPATH JULIA_DEPOT_PATH CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN \
    PYENV_ROOT PYENV_VERSION PYTHONUSERBASE VIRTUAL_ENV CONDA_PREFIX ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR";

/// A run during which we were suspended has no true time, and is made again up to so many times.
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

pub struct Launcher {
    confinement: Option<Confinement>,
    /// By the name of each confined entry.
    caches: HashMap<String, Cache>,
    keeps_all_output: bool,
    scratch: Scratch,
}

fn cannot_write() -> String {
    format!("cannot write to the temporary folder {:?}", std::env::temp_dir())
}

impl Launcher {
    pub fn new(entries: &[Entry], mut secrets: Secrets, keeps_all_output: bool) -> Result<Self> {
        // From here on, a signal lets the folder be removed.
        signals::prepare_for_solvers();
        memory::forget_own_peak();
        let temporary = std::env::temp_dir().canonicalize().with_context(cannot_write)?;
        let scratch = Scratch::new(&temporary, ".gridlock-run-").with_context(cannot_write)?;
        secrets.0.push(scratch.path().to_owned());
        let mut caches = HashMap::new();
        for entry in entries.iter().filter(|entry| !entry.is_trusted) {
            caches
                .insert(entry.name.clone(), Cache::new(scratch.path()).with_context(cannot_write)?);
        }
        let confinement = (!caches.is_empty()).then(|| Confinement::new(entries, &secrets));
        Ok(Self { confinement: confinement.transpose()?, caches, keeps_all_output, scratch })
    }

    /// From now on, each of the entry's commands finds its cache as it is now.
    pub fn freeze_cache(&mut self, entry: &Entry) -> Result<()> {
        self.caches.get_mut(&entry.name).map_or(Ok(()), Cache::freeze).with_context(cannot_write)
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
            let cache = self.caches.get(&entry.name);
            let lent = cache.map(Cache::lend).transpose().with_context(cannot_write)?;
            let finished = self.launch_in(&folder, lent, entry, role, input, limits);
            cache.map_or(Ok(()), |cache| cache.take_back(&folder)).with_context(cannot_write)?;
            private::remove(&folder);
            if signals::interruption().is_some() {
                return Err(Interrupted.into());
            } else if !signals::was_suspended() || repeats.next().is_none() {
                return finished;
            }
        }
    }

    /// `temporary` is a new folder. Only a confined entry has a `cache`.
    fn launch_in(
        &self,
        temporary: &Path,
        cache: Option<&Path>,
        entry: &Entry,
        role: Role,
        input: Input,
        limits: Limits,
    ) -> Result<Finished> {
        let line = &entry.commands[&role];
        let stdin = file_with(input.stdin, temporary).with_context(cannot_write)?;
        let case = input.file.map(|(case, text)| copy_case(line, case, text, temporary));
        let case = case.transpose().with_context(cannot_write)?.unwrap_or_default();
        let mut command = entry.to_command(line, &case)?;
        set_surroundings(&mut command, entry, temporary, cache);

        let own = entry.given_folder().filter(|_| role == Role::Build).map(PathBuf::as_path);
        let writable =
            Vec::from_iter([Some(temporary), cache, own].into_iter().flatten().map(Path::to_owned));
        let memory = limits.memory.map(|limit| Gauge::new(limit, &writable, &stdin));
        command.stdin(stdin);
        let confinement = self.confinement.as_ref().filter(|_| !entry.is_trusted);
        let confine = || confinement.map_or(Ok(None), |rules| rules.enter(entry, &writable));
        process::run(
            command,
            confine,
            &Watch { timeout: limits.timeout, memory, keeps_all: self.keeps_all_output },
        )
    }
}

/// Sets a command's variables and the folder where it runs.
fn set_surroundings(command: &mut Command, entry: &Entry, temporary: &Path, cache: Option<&Path>) {
    if let Some(cache) = cache {
        let passed =
            PASSED_VARIABLES.split(' ').filter_map(|name| Some((name, std::env::var_os(name)?)));
        command.env_clear().envs(passed).env("TMPDIR", temporary).env("XDG_CACHE_HOME", cache);
    }
    command.envs(&entry.variables);
    let folder = match &entry.folder {
        Folder::Working => return,
        Folder::Given(given) => &given.path,
        Folder::Absent(_) => temporary,
    };
    command.current_dir(folder).env("PWD", folder);
}

/// A file without a name, ready to be read.
fn file_with(text: &[u8], folder: &Path) -> io::Result<File> {
    let mut file = tempfile::tempfile_in(folder)?;
    file.write_all(text)?;
    file.rewind().map(|()| file)
}

/// Writes what the command names as `{case}`, and gives its path.
fn copy_case(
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
        // `{case}.plan` names a file beside the case, if there is one.
        let beside = case.path.as_ref().filter(|_| !suffix.is_empty());
        if let Some(Ok(text)) = beside.map(|own| fs::read(format!("{}{suffix}", own.display()))) {
            private::write(format!("{}{suffix}", path.display()).as_ref(), &text)?;
        }
    }
    Ok(path)
}

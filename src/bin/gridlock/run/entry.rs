//! An entry: a solver with all that running it takes. `--solver` and `--entries` both make these.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::command::{self, CommandLine, StartError};
use super::secrets::is_the_organisers;
use crate::system::files;
use crate::system::paths::{normal, real};

/// What a command is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Runs once, before any case.
    Build,
    /// Converts the case to the solver's input.
    Prepare,
    /// Plans the lock. It is the only command that is timed.
    Solver,
    /// Converts the solver's output to a plan.
    Translate,
}

impl std::fmt::Display for Role {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(out)
    }
}

/// A path that the organiser gave.
#[derive(Clone, Debug)]
pub struct GivenPath {
    /// The path as it was typed, which a result shows.
    pub typed: String,
    /// The full path with its links, by which a confined entry may look for it.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub named: PathBuf,
    /// The full path without links.
    pub path: PathBuf,
}

impl GivenPath {
    /// `typed` stands for the path `relative` from the folder `start`.
    pub fn new(typed: &str, start: &Path, relative: &Path) -> io::Result<Self> {
        let named = Path::new(".").join(start).canonicalize()?.join(relative);
        Ok(Self { typed: typed.to_owned(), path: named.canonicalize()?, named: normal(&named) })
    }
}

/// Where an entry's commands run.
#[derive(Clone, Debug)]
pub enum Folder {
    /// A `--solver` runs in the folder where `gridlock` does.
    Working,
    /// A trusted entry runs in this folder, and a confined one in a copy of it.
    Given(GivenPath),
    /// There is no folder at this path, so each command runs in a new one. Such an entry is a program on `PATH`.
    Absent(PathBuf),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub folder: Folder,
    /// The entry's commands, among which there is always one for [`Role::Solver`].
    pub commands: BTreeMap<Role, CommandLine>,
    pub allowed: Vec<GivenPath>,
    pub variables: BTreeMap<String, String>,
    pub is_trusted: bool,
    /// The entry's settings, if it was given as a config.
    pub config: Option<BTreeMap<String, i32>>,
}

impl Entry {
    /// A solver that runs in the working folder, with the user's rights.
    pub fn new(name: String, solver: CommandLine) -> Self {
        Self {
            name,
            folder: Folder::Working,
            commands: [(Role::Solver, solver)].into(),
            allowed: Vec::new(),
            variables: BTreeMap::new(),
            is_trusted: true,
            config: None,
        }
    }

    pub fn command(&self, role: Role) -> Option<&CommandLine> {
        self.commands.get(&role)
    }

    pub fn commands(&self) -> impl Iterator<Item = (Role, &CommandLine)> {
        self.commands.iter().map(|(&role, command)| (role, command))
    }

    pub fn given_folder(&self) -> Option<&PathBuf> {
        match &self.folder {
            Folder::Given(given) => Some(&given.path),
            Folder::Working | Folder::Absent(_) => None,
        }
    }

    /// The folder that the paths in the entry's commands start from.
    pub fn working_folder(&self) -> PathBuf {
        match &self.folder {
            Folder::Working => env::current_dir().unwrap_or_default(),
            Folder::Given(GivenPath { path, .. }) | Folder::Absent(path) => path.clone(),
        }
    }

    /// The folders of the entry's `PATH`.
    pub fn search_path(&self) -> Vec<PathBuf> {
        let list = self.variables.get("PATH").map(OsString::from).or(env::var_os("PATH"));
        let start = self.working_folder();
        list.iter().flat_map(env::split_paths).map(|folder| start.join(folder)).collect()
    }

    pub fn locate(&self, program: &Path) -> Option<PathBuf> {
        command::locate(program, &self.search_path(), &self.working_folder())
    }

    /// One of the entry's commands, ready to start on the case at this path.
    pub fn to_command(&self, line: &CommandLine, case: &Path) -> Result<Command, StartError> {
        let program =
            self.locate(&line.program).ok_or(StartError::NoProgram(line.program.clone()))?;
        let missing = command::interpreter(&program).filter(|name| self.locate(name).is_none());
        let command = line.to_command(program.clone(), case)?;
        missing.map_or(Ok(command), |name| Err(StartError::NoInterpreter(program, name)))
    }

    /// The files that a `--solver`'s command names in its arguments. An entry with a folder of its own
    /// has none, since that folder covers them.
    pub fn files_named_by(&self, command: &CommandLine) -> Vec<PathBuf> {
        let Folder::Working = self.folder else { return Vec::new() };
        command.named_paths().into_iter().filter(|path| path.is_file()).collect()
    }

    pub fn named_files(&self) -> Vec<PathBuf> {
        self.commands.values().flat_map(|command| self.files_named_by(command)).collect()
    }

    /// The entry's programs and named files, which no output may replace.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let programs = self.commands.values().filter_map(|command| self.locate(&command.program));
        programs.chain(self.named_files()).collect()
    }

    /// The entry's own folders, by their names as they were typed. For a `--solver`, these are each
    /// folder that its commands name, and the folder of each file that they name.
    pub fn own_folders(&self) -> BTreeMap<String, PathBuf> {
        match &self.folder {
            Folder::Given(given) => return [(given.typed.clone(), given.path.clone())].into(),
            Folder::Absent(_) => return BTreeMap::new(),
            Folder::Working => {}
        }
        let programs = self.commands.values().map(|command| command.program.clone());
        let arguments = self.commands.values().flat_map(CommandLine::named_paths);
        let on_path = Vec::from_iter(self.search_path().iter().filter_map(|folder| real(folder)));
        let folder_of = |named: PathBuf| {
            let folder = if named.is_file() { named.parent()? } else { &named };
            let path =
                real(folder).filter(|path| !is_the_organisers(path) && !on_path.contains(path))?;
            Some((folder.to_string_lossy().into_owned(), path))
        };
        programs
            .filter(|program| program.is_file())
            .chain(arguments)
            .filter_map(folder_of)
            .collect()
    }
}

/// A trusted entry is built in its folder itself, so another entry of that folder would run what it built.
pub fn refuse_shared_builds(entries: &[Entry]) -> Result<()> {
    let builds_in_place = |entry: &&Entry| entry.is_trusted && entry.command(Role::Build).is_some();
    for builder in entries.iter().filter(builds_in_place) {
        let Some(folder) = builder.given_folder() else { continue };
        let shares_it = |other: &&Entry| {
            other.name != builder.name && other.own_folders().values().any(|own| own == folder)
        };
        if let Some(other) = entries.iter().find(shares_it) {
            bail!(
                "the trusted entry {:?} is built in {}, which {:?} uses too; give each a folder of its own, or confine them",
                builder.name,
                files::name(folder),
                other.name
            );
        }
    }
    Ok(())
}

//! An entry: a solver with all that running it takes. `--solver` and `--entries` both make these.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use super::command::{self, CommandLine, StartError};
use super::secrets::{is_the_organisers, real};

/// What a command is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Runs once, before any case.
    Build,
    /// Converts the case to the solver's input.
    Prepare,
    /// The only one on the clock.
    Solver,
    /// Converts the solver's output to a plan.
    Translate,
}

impl std::fmt::Display for Role {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(out)
    }
}

/// A path as it was typed, which a result shows, and without links.
#[derive(Clone, Debug)]
pub struct GivenPath {
    pub typed: String,
    pub path: PathBuf,
}

/// Where an entry's commands run.
#[derive(Clone, Debug)]
pub enum Folder {
    /// Where `gridlock` does, as a `--solver`'s.
    Working,
    Given(GivenPath),
    /// In a new folder each time, as there is none at this path. Such an entry is a program on `PATH`.
    Absent(PathBuf),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub folder: Folder,
    /// There is always one for [`Role::Solver`].
    pub commands: BTreeMap<Role, CommandLine>,
    pub allowed: Vec<GivenPath>,
    pub variables: BTreeMap<String, String>,
    pub is_trusted: bool,
    /// Its settings, if it was given as a config.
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

    /// The folder that its commands' paths start from.
    pub fn working_folder(&self) -> PathBuf {
        match &self.folder {
            Folder::Working => env::current_dir().unwrap_or_default(),
            Folder::Given(GivenPath { path, .. }) | Folder::Absent(path) => path.clone(),
        }
    }

    /// The folders of its `PATH`.
    pub fn search_path(&self) -> Vec<PathBuf> {
        let list = self.variables.get("PATH").map(OsString::from).or(env::var_os("PATH"));
        let start = self.working_folder();
        list.iter().flat_map(env::split_paths).map(|folder| start.join(folder)).collect()
    }

    pub fn locate(&self, program: &Path) -> Option<PathBuf> {
        command::locate(program, &self.search_path(), &self.working_folder())
    }

    /// One of its commands, ready to start on the case at this path.
    pub fn to_command(&self, line: &CommandLine, case: &Path) -> Result<Command, StartError> {
        let program =
            self.locate(&line.program).ok_or(StartError::NoProgram(line.program.clone()))?;
        let missing = command::interpreter(&program).filter(|name| self.locate(name).is_none());
        let command = line.to_command(program.clone(), case)?;
        missing.map_or(Ok(command), |name| Err(StartError::NoInterpreter(program, name)))
    }

    /// The files that a `--solver`'s commands name in their arguments. A given folder covers the rest.
    pub fn files_named_by(&self, command: &CommandLine) -> Vec<PathBuf> {
        let Folder::Working = self.folder else { return Vec::new() };
        command.named_paths().into_iter().filter(|path| path.is_file()).collect()
    }

    pub fn named_files(&self) -> Vec<PathBuf> {
        self.commands.values().flat_map(|command| self.files_named_by(command)).collect()
    }

    /// Its programs and named files, which no output may replace.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let programs = self.commands.values().filter_map(|command| self.locate(&command.program));
        programs.chain(self.named_files()).collect()
    }

    /// Its own folders, by their names as they were typed. Those of a `--solver` are each folder that
    /// its commands name, and the folder of each file that they name.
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

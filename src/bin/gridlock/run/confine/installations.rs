//! What belongs to the programs on `PATH`, beyond their own files.
//!
//! The folder above a `bin` may be a home or a project, so it is never taken whole. Only the parts
//! that installations have are.

use std::env;
use std::path::{Path, PathBuf};

use crate::run::secrets::is_the_organisers;
use crate::system::paths::{HOME, normal, real};

/// The names of the folders that hold an installation's programs.
const PROGRAM_FOLDERS: [&str; 4] = ["bin", "sbin", "shims", "condabin"];

/// What any installation may have beside its programs.
const USUAL_PARTS: &str = "bin lib lib64 libexec include";

/// A path that marks a runtime, and the further parts which that runtime reads.
const RUNTIMES: [(&str, &str); 9] = [
    // A Python, and a virtualenv.
    ("bin/python3", "pyvenv.cfg"),
    // A conda environment, with its compilers' own systems.
    ("conda-meta", "ssl x86_64-conda-linux-gnu aarch64-conda-linux-gnu"),
    // A JDK.
    ("bin/java", "conf jmods jre release"),
    ("bin/go", "VERSION api go.env misc pkg src"),
    ("bin/julia", "etc/julia"),
    ("bin/node", ""),
    ("bin/juliaup", "juliaupself.json"),
    // Homebrew, whose programs find their libraries through `opt`.
    ("Cellar", "Cellar opt"),
    // pyenv, rbenv, asdf and mise.
    ("shims", "installs plugins pyenv.d rbenv.d version versions"),
];

/// A tool that keeps versions or packages in a folder of the user's, often beside its own settings.
pub struct Tool {
    program: &'static str,
    /// The variable that names the folder, and the folder's place in the home without that variable.
    pub variable: &'static str,
    usual: &'static str,
    /// The parts of the folder that hold versions and packages. The rest may hold passwords.
    parts: &'static str,
}

const WHOLE: &str = ".";

#[rustfmt::skip]
pub const TOOLS: [Tool; 9] = [
    Tool { program: "rustup", variable: "RUSTUP_HOME", usual: ".rustup", parts: "settings.toml toolchains" },
    Tool { program: "cargo", variable: "CARGO_HOME", usual: ".cargo", parts: "git registry" },
    Tool { program: "go", variable: "GOPATH", usual: "go", parts: "pkg/mod" },
    Tool { program: "julia", variable: "JULIA_DEPOT_PATH", usual: ".julia", parts: "artifacts compiled environments juliaup packages" },
    Tool { program: "juliaup", variable: "JULIAUP_DEPOT_PATH", usual: ".julia", parts: "juliaup" },
    Tool { program: "python3", variable: "PYTHONUSERBASE", usual: ".local", parts: "lib" },
    Tool { program: "uv", variable: "UV_PYTHON_INSTALL_DIR", usual: ".local/share/uv/python", parts: WHOLE },
    Tool { program: "mise", variable: "MISE_DATA_DIR", usual: ".local/share/mise", parts: "installs plugins" },
    Tool { program: "dotnet", variable: "DOTNET_ROOT", usual: ".dotnet", parts: "dotnet host metadata packs sdk sdk-manifests shared templates" },
];

impl Tool {
    /// The folders that the tool's variable names, if that is set.
    fn named_folders(&self) -> Vec<PathBuf> {
        let list = env::var_os(self.variable).unwrap_or_default();
        env::split_paths(&list).filter(|folder| folder.is_absolute()).collect()
    }

    /// The named folders, if they hold more than the tool's versions and packages.
    pub fn private_folders(&self) -> Vec<PathBuf> {
        if self.parts == WHOLE { Vec::new() } else { self.named_folders() }
    }

    /// The paths of the tool's versions and packages, if its variable is set or its program is on this
    /// `PATH`.
    pub fn installed(&self, search_path: &[PathBuf]) -> Vec<PathBuf> {
        let mut folders = self.named_folders();
        let is_on_the_path = search_path.iter().any(|folder| folder.join(self.program).exists());
        if folders.is_empty() && is_on_the_path {
            folders.extend(HOME.as_ref().map(|home| home.join(self.usual)));
        }
        let paths = folders.iter().flat_map(|folder| parts(folder, self.parts));
        paths.map(|path| normal(&path)).collect()
    }
}

/// A launcher opens such a file of its folder for writing, though it only takes a lock on it.
pub const LOCK_FILES: [&str; 1] = [".juliaup-lock"];

/// A version manager looks for these in the folder where it runs, and in each above it. If it cannot
/// read one, it may run another version in silence.
const VERSION_FILES: &str =
    ".python-version .ruby-version .node-version .tool-versions rust-toolchain rust-toolchain.toml";

fn parts<'a>(root: &'a Path, names: &'a str) -> impl Iterator<Item = PathBuf> + 'a {
    names.split_whitespace().map(|name| root.join(name))
}

/// The installation that a folder of programs belongs to, if the folder is named as an installation's
/// is.
fn root_of(programs: &Path) -> Option<&Path> {
    programs.parent().filter(|_| PROGRAM_FOLDERS.iter().any(|name| programs.ends_with(name)))
}

/// The rest of the installation that a folder of programs belongs to.
pub fn beside(programs: &Path) -> Vec<PathBuf> {
    let Some(root) = root_of(programs) else { return Vec::new() };
    let mut found = Vec::from_iter(parts(root, USUAL_PARTS));
    // In the organiser's own folders and in `~/.local`, `share` and `src` hold the user's data.
    if !is_the_organisers(root) && !root.ends_with(".local") {
        let runtimes = RUNTIMES.iter().filter(|(marker, _)| root.join(marker).exists());
        found
            .extend(runtimes.flat_map(|(_, names)| parts(root, names)).chain([root.join("share")]));
    }
    found
}

/// A program's real file, with the rest of its installation. A file that cannot be executed is no program.
pub fn of_program(program: &Path) -> Vec<PathBuf> {
    let Some(file) = real(program).filter(|file| which::which(file).is_ok()) else {
        return Vec::new();
    };
    let mut found = file.parent().map(beside).unwrap_or_default();
    found.push(file);
    found
}

/// The same paths as [`of_program`] gives, but only for a known runtime's program, since an entry can
/// name any file in a link or a `#!` line.
pub fn of_runtime(program: &Path) -> Vec<PathBuf> {
    let file = real(program).unwrap_or_default();
    let root = file.parent().and_then(root_of).filter(|root| !is_the_organisers(root));
    let is_a_runtime = |root: &Path| RUNTIMES.iter().any(|(marker, _)| root.join(marker).exists());
    if root.is_some_and(is_a_runtime) { of_program(&file) } else { Vec::new() }
}

/// The files that choose a runtime's version for a command in this folder.
pub fn version_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let in_the_home = HOME.as_ref().map(|home| home.join(".tool-versions"));
    let above = folder.ancestors().flat_map(|above| parts(above, VERSION_FILES));
    above.filter(|file| !file.is_symlink()).chain(in_the_home)
}

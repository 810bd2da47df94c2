//! What belongs to the programs on `PATH`, beyond their own files.
//!
//! The folder above a `bin` may be a home or a project, so it is never taken whole. Only the parts
//! that installations have are.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::run::secrets::{is_the_organisers, real};

/// The names of the folders that hold an installation's programs.
const PROGRAM_FOLDERS: [&str; 4] = ["bin", "sbin", "shims", "condabin"];

/// What any installation may have beside its programs.
const USUAL_PARTS: &str = "bin lib lib64 libexec include";

/// A path that marks a runtime, and the further parts which that runtime reads.
const RUNTIMES: [(&str, &str); 7] = [
    // A Python, and a virtualenv.
    ("bin/python3", "pyvenv.cfg"),
    // A conda environment, with its compilers' own systems.
    ("conda-meta", "ssl x86_64-conda-linux-gnu aarch64-conda-linux-gnu"),
    // A JDK.
    ("bin/java", "conf jmods jre release"),
    ("bin/go", "VERSION api go.env misc pkg src"),
    ("bin/julia", "etc/julia"),
    ("bin/node", ""),
    // pyenv, rbenv, asdf and mise.
    ("shims", "installs plugins pyenv.d rbenv.d version versions"),
];

/// A program, a variable that names its folder, that folder's usual place in the home, and the
/// parts of it that hold the program's versions and packages.
const IN_THE_HOME: [(&str, &str, &str, &str); 6] = [
    ("rustup", "RUSTUP_HOME", ".rustup", "settings.toml toolchains"),
    ("cargo", "CARGO_HOME", ".cargo", "registry"),
    ("go", "GOPATH", "go", "pkg/mod"),
    ("julia", "JULIA_DEPOT_PATH", ".julia", "artifacts compiled environments juliaup packages"),
    ("python3", "PYTHONUSERBASE", ".local", "lib"),
    ("mise", "MISE_DATA_DIR", ".local/share/mise", "installs plugins"),
];

/// A version manager looks for these in the folder where it runs, and in each above it. If it cannot
/// read one, it may run another version in silence.
const VERSION_FILES: &str =
    ".python-version .ruby-version .node-version .tool-versions rust-toolchain rust-toolchain.toml";

fn parts<'a>(root: &'a Path, names: &'a str) -> impl Iterator<Item = PathBuf> + 'a {
    names.split_whitespace().map(|name| root.join(name))
}

/// The installation that a folder of programs belongs to, if it is one's.
fn root_of(programs: &Path) -> Option<&Path> {
    programs.parent().filter(|_| PROGRAM_FOLDERS.iter().any(|name| programs.ends_with(name)))
}

/// The rest of the installation that a folder of programs belongs to.
pub fn beside(programs: &Path) -> Vec<PathBuf> {
    let Some(root) = root_of(programs) else { return Vec::new() };
    let mut found = Vec::from_iter(parts(root, USUAL_PARTS));
    // There, `share` and `src` are the user's own data.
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

/// The same, if the program is a runtime's. An entry can name any file in a link or a `#!` line.
pub fn of_runtime(program: &Path) -> Vec<PathBuf> {
    let file = real(program).unwrap_or_default();
    let root = file.parent().and_then(root_of).filter(|root| !is_the_organisers(root));
    let is_a_runtime = |root: &Path| RUNTIMES.iter().any(|(marker, _)| root.join(marker).exists());
    if root.is_some_and(is_a_runtime) { of_program(&file) } else { Vec::new() }
}

/// What the programs on this `PATH` keep in the home.
pub fn in_the_home(search_path: &[PathBuf]) -> Vec<PathBuf> {
    let home = env::home_dir().unwrap_or_default();
    let mut found = Vec::new();
    for (program, variable, usual, names) in IN_THE_HOME {
        if search_path.iter().any(|programs| programs.join(program).exists()) {
            let root = env::var_os(variable).map_or(home.join(usual), PathBuf::from);
            found.extend(parts(&root, names));
        }
    }
    // Cargo stops at a config that it cannot read. One that may hold a password is not granted.
    let config =
        env::var_os("CARGO_HOME").map_or(home.join(".cargo"), PathBuf::from).join("config.toml");
    let is_harmless = |text: String| ["token", "@", "[env"].iter().all(|mark| !text.contains(mark));
    found.extend(fs::read_to_string(&config).is_ok_and(is_harmless).then_some(config));
    found
}

/// The files that choose a runtime's version for a command in this folder.
pub fn version_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let in_the_home = env::home_dir().map(|home| home.join(".tool-versions"));
    let above = folder.ancestors().flat_map(|above| parts(above, VERSION_FILES));
    above.filter(|file| !file.is_symlink()).chain(in_the_home)
}

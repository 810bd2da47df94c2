//! What an entry may read.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use gridlock::Case;

use crate::run::solver::{CommandLine, Solver};
use crate::system::files;

const SYSTEM: &str =
    "/bin /sbin /lib /lib32 /lib64 /usr /etc /opt /proc /sys /nix/store /gnu/store /snap";

/// What belongs to an installation, beside its `bin`. The folder of them all may be a home.
const INSTALLED: &str = "bin lib lib64 libexec include share conf pyvenv.cfg version versions";

pub struct Secrets {
    folder: PathBuf,
    /// The cases' folder, each hidden file, and every folder above them.
    holders: HashSet<PathBuf>,
}

impl Secrets {
    pub fn new(folder: &Path, files: &[PathBuf]) -> Self {
        let folder = real(&folder.join(".")).unwrap_or_default();
        let files = Vec::from_iter(files.iter().filter_map(|file| real(file)));
        let holders = files.iter().chain([&folder]).flat_map(|path| path.ancestors());
        Self { holders: holders.map(Path::to_owned).collect(), folder }
    }
}

#[derive(Default)]
pub struct View {
    pub readable: BTreeSet<PathBuf>,
    /// Folders that lead to a secret. Python must list a script's folder to import from it.
    pub listable: BTreeSet<PathBuf>,
}

impl View {
    pub fn of(solver: &Solver, allowed: &[PathBuf], secrets: &Secrets) -> Self {
        let on_path = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        let interpreters = solver.commands().filter_map(CommandLine::interpreter);
        let is_a_case =
            |path: &Path| files::read(path, "a file").is_ok_and(|text| Case::read(text).is_ok());
        let named =
            Vec::from_iter(solver.paths().chain(interpreters).filter(|path| !is_a_case(path)));
        let links = on_path.iter().flat_map(fs::read_dir).flatten().flatten();
        let links = links.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink()));

        let mut folders = BTreeSet::from_iter(on_path.iter().filter_map(|folder| real(folder)));
        for file in named.iter().cloned().chain(links.map(|link| link.path())) {
            let places = [std::path::absolute(&file).ok(), real(&file)].into_iter().flatten();
            folders.extend(places.filter_map(|place| real(place.parent()?)));
        }
        let installations = Vec::from_iter(folders.iter().flat_map(|folder| installation(folder)));
        let all = SYSTEM.split(' ').map(PathBuf::from).chain(allowed.iter().cloned());
        let all = all.chain(named).chain(folders).chain(installations);
        let mut view = Self::default();
        // In order, a folder comes before what it holds.
        for path in BTreeSet::from_iter(all.filter_map(|path| real(&path))) {
            view.grant(path, secrets);
        }
        view
    }

    /// Landlock only grants, so a folder that holds a secret is granted child by child.
    fn grant(&mut self, path: PathBuf, secrets: &Secrets) {
        if path.ancestors().any(|above| self.readable.contains(above)) {
            // It is granted already.
        } else if !secrets.holders.contains(&path) {
            self.readable.insert(path);
        } else if !path.starts_with(&secrets.folder)
            && path.is_dir()
            && self.listable.insert(path.clone())
        {
            for child in fs::read_dir(path).into_iter().flatten().flatten() {
                if child.file_type().is_ok_and(|kind| !kind.is_symlink()) {
                    self.grant(child.path(), secrets);
                }
            }
        }
    }
}

/// The rest of the installation that a folder of programs belongs to.
fn installation(programs: &Path) -> impl Iterator<Item = PathBuf> {
    let is_installed = ["bin", "sbin", "shims"].iter().any(|name| programs.ends_with(name));
    let parts = INSTALLED.split(' ').filter(move |_| is_installed);
    // That one is a user's own data.
    parts.map(|part| programs.with_file_name(part)).filter(|part| !part.ends_with(".local/share"))
}

fn real(path: &Path) -> Option<PathBuf> {
    fs::canonicalize(path).ok()
}

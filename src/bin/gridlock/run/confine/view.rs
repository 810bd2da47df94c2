//! What an entry may read.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::installations;
use crate::run::command::interpreter;
use crate::run::entry::{Entry, Role};
use crate::run::secrets::{ORGANISERS_FOLDERS, Secrets, is_the_organisers, real};
use crate::system::files;

const SYSTEM: &str =
    "/bin /sbin /lib /lib32 /lib64 /usr /etc /opt /proc /sys /nix/store /gnu/store /snap";

/// What is left out of any grant that covers it.
#[derive(Clone, Default)]
struct Fence {
    fenced: HashSet<PathBuf>,
    /// What is fenced, and every folder above it.
    holders: HashSet<PathBuf>,
}

impl Fence {
    fn and<'a>(mut self, paths: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        for path in paths.into_iter().filter_map(|path| real(path)) {
            self.holders.extend(path.ancestors().map(Path::to_owned));
            self.fenced.insert(path);
        }
        self
    }
}

#[derive(Default)]
pub struct View {
    pub readable: BTreeSet<PathBuf>,
    /// Folders that are granted only in part. Python must list a script's folder to import from it.
    pub listable: BTreeSet<PathBuf>,
}

impl View {
    /// The view of one of all the entries.
    pub fn of(entry: &Entry, all: &[Entry], secrets: &Secrets) -> Result<Self> {
        let own = entry.own_folders();
        let is_anothers = |folder: &&PathBuf| !own.values().any(|ours| ours == *folder);
        let others = Vec::from_iter(all.iter().filter_map(Entry::given_folder).filter(is_anothers));
        let for_allowed = Fence::default().and(&secrets.0);
        let for_own = for_allowed.clone().and(others.iter().copied());
        let for_inferred = for_own.clone().and(&*ORGANISERS_FOLDERS);

        if let Some(folder) = entry.given_folder().filter(|_| entry.command(Role::Build).is_some())
        {
            let holds_the_home = std::env::home_dir().is_some_and(|home| home.starts_with(folder));
            ensure!(
                !for_own.holders.contains(folder) && !holds_the_home,
                "the build of {:?} may write in {}, which holds the cases, the result, the home or another entry; give the entry a folder of its own",
                entry.name,
                files::name(folder)
            );
        }
        let mut view = Self::default();
        for path in entry.allowed.iter().map(|allowed| &allowed.path) {
            view.grant(path.clone(), &for_allowed);
        }
        own.values().for_each(|folder| view.grant(folder.clone(), &for_own));
        let listable = view.listable.clone();
        // In order, a folder comes before what it holds.
        for path in BTreeSet::from_iter(inferred(entry, all).iter().filter_map(|path| real(path))) {
            // Another entry's folder may hold ours, or else it is wholly closed to us.
            let is_closed =
                |folder: &&PathBuf| path.starts_with(folder) && !is_the_organisers(folder);
            if !others.iter().any(is_closed) {
                view.grant(path, &for_inferred);
            }
        }
        Ok(Self { listable, ..view })
    }

    /// Landlock only grants, so a folder that holds something fenced is granted child by child.
    fn grant(&mut self, path: PathBuf, fence: &Fence) {
        let is_granted = path.ancestors().any(|above| self.readable.contains(above));
        if is_granted || fence.fenced.contains(&path) {
            return;
        }
        if !fence.holders.contains(&path) {
            self.readable.insert(path);
            return;
        }
        for child in fs::read_dir(&path).into_iter().flatten().flatten() {
            if child.file_type().is_ok_and(|kind| !kind.is_symlink()) {
                self.grant(child.path(), fence);
            }
        }
        self.listable.insert(path);
    }
}

/// What an entry reads by rule, beyond its own folder. Many programs share one installation.
fn inferred(entry: &Entry, all: &[Entry]) -> HashSet<PathBuf> {
    let given = all.iter().filter_map(Entry::given_folder).cloned();
    let handed_in = HandedIn(entry.own_folders().into_values().chain(given).collect());
    let search_path = entry.search_path();

    let mut paths = HashSet::from_iter(SYSTEM.split(' ').map(PathBuf::from));
    paths.extend(installations::in_the_home(&search_path));
    paths.extend(installations::version_files(&entry.working_folder()));
    paths.extend(search_path.iter().flat_map(|programs| on_the_path(programs, &handed_in)));
    for program in entry.commands().filter_map(|(_, command)| entry.locate(&command.program)) {
        paths.extend(for_a_program(&program, entry, &handed_in));
    }
    let is_followed = |file: &PathBuf| !file.is_symlink() || !handed_in.holds(file);
    paths.extend(entry.named_files().into_iter().filter(is_followed));
    paths
}

/// The entries' folders. Whoever handed one in chose where its links lead, so those grant next to nothing.
struct HandedIn(Vec<PathBuf>);

impl HandedIn {
    fn holds(&self, path: &Path) -> bool {
        path.ancestors().skip(1).filter_map(real).any(|above| self.0.contains(&above))
    }

    fn installation_of(&self, program: &Path) -> Vec<PathBuf> {
        if self.holds(program) {
            installations::of_runtime(program)
        } else {
            installations::of_program(program)
        }
    }
}

/// A folder on `PATH`, with the installations of its programs.
fn on_the_path(programs: &Path, handed_in: &HandedIn) -> Vec<PathBuf> {
    let granted =
        real(programs).filter(|folder| !is_the_organisers(folder) && !handed_in.holds(programs));
    let Some(programs) = granted else { return Vec::new() };
    let items = fs::read_dir(&programs).into_iter().flatten().flatten();
    let links = items.filter(|item| item.file_type().is_ok_and(|kind| kind.is_symlink()));
    let mut paths = Vec::from_iter(links.flat_map(|link| handed_in.installation_of(&link.path())));
    paths.extend(installations::beside(&programs));
    paths.push(programs);
    paths
}

/// What a program that one of an entry's commands starts needs, with the interpreter that it names.
fn for_a_program(program: &Path, entry: &Entry, handed_in: &HandedIn) -> Vec<PathBuf> {
    // A virtualenv's Python is a link, so the installation beside the link counts too.
    let folder_of = |file: &Path| real(file.parent()?);
    let mut paths = handed_in.installation_of(program);
    let is_in_a_given_folder = entry.given_folder().is_some() && handed_in.holds(program);
    if let Some(folder) = folder_of(program).filter(|_| !is_in_a_given_folder) {
        paths.extend(installations::beside(&folder));
    }
    if let Some(interpreter) = interpreter(program).and_then(|name| entry.locate(&name)) {
        let virtualenv =
            folder_of(&interpreter).filter(|folder| folder.with_file_name("pyvenv.cfg").exists());
        paths.extend(virtualenv.iter().flat_map(|folder| installations::beside(folder)));
        paths.extend(installations::of_runtime(&interpreter));
    }
    paths
}

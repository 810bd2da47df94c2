//! What an entry may read.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::installations;
use crate::run::command::interpreter;
use crate::run::entry::{Entry, Folder, Role};
use crate::run::secrets::{Secrets, is_the_organisers, organisers_folders, real};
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
        let for_allowed = Fence::default().and(&secrets.folders).and(&secrets.files);
        let for_own = for_allowed.clone().and(others.iter().copied());
        let for_inferred = for_own.clone().and(&organisers_folders());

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

/// What an entry reads by rule, beyond its own folder.
fn inferred(entry: &Entry, all: &[Entry]) -> Vec<PathBuf> {
    let search_path = entry.search_path();
    let mut paths = Vec::from_iter(SYSTEM.split(' ').map(PathBuf::from));
    paths.extend(installations::in_the_home(&search_path));
    paths.extend(installations::version_files(&entry.working_folder()));

    // Whoever handed a folder in chose where its links lead.
    let own = entry.own_folders();
    let handed_in = Vec::from_iter(own.values().chain(all.iter().filter_map(Entry::given_folder)));
    let is_handed_in = |file: &Path| {
        let folders = file.ancestors().skip(1).filter_map(real);
        folders.into_iter().any(|above| handed_in.contains(&&above))
    };
    let with_installation = |program: &Path| match is_handed_in(program) {
        true => installations::of_runtime(program),
        false => installations::of_program(program),
    };

    for programs in search_path.iter().filter(|programs| !is_handed_in(programs)) {
        let Some(programs) = real(programs).filter(|folder| !is_the_organisers(folder)) else {
            continue;
        };
        let items = fs::read_dir(&programs).into_iter().flatten().flatten();
        let links = items.filter(|item| item.file_type().is_ok_and(|kind| kind.is_symlink()));
        paths.extend(links.flat_map(|link| with_installation(&link.path())));
        paths.extend(installations::beside(&programs));
        paths.push(programs);
    }
    for program in entry.commands().filter_map(|(_, command)| entry.locate(&command.program)) {
        // A virtualenv's Python is a link, and the installation beside the link counts too.
        let interpreter = interpreter(&program).and_then(|name| entry.locate(&name));
        let is_declared = entry.given_folder().is_some() && is_handed_in(&program);
        let linked_from = [Some(&program).filter(|_| !is_declared), interpreter.as_ref()];
        for folder in linked_from.into_iter().flatten().filter_map(|file| real(file.parent()?)) {
            if folder.with_file_name("pyvenv.cfg").exists() {
                paths.extend(installations::beside(&folder));
            }
        }
        paths.extend(with_installation(&program));
        paths.extend(interpreter.iter().flat_map(|program| installations::of_runtime(program)));
    }
    if let Folder::Working = entry.folder {
        let is_followed = |file: &PathBuf| !file.is_symlink() || !is_handed_in(file);
        paths.extend(entry.named_files().into_iter().filter(is_followed));
    }
    paths
}

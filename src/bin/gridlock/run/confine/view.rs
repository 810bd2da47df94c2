//! What an entry may read.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::installations::{self, TOOLS, Tool};
use crate::run::command::interpreter;
use crate::run::entry::Entry;
use crate::run::secrets::{ORGANISERS_FOLDERS, Secrets, is_the_organisers};
use crate::system::files;
use crate::system::paths::real;

const SYSTEM: &str =
    "/bin /sbin /lib /lib32 /lib64 /usr /etc /opt /proc /sys /nix/store /gnu/store /snap";

/// The paths that are left out of any grant that covers them.
#[derive(Clone, Default)]
struct Fence {
    fenced: HashSet<PathBuf>,
    /// Every folder above something that is fenced.
    holders: HashSet<PathBuf>,
}

impl Fence {
    fn and<'a>(mut self, paths: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        for path in paths.into_iter().filter_map(|path| real(path)) {
            self.holders.extend(path.ancestors().skip(1).map(Path::to_owned));
            self.fenced.insert(path);
        }
        self
    }
}

#[derive(Default)]
pub struct View {
    /// Real paths, each with all that it holds.
    pub readable: BTreeSet<PathBuf>,
    /// Folders that are granted only in part. Python must list a script's folder to import from it.
    pub listable: BTreeSet<PathBuf>,
    /// The names by which the entry looks for some of the readable paths. A name may lead through
    /// links.
    pub named: Vec<PathBuf>,
}

impl View {
    fn grant(&mut self, path: PathBuf, fence: &Fence) {
        if !fence.fenced.contains(&path) {
            self.grant_inside(path, fence);
        }
    }

    /// Landlock only grants, so a folder that holds something fenced is granted child by child.
    fn grant_inside(&mut self, path: PathBuf, fence: &Fence) {
        if path.ancestors().any(|above| self.readable.contains(above)) {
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

/// What the views of one contest share. It is worked out once, so each further entry costs the same.
pub struct Rules {
    /// The folders that an entries file gave.
    given: HashSet<PathBuf>,
    handed_in: HandedIn,
    /// The three fences: for what an entry is allowed, for its own folder, and for what it reads by
    /// rule.
    for_allowed: Fence,
    for_own: Fence,
    for_inferred: Fence,
    /// The real paths that each folder on a `PATH` grants.
    by_program_folder: HashMap<PathBuf, BTreeSet<PathBuf>>,
}

impl Rules {
    pub fn new(entries: &[Entry], secrets: &Secrets) -> Self {
        let given = HashSet::from_iter(entries.iter().filter_map(Entry::given_folder).cloned());
        let own_folders = entries.iter().flat_map(|entry| entry.own_folders().into_values());
        let handed_in = HandedIn(own_folders.collect());
        let for_allowed = Fence::default().and(&secrets.0);
        let for_own = for_allowed.clone().and(&given);
        // A tool's folder, with its settings, may lie within the system, as `/usr/local/cargo` does.
        let tool_folders = Vec::from_iter(TOOLS.iter().flat_map(Tool::private_folders));
        let for_inferred = for_own.clone().and(&*ORGANISERS_FOLDERS).and(&tool_folders);

        let mut by_program_folder = HashMap::new();
        for programs in entries.iter().flat_map(Entry::search_path) {
            by_program_folder.entry(programs).or_insert_with_key(|programs| {
                on_the_path(programs, &handed_in).iter().filter_map(|path| real(path)).collect()
            });
        }
        Self { given, handed_in, for_allowed, for_own, for_inferred, by_program_folder }
    }

    /// Whether a real path is a secret or an entry's folder, which no other folder's copy may hold.
    pub fn keeps_out(&self, path: &Path) -> bool {
        self.for_own.fenced.contains(path)
    }

    pub fn view_of(&self, entry: &Entry) -> Result<View> {
        let is_a_secret = |folder: &PathBuf| self.for_allowed.fenced.contains(folder);
        if let Some(folder) = entry.given_folder() {
            ensure!(
                !is_a_secret(folder),
                "the folder of {:?}, {}, is that of the cases or the logs; give the entry a folder of its own",
                entry.name,
                files::name(folder)
            );
        }
        let mut view = View::default();
        for allowed in &entry.allowed {
            view.grant(allowed.path.clone(), &self.for_allowed);
            view.named.push(allowed.named.clone());
        }
        for folder in entry.own_folders().into_values().filter(|folder| !is_a_secret(folder)) {
            view.grant_inside(folder, &self.for_own);
        }
        let listable = view.listable.clone();

        let search_path = entry.search_path();
        let mut in_the_home = Vec::from_iter(installations::version_files(&entry.working_folder()));
        in_the_home.extend(TOOLS.iter().flat_map(|tool| tool.installed(&search_path)));
        let needed = self.needed_by_commands(entry);
        let mut inferred =
            BTreeSet::from_iter(needed.iter().chain(&in_the_home).filter_map(|path| real(path)));
        inferred
            .extend(search_path.iter().flat_map(|folder| &self.by_program_folder[folder]).cloned());
        // In order, a folder comes before what it holds.
        for path in inferred.into_iter().filter(|path| !self.is_in_an_entrys_folder(path)) {
            view.grant(path, &self.for_inferred);
        }
        view.named.extend(in_the_home);
        Ok(View { listable, ..view })
    }

    /// No rule grants such a path. An entry's folder may also be the working folder, which has a rule of its own.
    fn is_in_an_entrys_folder(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.given.contains(above) && !is_the_organisers(above))
    }

    /// The system, and the programs and files that the entry's commands name.
    fn needed_by_commands(&self, entry: &Entry) -> Vec<PathBuf> {
        let mut paths = Vec::from_iter(SYSTEM.split(' ').map(PathBuf::from));
        for program in entry.commands().filter_map(|(_, command)| entry.locate(&command.program)) {
            paths.extend(for_a_program(&program, entry, &self.handed_in));
        }
        let is_followed = |file: &PathBuf| !file.is_symlink() || !self.handed_in.holds(file);
        paths.extend(entry.named_files().into_iter().filter(is_followed));
        paths
    }
}

/// The entries' folders. Whoever handed one in chose where its links lead, so such a link grants next
/// to nothing.
struct HandedIn(HashSet<PathBuf>);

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

/// The paths that a command's `program` needs, with those of the interpreter that it names.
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

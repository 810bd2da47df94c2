//! Confines entries, with no daemon and no root. Landlock keeps them to the files of their `view`.
//! A seccomp filter denies the `calls` that it does not cover, or hands them to a `supervisor`. Each
//! entry works in a private `root`, which hides what these forbid.
//!
//! Landlock's rules and the filter belong to a thread, and its children inherit them. So a thread gives up its rights off the
//! clock, and then starts the entry.

mod calls;
mod installations;
mod root;
mod supervisor;
mod variables;
mod view;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, Scope, path_beneath_rules,
};
use rustix::process::{DumpableBehavior, set_dumpable_behavior};
use rustix::thread::{CapabilitySet, capabilities, set_capabilities};

use super::entry::{Entry, Folder};
use super::secrets::Secrets;
use crate::system::linux::{self, Listener};
use crate::system::streams::note;
use root::Root;
pub use supervisor::Supervisor;
use view::{Rules, View};

/// The Landlock interface of Linux 6.2, which is the first that keeps an entry from emptying a file.
const NEEDED: ABI = ABI::V3;
/// The Landlock interface of Linux 6.12, which keeps signals inside too.
const WANTED: ABI = ABI::V6;

const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

/// Fails if this system cannot confine entries.
pub fn check_support() -> Result<()> {
    let trial = std::thread::spawn(|| restrict(ruleset()?)).join().expect("no panic");
    if trial.context("that takes Linux 6.2 or later, with Landlock and seccomp")?.is_none() {
        note(
            "gridlock: warning: this system, like WSL and some containers, lets no confined entry change a file's mode or times. \
            So a program that a build links will fail with \"Permission denied\". Build such an entry yourself and \
            leave out its `build`, or give it `trust = true`",
        );
    }
    Ok(())
}

/// The confinement of each entry that is not trusted, by its name. Their roots lie in `scratch`.
pub fn prepare(
    entries: &[Entry],
    secrets: &Secrets,
    scratch: &Path,
) -> Result<HashMap<String, Confinement>> {
    // The thread that starts an entry is confined with it, and our memory holds the cases.
    set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    linux::withhold_descriptors().context("cannot keep our descriptors from the entries")?;
    let rules = Rules::new(entries, secrets);
    let confine =
        |entry: &Entry| Ok((entry.name.clone(), Confinement::new(entry, &rules, scratch)?));
    entries.iter().filter(|entry| !entry.is_trusted).map(confine).collect()
}

pub struct Confinement {
    /// The entry with its copy as its folder.
    entry: Entry,
    view: View,
    root: Root,
}

impl Confinement {
    fn new(entry: &Entry, rules: &Rules, scratch: &Path) -> Result<Self> {
        let view = rules.view_of(entry)?;
        let root = Root::new(scratch, entry.given_folder().map(PathBuf::as_path), &view, rules)
            .with_context(|| {
                format!("cannot copy the entry {:?} to the temporary folder", entry.name)
            })?;
        let mut entry = entry.clone();
        if let Folder::Given(folder) = &mut entry.folder {
            folder.path = root.place_of(&folder.path);
        }
        Ok(Self { entry, view, root })
    }

    pub fn entry(&self) -> &Entry {
        &self.entry
    }

    /// The copy and the home, where only the build may write.
    pub fn build_folders(&self) -> Vec<PathBuf> {
        self.entry.given_folder().cloned().into_iter().chain([self.root.home()]).collect()
    }

    /// Replaces a command's variables with those that the entry gets.
    pub fn set_variables(&self, command: &mut Command, temporary: &Path, cache: &Path) {
        let variables = variables::variables(&self.entry.variables, &self.root, temporary, cache);
        command.env_clear().envs(variables);
    }

    /// Confines the calling thread for good, with these folders to write in.
    pub fn enter(&self, folders: &[PathBuf]) -> Result<Option<Supervisor>> {
        let View { readable, listable, .. } = &self.view;
        // A trusted entry's build may have put a link in the place of a path that was granted.
        let is_unchanged = |path: &&PathBuf| path.canonicalize().is_ok_and(|real| real == **path);
        let writable = AccessFs::from_all(WANTED) & !(AccessFs::MakeBlock | AccessFs::MakeChar);
        let rules =
            path_beneath_rules(readable.iter().filter(is_unchanged), AccessFs::from_read(WANTED))
                .chain(path_beneath_rules(listable.iter().filter(is_unchanged), AccessFs::ReadDir))
                .chain(path_beneath_rules([self.root.path()], AccessFs::from_read(WANTED)))
                .chain(path_beneath_rules(DEVICES, AccessFs::from_file(WANTED)))
                .chain(path_beneath_rules(folders, writable));
        let listener = restrict(ruleset()?.add_rules(rules)?).context("cannot confine an entry")?;
        Ok(listener.map(|listener| Supervisor { listener, folders: folders.to_vec() }))
    }
}

fn ruleset() -> Result<RulesetCreated> {
    Ok(Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(NEEDED))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(WANTED))?
        .scope(Scope::from_all(WANTED))?
        .create()?)
}

fn restrict(ruleset: RulesetCreated) -> Result<Option<Listener>> {
    ruleset.restrict_self()?;
    // Of root's powers, an entry keeps only the power to read other users' files within its view.
    let mut powers = capabilities(None)?;
    for set in [&mut powers.effective, &mut powers.permitted, &mut powers.inheritable] {
        *set &= CapabilitySet::DAC_OVERRIDE;
    }
    set_capabilities(None, powers)?;
    calls::filter()
}

//! Confines entries, with no daemon and no root. Landlock keeps them to the files of their `view`.
//! A seccomp filter denies the `calls` that it does not cover, or hands them to a `supervisor`.
//!
//! Both belong to a thread, and its children inherit them. So a thread gives up its rights off the
//! clock, and then starts the entry.

mod calls;
mod installations;
mod supervisor;
mod view;

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, Scope, path_beneath_rules,
};
use rustix::process::{DumpableBehavior, set_dumpable_behavior};
use rustix::thread::{CapabilitySet, capabilities, set_capabilities};

use super::entry::Entry;
use super::secrets::Secrets;
use crate::system::linux::{self, Listener};
use crate::system::streams::note;
pub use supervisor::Supervisor;
use view::View;

/// That of Linux 6.2, the first that keeps an entry from emptying a file.
const NEEDED: ABI = ABI::V3;
/// That of Linux 6.12, which keeps signals inside too.
const WANTED: ABI = ABI::V6;

const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

/// Fails if this system cannot confine entries.
pub fn check_support() -> Result<()> {
    let trial = std::thread::spawn(|| restrict(ruleset()?)).join().expect("no panic");
    if trial.context("that takes Linux 6.2 or later, with Landlock and seccomp")?.is_none() {
        note(
            "gridlock: warning: this container lets no confined entry change a file's mode, so what a build links cannot run",
        );
    }
    Ok(())
}

pub struct Confinement {
    /// By the entry's name.
    views: HashMap<String, View>,
}

impl Confinement {
    /// For those of the entries that are not trusted.
    pub fn new(entries: &[Entry], secrets: &Secrets) -> Result<Self> {
        // The thread that starts an entry is confined with it, and our memory holds the cases.
        set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        linux::withhold_descriptors().context("cannot keep our descriptors from the entries")?;
        let confined = entries.iter().filter(|entry| !entry.is_trusted);
        let view = |entry: &Entry| Ok((entry.name.clone(), View::of(entry, entries, secrets)?));
        Ok(Self { views: confined.map(view).collect::<Result<_>>()? })
    }

    /// Confines the calling thread for good, as this entry, with these folders to write in.
    pub fn enter(&self, entry: &Entry, folders: &[PathBuf]) -> Result<Option<Supervisor>> {
        let View { readable, listable } = &self.views[&entry.name];
        // A build may have put a link in the place of a path that was granted.
        let is_unchanged = |path: &&PathBuf| path.canonicalize().is_ok_and(|real| real == **path);
        let writable = AccessFs::from_all(WANTED) & !(AccessFs::MakeBlock | AccessFs::MakeChar);
        let rules =
            path_beneath_rules(readable.iter().filter(is_unchanged), AccessFs::from_read(WANTED))
                .chain(path_beneath_rules(listable.iter().filter(is_unchanged), AccessFs::ReadDir))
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
    // Of root's powers, an entry keeps only that to read other users' files within its view.
    let mut powers = capabilities(None)?;
    for set in [&mut powers.effective, &mut powers.permitted, &mut powers.inheritable] {
        *set &= CapabilitySet::DAC_OVERRIDE;
    }
    set_capabilities(None, powers)?;
    calls::filter()
}

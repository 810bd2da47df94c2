//! Confines entries, with no daemon and no root. Landlock keeps them to the files of their `view`,
//! and a seccomp filter denies the `calls` that it does not cover.
//!
//! Both belong to a thread, and its children inherit them. So a thread gives up its rights off the
//! clock, and then starts the entry.

mod calls;
mod view;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, Scope, path_beneath_rules,
};
use rustix::process::{DumpableBehavior, set_dumpable_behavior};
use rustix::thread::{CapabilitySet, capabilities, set_capabilities};

use super::solver::Solver;
use view::{Secrets, View};

/// That of Linux 6.2, the first that keeps an entry from emptying a file.
const NEEDED: ABI = ABI::V3;
/// That of Linux 6.12, which keeps signals inside too.
const WANTED: ABI = ABI::V6;

const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

pub struct Confinement {
    /// By the solver's name.
    views: HashMap<String, View>,
}

impl Confinement {
    /// The solvers may read what is `allowed` too, but never the cases' folder or the `hidden` files.
    /// It fails if this system cannot confine them.
    pub fn new(
        solvers: &[Solver],
        allowed: &[PathBuf],
        cases: &Path,
        hidden: &[PathBuf],
    ) -> Result<Self> {
        let trial = std::thread::spawn(|| restrict(ruleset()?));
        trial
            .join()
            .expect("no panic")
            .context("that takes Linux 6.2 or later, with Landlock and seccomp")?;
        // The thread that starts an entry is confined with it, and our memory holds the cases.
        set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        let secrets = Secrets::new(cases, hidden);
        let view = |solver: &Solver| (solver.name.clone(), View::of(solver, allowed, &secrets));
        Ok(Self { views: solvers.iter().map(view).collect() })
    }

    /// Confines the calling thread for good, as this solver, with one folder to write in.
    pub fn enter(&self, solver: &str, folder: &Path) -> Result<()> {
        let View { readable, listable } = &self.views[solver];
        let writable = AccessFs::from_all(WANTED) & !(AccessFs::MakeBlock | AccessFs::MakeChar);
        let rules = path_beneath_rules(readable, AccessFs::from_read(WANTED))
            .chain(path_beneath_rules(listable, AccessFs::ReadDir))
            .chain(path_beneath_rules(DEVICES, AccessFs::from_file(WANTED)))
            .chain(path_beneath_rules([folder], writable));
        restrict(ruleset()?.add_rules(rules)?).context("cannot confine an entry")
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

fn restrict(ruleset: RulesetCreated) -> Result<()> {
    ruleset.restrict_self()?;
    // Of root's powers, an entry keeps only that to read other users' files within its view.
    let mut powers = capabilities(None)?;
    for set in [&mut powers.effective, &mut powers.permitted, &mut powers.inheritable] {
        *set &= CapabilitySet::DAC_OVERRIDE;
    }
    set_capabilities(None, powers)?;
    calls::filter()
}

//! Makes the runs that a journal lacks, and appends them to it.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::fingerprint::Fingerprint;
use super::run::{Invocation, Run, RunKey, current};
use crate::cases::CaseId;
use crate::hashes::hex_of_folder;
use crate::journal::Journal;
use crate::run::entry::Entry;
use crate::run::limits::Limits;
use crate::run::schedule::{Ledger, Turn};
use crate::run::stopwatch::Timing;
use crate::run::verdict::Verdict;

pub struct KeptRuns<'a> {
    pub journal: Journal<Run>,
    entries: &'a [Entry],
    fingerprints: Vec<Rc<Fingerprint>>,
    /// The hash of each entry's folder as its build left it, by the entry's place. Only the entries
    /// that have run are here.
    built: HashMap<usize, Option<String>>,
    invocation: Rc<Invocation>,
    limits: Limits,
    /// The runs that the journal began with.
    earlier: HashMap<RunKey, Run>,
}

impl<'a> KeptRuns<'a> {
    /// Refuses a journal whose runs are of other builds of these entries.
    pub fn new(
        journal: Journal<Run>,
        entries: &'a [Entry],
        invocation: Invocation,
        limits: Limits,
    ) -> Result<Self> {
        let earlier = current(&journal.records);
        let mut fingerprints = Vec::new();
        for entry in entries {
            let mut now = Fingerprint::of(entry)?;
            let own =
                || earlier.iter().filter(|run| run.entry.name == entry.name && run.has_started());
            // A folder that is as our own build left it has not been changed.
            if let Some(run) = own().find(|run| run.built_sha256 == now.folder_sha256) {
                now.folder_sha256.clone_from(&run.entry.folder_sha256);
            }
            ensure!(
                own().all(|run| now.may_be(&run.entry)),
                "the kept runs of {:?} are of another build or config, or its folder or a file that its command names has changed; write to a new file, and use `gridlock bench compare`",
                entry.name
            );
            fingerprints.push(now.into());
        }
        let earlier = earlier.into_iter().map(|run| (run.key(), run.clone())).collect();
        Ok(Self {
            journal,
            entries,
            fingerprints,
            built: HashMap::new(),
            invocation: invocation.into(),
            limits,
            earlier,
        })
    }

    pub fn on(&mut self, case: CaseId) -> impl Ledger {
        OnACase { runs: self, case: case.into() }
    }
}

struct OnACase<'r, 'a> {
    runs: &'r mut KeptRuns<'a>,
    case: Rc<CaseId>,
}

impl OnACase<'_, '_> {
    fn earlier(&self, Turn { place, round }: Turn) -> Option<&Run> {
        self.runs.earlier.get(&(self.runs.entries[place].name.clone(), self.case.clone(), round))
    }
}

impl Ledger for OnACase<'_, '_> {
    fn kept(&self, turn: Turn) -> Option<&Timing> {
        self.earlier(turn).filter(|run| !may_pass_now(run, self.runs.limits)).map(|run| &run.timing)
    }

    fn add(&mut self, turn @ Turn { place, round }: Turn, timing: Timing, _: &[u8]) -> Result<()> {
        if !self.runs.built.contains_key(&place) {
            let hash = self.runs.entries[place].given_folder().map(|folder| hex_of_folder(folder));
            self.runs.built.insert(place, hash.transpose()?);
        }
        let run = Run {
            invocation: self.runs.invocation.clone(),
            place,
            entry: self.runs.fingerprints[place].clone(),
            built_sha256: self.runs.built[&place].clone(),
            case: self.case.clone(),
            round,
            replaces: self.earlier(turn).map(|run| run.invocation.name.clone()),
            timing,
        };
        self.runs.journal.append(run)
    }
}

/// Whether a kept run failed for a cause that may have gone.
fn may_pass_now(run: &Run, limits: Limits) -> bool {
    let Timing { wall_seconds, peak_bytes, outcome, .. } = &run.timing;
    match outcome.failure().map(|failure| failure.verdict) {
        Some(Verdict::TimedOut) => *wall_seconds <= limits.timeout.as_secs_f64(),
        Some(Verdict::OutOfMemory) => limits.memory.is_none_or(|most| *peak_bytes <= most),
        _ => !run.has_started(),
    }
}

//! Runs a contest, and gathers its facts.
//!
//! A process's peak memory starts at ours. So the runs and their plans wait in a file until the last
//! is over, and no entry's figure depends on what the others printed.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{BufReader, Seek, Write};

use anyhow::{Context, Result};
use gridlock::Plan;
use serde::{Deserialize, Serialize};

use super::facts::{About, CaseRuns, Conditions, Contest, EntryRuns, FailedRun};
use crate::cases::NamedCase;
use crate::run::launcher::Interrupted;
use crate::run::schedule::{self, Ledger, Turn};
use crate::run::stopwatch::{Stopwatch, Timing};
use crate::run::verdict::Outcome;
use crate::seal::audit::Listing;
use crate::system::progress;

/// A result keeps this many bytes of what a failing entry printed.
const KEPT_BYTES: usize = 4096;

const CANNOT_KEEP: &str = "cannot keep the runs in the temporary folder";

/// Runs the entries on the cases. After a signal, the contest has the rounds that were finished.
pub fn hold(
    stopwatch: &mut Stopwatch,
    abouts: Vec<About>,
    cases: &[NamedCase],
    conditions: Conditions,
    listing: Listing,
) -> Result<Contest> {
    let mut file = tempfile::tempfile().context(CANNOT_KEEP)?;
    let (mut rounds, mut cut_short) = (BTreeMap::new(), false);
    let to_run = if abouts.is_empty() { &[] } else { cases };
    for case in progress::bar(Some(cases.len() as u64)).wrap_iter(to_run.iter()) {
        let mut tally =
            Tally { file: &file, case: &case.name, rounds: 0, has_plan: HashSet::new() };
        let ending = schedule::run(stopwatch, case, conditions.rounds_asked, &mut tally);
        rounds.extend((tally.rounds > 0).then(|| (case.name.clone(), tally.rounds)));
        cut_short = ending.as_ref().is_err_and(|error| error.is::<Interrupted>());
        if cut_short {
            break;
        }
        ending?;
    }

    let mut entries =
        Vec::from_iter(abouts.into_iter().map(|about| EntryRuns { about, ..EntryRuns::default() }));
    file.rewind()?;
    for run in serde_json::Deserializer::from_reader(BufReader::new(file)).into_iter::<WaitingRun>()
    {
        let run = run.context(CANNOT_KEEP)?;
        if rounds.get(&run.case).is_some_and(|&finished| run.round < finished) {
            entries[run.place].add(run);
        }
    }
    Ok(Contest { conditions, listing, rounds, cut_short, entries })
}

#[derive(Serialize, Deserialize)]
struct WaitingRun {
    place: usize,
    case: String,
    round: u32,
    timing: Timing,
    /// The plan, unless an earlier run has one of the same length. For a run that failed, it is the
    /// start of what the command printed.
    output: Option<String>,
}

/// Takes the runs on one case.
struct Tally<'a> {
    file: &'a File,
    case: &'a str,
    rounds: u32,
    /// The pairs of an entry's place and a count of steps for which a plan is kept already.
    has_plan: HashSet<(usize, usize)>,
}

impl Ledger for Tally<'_> {
    fn add(&mut self, Turn { place, round }: Turn, timing: Timing, output: &[u8]) -> Result<()> {
        let output = match timing.outcome.steps() {
            Some(steps) if self.has_plan.insert((place, steps)) => {
                Some(Plan::read(output)?.to_string())
            }
            Some(_) => None,
            None => {
                Some(String::from_utf8_lossy(&output[..output.len().min(KEPT_BYTES)]).into_owned())
            }
        };
        let run = WaitingRun { place, case: self.case.to_owned(), round, timing, output };
        self.file.write_all(&serde_json::to_vec(&run)?).context(CANNOT_KEEP)
    }

    fn end_round(&mut self) {
        self.rounds += 1;
    }
}

impl EntryRuns {
    /// Adds the entry's next run. A failure takes the place of the entry's earlier runs on that case.
    fn add(&mut self, WaitingRun { case, timing, output, .. }: WaitingRun) {
        let Timing { wall_seconds, peak_bytes, peak_is_a_bound, outcome } = timing;
        let earlier = self.cases.pop_if(|runs| runs.name == case);
        let steps = match outcome {
            Outcome::Opened { steps } => steps,
            Outcome::Failed(failure) => {
                self.failures.push(FailedRun {
                    case,
                    failure,
                    wall_seconds,
                    output: output.unwrap_or_default(),
                });
                return;
            }
        };
        let mut runs = earlier.unwrap_or(CaseRuns { name: case, ..CaseRuns::default() });
        match output.map(|plan| plan.lines().map(str::to_owned).collect()) {
            Some(plan) if runs.run_steps.is_empty() => runs.plan = plan,
            plan => runs.other_plans.extend(plan),
        }
        runs.run_steps.push(steps);
        runs.run_seconds.push(wall_seconds);
        self.cases.push(runs);
        if self.peak_bytes < Some(peak_bytes) {
            (self.peak_bytes, self.peak_is_a_bound) = (Some(peak_bytes), peak_is_a_bound);
        }
    }
}

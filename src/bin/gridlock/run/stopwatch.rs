//! Times an entry as a whole process, and judges its plan.

use std::collections::HashMap;

use anyhow::Result;
use gridlock::generate::Shape;
use gridlock::{Case, ErrorKind};
use gridlock_kernel::plan::{BadMove, read_plan};
use gridlock_kernel::text::characters;
use serde::{Deserialize, Serialize};

use super::command::StartError;
use super::diagnosis;
use super::entry::{Entry, Folder, Role};
use super::launcher::{Input, Launcher};
use super::limits::Limits;
use super::logs::Logs;
use super::process::Finished;
use super::secrets::Secrets;
use super::verdict::{Failure, Outcome, Verdict};
use crate::cases::{NamedCase, fresh_seed};

/// What one run measured.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Timing {
    pub wall_seconds: f64,
    pub peak_bytes: u64,
    /// Whether the entry held no more memory than we did, which is as low as the system reports.
    pub peak_is_a_bound: bool,
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// The commands of one run, as far as they got.
#[derive(Default)]
struct Attempt {
    finished: Vec<(Role, Finished)>,
    failure: Option<Failure>,
}

impl Attempt {
    /// What the last command printed.
    fn output(&self) -> Option<&[u8]> {
        self.finished.last().map(|(_, last)| &last.output.bytes[..])
    }
}

pub struct Stopwatch<'a> {
    pub entries: &'a [Entry],
    limits: Limits,
    launcher: Launcher,
    logs: Option<Logs>,
    /// Why the first log that was lost could not be written. The runs go on without it.
    logging: Result<()>,
    /// Each entry that has been built and warmed up, by its place, with the failure of its build if
    /// that failed.
    readied: HashMap<usize, Option<Failure>>,
}

impl<'a> Stopwatch<'a> {
    pub fn new(
        entries: &'a [Entry],
        limits: Limits,
        secrets: Secrets,
        logs: Option<Logs>,
    ) -> Result<Self> {
        let launcher = Launcher::new(entries, secrets)?;
        Ok(Self { entries, limits, launcher, logs, logging: Ok(()), readied: HashMap::new() })
    }

    /// Removes the entries' private folders, and fails if a log could not be written.
    pub fn finish(self) -> Result<()> {
        self.logging
    }

    /// Makes one run of the entry at this place. The bytes that it returns are the plan, or what the
    /// last command printed.
    pub fn time(&mut self, place: usize, case: &NamedCase) -> Result<(Timing, Vec<u8>)> {
        let entry = &self.entries[place];
        self.make_ready(place, case)?;
        let mut attempt = match self.readied[&place].clone() {
            None => self.attempt(entry, case)?,
            failure => Attempt { failure, ..Attempt::default() },
        };
        let outcome = match &attempt.failure {
            Some(failure) => Outcome::Failed(failure.clone()),
            None => judge(entry, &case.case, &attempt),
        };
        if outcome.failure().is_some() {
            self.log(entry, Some(&case.name), &attempt);
        }
        // The command that failed is the last. Otherwise the solver is the one that is measured.
        let is_measured =
            |(role, _): &&(Role, _)| *role == Role::Solver || attempt.failure.is_some();
        let measured = attempt.finished.iter().rfind(is_measured).map(|(_, finished)| finished);
        let timing = Timing {
            wall_seconds: measured.map_or(0.0, |run| run.wall.as_secs_f64()),
            peak_bytes: measured.map_or(0, |run| run.peak),
            peak_is_a_bound: measured.is_some_and(|run| run.peak_is_a_bound),
            outcome,
        };
        Ok((timing, attempt.finished.pop().map(|(_, last)| last.output.bytes).unwrap_or_default()))
    }

    /// Builds an entry, and warms it up on a new case with the shape of `case`, unless that has been
    /// done.
    pub fn make_ready(&mut self, place: usize, case: &NamedCase) -> Result<()> {
        if self.readied.contains_key(&place) {
            return Ok(());
        }
        let (entry, mut build) = (&self.entries[place], Attempt::default());
        if entry.command(Role::Build).is_some() {
            self.run(entry, Role::Build, Input::default(), &mut build)?;
        }
        if build.failure.is_some() {
            self.log(entry, None, &build);
        } else {
            let Shape { size, ones } = Shape::of(&case.case.start());
            let throwaway = Case::random(size, ones, fresh_seed()?)?;
            self.attempt(entry, &NamedCase::drawn("throwaway.txt".into(), throwaway))?;
            self.launcher.freeze_cache(entry)?;
        }
        self.readied.insert(place, build.failure);
        Ok(())
    }

    fn attempt(&self, entry: &Entry, case: &NamedCase) -> Result<Attempt> {
        let mut attempt = Attempt::default();
        for role in [Role::Prepare, Role::Solver, Role::Translate] {
            if attempt.failure.is_none() && entry.command(role).is_some() {
                let stdin = &attempt.output().unwrap_or(&case.text).to_vec();
                // A translator reads the solver's output, and may need the case as well.
                let text = if role == Role::Translate { &case.text } else { stdin };
                self.run(entry, role, Input { file: Some((case, text)), stdin }, &mut attempt)?;
            }
        }
        Ok(attempt)
    }

    /// Adds the entry's command for this role to the attempt.
    fn run(&self, entry: &Entry, role: Role, input: Input, attempt: &mut Attempt) -> Result<()> {
        let limits = if role == Role::Build { self.limits.for_a_build() } else { self.limits };
        // A lone `--solver` that cannot start is a typing error, and gets no verdict.
        let is_lone = matches!(self.entries, [Entry { folder: Folder::Working, .. }]);
        match self.launcher.launch(entry, role, input, limits) {
            Ok(finished) => {
                let ending = diagnosis::ending(&finished, limits);
                attempt.failure =
                    ending.map(|ending| diagnosis::failure(entry, role, ending, Some(&finished)));
                attempt.finished.push((role, finished));
            }
            Err(error) if error.is::<StartError>() && !is_lone => {
                let ending = (Verdict::NotStarted, error.to_string());
                attempt.failure = Some(diagnosis::failure(entry, role, ending, None));
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn log(&mut self, entry: &Entry, case: Option<&str>, attempt: &Attempt) {
        let Some(logs) = &self.logs else { return };
        for (role, finished) in &attempt.finished {
            let kept = logs.keep(&entry.name, case, *role, finished);
            if self.logging.is_ok() {
                self.logging = kept;
            }
        }
    }
}

/// The outcome of an attempt whose commands all ended well.
fn judge(entry: &Entry, case: &Case, attempt: &Attempt) -> Outcome {
    let plan = attempt.output().unwrap_or_default();
    let error = match case.verify(plan) {
        Ok(steps) => return Outcome::Opened { steps },
        Err(error) => error,
    };
    // A move that is well written but does not fit the board is wrong, and not unreadable.
    let is_well_written = || {
        read_plan(&characters(plan), 1)
            .all(|line| matches!(line.mv, Ok(_) | Err(BadMove::OffBoard { .. })))
    };
    let is_unreadable = error.kind() == ErrorKind::BadMove && !is_well_written();
    let verdict = if is_unreadable { Verdict::UnreadablePlan } else { Verdict::WrongPlan };
    let cause = error.message().to_owned();
    let last = attempt.finished.last().map(|(_, last)| last);
    Outcome::Failed(diagnosis::failure(entry, Role::Solver, (verdict, cause), last))
}

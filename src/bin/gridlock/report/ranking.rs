//! The result of `check`: entries ranked by their mean score, with all that the ranks rest on.
//!
//! The fields are the keys of the stored result. One that a stored result lacks is empty.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use gridlock::Plan;
use serde::{Deserialize, Serialize};

use super::figures::{Clock, Figures, Sample};
use super::statistics::Estimate;
use super::summary::Summary;
use crate::run::memory::is_a_bound;
use crate::run::record::Run;
use crate::run::solver::{CommandLine, Solver};
use crate::seal::hashes::Algorithm;

pub const VERSION: u32 = 1;

/// The noise is told from so many groups of rounds, each of which gives a mean score of its own.
const FEWEST_GROUPS: usize = 3;
const MOST_GROUPS: usize = 6;

/// Of what a failing entry printed.
const KEPT_BYTES: usize = 4096;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ranking {
    pub version: u32,
    /// The release, and when it ran.
    pub gridlock: String,
    pub date: String,
    /// Whether no case is missing.
    pub matches: bool,
    /// The cases that matched, and those that were missing, changed or on a damaged line.
    pub cases: usize,
    pub cases_missing: usize,
    /// What each case matched, by its name and then by the algorithm.
    pub hashes: BTreeMap<String, BTreeMap<String, String>>,
    pub manifest_sha256: Vec<String>,
    /// Whether the manifest lay in the folder, so that it shows damage but not a swap.
    pub manifest_is_own: bool,
    pub clock: String,
    pub machine: String,
    pub overhead_seconds: f64,
    pub timeout_seconds: f64,
    pub memory_bytes: Option<u64>,
    pub confined: bool,
    /// Best first.
    pub ranking: Vec<Standing>,
}

/// An entry that failed on any case has no rank and no figures.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Standing {
    pub solver: String,
    pub rank: Option<usize>,
    pub score: Option<f64>,
    pub steps: Option<f64>,
    pub wall_seconds: Option<f64>,
    pub peak_bytes: Option<u64>,
    /// Whether the entry held no more memory than we did, which is as low as the system reports.
    pub peak_is_a_bound: bool,
    pub within_noise_of: Option<usize>,
    pub too_few_runs: bool,
    pub verdict: String,
    /// The first case that it failed, and the verdict.
    pub reason: Option<String>,
    /// The fewest on any case.
    pub runs: Option<usize>,
    /// By the flag that gave each.
    pub commands: BTreeMap<String, Program>,
    /// Those that it opened in every run.
    pub cases: Vec<CaseScore>,
    pub failures: Vec<Failure>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Program {
    command: String,
    /// `None` if there is no such program.
    program_sha256: Option<String>,
    /// Of each file that the command names, such as a script.
    files_sha256: BTreeMap<String, String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CaseScore {
    pub name: String,
    pub runs: usize,
    pub steps: f64,
    pub wall_seconds: f64,
    pub score: f64,
    /// That of the first run, and one for each other count of steps.
    pub plan: Option<Vec<String>>,
    pub other_plans: Vec<Vec<String>>,
    /// Of each run, without the overhead.
    pub run_steps: Vec<usize>,
    pub run_seconds: Vec<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Failure {
    pub case: String,
    /// The verdict and its cause, with the end of the entry's standard error.
    pub detail: String,
    wall_seconds: f64,
    /// The start of its standard output.
    output: String,
}

impl Program {
    fn of(command: &CommandLine) -> Result<Self> {
        let hash = |path: &std::path::Path| Algorithm::Sha256.hex_of_file(path);
        let files = command.named_files().map(|file| Ok((file.clone(), hash(file.as_ref())?)));
        let program_sha256 = command.program.as_deref().ok().map(hash).transpose()?;
        Ok(Self {
            command: command.text.clone(),
            program_sha256,
            files_sha256: files.collect::<Result<_>>()?,
        })
    }
}

impl CaseScore {
    pub fn samples(&self) -> impl Iterator<Item = Sample> {
        self.run_steps
            .iter()
            .zip(&self.run_seconds)
            .map(|(&steps, &seconds)| Sample { steps, seconds })
    }

    pub fn figures(&self) -> Figures {
        Figures { steps: self.steps, seconds: self.wall_seconds, score: self.score }
    }

    /// Works the figures out from the runs or, in a stored result that has none, the score from the rest.
    fn settle(&mut self, clock: Clock) {
        let samples = Vec::from_iter(self.samples());
        if samples.is_empty() {
            self.score = self.steps * self.wall_seconds;
        } else {
            let Figures { steps, seconds, score } = Figures::of_case(&samples, clock);
            (self.runs, self.steps, self.wall_seconds, self.score) =
                (samples.len(), steps, seconds, score);
        }
    }
}

impl Standing {
    /// An entry that has not run yet.
    pub fn of(solver: &Solver) -> Result<Self> {
        let commands = [
            ("solver", Some(&solver.command)),
            ("prepare", solver.preparer.as_ref()),
            ("translate", solver.translator.as_ref()),
        ];
        let commands = commands.into_iter().filter_map(|(flag, command)| {
            Some(Program::of(command?).map(|program| (flag.to_owned(), program)))
        });
        Ok(Self {
            solver: solver.name.clone(),
            verdict: "opened".to_owned(),
            commands: commands.collect::<Result<_>>()?,
            ..Self::default()
        })
    }

    /// Takes its own from the runs on one case.
    pub fn add(&mut self, all: &[Run]) -> Result<()> {
        let runs = Vec::from_iter(all.iter().filter(|run| run.entrant.name == self.solver));
        let Some(&last) = runs.last() else { return Ok(()) };
        let name = last.case.name.clone();
        if last.sample().is_none() {
            if self.reason.is_none() {
                self.verdict = last.verdict.name().to_owned();
                self.reason = Some(format!("{name}: {}", self.verdict));
            }
            let output = last.output.as_deref().unwrap_or_default();
            let output =
                String::from_utf8_lossy(&output[..output.len().min(KEPT_BYTES)]).into_owned();
            self.failures.push(Failure {
                case: name,
                detail: last.verdict.to_string(),
                wall_seconds: last.wall_seconds,
                output,
            });
            self.peak_bytes = None;
        } else {
            let moves =
                |text| Ok(Plan::read(text)?.to_string().lines().map(str::to_owned).collect());
            let mut plans = runs.iter().filter_map(|run| run.output.as_ref()).map(moves);
            let (plan, other_plans) = (plans.next().transpose()?, plans.collect::<Result<_>>()?);
            let (run_steps, run_seconds) = runs
                .iter()
                .filter_map(|run| run.sample())
                .map(|run| (run.steps, run.seconds))
                .unzip();
            self.cases.push(CaseScore {
                name,
                plan,
                other_plans,
                run_steps,
                run_seconds,
                ..CaseScore::default()
            });
            let peak = runs.iter().map(|run| run.peak_bytes).max();
            self.peak_bytes = self.peak_bytes.max(peak).filter(|_| self.reason.is_none());
        }
        self.peak_is_a_bound = self.peak_bytes.is_some_and(is_a_bound);
        Ok(())
    }

    fn summary(&self) -> Summary<&str> {
        Summary(self.cases.iter().map(|case| (&*case.name, case.figures())).collect())
    }

    pub fn figures(&self) -> Option<Figures> {
        Some(Figures { steps: self.steps?, seconds: self.wall_seconds?, score: self.score? })
    }

    /// Its mean score in each of some groups, to which the rounds are dealt in turn.
    fn scores_in_groups(&self, groups: usize, clock: Clock) -> Vec<f64> {
        let score = |group: usize| {
            let dealt = self
                .cases
                .iter()
                .map(|case| Vec::from_iter(case.samples().skip(group).step_by(groups)));
            Some(Summary::new(dealt.enumerate(), clock).figures()?.score)
        };
        (0..groups).filter_map(score).collect()
    }

    /// Notes whether the runs tell it from the entry before it. With too few, only the cases can.
    fn follow(&mut self, ahead: &Self, clock: Clock) {
        let groups = ahead.runs.min(self.runs).unwrap_or_default().min(MOST_GROUPS);
        let is_clear = |lead: Option<Estimate>| lead.is_some_and(Estimate::is_clearly_negative);
        self.too_few_runs = groups < FEWEST_GROUPS
            && !is_clear(ahead.summary().differences(&self.summary()).score_percent);
        let [theirs, ours] = [ahead, self].map(|entry| entry.scores_in_groups(groups, clock));
        let is_noise = groups >= FEWEST_GROUPS && !is_clear(Estimate::paired(&theirs, &ours));
        self.within_noise_of = ahead.rank.filter(|_| is_noise);
    }
}

impl Ranking {
    pub fn clock(&self) -> Clock {
        Clock::Process {
            overhead: Duration::try_from_secs_f64(self.overhead_seconds).unwrap_or_default(),
        }
    }

    /// Whether it holds every run, as one that is stored may not.
    pub fn has_runs(&self) -> bool {
        self.ranking.iter().flat_map(|entry| &entry.cases).any(|case| !case.run_steps.is_empty())
    }

    /// Works out every figure, rank and note from the runs. `check` and `verify` both do.
    pub fn settle(&mut self) {
        let (clock, has_runs) = (self.clock(), self.has_runs());
        self.matches = self.cases_missing == 0;
        for entry in &mut self.ranking {
            entry.cases.iter_mut().for_each(|case| case.settle(clock));
            let figures = entry.summary().figures().filter(|_| entry.verdict == "opened");
            entry.steps = figures.map(|all| all.steps);
            entry.wall_seconds = figures.map(|all| all.seconds);
            entry.score = figures.map(|all| all.score);
            entry.runs = entry.cases.iter().map(|case| case.runs).min();
        }
        let score = |entry: &Standing| entry.score.unwrap_or(f64::INFINITY);
        self.ranking.sort_by(|one, other| score(one).total_cmp(&score(other)));
        let mut ahead = None;
        for (entry, rank) in self.ranking.iter_mut().zip(1..) {
            entry.rank = entry.score.and(Some(rank));
            if let Some(ahead) = ahead.filter(|_| has_runs && entry.rank.is_some()) {
                entry.follow(ahead, clock);
            }
            ahead = Some(&*entry);
        }
    }
}

#[cfg(test)]
mod tests;

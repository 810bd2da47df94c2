//! Every figure, rank, verdict and note of a contest, worked out from its facts. `check` prints
//! this, and `verify` compares a stored result with it.
//!
//! The fields are the keys of the stored result.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::facts::{About, CaseRuns, Conditions, Contest, EntryRuns, FailedRun};
use crate::measure::figures::{Clock, Figures, clock_in_words};
use crate::measure::statistics::Estimate;
use crate::measure::summary::Summary;
use crate::run::verdict::Verdict;
use crate::seal::audit::Listing;

pub const VERSION: u32 = 2;

/// To judge the noise, the rounds are dealt into between `FEWEST_GROUPS` and `MOST_GROUPS` groups. Each
/// group gives an entry a mean score of its own.
const FEWEST_GROUPS: usize = 3;
const MOST_GROUPS: usize = 6;

#[derive(Serialize)]
pub struct Ranking<'a> {
    version: u32,
    #[serde(flatten)]
    pub conditions: &'a Conditions,
    pub cut_short: bool,
    /// True if no case is missing.
    pub matches: bool,
    /// The count of cases that matched. `cases_missing` counts those that were missing, changed or on a
    /// damaged line.
    pub cases: usize,
    pub cases_missing: usize,
    #[serde(flatten)]
    pub listing: &'a Listing,
    rounds: &'a BTreeMap<String, u32>,
    pub clock: String,
    /// True if every entry ran confined.
    pub confined: bool,
    /// The entries, best first.
    pub ranking: Vec<RankedEntry<'a>>,
}

/// An entry that did not open every case has no rank and no figures.
#[derive(Serialize)]
pub struct RankedEntry<'a> {
    #[serde(flatten)]
    pub about: &'a About,
    pub rank: Option<usize>,
    score: Option<f64>,
    steps: Option<f64>,
    wall_seconds: Option<f64>,
    pub peak_bytes: Option<u64>,
    pub peak_is_a_bound: bool,
    pub within_noise_of: Option<usize>,
    pub too_few_runs: bool,
    pub verdict: EntryVerdict,
    /// The first case that the entry failed, with the verdict on it.
    pub reason: Option<String>,
    /// The fewest runs that the entry had on any case.
    pub runs: Option<usize>,
    pub cases: Vec<CaseScore<'a>>,
    pub failures: &'a [FailedRun],
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum EntryVerdict {
    Opened,
    /// The entry had not failed when a signal ended the contest.
    CutShort,
    /// The verdict on the first case that the entry failed.
    #[serde(untagged)]
    Failed(Verdict),
}

impl fmt::Display for EntryVerdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

#[derive(Serialize)]
pub struct CaseScore<'a> {
    #[serde(flatten)]
    pub facts: &'a CaseRuns,
    pub runs: usize,
    #[serde(flatten)]
    pub figures: Figures,
    /// The 95% interval of the median time, if there are runs enough.
    #[serde(skip)]
    pub interval: Option<(f64, f64)>,
}

impl<'a> Ranking<'a> {
    /// Ranks a contest, in which each of an entry's cases must have at least one run.
    pub fn of(contest: &'a Contest) -> Self {
        let Contest { conditions, listing, rounds, cut_short, entries } = contest;
        let clock = Clock::Process { overhead: conditions.setup.overhead() };
        let mut ranking =
            Vec::from_iter(entries.iter().map(|entry| RankedEntry::of(entry, *cut_short, clock)));
        rank(&mut ranking, clock);
        Self {
            version: VERSION,
            conditions,
            cut_short: *cut_short,
            matches: listing.missing() == 0,
            cases: listing.hashes.len(),
            cases_missing: listing.missing(),
            listing,
            rounds,
            clock: clock_in_words(conditions.setup.overhead()),
            confined: !entries.is_empty() && entries.iter().all(|entry| entry.about.confined),
            ranking,
        }
    }
}

/// Sorts the entries by their scores, and gives each its rank and its note on noise.
fn rank(entries: &mut [RankedEntry], clock: Clock) {
    let score = |entry: &RankedEntry| entry.score.unwrap_or(f64::INFINITY);
    entries.sort_by(|one, other| score(one).total_cmp(&score(other)));
    let mut ahead = None;
    for (entry, rank) in entries.iter_mut().filter(|entry| entry.score.is_some()).zip(1..) {
        entry.rank = Some(rank);
        if let Some(ahead) = ahead {
            entry.note_noise(ahead, clock);
        }
        ahead = Some(&*entry);
    }
}

impl<'a> CaseScore<'a> {
    fn of(facts: &'a CaseRuns, clock: Clock) -> Self {
        let samples = Vec::from_iter(facts.samples());
        let seconds = samples.iter().map(|&run| Figures::of_case(&[run], clock).seconds);
        let interval =
            Estimate::median(&Vec::from_iter(seconds)).and_then(|median| median.interval);
        Self { facts, runs: samples.len(), figures: Figures::of_case(&samples, clock), interval }
    }
}

fn summary<'a>(cases: &[CaseScore<'a>]) -> Summary<&'a str> {
    Summary(cases.iter().map(|case| (&*case.facts.name, case.figures)).collect())
}

impl<'a> RankedEntry<'a> {
    /// The entry's figures and verdict. Its rank and its note on noise are added later.
    fn of(entry: &'a EntryRuns, cut_short: bool, clock: Clock) -> Self {
        let first_failure = entry.failures.first();
        let verdict = match first_failure {
            Some(run) => EntryVerdict::Failed(run.failure.verdict),
            None if cut_short => EntryVerdict::CutShort,
            None => EntryVerdict::Opened,
        };
        let cases = Vec::from_iter(entry.cases.iter().map(|case| CaseScore::of(case, clock)));
        let figures = summary(&cases).figures().filter(|_| verdict == EntryVerdict::Opened);
        Self {
            about: &entry.about,
            rank: None,
            score: figures.map(|all| all.score),
            steps: figures.map(|all| all.steps),
            wall_seconds: figures.map(|all| all.seconds),
            peak_bytes: entry.peak_bytes.filter(|_| first_failure.is_none()),
            peak_is_a_bound: entry.peak_is_a_bound && first_failure.is_none(),
            within_noise_of: None,
            too_few_runs: false,
            verdict,
            reason: first_failure.map(|run| format!("{}: {verdict}", run.case)),
            runs: cases.iter().map(|case| case.runs).min(),
            cases,
            failures: &entry.failures,
        }
    }

    pub fn figures(&self) -> Option<Figures> {
        Some(Figures { steps: self.steps?, seconds: self.wall_seconds?, score: self.score? })
    }

    /// The entry's mean score in each of this number of `groups`, to which the rounds are dealt in
    /// turn.
    fn scores_in_groups(&self, groups: usize, clock: Clock) -> Vec<f64> {
        let score = |group: usize| {
            let dealt =
                |case: &CaseScore| Vec::from_iter(case.facts.samples().skip(group).step_by(groups));
            Some(Summary::new(self.cases.iter().map(dealt).enumerate(), clock).figures()?.score)
        };
        (0..groups).filter_map(score).collect()
    }

    /// Notes whether the runs tell this entry from the one `ahead` of it. With too few runs for groups,
    /// the entries are compared case by case instead.
    ///
    /// `bench` makes the same test, [`Estimate::is_noise`], on other samples. It asks whether a solver is
    /// better on cases like these, and so pairs the cases. A contest asks only about these very cases,
    /// whose noise is that of the times, and so pairs groups of rounds.
    fn note_noise(&mut self, ahead: &Self, clock: Clock) {
        let groups = ahead.runs.min(self.runs).unwrap_or_default().min(MOST_GROUPS);
        let is_clear = |lead: Option<Estimate>| lead.is_some_and(Estimate::is_clearly_negative);
        if groups < FEWEST_GROUPS {
            let by_cases = summary(&ahead.cases).differences(&summary(&self.cases));
            self.too_few_runs = !is_clear(by_cases.score_percent);
        } else {
            let [theirs, ours] = [ahead, self].map(|entry| entry.scores_in_groups(groups, clock));
            self.within_noise_of =
                ahead.rank.filter(|_| !is_clear(Estimate::paired(&theirs, &ours)));
        }
    }
}

#[cfg(test)]
mod tests;

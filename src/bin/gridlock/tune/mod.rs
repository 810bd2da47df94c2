//! Tunes the heuristics: a `descent` on some cases, and then a `verdict` on others.

mod descent;
pub mod job;
pub mod output;
pub mod verdict;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use gridlock::config::Values;
use gridlock::generate::FAMILIES;
use gridlock::{Case, Heuristics, Search};

use crate::cases::{Recipe, Target};
use crate::journal::Journal;
use crate::measure::figures::Clock;
use crate::system::{progress, signals};
use crate::trials::Trials;
use descent::{BATCH, Descent};
use job::{Aim, Job, Round};
use verdict::Comparison;

/// This share of the time is kept to try the winner on unseen cases of the job's own kind, and
/// `OTHER_FAMILY` is kept for each other family.
const CONFIRMING: f64 = 0.12;
const OTHER_FAMILY: f64 = 0.02;
const MOST_UNSEEN: usize = 50_000;
/// A tuning has about this many rounds, and a kill loses at most one.
const ROUNDS: u32 = 50;
const LONGEST_ROUND_SECONDS: f64 = 10.0;
/// Each round has this many seeds of its own, and the unseen cases have the seeds from `UNSEEN` on.
const SEEDS_A_ROUND: u64 = 1 << 24;
const UNSEEN: u64 = SEEDS_A_JOB / 2;
/// Each value of `--seed` has this many seeds of cases, which never include the small seeds that
/// reports use.
const SEEDS_A_JOB: u64 = 1 << 40;
/// One in this many of a folder's cases is kept unseen.
const UNSEEN_ONE_IN: usize = 4;
/// With fewer cases than this, the unseen ones would be too few for an interval.
pub const FEWEST_CASES: usize = 2 * UNSEEN_ONE_IN;

pub struct Tuner<'a> {
    pub job: Job,
    pub aim: Aim,
    pub trials: Trials,
    pub recipe: &'a Recipe,
    /// The cases of `--cases`. If there are none, the cases are drawn by the recipe.
    pub folder: &'a [Case],
}

pub struct Tuned {
    pub start: Values,
    pub winner: Values,
    /// The winner against the start: on the job's own kind of case, and then on the other families.
    pub comparisons: Vec<Comparison>,
}

impl Tuner<'_> {
    /// Goes on from the journal's last round, and confirms the winner. `time` counts the kept rounds too.
    pub fn tune(&self, journal: &mut Journal<Round>, time: Duration) -> Result<Tuned> {
        let start = Heuristics::read(&self.aim.start)?.over(self.aim.effort().base());
        let kept = journal.records.last().map_or("", |round| &round.champion);
        let mut descent = Descent::new(&self.aim, start, Heuristics::read(kept)?.over(start));
        let (monitor, began) = (signals::monitor(), Instant::now());
        let earlier = job::seconds(&journal.records);
        let spent = || earlier + began.elapsed().as_secs_f64();
        let (time, bar) = (time.as_secs_f64(), progress::bar(Some(time.as_millis() as u64)));
        let is_past = |limit: f64| {
            bar.set_position((spent() * 1e3) as u64);
            spent() >= limit || monitor.is_cancelled()
        };

        let others = self.other_families();
        let until = time * (1.0 - CONFIRMING - OTHER_FAMILY * others.len() as f64);
        let (unseen, seen) = self.piles();
        let case = |seed: u64| match seen.len() as u64 {
            0 => self.recipe.draw(seed),
            count => Ok(seen[(seed % count) as usize].clone()),
        };
        while !is_past(until) {
            let mut seed = self.first_seed() + journal.records.len() as u64 * SEEDS_A_ROUND;
            let (before, length) = (spent(), (time / f64::from(ROUNDS)).min(LONGEST_ROUND_SECONDS));
            while !is_past(until.min(before + length)) {
                descent
                    .step(&self.trials, (seed, case), 1.0 - spent() / until, || is_past(until))?;
                seed += BATCH as u64;
            }
            journal.append(self.round(descent.champion(), spent() - before))?;
        }

        let (winner, mut comparisons) = (descent.champion(), Vec::new());
        let own = (self.recipe, &unseen[..], CONFIRMING);
        let kinds =
            [own].into_iter().chain(others.iter().map(|other| (other, &[][..], OTHER_FAMILY)));
        for (recipe, folder, share) in kinds.filter(|_| winner != start) {
            let until = spent() + time * share;
            comparisons.extend(self.compare([winner, start], recipe, folder, || is_past(until))?);
            if comparisons.is_empty() {
                break;
            }
        }
        bar.finish_and_clear();
        ensure!(!monitor.is_cancelled(), "interrupted; the same command resumes");
        Ok(Tuned { start, winner, comparisons })
    }

    pub fn round(&self, champion: Values, seconds: f64) -> Round {
        let (job, aim) = (self.job.clone(), Some(self.aim.clone()));
        Round { job, aim, champion: without_comments(champion.into()), seconds, has_written: false }
    }

    fn first_seed(&self) -> u64 {
        (u64::from(self.job.seed) + 1) * SEEDS_A_JOB
    }

    /// The folder's cases that are kept unseen, and the others.
    fn piles(&self) -> (Vec<&Case>, Vec<&Case>) {
        let mut places = 1_usize..;
        self.folder
            .iter()
            .partition(|_| places.next().is_some_and(|place| place % UNSEEN_ONE_IN == 0))
    }

    /// The kinds of target that the judge may swap in.
    fn other_families(&self) -> Vec<Recipe> {
        let of = |&family| Recipe { shape: self.job.shape, target: Target::Family(family) };
        let all = FAMILIES[..4].iter().map(of);
        all.filter(|recipe| self.folder.is_empty() && recipe.family() != self.job.family).collect()
    }

    /// The winner against the start on cases that no round has met, if any are finished in time.
    fn compare(
        &self,
        pair: [Values; 2],
        recipe: &Recipe,
        folder: &[&Case],
        is_due: impl Fn() -> bool,
    ) -> Result<Option<Comparison>> {
        let heat = |number: usize| {
            let drawn = || recipe.draw(self.first_seed() + UNSEEN + number as u64);
            let case = folder.get(number).map_or_else(drawn, |&case| Ok(case.clone()))?;
            let search = |values: Values| Search::new(self.aim.effort()).heuristics(values.into());
            Ok(pair.map(|values| (search(values), case.clone())).into())
        };
        let (count, kind) = match folder.len() {
            0 => (MOST_UNSEEN, recipe.family()),
            count => (count, "the folder".to_owned()),
        };
        let tried = self.trials.run(count, heat, |_| is_due())?;
        Ok(Comparison::new(kind, &tried, Clock::Planning { overhead: self.aim.overhead }))
    }
}

/// A config that is short enough to keep for every round.
pub fn without_comments(config: Heuristics) -> String {
    let text = config.to_string();
    text.split_inclusive('\n').filter(|line| !line.starts_with(['#', '\n'])).collect()
}

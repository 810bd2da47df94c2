//! Tunes the table of heuristics by racing.
//!
//! Each round, the champion meets some variations of itself on fresh cases, a batch at a time.
//! All meet the same cases, and one that is clearly behind the leader drops out. The best of so
//! many is often just the luckiest, so it must then beat the champion alone, on further cases.

use std::ops::Range;

use anyhow::Result;
use gridlock_core::generate::Generator;
use gridlock_core::{Case, Effort, Search, Wrapper};
use gridlock_kernel::heuristics::{Heuristics, SETTINGS};

use super::job::Job;
use super::trials::Trials;
use crate::cases::Recipe;
use crate::report::figures::{Clock, Figures};
use crate::report::statistics::{Estimate, TAIL, differences};

const CHALLENGERS: usize = 15;
/// The cases of a stage's first batch. Each later batch doubles the cases met.
const FIRST_BATCH: usize = 24;
const BATCHES: u32 = 7;
const CASES_A_STAGE: usize = FIRST_BATCH << (BATCHES - 1);
/// Each stage takes its cases from seeds of its own, and the confirmation from these, beyond them all.
const UNSEEN: u64 = 1 << 39;
/// A folder's cases are dealt into so many piles: two to race on, one for rematches, one to confirm.
const PILES: usize = 4;
/// With fewer, some pile could give no interval.
pub const FEWEST_CASES: usize = 2 * PILES;

/// A part of the tuning that has cases of its own. The first two are of a round.
#[derive(Clone, Copy)]
enum Stage {
    Race(u64),
    Rematch(u64),
    Confirmation,
}

/// Settings, and their objective on each case so far. Lower is better.
type Contender = (Heuristics, Vec<f64>);

/// The batches of a stage with so many cases.
fn batches(cases: usize) -> impl Iterator<Item = Range<usize>> {
    let end = move |batch: u32| (FIRST_BATCH << batch).min(cases);
    (0..BATCHES)
        .map(move |batch| batch.checked_sub(1).map_or(0, end)..end(batch))
        .filter(|batch| !batch.is_empty())
}

pub struct Tuner<'a> {
    pub job: &'a Job,
    pub trials: Trials,
    pub recipe: &'a Recipe,
    /// Without any, the cases are drawn.
    pub folder: &'a [Case],
}

impl Tuner<'_> {
    /// The champion with a few settings moved, by strides that are fine or coarse.
    fn vary(&self, champion: Heuristics, random: &mut Generator) -> Heuristics {
        let open = self.job.open();
        (0..=random.below(3)).fold(champion, |varied, _| {
            let index = open[random.below(open.len())];
            let (min, max) = (SETTINGS[index].min, SETTINGS[index].max);
            let longest = ((max - min) >> (1 + random.below(6))).max(1);
            let stride = (1 + random.below(longest as usize) as i32) * [1, -1][random.below(2)];
            varied.with(index, (varied.values()[index] + stride).clamp(min, max))
        })
    }

    /// The folder's cases for a stage.
    fn pile(&self, stage: Stage) -> Vec<&Case> {
        let piles = match stage {
            Stage::Race(_) => 0..2,
            Stage::Rematch(_) => 2..3,
            Stage::Confirmation => 3..PILES,
        };
        self.folder
            .iter()
            .enumerate()
            .filter(|(index, _)| piles.contains(&(index % PILES)))
            .map(|(_, case)| case)
            .collect()
    }

    fn cases(&self, stage: Stage) -> usize {
        match stage {
            _ if !self.folder.is_empty() => self.pile(stage).len(),
            Stage::Confirmation => 4 * CASES_A_STAGE,
            _ => CASES_A_STAGE,
        }
    }

    /// Adds each contender's objective on some of a stage's cases, and says whether all were finished.
    fn try_batch(
        &self,
        field: &mut [Contender],
        stage: Stage,
        batch: Range<usize>,
        is_due: &impl Fn() -> bool,
    ) -> Result<bool> {
        let (job, pile) = (self.job, self.pile(stage));
        let first = match stage {
            Stage::Race(round) => 2 * round * CASES_A_STAGE as u64,
            Stage::Rematch(round) => (2 * round + 1) * CASES_A_STAGE as u64,
            Stage::Confirmation => UNSEEN,
        } + batch.start as u64;
        let case = |number: usize| match (first + number as u64, pile.len() as u64) {
            (place, 0) => self.recipe.draw(job.first_seed().wrapping_add(place)),
            (place, cases) => Ok(pile[(place % cases) as usize].clone()),
        };
        let effort = job
            .overhead
            .filter(|_| job.by_score)
            .map_or(Effort::Beam(job.beam.get()), Effort::Score);
        let search = |(heuristics, _): &Contender| {
            Search::new(effort).heuristics(Wrapper::wrap(*heuristics))
        };
        let searches: Vec<_> = field.iter().map(search).collect();
        let tried = self.trials.run(&searches, (batch.len(), case), |_| is_due())?;
        for (_, trials) in &tried {
            for ((_, values), trial) in field.iter_mut().zip(trials) {
                let score =
                    |overhead| Figures::of_case(&[*trial], Clock::Planning { overhead }).score;
                values.push(job.overhead.map_or(trial.steps as f64, score));
            }
        }
        Ok(tried.len() == batch.len() && !is_due())
    }

    /// The winner of a round, or `None` if `is_due` cut it short.
    pub fn race(
        &self,
        champion: Heuristics,
        round: u64,
        is_due: impl Fn() -> bool,
    ) -> Result<Option<Heuristics>> {
        let mut random = Generator::from_seed(!self.job.first_seed().wrapping_add(round));
        let mut field = vec![(champion, Vec::new())];
        for challenger in (0..CHALLENGERS).map(|_| self.vary(champion, &mut random)) {
            if field.iter().all(|(contender, _)| *contender != challenger) {
                field.push((challenger, Vec::new()));
            }
        }
        for (number, batch) in batches(self.cases(Stage::Race(round))).enumerate() {
            if !self.try_batch(&mut field, Stage::Race(round), batch, &is_due)? {
                return Ok(None);
            }
            field.sort_by(|(_, one), (_, other)| {
                one.iter().sum::<f64>().total_cmp(&other.iter().sum())
            });
            let leader = field[0].1.clone();
            field.retain(|(_, values)| {
                Estimate::paired(values, &leader).is_some_and(Estimate::is_noise)
            });
            if field.iter().all(|(contender, _)| *contender != champion) {
                return self.rematch([field[0].0, champion], round, is_due);
            } else if field.len() == 1 {
                break;
            }
            // Ties would use up the time, so the field narrows even without clear losers.
            let (room, mut place) = ((CHALLENGERS >> (number / 2)).max(2), 0);
            field.retain(|(contender, _)| {
                place += 1;
                place <= room || *contender == champion
            });
        }
        Ok(Some(champion))
    }

    /// The challenger if it is clearly the better, and otherwise the champion.
    fn rematch(
        &self,
        pair: [Heuristics; 2],
        round: u64,
        is_due: impl Fn() -> bool,
    ) -> Result<Option<Heuristics>> {
        let mut field = pair.map(|contender| (contender, Vec::new()));
        for batch in batches(self.cases(Stage::Rematch(round))) {
            if !self.try_batch(&mut field, Stage::Rematch(round), batch, &is_due)? {
                return Ok(None);
            }
            if let Some(has_won) = look(&differences(&field[0].1, &field[1].1)) {
                return Ok(Some(pair[usize::from(!has_won)]));
            }
        }
        Ok(Some(pair[1]))
    }

    /// How much worse the winner is than each rival, in per cent, on cases that no round has met;
    /// and how many cases were finished before `is_due`.
    pub fn confirm(
        &self,
        winner: Heuristics,
        rivals: [Heuristics; 2],
        is_due: impl Fn() -> bool,
    ) -> Result<([Option<Estimate>; 2], usize)> {
        let mut field = [winner, rivals[0], rivals[1]].map(|contender| (contender, Vec::new()));
        self.try_batch(
            &mut field,
            Stage::Confirmation,
            0..self.cases(Stage::Confirmation),
            &is_due,
        )?;
        let [ours, rivals @ ..] = field.map(|(_, values)| values);
        Ok((rivals.map(|theirs| Estimate::paired_percent(&ours, &theirs)), ours.len()))
    }
}

/// Whether a challenger with these losses has won its rematch, once that is clear. Every look is a
/// chance to be fooled, so they share the 2.5% that one would have.
fn look(losses: &[f64]) -> Option<bool> {
    let loss = Estimate::mean(losses, TAIL / f64::from(BATCHES))?;
    (!loss.is_noise()).then_some(loss.value < 0.0)
}

#[cfg(test)]
mod tests {
    use std::num::NonZero;

    use super::*;
    use crate::cases::Shape;

    fn greedy_job() -> Job {
        Job {
            overhead: None,
            beam: NonZero::<usize>::MIN,
            by_score: false,
            shape: Shape { size: 8, ones: 16 },
            family: "random".into(),
            cases: None,
            seed: 0,
            keys: Vec::new(),
            start: String::new(),
        }
    }

    #[test]
    fn a_challenger_takes_over_only_if_it_wins_the_rematch() {
        let job = greedy_job();
        let recipe = &Recipe {
            shape: job.shape,
            target: crate::cases::Target::Family(gridlock_core::Family::Random),
        };
        let tuner =
            Tuner { recipe, job: &job, trials: Trials::new(2, 1 << 30).unwrap(), folder: &[] };
        let good = Heuristics::DEFAULT;
        let (bad, equal) =
            (Heuristics { edges: 1, ends: 1, ..good }, Heuristics { noise: 0, ..good });
        for pair in [[good, bad], [bad, good], [equal, good]] {
            assert_eq!(tuner.rematch(pair, 0, || false).unwrap(), Some(good));
        }
    }

    #[test]
    fn an_equal_challenger_is_seldom_promoted() {
        let mut random = Generator::from_seed(1);
        let mut is_promoted = |_: &usize| {
            let losses: Vec<_> = (0..CASES_A_STAGE).map(|_| random.below(5) as f64 - 2.0).collect();
            batches(CASES_A_STAGE).find_map(|batch| look(&losses[..batch.end])) == Some(true)
        };
        assert!((1..=25).contains(&(0..1000).filter(&mut is_promoted).count()));
    }

    #[test]
    fn a_job_reads_just_the_settings_that_change_its_plans() {
        let cases: Vec<_> = (0..12).map(|seed| Case::random(16, 64, seed).unwrap()).collect();
        let job = greedy_job();
        let plans = |heuristics| {
            let search = Search::new(Effort::Beam(1)).heuristics(Wrapper::wrap(heuristics));
            cases.iter().map(|case| search.run(case).unwrap()).collect::<Vec<_>>()
        };
        for (index, setting) in SETTINGS.iter().enumerate() {
            let [least, most] = [setting.min, setting.max]
                .map(|value| plans(Heuristics::DEFAULT.with(index, value)));
            assert_eq!(least != most, job.reads(index), "{}", setting.name);
        }
    }
}

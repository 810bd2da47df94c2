//! Tunes the table of heuristics by racing.
//!
//! Each round, the champion meets some variations of itself on fresh cases, a batch at a time.
//! All meet the same cases, and one that is clearly behind the leader drops out. The best of so
//! many is often just the luckiest, so it must then beat the champion alone, on further cases.

use std::num::NonZero;
use std::time::{Duration, Instant};

use gridlock_kernel::dial::SHELL;
use gridlock_kernel::heuristics::{Heuristics, SETTINGS};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::journal::Entry;
use super::statistics::Estimate;
use crate::generate::{Generator, Shape};
use crate::search::{self, Options, SearchError, config};

const CHALLENGERS: usize = 15;
/// The cases of a round's first batch. Each later batch doubles the cases met.
const FIRST_BATCH: u64 = 24;
const BATCHES: u32 = 7;
/// Rounds take their cases from disjoint ranges of seeds, and the confirmation from one beyond them all.
/// The second half of a round's range is for its rematch.
const SEEDS_A_ROUND: u64 = FIRST_BATCH << BATCHES;
const UNSEEN: u64 = 1 << 39;

/// Settings, and their objective on each case so far.
type Entrant = (Heuristics, Vec<f64>);

/// What is being tuned. A journal resumes only the same job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    /// With an overhead, the objective is steps × (planning time + overhead). Without, it is steps.
    pub overhead: Option<Duration>,
    pub beam: NonZero<usize>,
    /// Whether the effort is not `beam` but the score's choice, on a clock that adds the overhead
    /// to a shell's. Jobs of the first releases never were.
    #[serde(default)]
    pub by_score: bool,
    pub shape: Shape,
    pub seed: u32,
    /// The keys that may change.
    pub keys: Vec<String>,
    /// The config to start from.
    pub start: String,
}

/// A finished round.
#[derive(Debug, Serialize, Deserialize)]
pub struct Round {
    pub job: Job,
    /// The champion's config.
    pub champion: String,
    pub seconds: f64,
}

impl Entry for Round {
    const FORMAT: &str = "gridlock-tune";
    const VERSION: u32 = 1;
}

impl Job {
    /// Whether the command that asks for this job is the one that began the kept one.
    ///
    /// A release with fewer keys had other defaults too. So of its start, only the settings that
    /// this one moves from today's defaults must agree.
    pub fn continues(&self, kept: &Self) -> bool {
        let knew = |key: &str| kept.start.contains(&format!("\n{key} = "));
        if SETTINGS.iter().all(|setting| knew(&config::key(setting))) {
            return self == kept;
        }
        let [Ok(asked), Ok(began)] = [self, kept].map(|job| config::read(job.start.as_bytes()))
        else {
            return false;
        };
        let mut values = SETTINGS.iter().zip(asked.values().into_iter().zip(began.values()));
        let keys = self.keys.iter().filter(|key| knew(key)).cloned().collect();
        values.all(|(setting, (asked, began))| asked == began || asked == setting.default)
            && *kept == Self { keys, by_score: false, start: kept.start.clone(), ..self.clone() }
    }

    fn first_seed(&self) -> u64 {
        (u64::from(self.seed) + 1) << 40
    }

    /// Adds each entrant's objective on a batch of cases to its values. Lower is better.
    fn try_batch(&self, entrants: &mut [Entrant], first: u64) -> Result<(), SearchError> {
        let seeds = first..first + FIRST_BATCH;
        let on_case = |seed: u64| {
            let case = Generator::from_seed(self.first_seed().wrapping_add(seed)).case(self.shape);
            let mut values = vec![0.0; entrants.len()];
            // The first run on a case is the slowest, so the entrants take turns at it.
            for index in (0..entrants.len()).map(|turn| (turn + seed as usize) % entrants.len()) {
                let options = Options {
                    heuristics: entrants[index].0,
                    beam: (!self.by_score).then_some(self.beam),
                    overhead: self.overhead.unwrap_or_default(),
                    threads: NonZero::new(1),
                    ..Options::default()
                };
                let began = Instant::now();
                let steps = search::solve_now(&case, &options)?.plan.len() as f64;
                let shell = if self.by_score { SHELL } else { Duration::ZERO };
                let millis = |overhead| (began.elapsed() + shell + overhead).as_secs_f64() * 1e3;
                values[index] = steps * self.overhead.map_or(1.0, millis);
            }
            Ok(values)
        };
        // Timed trials never compete for a core.
        let by_case: Result<Vec<_>, _> = if self.overhead.is_some() {
            seeds.map(on_case).collect()
        } else {
            seeds.into_par_iter().map(on_case).collect()
        };
        for fresh in by_case? {
            entrants.iter_mut().zip(fresh).for_each(|((_, values), fresh)| values.push(fresh));
        }
        Ok(())
    }

    /// The champion with a few settings moved, by steps that are fine or coarse.
    fn vary(&self, champion: Heuristics, random: &mut Generator) -> Heuristics {
        let mut values = champion.values();
        let open: Vec<_> = (0..SETTINGS.len())
            .filter(|&index| self.keys.contains(&config::key(&SETTINGS[index])))
            .collect();
        for _ in 0..=random.below(3) {
            let index = open[random.below(open.len())];
            let (min, max) = (SETTINGS[index].min, SETTINGS[index].max);
            let longest = ((max - min) >> (1 + random.below(6))).max(1);
            let stride = 1 + random.below(longest as usize) as i32;
            let moved =
                if random.below(2) == 0 { values[index] + stride } else { values[index] - stride };
            values[index] = moved.clamp(min, max);
        }
        Heuristics::from_values(values)
    }

    /// The winner of a round, or `None` if `is_due` cut it short.
    pub fn race(
        &self,
        champion: Heuristics,
        round: u64,
        is_due: impl Fn() -> bool,
    ) -> Result<Option<Heuristics>, SearchError> {
        let mut random = Generator::from_seed(!self.first_seed().wrapping_add(round));
        let mut field = vec![(champion, Vec::new())];
        for challenger in (0..CHALLENGERS).map(|_| self.vary(champion, &mut random)) {
            if field.iter().all(|(entrant, _)| *entrant != challenger) {
                field.push((challenger, Vec::new()));
            }
        }
        let mut seed = round * SEEDS_A_ROUND;
        for batch in 0..BATCHES {
            while seed < round * SEEDS_A_ROUND + (FIRST_BATCH << batch) {
                if is_due() {
                    return Ok(None);
                }
                self.try_batch(&mut field, seed)?;
                seed += FIRST_BATCH;
            }
            field.sort_by(|(_, one), (_, other)| {
                one.iter().sum::<f64>().total_cmp(&other.iter().sum())
            });
            let leader = field[0].1.clone();
            field.retain(|(_, values)| {
                Estimate::paired(values, &leader).is_some_and(Estimate::is_noise)
            });
            if field.iter().all(|(entrant, _)| *entrant != champion) {
                return self.rematch([field[0].0, champion], round, is_due);
            } else if field.len() == 1 {
                break;
            }
            // Ties would use up the time, so the field narrows even without clear losers.
            let room = (CHALLENGERS >> (batch / 2)).max(2);
            let mut place = 0;
            field.retain(|(entrant, _)| {
                place += 1;
                place <= room || *entrant == champion
            });
        }
        Ok(Some(champion))
    }

    /// The challenger if it is clearly the better, and otherwise the champion.
    fn rematch(
        &self,
        pair @ [challenger, champion]: [Heuristics; 2],
        round: u64,
        is_due: impl Fn() -> bool,
    ) -> Result<Option<Heuristics>, SearchError> {
        let first = round * SEEDS_A_ROUND + SEEDS_A_ROUND / 2;
        let mut field = pair.map(|entrant| (entrant, Vec::new()));
        for batch in 0..SEEDS_A_ROUND / 2 / FIRST_BATCH {
            if is_due() {
                return Ok(None);
            }
            self.try_batch(&mut field, first + batch * FIRST_BATCH)?;
            // Every look is a chance to be fooled, so there is one only when the cases have doubled.
            if (batch + 1).is_power_of_two()
                && let Some(loss) = Estimate::paired(&field[0].1, &field[1].1)
                && !loss.is_noise()
            {
                return Ok(Some(if loss.value < 0.0 { challenger } else { champion }));
            }
        }
        Ok(Some(champion))
    }

    /// How much worse the winner is than each rival, in per cent, on cases that no round has met;
    /// and how many cases that took before `is_due`.
    pub fn confirm(
        &self,
        winner: Heuristics,
        rivals: [Heuristics; 2],
        is_due: impl Fn() -> bool,
    ) -> Result<([Estimate; 2], usize), SearchError> {
        let mut field = [winner, rivals[0], rivals[1]].map(|entrant| (entrant, Vec::new()));
        for first in (UNSEEN..UNSEEN + 2 * SEEDS_A_ROUND).step_by(FIRST_BATCH as usize) {
            self.try_batch(&mut field, first)?;
            if is_due() {
                break;
            }
        }
        let values = field.map(|(_, values)| values);
        let against = |rival: &Vec<f64>| {
            let base = Estimate::mean(rival).expect("a batch was run").value.max(f64::MIN_POSITIVE);
            Estimate::paired(&values[0], rival).expect("a batch was run").scaled(100.0 / base)
        };
        Ok(([against(&values[1]), against(&values[2])], values[0].len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_challenger_takes_over_only_if_it_wins_the_rematch() {
        let job = Job {
            overhead: None,
            beam: NonZero::<usize>::MIN,
            by_score: false,
            shape: Shape { size: 8, ones: 16 },
            seed: 0,
            keys: Vec::new(),
            start: String::new(),
        };
        let good = Heuristics::DEFAULT;
        let (bad, equal) =
            (Heuristics { edges: 1, ends: 1, ..good }, Heuristics { noise: 0, ..good });
        for pair in [[good, bad], [bad, good], [equal, good]] {
            assert_eq!(job.rematch(pair, 0, || false).unwrap(), Some(good));
        }
    }
}

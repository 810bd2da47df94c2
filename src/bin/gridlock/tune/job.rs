//! What a tuning is asked to do, and what its journal keeps.

use std::num::NonZero;
use std::time::Duration;

use gridlock::config::{KEYS, ReadBy};
use gridlock::generate::Shape;
use gridlock::{Effort, Family};
use gridlock_kernel::board::tile::TILE;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::journal::Record;

/// The cases of a tuning. A journal resumes only a job with the same cases.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    /// The shape of the drawn cases, or of a folder's largest.
    pub shape: Shape,
    pub family: String,
    /// A digest of the folder's cases, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cases: Option<String>,
    pub seed: u32,
}

/// What a tuning looks for, and where it starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    pub overhead: Duration,
    /// With a width, the aim is fewer steps in no more time. Without one, the aim is a lower score.
    pub beam: Option<NonZero<usize>>,
    /// The keys that may change.
    pub keys: Vec<String>,
    /// The user's changes to the set of settings that the effort picks, as a config.
    pub start: String,
}

/// A finished round.
#[derive(Debug, Serialize, Deserialize)]
pub struct Round {
    pub job: Job,
    /// The round's aim. A round of version 1 has none, and a tuning with any aim may go on from its
    /// champion.
    pub aim: Option<Aim>,
    /// The config that the round ended with.
    pub champion: String,
    pub seconds: f64,
    /// Whether the output may have been written after this round.
    pub has_written: bool,
}

impl Record for Round {
    const FORMAT: &str = "gridlock-tune";
    const VERSION: u32 = 2;

    fn migrate(rounds: &mut [Map<String, Value>]) {
        for round in rounds {
            // Version 1 had other objectives, so it has no aim. It did not say when it wrote its output.
            let is_first_version = round["version"] == 1;
            round.entry("has_written").or_insert(is_first_version.into());
            if let Some(Value::Object(job)) = round.get_mut("job") {
                job.entry("family").or_insert(Family::Random.name().into());
            }
        }
    }
}

pub fn seconds(rounds: &[Round]) -> f64 {
    rounds.iter().fold(0.0, |sum, round| sum + round.seconds)
}

impl Aim {
    pub fn effort(&self) -> Effort {
        self.beam.map_or(Effort::Score(self.overhead), |width| Effort::Beam(width.get()))
    }

    /// True if this aim's trials, on boards of this `size`, read the key at this `place` of the table.
    pub fn reads(&self, place: usize, size: usize) -> bool {
        match KEYS[place].read_by {
            ReadBy::Every => true,
            ReadBy::Beam => self.beam.is_none_or(|width| width.get() > 1),
            ReadBy::Score => self.beam.is_none() && size <= TILE,
            ReadBy::LargeScore => self.beam.is_none() && size > TILE,
            ReadBy::Rows => self.beam.is_some() && size > TILE,
            ReadBy::Restarts => false,
        }
    }

    /// The places in the table of the keys that may change.
    pub fn open(&self) -> Vec<usize> {
        (0..KEYS.len())
            .filter(|&place| self.keys.iter().any(|key| key == KEYS[place].name))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use gridlock::{Case, Heuristics, Search};

    use super::*;

    #[test]
    fn a_tuning_reads_just_the_settings_that_change_its_plans() {
        let cases: Vec<_> =
            (0..30).map(|seed| Case::of_family(Family::Mixed, 16, 64, seed).unwrap()).collect();
        let (keys, start) = Default::default();
        let aim = Aim { overhead: Duration::ZERO, beam: NonZero::new(1), keys, start };
        for (place, key) in KEYS.iter().enumerate() {
            let [least, most] = [key.min, key.max].map(|value| {
                let config = Heuristics::read(format!("{} = {value}", key.name)).unwrap();
                let search = Search::new(aim.effort()).heuristics(config);
                Vec::from_iter(cases.iter().map(|case| search.run(case).unwrap()))
            });
            assert_eq!(least != most, aim.reads(place, 16), "{}", key.name);
        }
    }
}

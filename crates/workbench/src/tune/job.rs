//! What a tuning is asked to do, and what its journal keeps.

use std::num::NonZero;
use std::time::Duration;

use gridlock_config as config;
use gridlock_kernel::board::tile::TILE;
use gridlock_kernel::heuristics::{ReadBy, SETTINGS};
use serde::{Deserialize, Serialize};

use crate::cases::Shape;
use crate::journal::Entry;

/// What is being tuned. A journal resumes only the same job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    /// With an overhead, the objective is the score. Without, it is the steps.
    pub overhead: Option<Duration>,
    pub beam: NonZero<usize>,
    /// Whether the effort is not `beam` but the score's choice. Jobs of the first releases never were.
    #[serde(default)]
    pub by_score: bool,
    /// The shape of the random cases, or of a folder's largest.
    pub shape: Shape,
    #[serde(default = "crate::cases::first_family")]
    pub family: String,
    /// A digest of the folder's cases, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cases: Option<String>,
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
    /// Whether its trials read the setting at this place of the table.
    pub fn reads(&self, index: usize) -> bool {
        match SETTINGS[index].read_by {
            ReadBy::Every => true,
            ReadBy::Beam => self.by_score || self.beam.get() > 1,
            ReadBy::WideBeam => self.beam.get() >= 100,
            ReadBy::Score => self.by_score,
            ReadBy::Rows => !self.by_score && self.shape.size > TILE,
            ReadBy::Restarts => false,
        }
    }

    /// The places in the table of the keys that may change.
    pub fn open(&self) -> Vec<usize> {
        (0..SETTINGS.len())
            .filter(|&index| self.keys.iter().any(|key| config::find(key).ok() == Some(index)))
            .collect()
    }

    /// Whether the command that asks for this job is the one that began the kept one.
    ///
    /// A release with fewer keys had other defaults too. So of its start, only the settings that
    /// this one moves from today's defaults must agree; and of its keys, those that both jobs read.
    pub fn continues(&self, kept: &Self) -> bool {
        let (Ok(asked), Ok(began)) =
            (config::read(self.start.as_bytes()), config::read_given(kept.start.as_bytes()))
        else {
            return false;
        };
        if !began.contains(&None) {
            return self == kept;
        }
        let mut values = SETTINGS.iter().zip(asked.values().into_iter().zip(began));
        let counts =
            |&index: &usize| began[index].is_some() && self.reads(index) && kept.reads(index);
        let rest = |job: &Self| {
            (job.overhead, job.beam, job.shape, job.family.clone(), job.cases.clone(), job.seed)
        };
        values.all(|(setting, (asked, began))| Some(asked) == began || asked == setting.default)
            && self.open().into_iter().filter(counts).eq(kept.open().into_iter().filter(counts))
            && rest(self) == rest(kept)
    }

    pub fn first_seed(&self) -> u64 {
        (u64::from(self.seed) + 1) << 40
    }
}

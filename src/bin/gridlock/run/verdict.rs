//! How a run ended.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The verdict on a run that failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    BuildFailed,
    /// The solver kept answers between runs. Confinement prevents that, so only kept runs have it.
    Cached,
    Crashed,
    Flooded,
    NotStarted,
    OutOfMemory,
    TimedOut,
    /// The output is no plan at all.
    UnreadablePlan,
    WrongPlan,
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub verdict: Verdict,
    /// The cause, any hints, and on further lines the end of what the command printed.
    pub detail: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colon = if self.detail.is_empty() { "" } else { ": " };
        write!(out, "{}{colon}{}", self.verdict, self.detail)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "kebab-case")]
pub enum Outcome {
    Opened {
        steps: usize,
    },
    #[serde(untagged)]
    Failed(Failure),
}

impl Outcome {
    pub fn steps(&self) -> Option<usize> {
        match self {
            Self::Opened { steps } => Some(*steps),
            Self::Failed(_) => None,
        }
    }

    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Opened { .. } => None,
            Self::Failed(failure) => Some(failure),
        }
    }
}

//! How a run ended.

use serde::{Deserialize, Serialize};

/// Each failure's detail is one line, with the end of the solver's standard error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "kebab-case")]
pub enum Verdict {
    Opened {
        steps: usize,
    },
    WrongPlan {
        detail: String,
        /// The output is no plan at all.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        unreadable: bool,
    },
    Crashed {
        detail: String,
    },
    TimedOut {
        #[serde(default)]
        detail: String,
    },
    Flooded {
        #[serde(default)]
        detail: String,
    },
    NotStarted {
        detail: String,
    },
    OutOfMemory {
        detail: String,
    },
    /// It kept answers between runs. Only stored runs have this verdict.
    Cached {
        detail: String,
    },
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Opened { .. } => "opened",
            Self::WrongPlan { unreadable: true, .. } => "unreadable-plan",
            Self::WrongPlan { .. } => "wrong-plan",
            Self::Crashed { .. } => "crashed",
            Self::TimedOut { .. } => "timed-out",
            Self::Flooded { .. } => "flooded",
            Self::NotStarted { .. } => "not-started",
            Self::OutOfMemory { .. } => "out-of-memory",
            Self::Cached { .. } => "cached",
        }
    }

    pub fn steps(&self) -> Option<usize> {
        if let Self::Opened { steps } = *self { Some(steps) } else { None }
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::WrongPlan { detail, .. }
            | Self::Crashed { detail }
            | Self::TimedOut { detail }
            | Self::Flooded { detail }
            | Self::NotStarted { detail }
            | Self::OutOfMemory { detail }
            | Self::Cached { detail }
                if !detail.is_empty() =>
            {
                write!(out, "{}: {detail}", self.name())
            }
            _ => out.write_str(self.name()),
        }
    }
}

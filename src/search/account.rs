//! What a search says of itself, in the words that `Plan::effort` gives.

use std::fmt;
use std::time::Duration;

use gridlock_kernel::effort::Level;
use gridlock_kernel::text::counted;

use super::Limit;

/// The searches that an effort called for.
pub enum Searched {
    /// The score chose the effort. `level` is the level of the last peel.
    ByScore {
        level: Level,
        is_large: bool,
        overhead: Duration,
    },
    ToFill {
        time: Duration,
        widest: usize,
    },
    UntilProven {
        widest: usize,
    },
    AsAsked {
        width: usize,
        restarts: u32,
    },
}

impl fmt::Display for Searched {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::ByScore { level, is_large, overhead } => {
                if is_large {
                    write!(out, "{}, then ", level.large)?;
                }
                let width = level.tile_width.max(1);
                write!(out, "beam {width}, for the least expected steps × (wall time")?;
                if overhead.is_zero() {
                    write!(out, ")")
                } else {
                    write!(out, " + {overhead:?} overhead)")
                }
            }
            Self::ToFill { time, widest } => {
                write!(out, "beams up to {widest} wide, to fill {time:?}")
            }
            Self::UntilProven { widest } => {
                write!(out, "beams up to {widest} wide, until the plan was proven shortest")
            }
            Self::AsAsked { width, restarts } => {
                write!(out, "beam {width} and {}, as asked", counted(restarts as usize, "restart"))
            }
        }
    }
}

/// A search that was skipped or cut short.
#[derive(Clone, Copy)]
pub enum Shortfall {
    BeamNarrowed,
    BeamCutShort,
    SeamsSkipped { width: usize, bytes: usize },
    SeamsGivenUp { width: usize },
    SeamsCutShort { width: usize },
}

impl Shortfall {
    pub fn limit(self) -> Limit {
        match self {
            Self::BeamNarrowed | Self::SeamsSkipped { .. } => Limit::Memory,
            Self::BeamCutShort | Self::SeamsGivenUp { .. } | Self::SeamsCutShort { .. } => {
                Limit::Time
            }
        }
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SEAMS: &str = "the search for seams at width";
        match *self {
            Self::BeamNarrowed => write!(out, "the beam was all that the memory holds"),
            Self::BeamCutShort => write!(out, "it was cut short"),
            Self::SeamsSkipped { width, bytes } => {
                write!(
                    out,
                    "{SEAMS} {width} was skipped, as it may need {} MiB",
                    bytes.div_ceil(1 << 20)
                )
            }
            Self::SeamsGivenUp { width } => {
                write!(out, "{SEAMS} {width} was unlikely to repay its time")
            }
            Self::SeamsCutShort { width } => write!(out, "{SEAMS} {width} was cut short"),
        }
    }
}

/// What the rungs of the ladder have to add to the words for the effort.
#[derive(Default)]
pub struct Account {
    /// The steps of the best plan that seams and clusters have made.
    pub by_structure: Option<usize>,
    /// The last search that was skipped or cut short, if any was.
    pub shortfall: Option<Shortfall>,
}

impl Account {
    /// The words for what was `searched`, where the best plan has this count of `steps`.
    pub fn in_words(&self, searched: &Searched, steps: usize) -> String {
        let structure =
            if self.by_structure == Some(steps) { "seams and clusters, and " } else { "" };
        match self.shortfall {
            Some(shortfall) => format!("{structure}{searched}; {shortfall}"),
            None => format!("{structure}{searched}"),
        }
    }
}

//! A lock: two boards that some plan joins.

use core::fmt;

use crate::board::Board;

/// Why two boards are no lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mismatch {
    SizesDiffer { first: usize, second: usize },
    UnequalOnes { start: usize, target: usize },
}

impl fmt::Display for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SizesDiffer { first, second } => write!(
                out,
                "the boards' sizes differ: {first} and {second} cells a side; give two of one size"
            ),
            Self::UnequalOnes { start, target } => write!(
                out,
                "the start has {start} ones and the target has {target}; moves never change that count, so look for a wrong cell"
            ),
        }
    }
}

/// A start and a target of one size, with equally many 1s.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case([Board; 2]);

impl Case {
    #[inline]
    pub fn new(start: Board, target: Board) -> Result<Self, Mismatch> {
        if start.size() != target.size() {
            return Err(Mismatch::SizesDiffer { first: start.size(), second: target.size() });
        }
        match (start.ones(), target.ones()) {
            (start, target) if start != target => Err(Mismatch::UnequalOnes { start, target }),
            _ => Ok(Self([start, target])),
        }
    }

    #[inline]
    pub fn start(&self) -> &Board {
        &self.0[0]
    }

    #[inline]
    pub fn target(&self) -> &Board {
        &self.0[1]
    }

    /// The start and the target.
    #[inline]
    pub fn boards(&self) -> &[Board; 2] {
        &self.0
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.start().size()
    }

    /// The cells in which the boards differ.
    #[inline(always)]
    pub fn wrong_cells(&self) -> usize {
        self.start().distance(self.target())
    }
}

/// The plain form.
impl fmt::Display for Case {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}\n{}", self.start(), self.target())
    }
}

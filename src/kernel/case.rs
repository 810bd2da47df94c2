//! A lock: two boards that some plan joins.

use core::fmt;

use crate::board::Board;
use crate::lanes::Backend;
use crate::moves::{Move, Op};
use crate::read::Fault;
use crate::wide::strips::Strips;

/// A start and a target of one size, with equally many 1s.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case([Board; 2]);

impl Case {
    #[inline]
    pub fn new(start: Board, target: Board) -> Result<Self, Fault> {
        if start.size() != target.size() {
            return Err(Fault::SizesDiffer { first: start.size(), second: target.size() });
        }
        match (start.ones(), target.ones()) {
            (start, target) if start != target => Err(Fault::UnequalOnes { start, target }),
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

    /// Replays a plan whose blocks are on the board.
    pub fn is_opened_by(&self, plan: &[Move], backend: Backend) -> bool {
        let mut board = self.start().clone();
        for run in plan.chunk_by(|one, next| one.op == next.op) {
            if run[0].op == Op::Rotate180 && run.len() > self.size() {
                Strips::replay(&mut board, run, backend);
            } else {
                run.iter().for_each(|&step| board.apply(step));
            }
        }
        board == *self.target()
    }
}

/// The plain form.
impl fmt::Display for Case {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}\n{}", self.start(), self.target())
    }
}

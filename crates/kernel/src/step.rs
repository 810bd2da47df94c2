//! A step: a move on one of the two boards. Every search makes these.

use alloc::vec::Vec;

use crate::moves::Move;

/// Which board a move is made on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum End {
    #[default]
    Start,
    Target,
}

impl End {
    pub const BOTH: [Self; 2] = [Self::Start, Self::Target];

    #[inline(always)]
    pub const fn other(self) -> Self {
        match self {
            Self::Start => Self::Target,
            Self::Target => Self::Start,
        }
    }
}

/// A move on one of the two boards. A plan has the target's steps last, and undone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Step {
    pub end: End,
    pub mv: Move,
    pub is_fallback: bool,
}

impl Step {
    #[inline(always)]
    pub const fn new(end: End, mv: Move) -> Self {
        Self { end, mv, is_fallback: false }
    }
}

/// The plan of steps that made the boards equal: the start's moves, then the target's undone.
#[inline]
pub fn join(steps: &[Step]) -> Vec<Move> {
    let mut plan = alloc::vec![Move::default(); steps.len()];
    let (mut front, mut back) = (0, steps.len());
    for step in steps {
        if step.end == End::Start {
            plan[front] = step.mv;
            front += 1;
        } else {
            back -= 1;
            plan[back] = step.mv.inverse();
        }
    }
    plan
}

/// Takes steps in the order in which they are planned.
pub trait Sink {
    fn take(&mut self, step: Step);

    /// True if the given number of further steps would be too many for this sink. The planner then
    /// gives up.
    #[inline(always)]
    fn is_overrun_by(&self, _: usize) -> bool {
        false
    }
}

impl Sink for Vec<Step> {
    #[inline(always)]
    fn take(&mut self, step: Step) {
        self.push(step);
    }
}

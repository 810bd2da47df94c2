use std::fmt;

use gridlock_kernel::board::MAX_SIZE;
use gridlock_kernel::plan::write_plan;
use gridlock_kernel::step::{End, Step};
use gridlock_kernel::text::decode;

use super::trace::{TracedStep, trace};
use super::{Case, Error, ErrorKind, Move};
use crate::referee::read_moves;
use crate::search::{Limit, Outcome};

/// Moves in order, as a search found them or as they were read or collected. It prints one a line.
#[derive(Clone, Debug)]
pub struct Plan(pub(crate) Outcome);

impl Plan {
    /// Reads a plan's text. [`Case::verify_plan`] says whether it fits a lock and opens it.
    pub fn read(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        read_moves(&decode(text.as_ref()), MAX_SIZE)
            .map(|mv| mv.map(Move).map_err(Error::of_plan))
            .collect()
    }

    /// The number of steps.
    pub fn steps(&self) -> usize {
        self.0.plan.len()
    }

    /// The move of each step.
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = Move> + ExactSizeIterator {
        self.0.plan.iter().copied().map(Move)
    }

    /// The search proved that no plan has fewer steps. It is 0 for a plan that no search made.
    pub fn at_least(&self) -> usize {
        self.0.at_least
    }

    /// True only if it is proven that no plan is shorter.
    pub fn is_optimal(&self) -> bool {
        self.steps() == self.at_least()
    }

    /// What was searched and why, in words. It is empty for a plan that no search made.
    pub fn effort(&self) -> &str {
        &self.0.effort
    }

    /// What each step did to the lock, in the order in which they were planned. It fails if a block
    /// is off the board.
    pub fn trace(&self, case: &Case) -> Result<Vec<TracedStep>, Error> {
        let off_board = self.moves().find_map(|mv| mv.on_board(case.size()).err());
        off_board.map_or_else(
            || Ok(trace(&case.0, &self.0.steps)),
            |cause| Err(Error::new(ErrorKind::BadMove, cause)),
        )
    }
}

impl FromIterator<Move> for Plan {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        let plan: Vec<_> = moves.into_iter().map(|mv| mv.0).collect();
        let steps = plan.iter().map(|&mv| Step::new(End::Start, mv)).collect();
        Self(Outcome { steps, plan, at_least: 0, limit: Limit::Time, effort: String::new() })
    }
}

/// Plans are equal if their moves are, and both or neither are proven shortest.
impl PartialEq for Plan {
    fn eq(&self, other: &Self) -> bool {
        self.0.plan == other.0.plan && self.is_optimal() == other.is_optimal()
    }
}

impl Eq for Plan {}

impl fmt::Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(str::from_utf8(&write_plan(&self.0.plan)).map_err(|_| fmt::Error)?)
    }
}

use std::fmt;
use std::io;

use gridlock_kernel::board::MAX_SIZE;
use gridlock_kernel::plan::{LINE_ROOM, checked_block, write_move, write_plan};
use gridlock_kernel::step::{End, Step, join};

use crate::referee::{plan_text, read_moves};
use crate::search::Limit;
use crate::trace::{TracedStep, trace};
use crate::{Case, Error, Move};

/// Moves in order, as a search found them or as they were read or collected. It prints one a line.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The steps in the order in which they were planned.
    pub(crate) steps: Vec<Step>,
    pub(crate) at_least: usize,
    pub(crate) effort: String,
    /// The limit that last made the search skip a part or cut one short, which the words of the effort
    /// name.
    #[doc(hidden)]
    pub limit: Option<Limit>,
    /// What kept a proof from going further.
    #[doc(hidden)]
    pub proof_limit: Limit,
}

impl Plan {
    /// Reads a plan's text. [`Case::verify_plan`] says whether it fits a lock and opens it.
    pub fn read(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        read_moves(&plan_text(text.as_ref())?, MAX_SIZE).collect()
    }

    /// The number of steps.
    pub fn steps(&self) -> usize {
        self.steps.len()
    }

    /// The move of each step.
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = Move> + ExactSizeIterator {
        join(&self.steps).into_iter()
    }

    /// Writes the plan's text through one small buffer. It takes the moves in the order of [`join`],
    /// but without that list, whose pages a large plan would pay for.
    #[doc(hidden)]
    pub fn write_to(&self, out: &mut dyn io::Write) -> io::Result<()> {
        /// A larger buffer saves fewer system calls than it costs page faults.
        const LARGEST_BUFFER: usize = 1 << 16;
        let mut buffer = vec![0; ((self.steps() + 1) * LINE_ROOM).min(LARGEST_BUFFER)];
        let mut filled = 0;
        let of =
            |end: End| self.steps.iter().filter(move |step| step.end == end).map(|step| step.mv);
        for mv in of(End::Start).chain(of(End::Target).rev().map(Move::inverse)) {
            if filled + LINE_ROOM > buffer.len() {
                out.write_all(&buffer[..std::mem::take(&mut filled)])?;
            }
            filled += write_move(mv, buffer[filled..].first_chunk_mut().expect("room for a line"));
        }
        out.write_all(&buffer[..filled])
    }

    /// A count of steps below which the search proved that there is no plan. It is 0 for a plan that no
    /// search made.
    pub fn at_least(&self) -> usize {
        self.at_least
    }

    /// True only if it is proven that no plan is shorter.
    pub fn is_optimal(&self) -> bool {
        self.steps() == self.at_least()
    }

    /// What was searched and why, in words. It is empty for a plan that no search made.
    pub fn effort(&self) -> &str {
        &self.effort
    }

    /// What each step did to the lock, in the order in which they were planned. It fails if a block
    /// is off the board.
    pub fn trace(&self, case: &Case) -> Result<Vec<TracedStep>, Error> {
        for Step { mv, .. } in &self.steps {
            checked_block(mv.op, mv.block.sides(), case.size())?;
        }
        Ok(trace(case, &self.steps))
    }
}

impl FromIterator<Move> for Plan {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        let steps = moves.into_iter().map(|mv| Step::new(End::Start, mv)).collect();
        Self { steps, at_least: 0, effort: String::new(), limit: None, proof_limit: Limit::Time }
    }
}

/// Plans are equal if their moves are, and both or neither are proven shortest.
impl PartialEq for Plan {
    fn eq(&self, other: &Self) -> bool {
        self.moves().eq(other.moves()) && self.is_optimal() == other.is_optimal()
    }
}

impl Eq for Plan {}

impl fmt::Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(str::from_utf8(&write_plan(&join(&self.steps))).map_err(|_| fmt::Error)?)
    }
}

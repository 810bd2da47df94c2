use std::fmt;

use gridlock_kernel::checked::{check_lock, checked_size};
use gridlock_kernel::lanes::Portable;
use gridlock_kernel::peel::tile::evaluate::{SCALE, Term, terms};
use gridlock_kernel::peel::tile::position::Position;
use gridlock_kernel::plan::checked_block;
use gridlock_kernel::read::read_case;
use gridlock_kernel::settings::Settings;
use gridlock_kernel::step::Step;

use crate::config::NARROW;
use crate::generate::{Generator, Shape};
use crate::{Board, Effort, Error, ErrorKind, Family, Plan, Search, Seed, referee};

/// A lock: a start and a target. It prints in the plain form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    boards: [Board; 2],
}

impl Case {
    /// The boards must have one size, and equally many 1s.
    pub fn new(start: Board, target: Board) -> Result<Self, Error> {
        let boards = [start, target];
        check_lock(&boards).map(|()| Self { boards })
    }

    /// Reads two boards, in any form that the programs read.
    ///
    /// ```
    /// let case = gridlock::Case::read("1 0 -> 0 0\n0 0 -> 0 1")?;
    /// assert_eq!(case.to_string(), "10\n00\n\n00\n01\n");
    /// assert!(gridlock::Case::read("10\n00\n\n11\n00").is_err());
    /// # Ok::<(), gridlock::Error>(())
    /// ```
    pub fn read(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        Ok(Self { boards: read_case(text.as_ref())?.0 })
    }

    /// Two independent random boards, each with this count of `ones`, as `gridlock gen` makes them.
    pub fn random(size: usize, ones: usize, seed: impl Into<Seed>) -> Result<Self, Error> {
        Self::of_family(Family::Random, size, ones, seed)
    }

    /// A random start and a target of this family, as `gridlock gen --family` makes them.
    ///
    /// ```
    /// let case = gridlock::Case::of_family(gridlock::Family::Tiling, 4, 4, 1)?;
    /// assert_eq!(gridlock::Case::for_target(case.target(), 1), case);
    /// # Ok::<(), gridlock::Error>(())
    /// ```
    pub fn of_family(
        family: Family,
        size: usize,
        ones: usize,
        seed: impl Into<Seed>,
    ) -> Result<Self, Error> {
        Ok(Generator::from_seed(seed).case(shape(size, ones)?, family))
    }

    /// A random start for this target, as `gridlock gen --target` makes it.
    pub fn for_target(target: Board, seed: impl Into<Seed>) -> Self {
        Generator::from_seed(seed).case_for(target)
    }

    /// A random start, the target that this count of random `moves` makes of it, and those moves.
    pub fn scrambled(
        size: usize,
        ones: usize,
        moves: usize,
        seed: impl Into<Seed>,
    ) -> Result<(Self, Plan), Error> {
        let (case, moves) = Generator::from_seed(seed).scrambled(shape(size, ones)?, moves);
        Ok((case, Plan::from_iter(moves)))
    }

    /// The cells on each side of a board.
    pub fn size(&self) -> usize {
        self.boards[0].size()
    }

    /// A copy of the start.
    pub fn start(&self) -> Board {
        self.boards[0].clone()
    }

    /// A copy of the target.
    pub fn target(&self) -> Board {
        self.boards[1].clone()
    }

    /// The start and the target.
    pub fn boards(&self) -> &[Board; 2] {
        &self.boards
    }

    /// Counts the cells in which the boards differ.
    pub fn wrong_cells(&self) -> usize {
        self.boards[0].distance(&self.boards[1])
    }

    /// The lock after some steps.
    pub(crate) fn after(&self, steps: &[Step]) -> Self {
        let mut boards = self.boards.clone();
        steps.iter().for_each(|step| boards[step.end as usize].make(step.mv));
        Self { boards }
    }

    /// Finds a plan. It fails only for a beam of width 0, or one too wide for 1 GiB.
    ///
    /// ```
    /// use gridlock::{Case, Effort};
    ///
    /// let plan = Case::read("100\n000\n000\n\n000\n000\n001")?.plan(Effort::Optimal(std::time::Duration::from_secs(5)))?;
    /// assert_eq!((plan.steps(), plan.is_optimal()), (1, true));
    /// # Ok::<(), gridlock::Error>(())
    /// ```
    pub fn plan(&self, effort: Effort) -> Result<Plan, Error> {
        Search::new(effort).run(self)
    }

    /// Replays a plan's text cell by cell, and counts its steps if it opens the lock.
    ///
    /// ```
    /// let case = gridlock::Case::read("10\n00\n\n00\n01")?;
    /// assert_eq!(case.verify("rotate-180 0 0 1 1")?, 1);
    /// assert!(case.verify("flip-vertical 0 0 1 1").is_err());
    /// # Ok::<(), gridlock::Error>(())
    /// ```
    pub fn verify(&self, plan: impl AsRef<[u8]>) -> Result<usize, Error> {
        referee::verify(&self.boards, plan.as_ref())
    }

    /// Checks a plan as [`Self::verify`] checks its text. An error's line is the step's number.
    pub fn verify_plan(&self, plan: &Plan) -> Result<usize, Error> {
        let moves = plan.moves().zip(1..).map(|(mv, line)| {
            let block = checked_block(mv.op, mv.block.sides(), self.size());
            block.map(|_| mv).map_err(|cause| referee::bad_line(cause, line, 1))
        });
        referee::verify_moves(&self.boards, moves)
    }

    /// What the planner's evaluation measures, each under the key of its weight in
    /// [`Heuristics`](crate::Heuristics). `None` for an open lock, or one over 16×16.
    pub fn features(&self) -> Option<Vec<(String, f64)>> {
        let [start, target] = Position::of(&self.boards)?.lanes::<Portable>();
        let named =
            |term: Term| (term.setting.to_owned(), f64::from(term.value) / f64::from(SCALE));
        Some(terms(start, target, &Settings::from_values(NARROW), true)?.map(named).into())
    }
}

fn shape(size: usize, ones: usize) -> Result<Shape, Error> {
    if ones > checked_size(size)? * size {
        return Err(Error::new(
            ErrorKind::BadBoard,
            format!("{ones} ones do not fit a {size}x{size} board"),
        ));
    }
    Ok(Shape { size, ones })
}

impl fmt::Display for Case {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}\n{}", self.boards[0], self.boards[1])
    }
}

//! The public interface. It wraps the kernel's types, so that those stay free to change.

use std::fmt;
use std::num::NonZero;
use std::time::Duration;

use gridlock_kernel::moves::Move;
use gridlock_kernel::{board, case, read};

use crate::exact::chessboard::{self, Swap};
use crate::exact::sudoku::{self, BoxShape};
use crate::referee;
use crate::search::{self, Options};

/// Why something was refused. Its text names the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

fn refusal(cause: impl fmt::Display) -> Error {
    Error(cause.to_string())
}

/// A lock: a start and a target. It prints in the plain form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case(case::Case);

/// How hard to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// Whatever minimises steps × (wall time + this overhead).
    Score(Duration),
    /// The shortest plan that this time allows.
    Time(Duration),
    /// One beam of this width, which gives the same plan every time. Width 1 is the greedy planner.
    Beam(usize),
    /// Spend up to this time on a proof; [`Plan::is_optimal`] says whether it was reached.
    Optimal(Duration),
}

impl Case {
    /// Reads two boards, in any form that the programs read.
    ///
    /// ```
    /// let case = gridlock::Case::read("1 0 -> 0 0\n0 0 -> 0 1")?;
    /// assert_eq!(case.to_string(), "10\n00\n\n00\n01\n");
    /// assert!(gridlock::Case::read("10\n00\n\n11\n00").is_err());
    /// # Ok::<(), gridlock::Error>(())
    /// ```
    pub fn read(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        read::read_case(text.as_ref()).map(|(case, _)| Self(case)).map_err(refusal)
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
        let bounded = |time: Duration| time.min(search::LONGEST_TIME);
        let mut options = Options::default();
        match effort {
            Effort::Score(overhead) => options.overhead = bounded(overhead),
            Effort::Time(time) => options.time = Some(bounded(time)),
            Effort::Beam(width) => {
                options.beam = Some(
                    NonZero::new(width).ok_or_else(|| refusal("a beam's width is 1 or more"))?,
                )
            }
            Effort::Optimal(time) => (options.optimal, options.time) = (true, Some(bounded(time))),
        }
        let outcome = search::solve_now(&self.0, &options).map_err(refusal)?;
        Ok(Plan { is_optimal: outcome.is_optimal(), moves: outcome.plan })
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
        referee::verify(&self.0, plan.as_ref()).map_err(refusal)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// Steps that open a lock. It prints one step a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    moves: Vec<Move>,
    is_optimal: bool,
}

impl Plan {
    /// The number of steps.
    pub fn steps(&self) -> usize {
        self.moves.len()
    }

    /// True only if it is proven that no plan is shorter.
    pub fn is_optimal(&self) -> bool {
        self.is_optimal
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.moves.iter().try_for_each(|step| writeln!(out, "{step}"))
    }
}

/// One square board of 0s and 1s, for the exact solvers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board(board::Board);

impl Board {
    /// Reads one board, in any form that the programs read.
    pub fn read(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        read::read_board(text.as_ref()).map(|lone| Self(lone.board)).map_err(refusal)
    }

    /// The fewest cells to toggle, as rows and columns from 0, that make every row, column and box
    /// even. `boxes` is a box's rows and columns, or `None` for square ones; they must tile the board.
    ///
    /// ```
    /// let board = gridlock::Board::read("0000\n0010\n0000\n0000")?;
    /// assert_eq!(board.sudoku(None)?, [(1, 2)]);
    /// # Ok::<(), gridlock::Error>(())
    /// ```
    pub fn sudoku(&self, boxes: Option<(usize, usize)>) -> Result<Vec<(usize, usize)>, Error> {
        sudoku::solve(&self.0, boxes.map(|(height, width)| BoxShape { height, width }))
            .map_err(refusal)
    }

    /// The fewest swaps that make a chessboard, or the reason that none do.
    ///
    /// ```
    /// use gridlock::{Board, Swap};
    ///
    /// assert_eq!(Board::read("110\n001\n001")?.chessboard()?, [Swap::Rows(0, 1), Swap::Columns(1, 2)]);
    /// assert!(Board::read("01\n11")?.chessboard().is_err());
    /// # Ok::<(), gridlock::Error>(())
    /// ```
    pub fn chessboard(&self) -> Result<Vec<Swap>, Error> {
        chessboard::solve(&self.0).map_err(refusal)
    }
}

use std::fmt;
use std::ops::RangeInclusive;

use gridlock_kernel::board::MAX_SIZE;
use gridlock_kernel::moves;
use gridlock_kernel::plan::{BadMove, checked_block};

use super::{Error, ErrorKind};

/// Declares the public twin of the kernel's operations.
macro_rules! operations {
    ($($name:ident: $effect:literal,)*) => {
        /// What a move does to its block.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Op {
            $(#[doc = $effect] $name,)*
        }

        impl Op {
            fn wrap(op: moves::Op) -> Self {
                match op { $(moves::Op::$name => Self::$name,)* }
            }

            fn unwrap(self) -> moves::Op {
                match self { $(Self::$name => moves::Op::$name,)* }
            }
        }
    };
}

operations! {
    RotateRight: "A quarter turn clockwise, of a square.",
    RotateLeft: "A quarter turn anticlockwise, of a square.",
    Rotate180: "A half turn.",
    FlipHorizontal: "Mirrors left and right.",
    FlipVertical: "Mirrors top and bottom.",
    FlipDiagonal: "Transposes a square.",
    FlipAntidiagonal: "Mirrors a square in its other diagonal.",
    CycleRight: "Moves every row right by the amount, wrapping within the block.",
    CycleLeft: "The same, to the left.",
    CycleDown: "Moves every column down by the amount, wrapping within the block.",
    CycleUp: "The same, upwards.",
}

/// An operation on a block: one step of a plan. It prints as a plan's line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(pub(crate) moves::Move);

impl Move {
    /// A cycle's amount is taken modulo the block's length. Any other operation's must be 0.
    ///
    /// ```
    /// use gridlock::{Move, Op};
    ///
    /// assert_eq!(Move::new(Op::CycleLeft, 0..=1, 2..=4, 5)?.to_string(), "cycle-left 0 2 1 4 2");
    /// assert!(Move::new(Op::RotateLeft, 0..=1, 2..=4, 0).is_err());
    /// # Ok::<(), gridlock::Error>(())
    /// ```
    pub fn new(
        op: Op,
        rows: RangeInclusive<usize>,
        columns: RangeInclusive<usize>,
        amount: usize,
    ) -> Result<Self, Error> {
        let (op, sides) =
            (op.unwrap(), [*rows.start(), *columns.start(), *rows.end(), *columns.end()]);
        let block = checked_block(op, sides, MAX_SIZE)
            .map_err(|cause| Error::new(ErrorKind::BadMove, cause))?;
        if amount > 0 && !op.is_cycle() {
            return Err(Error::new(ErrorKind::BadMove, format!("{} takes no amount", op.name())));
        }
        Ok(Self(moves::Move::cycle(op, block, amount % op.cycle_length(block))))
    }

    /// What it does.
    pub fn op(self) -> Op {
        Op::wrap(self.0.op)
    }

    /// The rows of its block.
    pub fn rows(self) -> RangeInclusive<usize> {
        self.0.block.top.into()..=self.0.block.bottom.into()
    }

    /// The columns of its block.
    pub fn columns(self) -> RangeInclusive<usize> {
        self.0.block.left.into()..=self.0.block.right.into()
    }

    /// How far a cycle moves, and otherwise 0.
    pub fn amount(self) -> usize {
        self.0.amount.into()
    }

    /// The move that undoes it.
    pub fn inverse(self) -> Self {
        Self(self.0.inverse())
    }

    pub(super) fn on_board(self, size: usize) -> Result<moves::Move, BadMove> {
        checked_block(self.0.op, self.0.block.sides(), size).map(|_| self.0)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

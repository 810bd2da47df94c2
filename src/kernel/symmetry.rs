//! The eight ways to turn a square, and what they do to blocks and moves.

use crate::moves::{Block, Move, Op};

/// Transpose, then flip top and bottom, then mirror left and right; each or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symmetry(u8);

impl Symmetry {
    pub const IDENTITY: Self = Self(0);
    pub const MIRROR: Self = Self(1);
    pub const FLIP: Self = Self(2);
    pub const TRANSPOSE: Self = Self(4);

    #[inline(always)]
    pub const fn new(transposes: bool, flips: bool, mirrors: bool) -> Self {
        Self((transposes as u8) << 2 | (flips as u8) << 1 | mirrors as u8)
    }

    /// The symmetry that the three lowest bits number.
    #[inline(always)]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u8 & 7)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize & 7
    }

    #[inline(always)]
    pub const fn mirrors(self) -> bool {
        self.0 & Self::MIRROR.0 != 0
    }

    #[inline(always)]
    pub const fn flips(self) -> bool {
        self.0 & Self::FLIP.0 != 0
    }

    #[inline(always)]
    pub const fn transposes(self) -> bool {
        self.0 & Self::TRANSPOSE.0 != 0
    }

    /// This symmetry followed by `next`.
    #[inline(always)]
    pub const fn then(self, next: Self) -> Self {
        // A transpose that comes later turns a flip into a mirror, and a mirror into a flip.
        let traded = Self::new(self.transposes(), self.mirrors(), self.flips());
        Self(if next.transposes() { traded.0 } else { self.0 } ^ next.0)
    }

    #[inline(always)]
    pub const fn inverse(self) -> Self {
        if self.transposes() { Self::new(true, self.mirrors(), self.flips()) } else { self }
    }

    /// Where a block lands when a board of this size is turned.
    #[inline(always)]
    pub const fn turn_block(self, block: Block, size: usize) -> Block {
        let last = size as u16 - 1;
        // How far the block is from each side of the board. Turning only trades these around.
        let margins = [block.top, block.left, last - block.bottom, last - block.right];
        let top = self.transposes() as usize + 2 * self.flips() as usize;
        let left = !self.transposes() as usize + 2 * self.mirrors() as usize;
        Block {
            top: margins[top],
            left: margins[left],
            bottom: last - margins[top ^ 2],
            right: last - margins[left ^ 2],
        }
    }

    /// The move that does to the turned board what `step` does to the board.
    #[inline]
    pub fn turn_move(self, step: Move, size: usize) -> Move {
        const TURNED: [[Op; 11]; 8] = {
            let mut table = [Op::ALL; 8];
            let mut entry = 0;
            while entry < 8 * 11 {
                let (turn, op) = (entry / 11, entry % 11);
                table[turn][op] = Symmetry::from_index(turn).turn_op(Op::ALL[op]);
                entry += 1;
            }
            table
        };
        let op = TURNED[self.index()][step.op as usize];
        Move { op, block: self.turn_block(step.block, size), ..step }
    }

    const fn turn_op(self, op: Op) -> Op {
        let op = match (self.transposes(), op) {
            (true, Op::CycleRight) => Op::CycleDown,
            (true, Op::CycleDown) => Op::CycleRight,
            (true, Op::CycleLeft) => Op::CycleUp,
            (true, Op::CycleUp) => Op::CycleLeft,
            _ => op,
        };
        match op {
            Op::CycleRight | Op::CycleLeft if self.mirrors() => op.inverse(),
            Op::CycleDown | Op::CycleUp if self.flips() => op.inverse(),
            _ if op.is_cycle() => op,
            _ => {
                let wanted = self.inverse().then(op.symmetry()).then(self);
                let mut index = 0;
                while Op::ALL[index].symmetry().0 != wanted.0 {
                    index += 1;
                }
                Op::ALL[index]
            }
        }
    }
}

//! Random cases.
//!
//! A seed gives the same case in every release. So only ChaCha's raw words are used: the way that
//! `rand` makes of them its ranges and shuffles may change between its releases.

use gridlock_kernel::board::Board;
use gridlock_kernel::case::Case;
use gridlock_kernel::moves::{Block, Move, Op};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// The boards of a random case. `ones` is at most `size²`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub struct Shape {
    pub size: usize,
    pub ones: usize,
}

/// What fixes a random case, in every release: a `u64`, or a key of 32 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed([u8; 32]);

impl From<u64> for Seed {
    fn from(number: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&number.to_le_bytes());
        Self(key)
    }
}

impl From<[u8; 32]> for Seed {
    fn from(key: [u8; 32]) -> Self {
        Self(key)
    }
}

pub struct Generator(ChaCha8Rng);

impl Generator {
    pub fn from_seed(seed: impl Into<Seed>) -> Self {
        Self(ChaCha8Rng::from_seed(seed.into().0))
    }

    /// Uniform, to within `bound / 2^64`.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// Uniform over the boards of that shape.
    pub fn board(&mut self, Shape { size, mut ones }: Shape) -> Board {
        Board::from_fn(size, |row, column| {
            let is_one = self.below(size * size - (row * size + column)) < ones;
            ones -= usize::from(is_one);
            is_one
        })
    }

    /// Two independent boards.
    pub fn case(&mut self, shape: Shape) -> Case {
        Case::new(self.board(shape), self.board(shape)).expect("boards of one shape")
    }

    /// A board and that board after random moves, with those moves.
    pub fn scrambled(&mut self, shape: Shape, count: usize) -> (Case, Vec<Move>) {
        let start = self.board(shape);
        let mut target = start.clone();
        let moves: Vec<_> = (0..count).map(|_| self.any_move(shape.size)).collect();
        moves.iter().for_each(|&mv| target.apply(mv));
        (Case::new(start, target).expect("moves keep the count of 1s"), moves)
    }

    /// Any operation, on a block that it can change if the board has one.
    pub fn any_move(&mut self, size: usize) -> Move {
        let op = Op::ALL[self.below(Op::ALL.len())];
        let mut side = || size.min(2 + self.below(size - 1));
        let height = side();
        let width = if op.needs_square() { height } else { side() };
        let (top, left) = (self.below(size + 1 - height), self.below(size + 1 - width));
        let block = Block::new(top, left, top + height - 1, left + width - 1);
        let length = op.cycle_length(block);
        Move::cycle(
            op,
            block,
            if op.is_cycle() { (1 + self.below(length - 1)) % length } else { 0 },
        )
    }
}

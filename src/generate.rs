//! Random cases.
//!
//! A seed gives the same case in every release. So only ChaCha's raw words are used: the way that
//! `rand` turns them into ranges and shuffles may change between its releases.

use gridlock_kernel::board::Board;
use gridlock_kernel::case::Case;
use gridlock_kernel::moves::{Block, Move, Op};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The boards of a random case. `ones` is at most `size²`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Shape {
    pub size: usize,
    pub ones: usize,
}

pub struct Generator(ChaCha8Rng);

impl Generator {
    pub fn from_seed(seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// Keyed with 256 bits from the system, so that no search of seeds can find its cases.
    pub fn from_entropy() -> std::io::Result<Self> {
        ChaCha8Rng::try_from_rng(&mut rand::rngs::SysRng).map(Self).map_err(std::io::Error::other)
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

    /// A board, and that board after random moves.
    pub fn scrambled(&mut self, shape: Shape, moves: usize) -> Case {
        let start = self.board(shape);
        let mut target = start.clone();
        (0..moves).for_each(|_| target.apply(self.step(shape.size)));
        Case::new(start, target).expect("moves keep the count of 1s")
    }

    /// Any operation, on a block that it can change if the board has one.
    pub fn step(&mut self, size: usize) -> Move {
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

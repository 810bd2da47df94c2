//! Random cases, in families that differ in their targets.
//!
//! A seed gives the same case in every release. So only ChaCha's raw words are used: the way that
//! `rand` makes of them its ranges and shuffles may change between its releases. Designs use
//! whole numbers alone, so that no platform rounds them differently.

use gridlock_kernel::board::Board;
use gridlock_kernel::moves::{Block, Move, Op};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::Case;

/// The boards of a random case. `ones` is at most `size²`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Shape {
    pub size: usize,
    pub ones: usize,
}

impl Shape {
    pub fn of(board: &Board) -> Self {
        Self { size: board.size(), ones: board.ones() }
    }
}

/// A kind of target. The start is always random.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Family {
    /// A random target, like the start.
    #[default]
    Random,
    /// One solid rectangle, with a ragged last row if the count of 1s needs it.
    Block,
    /// A few round patches.
    Blobs,
    /// A small motif, repeated: stripes, lattices and chequers.
    Tiling,
    /// A block, blobs or a tiling, with equal chances.
    Designed,
    /// Random, a block, blobs or a tiling, with equal chances.
    Mixed,
}

/// The four kinds of target come first, and then the mixtures of them.
pub const FAMILIES: [Family; 6] =
    [Family::Random, Family::Block, Family::Blobs, Family::Tiling, Family::Designed, Family::Mixed];

impl Family {
    /// The family's word after `--family`.
    pub fn name(self) -> &'static str {
        ["random", "block", "blobs", "tiling", "designed", "mixed"][self as usize]
    }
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

    /// A number from 0 up to `bound`, which it is below. It is uniform to within `bound / 2^64`.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// A board of this shape, with equal chances for all such boards.
    pub fn board(&mut self, Shape { size, mut ones }: Shape) -> Board {
        Board::from_fn(size, |row, column| {
            let is_one = self.below(size * size - (row * size + column)) < ones;
            ones -= usize::from(is_one);
            is_one
        })
    }

    /// A random start, and then a target of the family.
    pub fn case(&mut self, shape: Shape, family: Family) -> Case {
        Case::new(self.board(shape), self.target(shape, family)).expect("boards of one shape")
    }

    /// A random start for this target.
    pub fn case_for(&mut self, target: Board) -> Case {
        let start = self.board(Shape::of(&target));
        Case::new(start, target).expect("boards of one shape")
    }

    fn target(&mut self, shape @ Shape { size, ones }: Shape, family: Family) -> Board {
        match family {
            Family::Random => self.board(shape),
            Family::Block => {
                let narrowest = ones.div_ceil(size).max(1);
                let width = narrowest + self.below(size + 1 - narrowest);
                let top = self.below(size + 1 - ones.div_ceil(width));
                let left = self.below(size + 1 - width);
                lowest(shape, |row, column| row < top || !(left..left + width).contains(&column))
            }
            Family::Blobs => {
                // Each blob has a centre in sixteenths of a cell, and a slope at which the ground rises
                // around it.
                let count = 1 + self.below(4);
                let mut blob =
                    |_| [16 * size, 16 * size, 256].map(|bound| self.below(bound) as i64);
                let blobs: Vec<_> = (0..count).map(&mut blob).collect();
                lowest(shape, |row, column| {
                    let height = |&[down, across, slope]: &[i64; 3]| {
                        let offsets = [16 * row as i64 - down, 16 * column as i64 - across];
                        (offsets[0].pow(2) + offsets[1].pow(2)) * (256 + slope).pow(2)
                    };
                    blobs.iter().map(height).min()
                })
            }
            Family::Tiling => {
                let motifs = [(1, 4), (4, 1), (2, 2), (2, 4), (4, 2), (4, 4), (1, 8), (8, 1)];
                let (height, width) = motifs[self.below(motifs.len())];
                let motif: Vec<_> = (0..height * width).map(|_| self.0.next_u64()).collect();
                lowest(shape, |row, column| motif[row % height * width + column % width])
            }
            Family::Designed => {
                let family = FAMILIES[1 + self.below(3)];
                self.target(shape, family)
            }
            Family::Mixed => {
                let family = FAMILIES[self.below(4)];
                self.target(shape, family)
            }
        }
    }

    /// A board and that board after random moves, with those moves.
    pub fn scrambled(&mut self, shape: Shape, count: usize) -> (Case, Vec<Move>) {
        let start = self.board(shape);
        let mut target = start.clone();
        let moves: Vec<_> = (0..count).map(|_| self.any_move(shape.size)).collect();
        moves.iter().for_each(|&mv| target.make(mv));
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

/// The board whose 1s are the lowest cells of a landscape. Among cells of equal height, the first in
/// reading order go first.
fn lowest<H: Ord>(Shape { size, ones }: Shape, height: impl Fn(usize, usize) -> H) -> Board {
    let mut cells: Vec<_> = (0..size * size).map(|cell| (cell / size, cell % size)).collect();
    cells.sort_by_cached_key(|&(row, column)| height(row, column));
    let mut board = Board::new(size);
    cells[..ones].iter().for_each(|&(row, column)| board.toggle(row, column));
    board
}

//! A pair of tiles that the planner moves toward each other.

use super::evaluate::roughness_gap;
use crate::board::Board;
use crate::board::tile::{Tile, Views, block_mask, bounding_box};
use crate::lanes::Lanes;
use crate::moves::Block;
use crate::step::Step;
use crate::symmetry::Symmetry;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position(pub [Tile; 2]);

impl Position {
    /// The position of two boards, if they are small enough to be tiles.
    #[inline]
    pub fn of([start, target]: &[Board; 2]) -> Option<Self> {
        Some(Self([start.as_tile()?, target.as_tile()?]))
    }

    #[inline(always)]
    pub fn wrong_box<L: Lanes>(&self) -> Option<Block> {
        let [start, target] = self.lanes::<L>();
        bounding_box(start ^ target)
    }

    #[inline(always)]
    pub fn lanes<L: Lanes>(&self) -> [L; 2] {
        [L::load(&self.0[0].0), L::load(&self.0[1].0)]
    }

    /// Whether the boards are so unlike in roughness that one may be a pattern.
    #[inline(always)]
    pub fn has_pattern<L: Lanes>(&self) -> bool {
        /// The roughness of two boards is within this gap in seven random locks out of ten, and for one
        /// drawn picture in seventeen.
        const BY_CHANCE: i32 = 16;
        let [start, target] = self.lanes::<L>();
        let [across, down] = roughness_gap(start, target, L::splat(u16::MAX));
        across.abs() + down.abs() > BY_CHANCE
    }

    /// A digest of the cells in the box. No move leaves the box, so the others do not matter.
    #[inline(always)]
    pub fn fingerprint<L: Lanes>(&self) -> u32 {
        let inside: L = block_mask(self.wrong_box::<L>().unwrap_or_default());
        let [start, target] = self.lanes::<L>();
        let rows = [(start & inside).store(), (target & inside).store()];
        digest(
            rows.as_flattened()
                .as_chunks::<4>()
                .0
                .iter()
                .map(|four| four.iter().rev().fold(0, |word, &row| word << 16 | u64::from(row))),
        )
    }

    #[inline(always)]
    pub fn apply<L: Lanes>(&mut self, step: Step) {
        let tile = &mut self.0[step.end as usize];
        tile.0 = Views::new(L::load(&tile.0)).after::<L>(Symmetry::IDENTITY, step.mv).store();
    }
}

/// Mixes words into 32 bits.
#[inline(always)]
pub fn digest(words: impl Iterator<Item = u64>) -> u32 {
    words.fold(0, |mixed: u64, word| {
        (mixed ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(32)
    }) as u32
}

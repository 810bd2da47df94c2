//! A priority queue in a few vectors, which has no branches to mispredict.

use crate::lanes::{LANES, Lanes};

/// One lane of 1s between fifteen lanes of 0s on each side, from which a mask for any lane can be
/// loaded.
const ONE_LANE: [u16; 31] = {
    let mut lanes = [0; 31];
    lanes[15] = u16::MAX;
    lanes
};

/// A key in each of up to 64 places. 0 marks a place that is empty.
#[derive(Clone, Copy)]
pub struct Queue<L, const VECTORS: usize>(pub [L; VECTORS]);

impl<L: Lanes, const VECTORS: usize> Queue<L, VECTORS> {
    #[inline(always)]
    pub fn empty() -> Self {
        Self([L::splat(0); VECTORS])
    }

    #[inline(always)]
    pub fn greatest(&self) -> u16 {
        let mut greatest = self.0[0];
        for &keys in &self.0[1..] {
            greatest = greatest.max(keys);
        }
        greatest.reduce_max()
    }

    /// Removes a key that is there, and returns the first place that had it.
    #[inline(always)]
    pub fn remove(&mut self, key: u16) -> usize {
        let mut places = 0;
        for (vector, keys) in self.0.iter().enumerate() {
            places |= u64::from(keys.simd_eq(L::splat(key)).to_bitmask()) << (16 * vector);
        }
        let place = places.trailing_zeros() as usize;
        self.set(place, 0);
        place
    }

    #[inline(always)]
    pub fn set(&mut self, place: usize, key: u16) {
        debug_assert!(place < LANES * VECTORS);
        let lane = L::load_at(&ONE_LANE, 15 - place % LANES);
        let keys = &mut self.0[place / LANES % VECTORS];
        *keys = keys.and_not(lane) | (L::splat(key) & lane);
    }
}

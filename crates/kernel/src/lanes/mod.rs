//! Sixteen 16-bit lanes: the one vector type that every hot loop is written over.
//!
//! A vector holds either a tile, one row a lane, or sixteen candidates for one line.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(target_arch = "aarch64", target_feature = "simd128"))]
mod pairs;
mod portable;
#[cfg(target_feature = "simd128")]
mod simd128;

use core::ops::{BitAnd, BitOr, BitXor};

pub use portable::Portable;

/// The lanes of a vector.
pub const LANES: usize = 16;

/// The operations that a back end supplies. Each works lane by lane unless it says otherwise.
pub trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// The same register as four 64-bit lanes.
    type Quad: Quad;

    /// Runs `body` as a function of its own, compiled for this back end.
    ///
    /// Code gets the back end's instructions only by being inlined into such a function. So
    /// `body`, and whatever it calls that handles vectors, is marked `#[inline(always)]`.
    fn enter<R>(body: impl FnOnce() -> R) -> R;

    /// Runs `body` as [`Self::enter`] does, from within such a function, to keep rare work out of that
    /// function's code.
    #[inline(always)]
    fn aside<R>(body: impl FnOnce() -> R) -> R {
        crate::outline::warm(
            #[inline(always)]
            || Self::enter(body),
        )
    }

    fn load(lanes: &[u16; 16]) -> Self;
    fn store(self) -> [u16; 16];
    fn splat(lane: u16) -> Self;

    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;
    /// Shifts each lane up by `bits`, which is at most 16. A shift by 16 leaves 0.
    fn shl(self, bits: u32) -> Self;
    /// Shifts each lane down by `bits`, which is at most 16. A shift by 16 leaves 0.
    fn shr(self, bits: u32) -> Self;
    fn wrapping_add(self, other: Self) -> Self;
    fn wrapping_sub(self, other: Self) -> Self;
    /// The low half of the product: with powers of two, a shift up that differs by lane.
    fn mul_low(self, other: Self) -> Self;
    /// The high half of the product: with powers of two, a shift down that differs by lane.
    fn mul_high(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// Gives all 1s in each lane where the two vectors are equal, and 0 in the others.
    fn simd_eq(self, other: Self) -> Self;
    fn count_ones(self) -> Self;
    /// Makes a table for [`Self::swizzle`]. Each lane must fit in a byte, and the first lane must be 0.
    fn into_table(self) -> Self;
    /// Looks up each lane of `indices`, which must be below 16, in this table.
    fn swizzle(self, indices: Self) -> Self;

    /// The largest lane.
    fn reduce_max(self) -> u16;
    /// Bit `i` is the highest bit of lane `i`.
    fn to_bitmask(self) -> u16;
    /// Counts the 1s in each of four whole vectors.
    fn sum_ones(vectors: [Self; 4]) -> [u16; 4];

    /// Lane `i` becomes lane `i + 1`, and the last becomes 0.
    fn next_lanes(self) -> Self;
    /// Lane `i` becomes the union of lanes `0..=i`.
    fn union_so_far(self) -> Self;
    /// Lane `i` becomes the union of lanes `i..16`.
    fn union_to_come(self) -> Self;

    /// The bits of each lane in reverse order.
    fn mirrored(self) -> Self;
    /// The lanes in reverse order.
    fn flipped(self) -> Self;
    /// Bit `j` of lane `i` trades places with bit `i` of lane `j`.
    fn transposed(self) -> Self;

    /// Bit `i` is set where lane `i` is at least `bar`.
    #[inline(always)]
    fn at_least(self, bar: u16) -> u16 {
        self.max(Self::splat(bar)).simd_eq(self).to_bitmask()
    }

    /// Sets every bit below the highest 1: `00101000` becomes `00111111`.
    #[inline(always)]
    fn smeared_down(self) -> Self {
        let two = self | self.shr(1);
        let four = two | two.shr(2);
        let eight = four | four.shr(4);
        eight | eight.shr(8)
    }

    /// Sets every bit above the lowest 1: `00101000` becomes `11111000`.
    #[inline(always)]
    fn smeared_up(self) -> Self {
        self | Self::splat(0).wrapping_sub(self)
    }

    /// All 1s in the first `count` lanes, which must be at most 16.
    #[inline(always)]
    fn first_lanes(count: usize) -> Self {
        const STAIR: [[u16; 16]; 2] = [[u16::MAX; 16], [0; 16]];
        Self::load_at(STAIR.as_flattened(), 16 - count)
    }

    /// Lane `i` holds `i`.
    #[inline(always)]
    fn numbered() -> Self {
        Self::load(&core::array::from_fn(|lane| lane as u16))
    }

    /// The sixteen lanes that start at `lanes[start]`.
    #[inline(always)]
    fn load_at(lanes: &[u16], start: usize) -> Self {
        Self::load(lanes[start..start + 16].try_into().expect("sixteen lanes"))
    }
}

/// Four 64-bit lanes, which hold 64 columns of four rows of a large board.
pub trait Quad:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    fn load(lanes: &[u64; 4]) -> Self;
    fn store(self) -> [u64; 4];
    fn splat(lane: u64) -> Self;
    /// Shifts each lane up by `bits`, which is at most 64. A shift by 64 leaves 0.
    fn shl(self, bits: u32) -> Self;
    /// Shifts each lane down by `bits`, which is at most 64. A shift by 64 leaves 0.
    fn shr(self, bits: u32) -> Self;
    fn is_zero(self) -> bool;
    /// Bit `i` is set where lane `i` is 0.
    fn zero_lanes(self) -> u32;
    /// The bits of each lane in reverse order.
    fn mirrored(self) -> Self;
    /// The lanes in reverse order.
    fn flipped(self) -> Self;
}

/// Work that is written once, for any back end.
pub trait WithLanes {
    /// True if a 16×16 lock needs this work, which then runs in a function that is named `hot`.
    const IS_HOT: bool = false;

    type Output;
    fn run<L: Lanes>(self) -> Self::Output;
}

/// A back end that this CPU can run. All of them give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    #[cfg(not(target_feature = "simd128"))]
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Detected),
    /// Every 64-bit ARM has NEON, so it needs no detection.
    #[cfg(target_arch = "aarch64")]
    Neon,
    /// A module that is built with SIMD128 cannot load without it, and so needs no other back end.
    #[cfg(target_feature = "simd128")]
    Simd128,
}

impl Backend {
    /// The fastest back end. Asking the CPU takes microseconds, so keep the answer.
    #[inline]
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        return avx2::Detected::check().map_or(Self::Portable, Self::Avx2);
        #[cfg(target_arch = "aarch64")]
        return Self::Neon;
        #[cfg(target_feature = "simd128")]
        return Self::Simd128;
        #[cfg(not(any(
            target_arch = "x86_64",
            target_arch = "aarch64",
            target_feature = "simd128"
        )))]
        Self::Portable
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(not(target_feature = "simd128"))]
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Self::Neon => "neon",
            #[cfg(target_feature = "simd128")]
            Self::Simd128 => "simd128",
        }
    }

    #[inline(always)]
    pub fn run<W: WithLanes>(self, work: W) -> W::Output {
        match self {
            #[cfg(not(target_feature = "simd128"))]
            Self::Portable => Portable::enter(
                #[inline(always)]
                || work.run::<Portable>(),
            ),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(proof) => proof.run(work),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => neon::run(work),
            #[cfg(target_feature = "simd128")]
            Self::Simd128 => simd128::run(work),
        }
    }
}

/// The masks and distances of the three swaps that transpose 8×8 bits held a row a byte.
const TRANSPOSE_8X8: [(u64, i32); 3] =
    [(0x00AA_00AA_00AA_00AA, 7), (0x0000_CCCC_0000_CCCC, 14), (0x0000_0000_F0F0_F0F0, 28)];

/// The transpose of 8×8 bits that are held a row a byte.
#[inline(always)]
pub fn transposed_bytes(bits: u64) -> u64 {
    TRANSPOSE_8X8.into_iter().fold(bits, |bits, (mask, distance)| {
        let differing = (bits ^ bits >> distance) & mask;
        bits ^ differing ^ differing << distance
    })
}

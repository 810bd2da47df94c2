//! The WebAssembly back end, in which a vector is a pair of 128-bit values.
//!
//! A module that is built with SIMD128 does not load without it, so its intrinsics are safe. Only the
//! casts between arrays and vectors are not.
//!
//! WebAssembly takes a shift's count modulo the lane's width, so each shift tests for a count of the
//! whole width. That was measured to be quicker than masking the result.
#![allow(unsafe_code)]

use core::arch::wasm32::*;
use core::mem::transmute;
use core::ops::{BitAnd, BitOr, BitXor};

use super::pairs::{bitwise, lanewise};
use super::{Lanes, Quad, TRANSPOSE_8X8, WithLanes};
use crate::outline;

#[inline(always)]
pub(super) fn run<W: WithLanes>(work: W) -> W::Output {
    Simd128::enter(
        #[inline(always)]
        || work.run::<Simd128>(),
    )
}

#[derive(Clone, Copy)]
struct Simd128([v128; 2]);

#[derive(Clone, Copy)]
struct Simd128Quad([v128; 2]);

/// The same work on each half of one vector or two.
macro_rules! halves {
    ($($half:ident = $vector:expr),* => $work:expr) => {
        Self([{ $(let $half = $vector.0[0];)* $work }, { $(let $half = $vector.0[1];)* $work }])
    };
}

bitwise!(Simd128: BitAnd bitand v128_and, BitOr bitor v128_or, BitXor bitxor v128_xor);
bitwise!(Simd128Quad: BitAnd bitand v128_and, BitOr bitor v128_or, BitXor bitxor v128_xor);

const ZERO: v128 = u64x2(0, 0);

/// The bits of each byte in reverse order.
#[inline(always)]
fn mirrored_bytes(bytes: v128) -> v128 {
    const REVERSED: v128 = u8x16(0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15);
    let nibble = u8x16_splat(0x0F);
    let low = u8x16_swizzle(u16x8_shl(REVERSED, 4), v128_and(bytes, nibble));
    v128_or(low, u8x16_swizzle(REVERSED, v128_and(u16x8_shr(bytes, 4), nibble)))
}

impl Simd128 {
    /// Sixteen bytes whose sum is the vector's count of 1s. Each is at most 16.
    #[inline(always)]
    fn ones_by_byte(self) -> v128 {
        u8x16_add(u8x16_popcnt(self.0[0]), u8x16_popcnt(self.0[1]))
    }
}

impl Lanes for Simd128 {
    type Quad = Simd128Quad;

    #[inline(always)]
    fn enter<R>(body: impl FnOnce() -> R) -> R {
        outline::warm(body)
    }

    #[inline(always)]
    fn load(lanes: &[u16; 16]) -> Self {
        // SAFETY: both types are 32 bytes of plain data.
        Self(unsafe { transmute::<[u16; 16], [v128; 2]>(*lanes) })
    }

    #[inline(always)]
    fn store(self) -> [u16; 16] {
        // SAFETY: both types are 32 bytes of plain data.
        unsafe { transmute(self.0) }
    }

    #[inline(always)]
    fn splat(lane: u16) -> Self {
        Self([u16x8_splat(lane); 2])
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        if bits < 16 { halves!(half = self => u16x8_shl(half, bits)) } else { Self::splat(0) }
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        if bits < 16 { halves!(half = self => u16x8_shr(half, bits)) } else { Self::splat(0) }
    }

    lanewise!(
        and_not => v128_andnot,
        wrapping_add => u16x8_add,
        wrapping_sub => u16x8_sub,
        mul_low => u16x8_mul,
        min => u16x8_min,
        max => u16x8_max,
        simd_eq => u16x8_eq
    );

    #[inline(always)]
    fn mul_high(self, other: Self) -> Self {
        halves!(a = self, b = other => u16x8_narrow_i32x4(
            u32x4_shr(u32x4_extmul_low_u16x8(a, b), 16),
            u32x4_shr(u32x4_extmul_high_u16x8(a, b), 16)
        ))
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        halves!(half = self => u16x8_extadd_pairwise_u8x16(u8x16_popcnt(half)))
    }

    #[inline(always)]
    fn into_table(self) -> Self {
        Self([u8x16_narrow_i16x8(self.0[0], self.0[1]); 2])
    }

    #[inline(always)]
    fn swizzle(self, indices: Self) -> Self {
        // The high byte of each index is 0, and so is the entry that it fetches.
        halves!(half = indices => u8x16_swizzle(self.0[0], half))
    }

    #[inline(always)]
    fn reduce_max(self) -> u16 {
        let eight = u16x8_max(self.0[0], self.0[1]);
        let four = u16x8_max(eight, u32x4_shuffle::<2, 3, 0, 1>(eight, eight));
        let two = u16x8_max(four, u32x4_shuffle::<1, 0, 3, 2>(four, four));
        u16x8_extract_lane::<0>(u16x8_max(two, u32x4_shr(two, 16)))
    }

    #[inline(always)]
    fn to_bitmask(self) -> u16 {
        u8x16_bitmask(i8x16_narrow_i16x8(self.0[0], self.0[1]))
    }

    #[inline(always)]
    fn sum_ones([a, b, c, d]: [Self; 4]) -> [u16; 4] {
        // Each round adds the two halves of every vector's counts, and so packs two vectors into one.
        let pack = |one: v128, other: v128| {
            u8x16_add(
                u32x4_shuffle::<0, 4, 1, 5>(one, other),
                u32x4_shuffle::<2, 6, 3, 7>(one, other),
            )
        };
        let fours = pack(
            pack(a.ones_by_byte(), c.ones_by_byte()),
            pack(b.ones_by_byte(), d.ones_by_byte()),
        );
        let twos = u16x8_extadd_pairwise_u8x16(fours);
        let sums = u16x8_add(twos, u32x4_shr(twos, 16));
        [
            u16x8_extract_lane::<0>(sums),
            u16x8_extract_lane::<2>(sums),
            u16x8_extract_lane::<4>(sums),
            u16x8_extract_lane::<6>(sums),
        ]
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        halves!(half = self, next = Self([self.0[1], ZERO]) => u16x8_shuffle::<1, 2, 3, 4, 5, 6, 7, 8>(half, next))
    }

    #[inline(always)]
    fn union_so_far(self) -> Self {
        let two = self | halves!(half = self => u64x2_shl(half, 16));
        let four = two | halves!(half = two => u64x2_shl(half, 32));
        let Self([low, high]) =
            four | halves!(half = four => u16x8_shuffle::<0, 1, 2, 3, 3, 3, 3, 3>(half, half));
        Self([low, v128_or(high, u16x8_shuffle::<7, 7, 7, 7, 7, 7, 7, 7>(low, low))])
    }

    #[inline(always)]
    fn union_to_come(self) -> Self {
        let two = self | halves!(half = self => u64x2_shr(half, 16));
        let four = two | halves!(half = two => u64x2_shr(half, 32));
        let Self([low, high]) =
            four | halves!(half = four => u16x8_shuffle::<4, 4, 4, 4, 4, 5, 6, 7>(half, half));
        Self([v128_or(low, u16x8_shuffle::<0, 0, 0, 0, 0, 0, 0, 0>(high, high)), high])
    }

    #[inline(always)]
    fn mirrored(self) -> Self {
        let bytes = halves!(half = self => mirrored_bytes(half));
        halves!(half = bytes => u8x16_shuffle::<1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14>(half, half))
    }

    #[inline(always)]
    fn flipped(self) -> Self {
        halves!(half = Self([self.0[1], self.0[0]]) => u16x8_shuffle::<7, 6, 5, 4, 3, 2, 1, 0>(half, half))
    }

    #[inline(always)]
    fn transposed(self) -> Self {
        // Each 8×8 quarter takes 64 bits, with the two quarters of the left half in one value.
        let (low_bytes, high_bytes) = (self & Self::splat(0xFF), self.shr(8));
        let mut bits = Simd128Quad([low_bytes.into_table().0[0], high_bytes.into_table().0[0]]);
        for (mask, distance) in TRANSPOSE_8X8 {
            let differing = (bits ^ bits.shr(distance as u32)) & Simd128Quad::splat(mask);
            bits = bits ^ differing ^ differing.shl(distance as u32);
        }
        halves!(half = bits => u8x16_shuffle::<0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15>(half, half))
    }
}

impl Quad for Simd128Quad {
    #[inline(always)]
    fn load(lanes: &[u64; 4]) -> Self {
        // SAFETY: both types are 32 bytes of plain data.
        Self(unsafe { transmute::<[u64; 4], [v128; 2]>(*lanes) })
    }

    #[inline(always)]
    fn store(self) -> [u64; 4] {
        // SAFETY: both types are 32 bytes of plain data.
        unsafe { transmute(self.0) }
    }

    #[inline(always)]
    fn splat(lane: u64) -> Self {
        Self([u64x2_splat(lane); 2])
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        if bits < 64 { halves!(half = self => u64x2_shl(half, bits)) } else { Self::splat(0) }
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        if bits < 64 { halves!(half = self => u64x2_shr(half, bits)) } else { Self::splat(0) }
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        !v128_any_true(v128_or(self.0[0], self.0[1]))
    }

    #[inline(always)]
    fn zero_lanes(self) -> u32 {
        let [low, high] = self.0.map(|half| u32::from(u64x2_bitmask(u64x2_eq(half, ZERO))));
        low | high << 2
    }

    #[inline(always)]
    fn mirrored(self) -> Self {
        let bytes = halves!(half = self => mirrored_bytes(half));
        halves!(half = bytes => u8x16_shuffle::<7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8>(half, half))
    }

    #[inline(always)]
    fn flipped(self) -> Self {
        halves!(half = Self([self.0[1], self.0[0]]) => u64x2_shuffle::<1, 0>(half, half))
    }
}

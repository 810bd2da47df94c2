//! The NEON back end, in which a vector is a pair of registers.
//!
//! The safety contract of the whole file: every 64-bit ARM has NEON, as the assertion below holds.
#![allow(unsafe_code)]

use core::arch::aarch64::*;
use core::mem::transmute;
use core::ops::{BitAnd, BitOr, BitXor};

use super::pairs::{bitwise, lanewise};
use super::{Lanes, Quad, TRANSPOSE_8X8, WithLanes};
use crate::outline;

const _: () = assert!(cfg!(all(target_feature = "neon", target_endian = "little")));

#[inline(always)]
pub(super) fn run<W: WithLanes>(work: W) -> W::Output {
    if W::IS_HOT {
        outline::hot(
            #[inline(always)]
            || work.run::<Neon>(),
        )
    } else {
        Neon::enter(
            #[inline(always)]
            || work.run::<Neon>(),
        )
    }
}

#[derive(Clone, Copy)]
struct Neon([uint16x8_t; 2]);

#[derive(Clone, Copy)]
struct NeonQuad([uint64x2_t; 2]);

/// Evaluates intrinsics that touch no memory, or casts plain data to another type of its size.
macro_rules! neon {
    ($($intrinsics:tt)*) => {
        // SAFETY: see the file's contract.
        unsafe { $($intrinsics)* }
    };
}

/// The same work on each register of one vector or two.
macro_rules! halves {
    ($($half:ident = $vector:expr),* => $work:expr) => {
        neon!(Self([{ $(let $half = $vector.0[0];)* $work }, { $(let $half = $vector.0[1];)* $work }]))
    };
}

bitwise!(Neon: BitAnd bitand vandq_u16, BitOr bitor vorrq_u16, BitXor bitxor veorq_u16);
bitwise!(NeonQuad: BitAnd bitand vandq_u64, BitOr bitor vorrq_u64, BitXor bitxor veorq_u64);

#[inline(always)]
fn bytes(half: uint16x8_t) -> uint8x16_t {
    neon!(vreinterpretq_u8_u16(half))
}

/// Shuffles the bytes of a register into `order`.
#[inline(always)]
fn shuffled(bytes: uint8x16_t, order: [u8; 16]) -> uint16x8_t {
    neon!(vreinterpretq_u16_u8(vqtbl1q_u8(bytes, transmute::<[u8; 16], uint8x16_t>(order))))
}

impl Neon {
    /// The low byte of every lane, and the high byte.
    #[inline(always)]
    fn split(self) -> [uint8x16_t; 2] {
        let (first, second) = (bytes(self.0[0]), bytes(self.0[1]));
        neon!([vuzp1q_u8(first, second), vuzp2q_u8(first, second)])
    }

    /// Sixteen bytes whose sum is the vector's count of 1s. Each is at most 16.
    #[inline(always)]
    fn ones_by_byte(self) -> uint8x16_t {
        neon!(vaddq_u8(vcntq_u8(bytes(self.0[0])), vcntq_u8(bytes(self.0[1]))))
    }
}

impl Lanes for Neon {
    type Quad = NeonQuad;

    #[inline(always)]
    fn enter<R>(body: impl FnOnce() -> R) -> R {
        outline::warm(body)
    }

    #[inline(always)]
    fn load(lanes: &[u16; 16]) -> Self {
        Self(neon!(transmute::<[u16; 16], [uint16x8_t; 2]>(*lanes)))
    }

    #[inline(always)]
    fn store(self) -> [u16; 16] {
        neon!(transmute(self.0))
    }

    #[inline(always)]
    fn splat(lane: u16) -> Self {
        Self([neon!(vdupq_n_u16(lane)); 2])
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        halves!(half = self => vshlq_u16(half, vdupq_n_s16(bits as i16)))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        halves!(half = self => vshlq_u16(half, vdupq_n_s16(-(bits as i16))))
    }

    lanewise!(
        and_not => vbicq_u16,
        wrapping_add => vaddq_u16,
        wrapping_sub => vsubq_u16,
        mul_low => vmulq_u16,
        min => vminq_u16,
        max => vmaxq_u16,
        simd_eq => vceqq_u16
    );

    #[inline(always)]
    fn mul_high(self, other: Self) -> Self {
        halves!(a = self, b = other => vuzp2q_u16(
            vreinterpretq_u16_u32(vmull_u16(vget_low_u16(a), vget_low_u16(b))),
            vreinterpretq_u16_u32(vmull_high_u16(a, b))
        ))
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        halves!(half = self => vpaddlq_u8(vcntq_u8(bytes(half))))
    }

    #[inline(always)]
    fn into_table(self) -> Self {
        Self([neon!(vreinterpretq_u16_u8(self.split()[0])); 2])
    }

    #[inline(always)]
    fn swizzle(self, indices: Self) -> Self {
        // The high byte of each index is 0, and so is the entry that it fetches.
        halves!(half = indices => vreinterpretq_u16_u8(vqtbl1q_u8(bytes(self.0[0]), bytes(half))))
    }

    #[inline(always)]
    fn reduce_max(self) -> u16 {
        neon!(vmaxvq_u16(vmaxq_u16(self.0[0], self.0[1])))
    }

    #[inline(always)]
    fn to_bitmask(self) -> u16 {
        let bits = Self::load(
            &const { [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768] },
        );
        let Self([low, high]) =
            halves!(half = self => vcltzq_s16(vreinterpretq_s16_u16(half))) & bits;
        neon!(vaddvq_u16(vorrq_u16(low, high)))
    }

    #[inline(always)]
    fn sum_ones([a, b, c, d]: [Self; 4]) -> [u16; 4] {
        // Each round adds neighbours, and halves the bytes that a vector's counts take.
        neon! {
            let (ab, cd) = (vpaddq_u8(a.ones_by_byte(), b.ones_by_byte()), vpaddq_u8(c.ones_by_byte(), d.ones_by_byte()));
            let fours = vpaddq_u8(ab, cd);
            transmute(vpaddl_u8(vget_low_u8(vpaddq_u8(fours, fours))))
        }
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        let ([low, high], zero) = (self.0, Self::splat(0).0[0]);
        Self(neon!([vextq_u16::<1>(low, high), vextq_u16::<1>(high, zero)]))
    }

    #[inline(always)]
    fn union_so_far(self) -> Self {
        let zero = Self::splat(0).0[0];
        let two = self | halves!(half = self => vextq_u16::<7>(zero, half));
        let four = two | halves!(half = two => vextq_u16::<6>(zero, half));
        let Self([low, high]) = four | halves!(half = four => vextq_u16::<4>(zero, half));
        Self([low, neon!(vorrq_u16(high, vdupq_laneq_u16::<7>(low)))])
    }

    #[inline(always)]
    fn union_to_come(self) -> Self {
        let zero = Self::splat(0).0[0];
        let two = self | halves!(half = self => vextq_u16::<1>(half, zero));
        let four = two | halves!(half = two => vextq_u16::<2>(half, zero));
        let Self([low, high]) = four | halves!(half = four => vextq_u16::<4>(half, zero));
        Self([neon!(vorrq_u16(low, vdupq_laneq_u16::<0>(high))), high])
    }

    #[inline(always)]
    fn mirrored(self) -> Self {
        halves!(half = self => vreinterpretq_u16_u8(vrev16q_u8(vrbitq_u8(bytes(half)))))
    }

    #[inline(always)]
    fn flipped(self) -> Self {
        const BACKWARDS: [u8; 16] = [14, 15, 12, 13, 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1];
        Self([shuffled(bytes(self.0[1]), BACKWARDS), shuffled(bytes(self.0[0]), BACKWARDS)])
    }

    #[inline(always)]
    fn transposed(self) -> Self {
        // The split leaves each 8×8 quarter in 64 bits, with those of the left half in one register.
        const JOIN: [u8; 16] = [0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15];
        let mut bits = NeonQuad(neon!(transmute::<[uint8x16_t; 2], [uint64x2_t; 2]>(self.split())));
        for (mask, distance) in TRANSPOSE_8X8 {
            let differing = (bits ^ bits.shr(distance as u32)) & NeonQuad::splat(mask);
            bits = bits ^ differing ^ differing.shl(distance as u32);
        }
        let [left, right] =
            neon!([vreinterpretq_u8_u64(bits.0[0]), vreinterpretq_u8_u64(bits.0[1])]);
        Self([shuffled(left, JOIN), shuffled(right, JOIN)])
    }
}

impl Quad for NeonQuad {
    #[inline(always)]
    fn load(lanes: &[u64; 4]) -> Self {
        Self(neon!(transmute::<[u64; 4], [uint64x2_t; 2]>(*lanes)))
    }

    #[inline(always)]
    fn store(self) -> [u64; 4] {
        neon!(transmute(self.0))
    }

    #[inline(always)]
    fn splat(lane: u64) -> Self {
        Self([neon!(vdupq_n_u64(lane)); 2])
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        halves!(half = self => vshlq_u64(half, vdupq_n_s64(bits.into())))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        halves!(half = self => vshlq_u64(half, vdupq_n_s64(-i64::from(bits))))
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        neon!(vmaxvq_u32(vreinterpretq_u32_u64(vorrq_u64(self.0[0], self.0[1])))) == 0
    }

    #[inline(always)]
    fn zero_lanes(self) -> u32 {
        let Self([low, high]) =
            halves!(half = self => vceqzq_u64(half)) & Self::load(&[1, 2, 4, 8]);
        neon!(vaddvq_u64(vorrq_u64(low, high))) as u32
    }

    #[inline(always)]
    fn mirrored(self) -> Self {
        halves!(half = self => vreinterpretq_u64_u8(vrev64q_u8(vrbitq_u8(vreinterpretq_u8_u64(half)))))
    }

    #[inline(always)]
    fn flipped(self) -> Self {
        halves!(half = Self([self.0[1], self.0[0]]) => vextq_u64::<1>(half, half))
    }
}

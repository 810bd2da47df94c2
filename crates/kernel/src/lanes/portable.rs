//! The back end for every CPU: plain arrays, which the compiler vectorises as it can.

use core::array::from_fn;
use core::ops::{BitAnd, BitOr, BitXor};

use super::{Lanes, Quad, transposed_bytes};

#[derive(Clone, Copy)]
pub struct Portable([u16; 16]);

impl Portable {
    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u16, u16) -> u16) -> Self {
        Self(from_fn(|i| combine(self.0[i], other.0[i])))
    }
}

#[derive(Clone, Copy)]
pub struct PortableQuad([u64; 4]);

macro_rules! inlined {
    ($($method:item)*) => {$(#[inline(always)] $method)*};
}

macro_rules! bitwise {
    ($vector:ident: $($operator:ident $method:ident),*) => {$(
        impl $operator for $vector {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|i| self.0[i].$method(other.0[i])))
            }
        }
    )*};
}
bitwise!(Portable: BitAnd bitand, BitOr bitor, BitXor bitxor);
bitwise!(PortableQuad: BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Lanes for Portable {
    type Quad = PortableQuad;

    #[inline(always)]
    fn union_so_far(self) -> Self {
        let mut union = 0;
        Self(self.0.map(|lane| {
            union |= lane;
            union
        }))
    }

    fn transposed(self) -> Self {
        let quarter = |top: usize, left: usize| {
            transposed_bytes(u64::from_le_bytes(from_fn(|row| (self.0[top + row] >> left) as u8)))
                .to_le_bytes()
        };
        let halves = [0, 8].map(|left| [quarter(0, left), quarter(8, left)]);
        Self(from_fn(|row| u16::from_le_bytes(halves[row / 8].map(|quarter| quarter[row % 8]))))
    }

    inlined! {
        fn enter<R>(body: impl FnOnce() -> R) -> R { crate::outline::seldom(body) }
        fn load(lanes: &[u16; 16]) -> Self { Self(*lanes) }
        fn store(self) -> [u16; 16] { self.0 }
        fn splat(lane: u16) -> Self { Self([lane; 16]) }
        fn and_not(self, other: Self) -> Self { self.zip(other, |a, b| a & !b) }
        fn shl(self, bits: u32) -> Self { Self(self.0.map(|lane| lane.unbounded_shl(bits))) }
        fn shr(self, bits: u32) -> Self { Self(self.0.map(|lane| lane.unbounded_shr(bits))) }
        fn wrapping_add(self, other: Self) -> Self { self.zip(other, u16::wrapping_add) }
        fn wrapping_sub(self, other: Self) -> Self { self.zip(other, u16::wrapping_sub) }
        fn mul_low(self, other: Self) -> Self { self.zip(other, u16::wrapping_mul) }
        fn mul_high(self, other: Self) -> Self { self.zip(other, |a, b| ((u32::from(a) * u32::from(b)) >> 16) as u16) }
        fn min(self, other: Self) -> Self { self.zip(other, u16::min) }
        fn max(self, other: Self) -> Self { self.zip(other, u16::max) }
        fn simd_eq(self, other: Self) -> Self { self.zip(other, |a, b| if a == b { u16::MAX } else { 0 }) }
        fn count_ones(self) -> Self { Self(self.0.map(|lane| lane.count_ones() as u16)) }
        fn into_table(self) -> Self { self }
        fn swizzle(self, indices: Self) -> Self { Self(indices.0.map(|index| self.0[usize::from(index) % 16])) }
        fn reduce_max(self) -> u16 { self.0.into_iter().fold(0, u16::max) }
        fn to_bitmask(self) -> u16 { (0..16).fold(0, |bits, i| bits | (self.0[i] >> 15) << i) }
        fn sum_ones(vectors: [Self; 4]) -> [u16; 4] { vectors.map(|vector| vector.count_ones().0.iter().sum()) }
        fn next_lanes(self) -> Self { Self(from_fn(|i| self.0.get(i + 1).copied().unwrap_or(0))) }
        fn union_to_come(self) -> Self { self.flipped().union_so_far().flipped() }
        fn mirrored(self) -> Self { Self(self.0.map(u16::reverse_bits)) }
        fn flipped(self) -> Self { Self(from_fn(|i| self.0[15 - i])) }
    }
}

impl Quad for PortableQuad {
    inlined! {
        fn load(lanes: &[u64; 4]) -> Self { Self(*lanes) }
        fn store(self) -> [u64; 4] { self.0 }
        fn splat(lane: u64) -> Self { Self([lane; 4]) }
        fn shl(self, bits: u32) -> Self { Self(self.0.map(|lane| lane.unbounded_shl(bits))) }
        fn shr(self, bits: u32) -> Self { Self(self.0.map(|lane| lane.unbounded_shr(bits))) }
        fn is_zero(self) -> bool { self.0.into_iter().fold(0, u64::bitor) == 0 }
        fn zero_lanes(self) -> u32 { (0..4).fold(0, |bits, i| bits | u32::from(self.0[i] == 0) << i) }
        fn mirrored(self) -> Self { Self(self.0.map(u64::reverse_bits)) }
        fn flipped(self) -> Self { Self(from_fn(|i| self.0[3 - i])) }
    }
}

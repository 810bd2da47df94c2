//! The AVX2 back end.
//!
//! The safety contract of the whole file: [`Avx2`] is private, and leaves this module only as the
//! type argument in [`Detected::run`]. So none of its methods runs unless the CPU was checked.
#![allow(unsafe_code)]

use core::arch::asm;
use core::arch::x86_64::*;
use core::mem::transmute;
use core::ops::{BitAnd, BitOr, BitXor};

use super::{Lanes, Quad, TRANSPOSE_8X8, WithLanes};

/// Proof that this CPU runs AVX2, BMI1, BMI2 and POPCNT, and that the system saves their state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detected(());

impl Detected {
    /// Each `cpuid` traps in a virtual machine, so this asks only twice. Leaf 7 needs no check
    /// of its own: a CPU that reports XSAVE has every leaf up to 13.
    #[inline]
    pub(super) fn check() -> Option<Self> {
        const POPCNT_OSXSAVE_AVX: u32 = 1 << 23 | 1 << 27 | 1 << 28;
        const BMI1_AVX2_BMI2: u32 = 1 << 3 | 1 << 5 | 1 << 8;
        const XMM_YMM_STATE: u32 = 0b110;
        // The intrinsic would be a call to code that lies far from the hot code.
        let saved_state = || {
            let state: u32;
            // SAFETY: it is asked only after OSXSAVE has said that `xgetbv` may be used.
            unsafe {
                asm!("xgetbv", in("ecx") 0, out("eax") state, out("edx") _, options(nomem, nostack))
            };
            state
        };
        let usable = __cpuid(1).ecx & POPCNT_OSXSAVE_AVX == POPCNT_OSXSAVE_AVX
            && saved_state() & XMM_YMM_STATE == XMM_YMM_STATE
            && __cpuid_count(7, 0).ebx & BMI1_AVX2_BMI2 == BMI1_AVX2_BMI2;
        usable.then_some(Self(()))
    }

    #[inline]
    pub(super) fn run<W: WithLanes>(self, work: W) -> W::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        #[inline(never)]
        fn hot<W: WithLanes>(work: W) -> W::Output {
            work.run::<Avx2>()
        }
        if W::IS_HOT {
            // SAFETY: these are the features that `Detected::check` found.
            return unsafe { hot(work) };
        }
        Avx2::enter(
            #[inline(always)]
            || work.run::<Avx2>(),
        )
    }
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

/// This type is reached only through [`Avx2`], so the same contract holds.
#[derive(Clone, Copy)]
struct Avx2Quad(__m256i);

/// Evaluates intrinsics that need the detected features and touch no memory.
macro_rules! detected {
    ($($intrinsics:tt)*) => {
        // SAFETY: `Avx2` is only used after `Detected::check`; see the file's contract.
        unsafe { $($intrinsics)* }
    };
}

/// The same sixteen bytes in both halves of a vector, as `vpshufb` wants its tables.
const fn table(bytes: [u8; 16]) -> __m256i {
    // SAFETY: both types are 32 bytes of plain data.
    unsafe { transmute([bytes; 2]) }
}

impl Avx2 {
    /// Looks up the low and the high nibble of every byte.
    #[inline(always)]
    fn nibbles(self, low: __m256i, high: __m256i) -> [__m256i; 2] {
        let mask = Self::splat(0x0F0F);
        detected!([
            _mm256_shuffle_epi8(low, (self & mask).0),
            _mm256_shuffle_epi8(high, (self.shr(4) & mask).0),
        ])
    }

    /// Reverses the bits of each byte, and then shuffles the bytes into `order`.
    #[inline(always)]
    fn mirrored_bytes(self, order: __m256i) -> __m256i {
        const REVERSED: __m256i = table([0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15]);
        let [low, high] = self.nibbles(Self(REVERSED).shl(4).0, REVERSED);
        detected!(_mm256_shuffle_epi8((Self(low) | Self(high)).0, order))
    }

    #[inline(always)]
    fn ones_by_byte(self) -> __m256i {
        const ONES: __m256i = table([0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]);
        let [low, high] = self.nibbles(ONES, ONES);
        detected!(_mm256_add_epi8(low, high))
    }

    /// Counts the 1s in each 64-bit quarter.
    #[inline(always)]
    fn ones_by_quarter(self) -> __m256i {
        detected!(_mm256_sad_epu8(self.ones_by_byte(), _mm256_setzero_si256()))
    }

    #[inline(always)]
    fn halves(self) -> (__m128i, __m128i) {
        detected!((_mm256_castsi256_si128(self.0), _mm256_extracti128_si256::<1>(self.0)))
    }
}

macro_rules! lanewise {
    ($($method:ident => $intrinsic:ident),*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            Self(detected!($intrinsic(self.0, other.0)))
        }
    )*};
}

macro_rules! bitwise {
    ($vector:ident) => {
        impl BitAnd for $vector {
            type Output = Self;
            lanewise!(bitand => _mm256_and_si256);
        }

        impl BitOr for $vector {
            type Output = Self;
            lanewise!(bitor => _mm256_or_si256);
        }

        impl BitXor for $vector {
            type Output = Self;
            lanewise!(bitxor => _mm256_xor_si256);
        }
    };
}
bitwise!(Avx2);
bitwise!(Avx2Quad);

impl Lanes for Avx2 {
    type Quad = Avx2Quad;

    #[inline(always)]
    fn enter<R>(body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        #[inline(never)]
        fn warm<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: these are the features that `Detected::check` found; see the file's contract.
        unsafe { warm(body) }
    }

    #[inline(always)]
    fn load(lanes: &[u16; 16]) -> Self {
        // SAFETY: the reference covers the 32 bytes read, and the CPU was checked.
        Self(unsafe { _mm256_loadu_si256(lanes.as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self) -> [u16; 16] {
        // SAFETY: both types are 32 bytes of plain data.
        unsafe { transmute(self.0) }
    }

    #[inline(always)]
    fn splat(lane: u16) -> Self {
        Self(detected!(_mm256_set1_epi16(lane as i16)))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(detected!(_mm256_andnot_si256(other.0, self.0)))
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(detected!(_mm256_sll_epi16(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(detected!(_mm256_srl_epi16(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    lanewise!(
        wrapping_add => _mm256_add_epi16,
        wrapping_sub => _mm256_sub_epi16,
        mul_low => _mm256_mullo_epi16,
        mul_high => _mm256_mulhi_epu16,
        min => _mm256_min_epu16,
        max => _mm256_max_epu16,
        simd_eq => _mm256_cmpeq_epi16
    );

    #[inline(always)]
    fn count_ones(self) -> Self {
        Self(detected!(_mm256_maddubs_epi16(self.ones_by_byte(), _mm256_set1_epi8(1))))
    }

    #[inline(always)]
    fn into_table(self) -> Self {
        Self(detected!(_mm256_permute4x64_epi64::<0b10_00_10_00>(_mm256_packus_epi16(
            self.0, self.0
        ))))
    }

    #[inline(always)]
    fn swizzle(self, indices: Self) -> Self {
        // The high byte of each index is 0, and so is the entry that it fetches.
        Self(detected!(_mm256_shuffle_epi8(self.0, indices.0)))
    }

    #[inline(always)]
    fn reduce_max(self) -> u16 {
        let (low, high) = (self ^ Self::splat(u16::MAX)).halves();
        !detected!(_mm_cvtsi128_si32(_mm_minpos_epu16(_mm_min_epu16(low, high)))) as u16
    }

    #[inline(always)]
    fn to_bitmask(self) -> u16 {
        let (low, high) = self.halves();
        detected!(_mm_movemask_epi8(_mm_packs_epi16(low, high))) as u16
    }

    #[inline(always)]
    fn sum_ones([a, b, c, d]: [Self; 4]) -> [u16; 4] {
        // Each count takes 16 bits of every quarter, so one sum of the quarters serves all four.
        let sums = detected! {
            let packed = Self(a.ones_by_quarter())
                | Self(_mm256_slli_epi64::<16>(b.ones_by_quarter()))
                | Self(_mm256_slli_epi64::<32>(c.ones_by_quarter()))
                | Self(_mm256_slli_epi64::<48>(d.ones_by_quarter()));
            let (low, high) = packed.halves();
            let pair = _mm_add_epi16(low, high);
            _mm_cvtsi128_si64(_mm_add_epi16(pair, _mm_unpackhi_epi64(pair, pair)))
        };
        [sums as u16, (sums >> 16) as u16, (sums >> 32) as u16, (sums >> 48) as u16]
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        detected! {
            let high = _mm256_permute2x128_si256::<0x81>(self.0, self.0);
            Self(_mm256_alignr_epi8::<2>(high, self.0))
        }
    }

    #[inline(always)]
    fn union_so_far(self) -> Self {
        detected! {
            let two = self | Self(_mm256_bslli_epi128::<2>(self.0));
            let four = two | Self(_mm256_bslli_epi128::<4>(two.0));
            let eight = four | Self(_mm256_bslli_epi128::<8>(four.0));
            let last = _mm256_shuffle_epi8(eight.0, _mm256_set1_epi16(0x0F0E));
            eight | Self(_mm256_permute2x128_si256::<0x08>(last, last))
        }
    }

    #[inline(always)]
    fn union_to_come(self) -> Self {
        detected! {
            let two = self | Self(_mm256_bsrli_epi128::<2>(self.0));
            let four = two | Self(_mm256_bsrli_epi128::<4>(two.0));
            let eight = four | Self(_mm256_bsrli_epi128::<8>(four.0));
            eight | Self(_mm256_zextsi128_si256(_mm_broadcastw_epi16(eight.halves().1)))
        }
    }

    #[inline(always)]
    fn mirrored(self) -> Self {
        const SWAP_BYTES: __m256i = table([1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14]);
        Self(self.mirrored_bytes(SWAP_BYTES))
    }

    #[inline(always)]
    fn flipped(self) -> Self {
        const BACKWARDS: __m256i = table([14, 15, 12, 13, 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1]);
        Self(detected!(_mm256_permute4x64_epi64::<0b01_00_11_10>(_mm256_shuffle_epi8(
            self.0, BACKWARDS
        ))))
    }

    #[inline(always)]
    fn transposed(self) -> Self {
        // Gather each 8×8 quarter in 64 bits, transpose it there, and trade the two off-diagonal ones.
        const SPLIT: __m256i = table([0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15]);
        const JOIN: __m256i = table([0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15]);
        detected! {
            let mut bits = Self(_mm256_shuffle_epi8(self.0, SPLIT));
            for (mask, distance) in TRANSPOSE_8X8 {
                let distance = _mm_cvtsi32_si128(distance);
                let differing = (bits ^ Self(_mm256_srl_epi64(bits.0, distance)))
                    & Self(_mm256_set1_epi64x(mask as i64));
                bits = bits ^ differing ^ Self(_mm256_sll_epi64(differing.0, distance));
            }
            Self(_mm256_shuffle_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(bits.0), JOIN))
        }
    }
}

impl Quad for Avx2Quad {
    #[inline(always)]
    fn load(lanes: &[u64; 4]) -> Self {
        // SAFETY: the reference covers the 32 bytes read, and the CPU was checked.
        Self(unsafe { _mm256_loadu_si256(lanes.as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self) -> [u64; 4] {
        // SAFETY: both types are 32 bytes of plain data.
        unsafe { transmute(self.0) }
    }

    #[inline(always)]
    fn splat(lane: u64) -> Self {
        Self(detected!(_mm256_set1_epi64x(lane as i64)))
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(detected!(_mm256_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(detected!(_mm256_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        detected!(_mm256_testz_si256(self.0, self.0)) != 0
    }

    #[inline(always)]
    fn zero_lanes(self) -> u32 {
        detected!(_mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(
            self.0,
            _mm256_setzero_si256()
        )))) as u32
    }

    #[inline(always)]
    fn mirrored(self) -> Self {
        const BACKWARDS: __m256i = table([7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8]);
        Self(Avx2(self.0).mirrored_bytes(BACKWARDS))
    }

    #[inline(always)]
    fn flipped(self) -> Self {
        Self(detected!(_mm256_permute4x64_epi64::<0b00_01_10_11>(self.0)))
    }
}

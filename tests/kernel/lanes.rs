//! Each operation of this machine's back end against the portable one. The playground's package runs
//! these on WebAssembly too, so they use no test framework.

use gridlock::generate::Generator;
use gridlock_kernel::lanes::{Backend, Lanes, Portable, Quad, WithLanes};

/// Two vectors of random bits, and a count to shift them by, from 0 to 64.
#[derive(Clone, Copy)]
struct Operands([[u16; 16]; 2], u32);

impl WithLanes for Operands {
    /// The results of the operations on lanes, on whole vectors, and on 64-bit lanes.
    type Output = (Vec<[u16; 16]>, Vec<u16>, Vec<[u64; 4]>);

    #[inline(always)]
    fn run<L: Lanes>(self) -> Self::Output {
        let Self([first, second], bits) = self;
        let (a, b) = (L::load(&first), L::load(&second));
        let table = a.shr(8).and_not(L::first_lanes(1)).into_table();
        #[rustfmt::skip]
        let vectors = [
            a & b, a | b, a ^ b, a.and_not(b), a.shl(bits % 17), a.shr(bits % 17), L::splat(first[0]),
            a.wrapping_add(b), a.wrapping_sub(b), a.mul_low(b), a.mul_high(b), a.min(b), a.max(b),
            a.simd_eq(a & b), a.count_ones(), table.swizzle(b.shr(12)), a.next_lanes(),
            a.union_so_far(), a.union_to_come(), a.mirrored(), a.flipped(), a.transposed(),
        ];
        let mut numbers = vec![a.reduce_max(), a.to_bitmask()];
        numbers.extend(L::sum_ones([a, b, a | b, L::splat(u16::MAX)]));

        let words = |lanes: [u16; 16]| {
            std::array::from_fn(|word| {
                (0..4).fold(0, |sum, lane| sum << 16 | u64::from(lanes[4 * word + lane]))
            })
        };
        let (a, b) = (L::Quad::load(&words(first)), L::Quad::load(&words(second)));
        let quads = [a & b, a | b, a ^ b, a.shl(bits), a.shr(bits), a.mirrored(), a.flipped()];
        numbers.extend([(a & b).is_zero().into(), (a & b).zero_lanes() as u16]);
        (vectors.map(L::store).into(), numbers, quads.map(Quad::store).into())
    }
}

#[cfg_attr(not(target_arch = "wasm32"), test)]
pub fn every_operation_agrees_with_the_portable_one() {
    let mut random = Generator::from_seed(1);
    for round in 0..2000 {
        // Sparse vectors have the empty lanes and words that dense ones lack.
        let one_in = [1, 2, 8][round % 3];
        let mut lane = |_| if random.below(one_in) == 0 { random.below(1 << 16) as u16 } else { 0 };
        let operands =
            Operands([(); 2].map(|()| std::array::from_fn(&mut lane)), round as u32 % 65);
        assert_eq!(Backend::detect().run(operands), operands.run::<Portable>());
    }
}

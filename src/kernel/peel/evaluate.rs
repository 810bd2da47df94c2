//! The evaluation: how far a pair of tiles is from equal, as a weighted sum of a few features.
//!
//! The *hull* is what remains of the box when a staircase of right cells is cut from each corner:
//!
//! ```text
//!   wrong     hull
//!   ..x..     ..#..
//!   x...x     #####
//!   ...x.     ...#.
//! ```
//!
//! The entropy of a region is the logarithm of the ways to arrange its 1s: the information that
//! the remaining moves must supply.

use crate::heuristics::Heuristics;
use crate::lanes::Lanes;

/// Entropies and roots are kept in units of one over this.
pub const SCALE: i32 = 32;

/// The features, whose weights open the table of settings.
pub const FEATURES: usize = 8;

/// The cost of a pair that is already equal.
pub const OPEN: i32 = i32::MIN / 2;

/// `log2(n!)`, scaled.
const LOG_FACTORIAL: [u16; 257] = {
    let mut table = [0; 257];
    let (mut n, mut sum) = (2, 0u64);
    while n <= 256 {
        // Squaring a mantissa doubles its logarithm, which yields the logarithm bit by bit.
        let whole = (n as u64).ilog2();
        let (mut log, mut mantissa) = (whole as u64, (n as u64) << (30 - whole));
        while log < (whole as u64) << 16 {
            mantissa = (mantissa * mantissa) >> 30;
            log = log << 1 | mantissa >> 31;
            mantissa >>= log & 1;
        }
        sum += log;
        table[n] = ((sum * SCALE as u64) >> 16) as u16;
        n += 1;
    }
    table
};

/// `sqrt(n)`, scaled.
const ROOT: [u16; 257] = {
    let mut table = [0; 257];
    let mut n = 0;
    while n <= 256 {
        table[n] = (n as i32 * SCALE * SCALE).isqrt() as u16;
        n += 1;
    }
    table
};

/// `log2(n)` for `n` from 1 to 256, scaled.
#[inline(always)]
pub fn log2(n: usize) -> u16 {
    LOG_FACTORIAL[n] - LOG_FACTORIAL[n - 1]
}

#[inline(always)]
fn entropy(cells: usize, ones: usize) -> i32 {
    let log = |n: usize| i32::from(LOG_FACTORIAL[n]);
    log(cells) - log(ones) - log(cells - ones)
}

/// The scaled features of a pair, in the order of their weights. `None` if the tiles are equal.
#[inline(always)]
pub fn features<L: Lanes>(tile: L, goal: L) -> Option<[i32; FEATURES]> {
    let wrong = tile ^ goal;
    let (above, below) = (wrong.union_so_far(), wrong.union_to_come());
    let (above_up, above_down) = (above.smeared_up(), above.smeared_down());
    let (below_up, below_down) = (below.smeared_up(), below.smeared_down());
    let hull = above_up & above_down & below_up & below_down;
    let columns = (above_up | below_up) & (above_down | below_down);
    let rows_outside = above.min(below).equal(L::splat(0));
    let [wrong_cells, hull_cells, hull_ones, box_ones] =
        L::count_ones([wrong, hull, hull & goal, columns.without(rows_outside) & goal])
            .map(usize::from);
    if wrong_cells == 0 {
        return None;
    }
    let height = rows_outside.high_bits().count_zeros() as usize;
    let width = columns.store()[0].count_ones() as usize;
    let box_bits = entropy(height * width, box_ones);
    Some([
        entropy(hull_cells, hull_ones),
        hull_cells as i32 * SCALE,
        box_bits,
        (height * width) as i32 * SCALE,
        i32::from(ROOT[(box_bits >> SCALE.ilog2()) as u8 as usize]),
        (height + width) as i32 * SCALE,
        wrong_cells as i32 * SCALE,
        i32::from(ROOT[wrong_cells]),
    ])
}

/// Lower is nearer. With the fitted weights, a step is about 20,000.
#[inline(always)]
pub fn cost<L: Lanes>(tile: L, goal: L, heuristics: &Heuristics) -> i32 {
    let Some(features) = features(tile, goal) else { return OPEN };
    let weights = heuristics.values();
    let mut sum = 0;
    for (feature, weight) in features.into_iter().zip(weights) {
        sum += feature * weight;
    }
    sum >> SCALE.ilog2()
}

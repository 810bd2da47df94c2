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
//! the remaining moves must supply. Its *roughness* is the number of neighbouring cells that differ.
//! A board that is smoother or more regular than the other offers few different lines, so moves on
//! it achieve little until it has been cut up.

use crate::lanes::Lanes;
use crate::settings::Settings;

/// Entropies and roots are kept as whole numbers, multiplied by this scale.
pub const SCALE: i32 = 32;

/// This many cells are added to a hull's count, so that the squared gap of a small hull does not soar.
const SMALL_HULL: i32 = 16;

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
    let (mut n, mut root) = (0, 0);
    while n <= 256 {
        while (root + 1) * (root + 1) <= n * SCALE * SCALE {
            root += 1;
        }
        table[n as usize] = root as u16;
        n += 1;
    }
    table
};

/// `log2(n)` for `n` of 1 or more, scaled.
#[inline(always)]
pub fn log2(n: usize) -> u16 {
    let halvings = (n >> 7 | 1).ilog2();
    let n = n >> halvings;
    LOG_FACTORIAL[n] - LOG_FACTORIAL[n - 1] + halvings as u16 * SCALE as u16
}

#[inline(always)]
fn entropy(cells: usize, ones: usize) -> i32 {
    let log = |n: usize| i32::from(LOG_FACTORIAL[n]);
    log(cells) - log(ones) - log(cells - ones)
}

/// How much rougher the first tile is than the second within a region: across, and down.
#[inline(always)]
pub fn roughness_gap<L: Lanes>(one: L, other: L, region: L) -> [i32; 2] {
    let (across, down) = (region & region.shr(1), region & region.next_lanes());
    let [one_across, one_down, other_across, other_down] = L::sum_ones([
        (one ^ one.shr(1)) & across,
        (one ^ one.next_lanes()) & down,
        (other ^ other.shr(1)) & across,
        (other ^ other.next_lanes()) & down,
    ])
    .map(i32::from);
    [one_across - other_across, one_down - other_down]
}

/// A feature of a position, with its weight.
pub struct Term {
    /// The key of the term's weight in a config.
    pub setting: &'static str,
    pub weight: i32,
    /// The feature's value, multiplied by [`SCALE`].
    pub value: i32,
}

/// The terms of the evaluation, or `None` if the tiles are equal. The roughness counts as 0 unless it
/// is weighed.
#[inline(always)]
pub fn terms<L: Lanes>(
    tile: L,
    goal: L,
    settings: &Settings,
    weighs_roughness: bool,
) -> Option<[Term; 8]> {
    let wrong = tile ^ goal;
    let (above, below) = (wrong.union_so_far(), wrong.union_to_come());
    // A row's hull runs between the columns that have wrong cells both above and below. The
    // smaller of two rows has the lower highest 1, so one smear serves both.
    let narrower = above.min(below);
    let hull = above.smeared_up() & below.smeared_up() & narrower.smeared_down();
    let wrong_columns = u32::from(below.store()[0]);
    let (right, left) = (wrong_columns.checked_ilog2()?, wrong_columns.trailing_zeros());
    let rows_outside = narrower.simd_eq(L::splat(0));
    let in_box = L::splat(((2 << right) - (1 << left)) as u16).and_not(rows_outside);
    let [hull_cells, hull_ones, box_ones, _] =
        L::sum_ones([hull, hull & goal, in_box & goal, L::splat(0)]).map(usize::from);
    let height = rows_outside.to_bitmask().count_zeros() as usize;
    let width = (right + 1 - left) as usize;
    let box_bits = entropy(height * width, box_ones);
    debug_assert!(box_bits < 256 * SCALE);
    let (gap, squared_gap) = if weighs_roughness {
        let [across, down] = roughness_gap(tile, goal, hull);
        // The division need not wait for the roughness.
        let per_cell = (SCALE << 12) / (hull_cells as i32 + SMALL_HULL);
        ((across.abs() + down.abs()) * SCALE, ((across * across + down * down) * per_cell) >> 10)
    } else {
        (0, 0)
    };
    Some([
        Term {
            setting: "hull-bits",
            weight: settings.hull_bits,
            value: entropy(hull_cells, hull_ones),
        },
        Term {
            setting: "hull-cells",
            weight: settings.hull_cells,
            value: hull_cells as i32 * SCALE,
        },
        Term { setting: "box-bits", weight: settings.box_bits, value: box_bits },
        Term {
            setting: "box-cells",
            weight: settings.box_cells,
            value: (height * width) as i32 * SCALE,
        },
        Term {
            setting: "box-root",
            weight: settings.box_root,
            value: ROOT[(box_bits >> SCALE.ilog2()) as u8 as usize].into(),
        },
        Term {
            setting: "box-sides",
            weight: settings.box_sides,
            value: (height + width) as i32 * SCALE,
        },
        Term { setting: "rough-gap", weight: settings.rough_gap, value: gap },
        Term {
            setting: "rough-gap-squared",
            weight: settings.rough_gap_squared,
            value: squared_gap,
        },
    ])
}

/// How far a tile is from its goal. With the fitted weights, a step is about 20,000.
#[inline(always)]
pub fn cost<L: Lanes>(tile: L, goal: L, settings: &Settings, weighs_roughness: bool) -> i32 {
    let Some(terms) = terms(tile, goal, settings, weighs_roughness) else { return OPEN };
    terms.iter().map(|term| term.weight * term.value).sum::<i32>() >> SCALE.ilog2()
}

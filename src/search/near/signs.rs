//! Cheap signs of whether a lock is nearly open, and of whether its seams can all be healed.

use gridlock_kernel::board::tile::TILE;
use gridlock_kernel::board::{Board, WORD};
use gridlock_kernel::symmetry::Symmetry;

use super::patches::{Patch, in_view};
use crate::Case;

/// The share of wrong cells in a random lock with as many 1s.
fn usual_wrong_share(case: &Case) -> f64 {
    let ones = case.boards()[0].ones() as f64 / case.size().pow(2) as f64;
    2.0 * ones * (1.0 - ones)
}

/// Whether a board is smooth or repeats itself: at some distance, its rows differ far less than a
/// random board's would. It looks at a sample, in the middle.
pub fn is_patterned(board: &Board) -> bool {
    const LAGS: usize = 16;
    let size = board.size();
    let (side, ones) = (size.min(WORD), board.ones() as f64 / size.pow(2) as f64);
    let first = (size - side) / 2;
    let row = |row: usize| board.bits(first + row, first, side);
    (1..=LAGS.min(side / 2)).any(|lag| {
        let differing: u32 = (lag..side).map(|at| (row(at) ^ row(at - lag)).count_ones()).sum();
        f64::from(differing) < ones * (1.0 - ones) * ((side - lag) * side) as f64
    })
}

/// The side of the least square patch that is seldom found on the other board by chance.
pub fn patch_side(case: &Case) -> i32 {
    /// A patch may be found by chance this often. Votes are counted, so a few false ones do no harm.
    const SELDOM: f64 = 0.1;
    const SMALLEST_PATCH: i32 = 4;
    /// A patch is held in 64 bits.
    const LARGEST_PATCH: i32 = 8;
    let (views, agreement) = (8.0 * case.size().pow(2) as f64, 1.0 - usual_wrong_share(case));
    let is_rare = |side: &i32| agreement.powi(side * side) * views < SELDOM;
    (SMALLEST_PATCH..LARGEST_PATCH).find(is_rare).unwrap_or(LARGEST_PATCH)
}

/// True if the lock has fewer wrong cells than all but about one random lock in a thousand. It counts
/// them on the whole board and on the border, which scrambles seldom reach.
pub fn has_few_wrong_cells(case: &Case) -> bool {
    const DEVIATIONS: f64 = 3.2;
    let [start, target] = case.boards();
    let (usual, last) = (usual_wrong_share(case), case.size() - 1);
    let border =
        (0..last).flat_map(|along| [(0, along), (along, last), (last, along + 1), (along + 1, 0)]);
    let is_wrong =
        |&(row, column): &(usize, usize)| start.cell(row, column) != target.cell(row, column);
    // A design's border is often blank, so the border's own 1s say what is usual there.
    let (cells, length) = (case.size().pow(2) as f64, 4.0 * last as f64);
    let [ours, theirs] = case.boards().each_ref().map(|board| {
        border.clone().filter(|&(row, column)| board.cell(row, column)).count() as f64 / length
    });
    let share = ours + theirs - 2.0 * ours * theirs;
    let few_in_all = (case.wrong_cells() as f64) < usual * (cells - DEVIATIONS * cells.sqrt());
    let fewest_by_chance = length * share - DEVIATIONS * (length * share * (1.0 - share)).sqrt();
    few_in_all || (border.filter(is_wrong).count() as f64) < fewest_by_chance
}

/// Whether a narrow peel of a tile took so few steps that the lock cannot be a random one. Scrambles
/// often cover the whole board, and then only this shows them.
pub fn is_a_short_plan(case: &Case, steps: usize) -> bool {
    /// On a random lock of 16×16, a step supplies about 10.5 bits. None of 20,000 such plans had steps
    /// that supply this many.
    const BITS_A_STEP: f64 = 12.5;
    supplies_over(BITS_A_STEP, case, steps)
}

/// True if a narrow peel took few enough steps that the lock may be a scramble, which that peel has
/// half missed.
pub fn is_a_shortish_plan(case: &Case, steps: usize) -> bool {
    /// About one random lock in twenty has a plan whose steps supply this many bits each.
    const BITS_A_STEP: f64 = 11.25;
    supplies_over(BITS_A_STEP, case, steps)
}

/// True if the lock is a tile whose entropy is over `bits_a_step` for each of the plan's `steps`.
fn supplies_over(bits_a_step: f64, case: &Case, steps: usize) -> bool {
    let (cells, ones) = (case.size().pow(2) as f64, case.boards()[0].ones() as f64);
    let bits = ones * (cells / ones).log2() + (cells - ones) * (cells / (cells - ones)).log2();
    case.size() <= TILE && steps as f64 * bits_a_step < bits
}

/// About how many random moves lie between the boards. Each breaks the patches along its outline,
/// which is about two sides of the board long.
pub fn moves_apart(case: &Case) -> f64 {
    -whole_share(case).ln() * case.size() as f64 / f64::from(2 * (patch_side(case) - 1))
}

/// The share of the target's patches that the start has too, in any view, judged from a sample.
fn whole_share(case: &Case) -> f64 {
    const SAMPLES_ACROSS: usize = 16;
    /// The filter has eight slots for each of the samples' views, so it passes few other patches.
    const FILTER_BITS: u32 = 14;
    let side = patch_side(case) as usize;
    let Some(last) = case.size().checked_sub(side) else { return 0.0 };
    let row = |board: &Board, row, left| board.bits(row, left, side) << (8 * (side - 1));
    let (mut wanted, mut filter) = (Vec::new(), vec![false; 1 << FILTER_BITS]);
    let slot = |patch: Patch| {
        (patch.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (Patch::BITS - FILTER_BITS)) as usize
    };
    let mut is_whole = [false; SAMPLES_ACROSS * SAMPLES_ACROSS];
    for (sample, is_whole) in is_whole.iter_mut().enumerate() {
        let [top, left] = [sample / SAMPLES_ACROSS, sample % SAMPLES_ACROSS]
            .map(|line| (2 * line + 1) * (last + 1) / (2 * SAMPLES_ACROSS));
        let [own, patch] = case.boards().each_ref().map(|board| {
            (top..top + side).fold(0, |patch, line| patch >> 8 | row(board, line, left))
        });
        *is_whole = own == patch;
        for view in (0..8).filter(|_| own != patch).map(Symmetry::from_index) {
            let form = in_view(patch, [side as i32; 2], view);
            filter[slot(form)] = true;
            wanted.push((form, sample));
        }
    }
    wanted.sort_unstable();
    let mut patches: Vec<Patch> = vec![0; last + 1];
    for line in 0..case.size() {
        for (left, patch) in patches.iter_mut().enumerate() {
            *patch = *patch >> 8 | row(&case.boards()[0], line, left);
            if line + 1 >= side && filter[slot(*patch)] {
                let from = &wanted[wanted.partition_point(|(form, _)| form < patch)..];
                let found = from.iter().take_while(|(form, _)| form == patch);
                found.for_each(|&(_, sample)| is_whole[sample] = true);
            }
        }
    }
    is_whole.iter().filter(|&&is_whole| is_whole).count() as f64 / is_whole.len() as f64
}

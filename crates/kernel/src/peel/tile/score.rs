//! Scores sixteen moves at once from the two lines that each would leave, without applying any.
//!
//! A move's *score* is the worth of the run of right cells that it leaves on the edge, plus
//! that of the run below it on the line behind. Rare values are worth more than common ones.
//!
//! No cell is counted for a move. Its run is hashed to a slot, and the slot looked up in a table
//! that is made once for each anchor:
//!
//! ```text
//!   wrong cells that the move leaves   . . . x . x x .     the first column is the lowest bit
//!   wrong ^ (wrong - 1)                # # # # . . . .     one mask for each length of run
//!   × PERFECT_HASH >> 12               slot(3)             one nibble for each mask
//!   swizzle                            the worth of the goal's first three cells
//! ```

use super::evaluate::log2;
use crate::lanes::Lanes;
use crate::settings::Settings;

/// Multiplying the mask of a lane's lowest 1 and the 0s below it by this number leaves a
/// different top nibble for each length of run. That nibble is the run's *slot*.
const PERFECT_HASH: u16 = 0x0F2D;

const fn slot(run: usize) -> usize {
    ((u16::MAX >> (15 - run)).wrapping_mul(PERFECT_HASH) >> 12) as usize
}

/// The cells of the run in each slot. A run of 15 shares its slot with a whole line.
const RUN_CELLS: [u16; 16] = {
    let mut cells = [u16::MAX; 16];
    let mut run = 0;
    while run < 15 {
        cells[slot(run)] = (1 << run) - 1;
        run += 1;
    }
    cells
};

/// A move that shortens the span starts with this score. It outweighs what the line behind can lose.
pub const PROGRESS: u16 = 64;

/// The worth of a matched 0 and of a matched 1, on the edge and on the line behind it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Prices([[u16; 2]; 2]);

impl Prices {
    /// Prices are kept this many bits finer than scores.
    const FINER: u32 = 3;

    /// The prices in a region of at most 256 cells that holds both values.
    #[inline(always)]
    pub fn new(cells: usize, ones: usize, settings: &Settings) -> Self {
        let worths = [settings.edge_worth, settings.behind_worth];
        let mut prices = [[0; 2]; 2];
        for (value, count) in [cells - ones, ones].into_iter().enumerate() {
            let bits = u32::from(log2(cells).saturating_sub(log2(count)));
            for (line, worth) in prices.iter_mut().zip(worths) {
                line[value] = ((bits + settings.cell_worth as u32) * worth as u32 / 16) as u16;
            }
        }
        Self(prices)
    }

    #[inline(always)]
    fn of<L: Lanes>(self, line: usize, cells: L, goal: u16) -> L {
        let (zero, one) = (L::splat(self.0[line][0]), L::splat(self.0[line][1]));
        let ones = (cells & L::splat(goal)).count_ones().mul_low(one.wrapping_sub(zero));
        cells.count_ones().mul_low(zero).wrapping_add(ones).shr(Self::FINER)
    }
}

/// The edge and the line behind it, from the column where the blocks start.
pub struct Lines {
    pub goal: [u16; 2],
    pub wrong: [u16; 2],
    /// The columns in which the line behind can add to its run.
    pub open_behind: u16,
}

pub struct MoveScorer<L> {
    now: [L; 2],
    wrong: [L; 2],
    /// For each line, the score of a run by its slot.
    tables: [L; 2],
}

impl<L: Lanes> MoveScorer<L> {
    /// The edge must have a wrong cell. Every move that shortens its span gets `bonus`, and one
    /// that finishes the edge gets `finish` too.
    #[inline(always)]
    pub fn new(lines: &Lines, prices: Prices, bonus: u16, finish: u16) -> Self {
        let Lines { goal, wrong: [wrong, wrong_behind], open_behind } = *lines;
        let (first, last) = (wrong & wrong.wrapping_neg(), 1u16 << wrong.ilog2());
        let (runs, zero) = (L::load(&RUN_CELLS), L::splat(0));
        let whole = runs.simd_eq(L::splat(u16::MAX));

        let behind = prices.of(1, runs & L::splat(open_behind), goal[1]).min(L::splat(255));
        let held_run = (wrong | wrong_behind).trailing_zeros() as usize;
        let held = behind.store()[slot(held_run)].min(PROGRESS - 1);

        let span = L::splat((last - first) | last);
        let edge = prices.of(0, runs & span, goal[0]).wrapping_add(whole & L::splat(finish));
        let edge = edge.wrapping_add(L::splat(PROGRESS + bonus - held)).min(L::splat(255));
        // A run counts if it passes the span's first cell, and does not break off beyond its last.
        let falls_short = (runs & L::splat(first)).simd_eq(zero);
        let sound = (runs & L::splat(last)).simd_eq(zero) | whole;
        let wrong = [L::splat(wrong), L::splat(wrong_behind)];
        Self {
            now: [L::splat(goal[0]) ^ wrong[0], L::splat(goal[1]) ^ wrong[1]],
            wrong,
            tables: [(edge.and_not(falls_short) & sound).into_table(), behind.into_table()],
        }
    }

    /// Whether the first cell of the edge is right already.
    #[inline(always)]
    pub fn starts_right(&self) -> bool {
        self.wrong[0].store()[0] & 1 == 0
    }

    /// The cells from the start of the edge that `line` would get right without a break.
    #[inline(always)]
    pub fn matched(&self, line: L) -> L {
        let wrong = line ^ self.now[0] ^ self.wrong[0];
        wrong.wrapping_sub(L::splat(1)).and_not(wrong)
    }

    /// The score of moves that put `pieces` in the `columns` of the two lines.
    #[inline(always)]
    pub fn score(&self, columns: L, pieces: [L; 2]) -> L {
        let edge = self.wrong[0] ^ ((pieces[0] ^ self.now[0]) & columns);
        let behind = self.wrong[1] ^ ((pieces[1] ^ self.now[1]) & columns);
        self.tables[0]
            .swizzle(slots(edge))
            .wrapping_add(self.tables[1].swizzle(slots(edge | behind)))
    }
}

#[inline(always)]
fn slots<L: Lanes>(wrong: L) -> L {
    (wrong ^ wrong.wrapping_sub(L::splat(1))).mul_low(L::splat(PERFECT_HASH)).shr(12)
}

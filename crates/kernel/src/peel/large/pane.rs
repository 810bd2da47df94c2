//! A *pane* is 16 rows of up to 64 columns, in four vectors. A window is one or more, stacked.

use crate::board::WORD;
use crate::lanes::Quad;

/// The rows of a pane.
pub const PANE: usize = 16;

/// Builds the four vectors of a pane. It is a macro, as a closure would be compiled without the back
/// end's instructions.
macro_rules! pane {
    (|$index:ident| $vector:expr) => {
        Pane([
            pane!(0, $index, $vector),
            pane!(1, $index, $vector),
            pane!(2, $index, $vector),
            pane!(3, $index, $vector),
        ])
    };
    ($number:literal, $index:ident, $vector:expr) => {{
        let $index: usize = $number;
        $vector
    }};
}
pub(super) use pane;

#[derive(Clone, Copy)]
pub struct Pane<Q>(pub [Q; 4]);

impl<Q: Quad> Pane<Q> {
    #[inline(always)]
    pub fn load(rows: &[u64; PANE]) -> Self {
        pane!(|i| Q::load(&rows.as_chunks().0[i]))
    }

    #[inline(always)]
    pub fn store(self, rows: &mut [u64; PANE]) {
        for (four, vector) in rows.as_chunks_mut().0.iter_mut().zip(self.0) {
            *four = vector.store();
        }
    }

    /// A pane with 1s in its first `rows` and `columns`. Both counts are at least 1.
    #[inline(always)]
    pub fn corner(rows: usize, columns: usize) -> Self {
        const STAIR: [u64; 2 * PANE] = {
            let mut rows = [0; 2 * PANE];
            *rows.first_chunk_mut().unwrap() = [u64::MAX; PANE];
            rows
        };
        let tall = Self::load(STAIR[PANE.saturating_sub(rows)..].first_chunk().expect("a pane"));
        pane!(|i| tall.0[i].shr(WORD.saturating_sub(columns) as u32))
    }

    /// The pane with its first `columns` in reverse order.
    #[inline(always)]
    pub fn mirrored(self, columns: usize) -> Self {
        pane!(|i| self.0[i].mirrored().shr((WORD - columns) as u32))
    }

    #[inline(always)]
    pub fn flipped(self) -> Self {
        pane!(|i| self.0[3 - i].flipped())
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        let [a, b, c, d] = self.0;
        (a | b | c | d).is_zero()
    }

    /// Bit `i` is set where row `i` has a 1.
    #[inline(always)]
    fn rows_in_use(self) -> u16 {
        let [a, b, c, d] = self.0;
        !(a.zero_lanes() | b.zero_lanes() << 4 | c.zero_lanes() << 8 | d.zero_lanes() << 12) as u16
    }

    /// Bit `i` is set where row `i` has one of the `corners`, and starts with `length` cells of `wanted`.
    #[inline(always)]
    pub fn rows_that_start_with(self, corners: Self, wanted: u64, length: usize) -> u16 {
        let wrong = pane!(|i| (self.0[i] ^ Q::splat(wanted)).shl((WORD - length) as u32));
        corners.rows_in_use() & !wrong.rows_in_use()
    }

    /// The longest run of `wanted`, from its lowest bit, that some row has from right to left: what
    /// a half turn brings to the edge. It starts in one of the `corners`, and is cut off at `most`
    /// cells. `None` if it is shorter than `least`, which is 1 or more.
    ///
    /// Every cell is tried at once. A mask marks where each surviving run has got to, and for each
    /// wanted cell it moves one column to the left and loses the runs that differ:
    ///
    /// ```text
    ///   row           0 1 0 1 1 0 1
    ///   wanted 1      . x . x x . x
    ///   then   0      x . x . . x .
    ///   then   1      . x . . x . .
    ///   then   1      . . . x . . .     the corner is three columns further right
    /// ```
    #[inline(always)]
    pub fn longest(self, corners: Self, wanted: u64, least: usize, most: usize) -> Option<Runs> {
        let holding = [pane!(|i| self.0[i] ^ Q::splat(u64::MAX)), self];
        let cells = |run: usize| &holding[(wanted >> (run % WORD)) as usize & 1].0;
        let mut alive = pane!(|i| corners.0[i] & cells(0)[i]);
        for run in 1..least {
            alive = pane!(|i| alive.0[i].shr(1) & cells(run)[i]);
        }
        if alive.is_empty() {
            return None;
        }
        let mut length = least;
        while length < most {
            let longer = pane!(|i| alive.0[i].shr(1) & cells(length)[i]);
            if longer.is_empty() {
                break;
            }
            (alive, length) = (longer, length + 1);
        }
        let mut ends = [0; PANE];
        alive.store(&mut ends);
        Some(Runs { length, rows: alive.rows_in_use(), ends })
    }
}

/// Runs of one length in a pane. It yields the row and column of each run's corner, furthest first.
pub struct Runs {
    pub length: usize,
    rows: u16,
    ends: [u64; PANE],
}

impl Iterator for Runs {
    type Item = (usize, usize);

    #[inline(always)]
    fn next(&mut self) -> Option<(usize, usize)> {
        let row = self.rows.checked_ilog2()? as usize;
        let column = self.ends[row].checked_ilog2()? as usize;
        self.ends[row] ^= 1 << column;
        self.rows ^= u16::from(self.ends[row] == 0) << row;
        Some((row, column + self.length - 1))
    }
}

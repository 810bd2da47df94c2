//! Binary sudoku: the fewest toggles that make every row, column and box even.
//!
//! The closed form and its proof are in `docs/exact.md`.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use crate::board::{Board, WORD, low_bits};
use crate::error::{Error, ErrorKind};

/// The rows and columns of one box. A row of boxes is a *band*, and a column of them a *stack*.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoxShape {
    pub height: usize,
    pub width: usize,
}

impl BoxShape {
    /// The `given` rows and columns, or else square boxes, if they tile a board of this size.
    pub fn of(size: usize, given: Option<(usize, usize)>) -> Result<Self, Error> {
        let side = size.isqrt();
        let cause = match given.or((side * side == size).then_some((side, side))) {
            Some((height, width)) if size.is_multiple_of(height) && size.is_multiple_of(width) => {
                return Ok(Self { height, width });
            }
            Some((height, width)) => format!(
                "boxes of {height}x{width} do not tile a {size}x{size} board; both sides must divide {size}"
            ),
            None => format!(
                "a {size}x{size} board has no square boxes of its own; give their shape, such as 2x3"
            ),
        };
        Err(Error::new(ErrorKind::BadSetting, cause))
    }
}

impl Board {
    /// The fewest cells to toggle, as rows and columns from 0, that make every row, column and box
    /// even. `boxes` is a box's rows and columns, or `None` for square ones; they must tile the board.
    ///
    /// ```
    /// let board = gridlock::Board::read("0000\n0010\n0000\n0000")?;
    /// assert_eq!(board.sudoku(None)?, [(1, 2)]);
    /// # Ok::<(), gridlock::Error>(())
    /// ```
    pub fn sudoku(&self, boxes: Option<(usize, usize)>) -> Result<Vec<(usize, usize)>, Error> {
        Ok(solve(self, BoxShape::of(self.size(), boxes)?))
    }
}

/// The odd rows of each band, the odd columns of each stack, and the odd boxes as a band and a stack.
#[derive(Default)]
struct Faults {
    rows: Vec<Vec<usize>>,
    columns: Vec<Vec<usize>>,
    boxes: Vec<(usize, usize)>,
}

impl Faults {
    fn of(board: &Board, shape: BoxShape) -> Self {
        let size = board.size();
        let mut faults = Self {
            rows: vec![Vec::new(); size / shape.height],
            columns: vec![Vec::new(); size / shape.width],
            boxes: Vec::new(),
        };
        // The first sum is the XOR of the band's rows so far, and the second is the XOR of all rows.
        let mut sums = [vec![0u64; size.div_ceil(WORD)], vec![0; size.div_ceil(WORD)]];
        for row in 0..size {
            let mut folded = 0;
            for (sum, word) in sums[0].iter_mut().zip(board.row(row).iter()) {
                *sum ^= word;
                folded ^= word;
            }
            let band = row / shape.height;
            if folded.count_ones() % 2 == 1 {
                faults.rows[band].push(row);
            }
            if (row + 1) % shape.height == 0 {
                let is_odd =
                    |stack: &usize| has_odd_ones(&sums[0], stack * shape.width, shape.width);
                faults
                    .boxes
                    .extend((0..size / shape.width).filter(is_odd).map(|stack| (band, stack)));
                let [of_band, of_all] = &mut sums;
                of_all
                    .iter_mut()
                    .zip(of_band)
                    .for_each(|(all, band)| *all ^= core::mem::take(band));
            }
        }
        ones(&sums[1]).for_each(|column| faults.columns[column / shape.width].push(column));
        faults
    }
}

/// Whether the `count` cells from column `first` hold an odd number of 1s, in a row of words.
fn has_odd_ones(words: &[u64], first: usize, count: usize) -> bool {
    let last = first + count - 1;
    let before = words[first / WORD] & !(u64::MAX << (first % WORD));
    let through = words[last / WORD] & low_bits(last % WORD + 1);
    words[first / WORD..last / WORD]
        .iter()
        .fold(before ^ through, |sum, word| sum ^ word)
        .count_ones()
        % 2
        == 1
}

/// The places of the 1s in a row of words.
fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(index, &word)| {
        let rests = core::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests
            .take_while(|&rest| rest != 0)
            .map(move |rest| index * WORD + rest.trailing_zeros() as usize)
    })
}

/// Lists a band (or stack) once for each pair of toggles that it needs beyond one toggle for each of
/// its odd boxes.
fn extra_pairs(odd_lines: &[Vec<usize>], odd_boxes: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut served = vec![0; odd_lines.len()];
    odd_boxes.for_each(|group| served[group] += 1);
    let lacking =
        odd_lines.iter().zip(served).map(|(lines, served)| lines.len().saturating_sub(served) / 2);
    lacking.enumerate().flat_map(|(group, pairs)| core::iter::repeat_n(group, pairs)).collect()
}

/// The fewest cells to toggle, as rows and columns in reading order.
fn solve(board: &Board, shape: BoxShape) -> Vec<(usize, usize)> {
    let Faults { mut rows, mut columns, mut boxes } = Faults::of(board, shape);
    let bands = extra_pairs(&rows, boxes.iter().map(|&(band, _)| band));
    let stacks = extra_pairs(&columns, boxes.iter().map(|&(_, stack)| stack));
    for pair in 0..bands.len().max(stacks.len()) {
        // A pair serves a band and a stack at once. If only one needs it, any partner will do.
        boxes.extend([(*bands.get(pair).unwrap_or(&0), *stacks.get(pair).unwrap_or(&0)); 2]);
    }
    // Each toggle takes an odd row and column while there are any. The toggles that remain are even in
    // number, and share a line.
    let place = |(band, stack): (usize, usize)| {
        (
            rows[band].pop().unwrap_or(band * shape.height),
            columns[stack].pop().unwrap_or(stack * shape.width),
        )
    };
    let mut cells: Vec<_> = boxes.into_iter().map(place).collect();
    cells.sort_unstable();
    check_toggles(board, shape, &cells).expect("the toggles mend the board");
    cells
}

/// Names a row, a column or a box that is still odd after toggling `cells`, which must be on the board.
pub fn check_toggles(
    board: &Board,
    shape: BoxShape,
    cells: &[(usize, usize)],
) -> Result<(), String> {
    let Faults { rows, columns, boxes } = Faults::of(&mended(board, cells), shape);
    let odd = if let Some(row) = rows.iter().flatten().next() {
        format!("row {row}")
    } else if let Some(column) = columns.iter().flatten().next() {
        format!("column {column}")
    } else if let Some((band, stack)) = boxes.first() {
        let (top, left) = (band * shape.height, stack * shape.width);
        let (bottom, right) = (top + shape.height - 1, left + shape.width - 1);
        format!("the box of rows {top} to {bottom} and columns {left} to {right}")
    } else {
        return Ok(());
    };
    Err(format!("the moves leave {odd} odd"))
}

/// The board with these cells toggled.
pub fn mended(board: &Board, cells: &[(usize, usize)]) -> Board {
    let mut board = board.clone();
    cells.iter().for_each(|&(row, column)| board.toggle(row, column));
    board
}

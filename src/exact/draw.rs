//! Boards to try a solver of either puzzle on. A seed gives the same board in every release.

use gridlock_kernel::board::Board;

use crate::generate::{Generator, Seed, Shape};

/// The sides of the boards in the original problems.
pub const SUDOKU_SIZE: usize = 9;
pub const CHESSBOARD_SIZE: usize = 8;

/// A board with any count of 1s, in any places.
pub fn sudoku(size: usize, seed: impl Into<Seed>) -> Board {
    let mut random = Generator::from_seed(seed);
    let ones = random.below(size * size + 1);
    random.board(Shape { size, ones })
}

/// What keeps a board from being a shuffled chessboard.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flaw {
    OneCell,
    /// There are two kinds of row, but they agree in one column.
    NotComplements,
    /// Two rows are of a further kind, though every row and column still balances.
    ThirdKind,
    UnbalancedRows,
    UnbalancedColumns,
}

/// A shuffled chessboard, or with equal chances a near miss. A random board could almost never be solved.
pub fn chessboard(size: usize, seed: impl Into<Seed>) -> Board {
    use Flaw::*;
    let mut random = Generator::from_seed(seed);
    // A board of one cell is a chessboard, and one of two rows has no room for a third kind.
    let flaws = [OneCell, NotComplements, UnbalancedRows, UnbalancedColumns, ThirdKind];
    let flaws = &flaws[..if size > 2 { 5 } else { 4 }];
    let flaw = (size > 1 && random.below(2) == 1).then(|| flaws[random.below(flaws.len())]);

    // Each cell is the sum of a colour for its row and one for its column.
    let rows = colours(&mut random, size, flaw != Some(UnbalancedColumns));
    let columns = colours(&mut random, size, flaw != Some(UnbalancedRows));
    let mut board = Board::from_fn(size, |row, column| rows[row] != columns[column]);
    let (row, column) = (random.below(size), random.below(size));
    let other =
        |colours: &[bool], place: usize| (0..size).find(|&other| colours[other] != colours[place]);
    match flaw {
        Some(OneCell) => board.toggle(row, column),
        Some(NotComplements) => {
            (0..size)
                .filter(|&alike| rows[alike] == rows[row])
                .for_each(|row| board.toggle(row, column));
        }
        Some(ThirdKind) => {
            for row in other(&rows, row).into_iter().chain([row]) {
                other(&columns, column)
                    .into_iter()
                    .chain([column])
                    .for_each(|column| board.toggle(row, column));
            }
        }
        Some(UnbalancedRows | UnbalancedColumns) | None => {}
    }
    board
}

/// Two colours in a random order. Unless they balance, one has a place more than a chessboard allows.
fn colours(random: &mut Generator, size: usize, do_balance: bool) -> Vec<bool> {
    let (commoner, mut left) = (random.below(2) == 1, size.div_ceil(2) + usize::from(!do_balance));
    let colour = |place: usize| {
        let is_commoner = random.below(size - place) < left;
        left -= usize::from(is_commoner);
        is_commoner == commoner
    };
    (0..size).map(colour).collect()
}

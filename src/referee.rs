//! Checks a plan cell by cell. It shares no move code with the planner, so it can catch the planner out.

use std::borrow::Cow;

use gridlock_kernel::board::Board;
use gridlock_kernel::error::{Error, ErrorKind};
use gridlock_kernel::moves::{Move, Op};
use gridlock_kernel::plan::{BadMove, read_plan};
use gridlock_kernel::read::{MAX_INPUT, TOO_MUCH_INPUT};
use gridlock_kernel::text::{characters, counted};

/// The cells of a board in reading order.
fn cells_of(board: &Board) -> Vec<bool> {
    let size = board.size();
    (0..size * size).map(|index| board.cell(index / size, index % size)).collect()
}

/// Makes a move on a board of this size, whose cells are in reading order.
fn apply(mv: Move, cells: &mut [bool], size: usize) {
    let [top, left, _, right] = mv.block.sides();
    let rows = cells.chunks_exact_mut(size).skip(top).take(mv.block.height());
    rearrange(mv, &mut Vec::from_iter(rows.map(|row| &mut row[left..=right])));
}

/// Makes a move on the rows of its block, whatever their cells hold.
pub fn rearrange<T: Copy>(mv: Move, rows: &mut [&mut [T]]) {
    let (height, width, amount) = (mv.block.height(), mv.block.width(), usize::from(mv.amount));
    let old = rows.concat();
    let (last_row, last_column) = (height - 1, width - 1);
    // Each arm names the cell that lands at row `r` and column `c` of the block.
    match mv.op {
        Op::RotateRight => fill(rows, &old, |r, c| (last_row - c, r)),
        Op::RotateLeft => fill(rows, &old, |r, c| (c, last_column - r)),
        Op::Rotate180 => fill(rows, &old, |r, c| (last_row - r, last_column - c)),
        Op::FlipHorizontal => fill(rows, &old, |r, c| (r, last_column - c)),
        Op::FlipVertical => fill(rows, &old, |r, c| (last_row - r, c)),
        Op::FlipDiagonal => fill(rows, &old, |r, c| (c, r)),
        Op::FlipAntidiagonal => fill(rows, &old, |r, c| (last_column - c, last_row - r)),
        Op::CycleRight => fill(rows, &old, |r, c| (r, (c + width - amount) % width)),
        Op::CycleLeft => fill(rows, &old, |r, c| (r, (c + amount) % width)),
        Op::CycleDown => fill(rows, &old, |r, c| ((r + height - amount) % height, c)),
        Op::CycleUp => fill(rows, &old, |r, c| ((r + amount) % height, c)),
    }
}

fn fill<T: Copy>(
    rows: &mut [&mut [T]],
    old: &[T],
    source: impl Fn(usize, usize) -> (usize, usize),
) {
    for (r, row) in rows.iter_mut().enumerate() {
        let width = row.len();
        for (c, cell) in row.iter_mut().enumerate() {
            let (from_row, from_column) = source(r, c);
            *cell = old[from_row * width + from_column];
        }
    }
}

pub fn bad_line(cause: BadMove, line: usize, column: usize) -> Error {
    Error::new(ErrorKind::BadMove, format!("line {line}: {cause}")).at(line, Some(column))
}

/// Counts the wrong cells, and lists the first of them.
fn in_words(wrong: &[(usize, usize)]) -> String {
    const LISTED: usize = 12;
    let mut text = format!("{} cells are still wrong, at (row, column)", wrong.len());
    text.extend(wrong.iter().take(LISTED).map(|cell| format!(" {cell:?}")));
    text + if wrong.len() > LISTED { " and more" } else { "" }
}

/// The board with an `x` on each wrong cell, or nothing if it is too large for a terminal.
fn drawing(wrong: &[(usize, usize)], size: usize) -> String {
    const LARGEST_DRAWN: usize = 64;
    if size > LARGEST_DRAWN {
        return String::new();
    }
    let line = |row| {
        let mark = |column| if wrong.binary_search(&(row, column)).is_ok() { 'x' } else { '.' };
        format!("\n  {}", (0..size).map(mark).collect::<String>())
    };
    (0..size).map(line).collect()
}

/// Counts the steps of a plan, if it turns the first of the boards into the second.
pub fn verify(boards: &[Board; 2], plan: &[u8]) -> Result<usize, Error> {
    verify_moves(boards, read_moves(&plan_text(plan)?, boards[0].size()))
}

pub fn plan_text(plan: &[u8]) -> Result<Cow<'_, str>, Error> {
    if plan.len() > MAX_INPUT {
        return Err(Error::new(ErrorKind::BadMove, TOO_MUCH_INPUT));
    }
    Ok(characters(plan))
}

/// The moves of a plan's text, for a board of this size.
pub fn read_moves(text: &str, size: usize) -> impl Iterator<Item = Result<Move, Error>> {
    read_plan(text, size)
        .map(|line| line.mv.clone().map_err(|cause| bad_line(cause, line.number, line.column())))
}

/// Counts the steps as [`verify`] does, for moves that are known to be on the board.
pub fn verify_moves(
    boards: &[Board; 2],
    moves: impl Iterator<Item = Result<Move, Error>>,
) -> Result<usize, Error> {
    let size = boards[0].size();
    let [mut board, target] = boards.each_ref().map(cells_of);
    let mut steps = 0;
    for mv in moves {
        apply(mv?, &mut board, size);
        steps += 1;
    }
    let wrong = (0..size * size).filter(|&index| board[index] != target[index]);
    let cells: Vec<_> = wrong.map(|index| (index / size, index % size)).collect();
    if cells.is_empty() {
        Ok(steps)
    } else {
        let cause = format!("after {}, {}", counted(steps, "step"), in_words(&cells));
        Err(Error::new(ErrorKind::NotOpen, cause).with_drawing(drawing(&cells, size)))
    }
}

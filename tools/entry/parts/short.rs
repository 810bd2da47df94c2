//! The short hand-in's own code. An item here takes the place of the kernel's item of that name.

extern crate alloc;

use alloc::{format, string::String, vec, vec::Vec};
use core::{alloc::*, arch::x86_64::*, arch::*, mem::*, ops::*};

fn solve(text: &[u8]) -> Result<String, String> {
    let (size, boards) = read_boards(text)?;
    let plan = if size > TILE { open_large(size, boards) } else { open_tile(size, boards) };
    let mut lines = String::new();
    for Move { op, block, amount } in plan {
        lines += op.name();
        for number in block.sides().into_iter().chain(op.is_cycle().then_some(amount.into())) {
            lines += &format!(" {}", number);
        }
        lines += "\n";
    }
    Ok(lines)
}

fn open_tile(size: usize, boards: [Vec<u8>; 2]) -> Vec<Move> {
    let mut position = Position([Tile([0; TILE]); 2]);
    for (tile, cells) in position.0.iter_mut().zip(boards) {
        for (row, cells) in tile.0.iter_mut().zip(cells.chunks(size)) {
            *row = cells.iter().rfold(0, |row, &cell| row << 1 | cell as u16);
        }
    }
    let tiles = Tiles { has_pattern: position.has_pattern() };
    let mut beam = tiles.beam(position);
    while beam.cells_left() > 0 {
        beam.deepen(WIDTHS[size - 1]);
    }
    join(&beam.finish().1)
}

/// Rights the cells in reading order, each with the nearby half turn that rights the longest run.
fn open_large(size: usize, [mut start, target]: [Vec<u8>; 2]) -> Vec<Move> {
    let mut plan = Vec::new();
    for cell in 0..size * size {
        let (top, left) = (cell / size, cell % size);
        while start[cell] != target[cell] {
            // A later cell has the wanted value. If no half turn is found, one brings it below.
            let later = (cell..).find(|&later| start[later] == target[cell]).unwrap();
            let (row, column) = (later / size, later % size);
            let (mut longest, mut sides) = (1, [row, column.min(left), row, column.max(left)]);
            for bottom in row..size.min(row + 24) {
                for right in left..size.min(left + 32) {
                    let is_right =
                        |&i: &usize| start[bottom * size + right - i] == target[cell + i];
                    let run = (0..=right - left).take_while(is_right).count();
                    if run >= longest {
                        (longest, sides) = (run, [top, left, bottom, right]);
                    }
                }
            }
            let [top, left, bottom, right] = sides;
            for row in top..=bottom {
                for column in left..=right {
                    let one = row * size + column;
                    let other = (top + bottom) * size + left + right - one;
                    start.swap(one, other.max(one));
                }
            }
            plan.push(Move::of(Op::Rotate180, Block::new(top, left, bottom, right)));
        }
    }
    plan
}

/// A narrow beam is one group,
fn groups(_: usize) -> usize {
    1
}

/// and so takes no fingerprints.
fn fingerprint(_: &Group<Position>, _: usize, _: Child) -> u32 {
    0
}

/// The fallback is rare, and may read a cell at a time.
fn chunks(columns: Range<usize>) -> impl Iterator<Item = (usize, usize)> {
    columns.map(|column| (column, 1))
}

/// Rust 1.75 lacks this hint.
fn select_unpredictable<T>(is_first: bool, first: T, second: T) -> T {
    if is_first { first } else { second }
}

//! The baseline that results are set beside: an ordinary program that fixes cells in reading order.

use std::io::{Read, Write};

use gridlock_kernel::moves::{Block, Move, Op};
use gridlock_kernel::plan::write_plan;
use gridlock_kernel::read::read_case;

fn main() -> anyhow::Result<()> {
    let mut text = Vec::new();
    std::io::stdin().read_to_end(&mut text)?;
    let ([mut board, target], _) = read_case(&text)?;
    let (size, mut plan) = (board.size(), Vec::new());
    let cells = |from: usize| (from..size * size).map(|index| (index / size, index % size));
    for (row, column) in cells(0) {
        let wanted = target.cell(row, column);
        // The nearest later cell with that value, a wrong one if possible, comes by a half turn.
        // One to the left is first brought below.
        while board.cell(row, column) != wanted {
            let holders = cells(row * size + column)
                .filter(|&(down, across)| board.cell(down, across) == wanted);
            let distance = |&(down, across): &(usize, usize)| {
                {
                    (
                        across < column,
                        target.cell(down, across) == wanted,
                        down + across.abs_diff(column),
                    )
                }
            };
            let (down, across) =
                holders.min_by_key(distance).expect("the boards have equally many 1s");
            let block = if across < column {
                Block::new(down, across, down, column)
            } else {
                Block::new(row, column, down, across)
            };
            plan.push(Move::of(Op::Rotate180, block));
            board.make(Move::of(Op::Rotate180, block));
        }
    }
    Ok(std::io::stdout().write_all(&write_plan(&plan))?)
}

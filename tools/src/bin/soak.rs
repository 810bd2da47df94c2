//! Plans random, patterned and scrambled locks of many sizes, and verifies every plan cell by cell.
//!
//!     cargo run --release --manifest-path tools/Cargo.toml --bin soak [COUNT]

use std::time::Duration;

use gridlock::{Case, Effort};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

/// A board whose 1s are the first cells of some order: random, or that of a pattern.
fn board(random: &mut ChaCha8Rng, size: usize, ones: usize) -> String {
    let mut order: Vec<_> = (0..size * size).map(|cell| (cell / size, cell % size)).collect();
    let period = random.random_range(2..=4);
    match random.random_range(0..12) {
        0 => {}
        1 => order.sort_by_key(|&(_, column)| column),
        2 => order.sort_by_key(|&(row, _)| row % period),
        3 => order.sort_by_key(|&(_, column)| column % period),
        4 => order.sort_by_key(|&(row, column)| (row + column) % period),
        5 => order.sort_by_key(|&(row, column)| row + column),
        6 => order
            .sort_by_key(|&(row, column)| row.abs_diff(size / 2).max(column.abs_diff(size / 2))),
        _ => order.shuffle(random),
    }
    if random.random() {
        order.reverse();
    }
    let mut rows = vec![vec!['0'; size]; size];
    order[..ones].iter().for_each(|&(row, column)| rows[row][column] = '1');
    rows.iter().flat_map(|row| row.iter().chain(&['\n'])).collect()
}

fn main() -> anyhow::Result<()> {
    let count: u64 = std::env::args().nth(1).map_or(Ok(1_000_000), |count| count.parse())?;
    let steps = (0..count).into_par_iter().map(|seed| {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let size = match seed % 100 {
            // Around the height of each pane, and the width of each word.
            0 if seed % 1000 == 0 => {
                16 * random.random_range(5..=17) + random.random_range(0..3) - 1
            }
            0 | 31 => random.random_range(21..=70),
            1..=30 => 16,
            _ => random.random_range(1..=20),
        };
        let cells = size * size;
        let ones =
            [1, cells / 4, cells / 2, random.random_range(0..=cells)][random.random_range(0..4)];
        let case = match seed % 23 {
            0 => Case::scrambled(size, ones, random.random_range(1..5), seed)?.0,
            _ => {
                Case::read(board(&mut random, size, ones) + "\n" + &board(&mut random, size, ones))?
            }
        };
        let plan = case.plan(match random.random_range(0..32) {
            0 => Effort::Beam(3),
            1..4 => Effort::Score(Duration::from_micros(random.random_range(0..3000))),
            4..16 => Effort::Beam(1),
            _ => Effort::Score(Duration::ZERO),
        });
        plan.and_then(|plan| case.verify_plan(&plan))
            .map_err(|error| anyhow::anyhow!("seed {seed}: {error}\n{case}"))
    });
    println!(
        "{count} locks opened and verified, in {} steps",
        steps.sum::<anyhow::Result<usize>>()?
    );
    Ok(())
}

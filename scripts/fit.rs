//! Fits the evaluation's weights, and prints them as a config.
//!
//!     cargo run --release --example fit [CASES] > fitted.toml
//!
//! A beam runs on random judge-shaped cases. Positions from each of its depths are labelled with
//! the steps that a further beam still needs from them. The planner only compares positions of
//! one depth, so the least-squares fit is of their differences from that depth's mean.

use gridlock_kernel::beam::Alone;
use gridlock_kernel::board::Board;
use gridlock_kernel::case::Case;
use gridlock_kernel::heuristics::{Heuristics, SETTINGS};
use gridlock_kernel::lanes::{Backend, Portable};
use gridlock_kernel::peel::evaluate::{FEATURES, SCALE, features};
use gridlock_kernel::peel::position::Position;
use gridlock_kernel::peel::tiles::Tiles;
use gridlock_kernel::planner::Planner;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

const WIDTH: usize = 48;
const LABELLED_A_DEPTH: usize = 6;
const LABELLING_WIDTH: usize = 6;
/// The cost of one step.
const STEP: f64 = 20_000.0;

/// The features, and last the label.
type Sample = [f64; FEATURES + 1];

fn labelled(position: &Position) -> Option<Sample> {
    let [start, target] = position.lanes::<Portable>();
    let features = features(start, target)?;
    let [start, target] = position.0.map(Board::from_tile);
    let case = gridlock::Case::read(Case::new(start, target).ok()?.to_string()).ok()?;
    let steps = case.plan(gridlock::Effort::Beam(LABELLING_WIDTH)).ok()?.steps();
    Some(std::array::from_fn(|index| {
        features
            .get(index)
            .map_or(steps as f64 * STEP, |&feature| f64::from(feature) / f64::from(SCALE))
    }))
}

fn samples(seed: u64, backend: Backend) -> Vec<Sample> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let tile = |_| {
        let ones = rand::seq::index::sample(&mut random, 256, 64).into_vec();
        Board::from_fn(16, |row, column| ones.contains(&(16 * row + column)))
            .as_tile()
            .expect("16×16")
    };
    // With no margin to speak of, the beam holds poor positions too.
    let planner = Planner::new(Heuristics { margin: 100_000, ..Heuristics::DEFAULT }, backend);
    let tiles = Tiles(&planner);
    let (mut beam, mut samples) = (tiles.beam(Position([(); 2].map(tile))), Vec::new());
    loop {
        beam.deepen(WIDTH, &Alone);
        // An open position has no features, and ends the case.
        let group: Option<Vec<_>> = beam
            .layer()
            .iter()
            .step_by(WIDTH / LABELLED_A_DEPTH)
            .map(|node| labelled(&node.position))
            .collect();
        let Some(group) = group else { break };
        let mean: Sample = std::array::from_fn(|index| {
            group.iter().map(|sample| sample[index]).sum::<f64>() / group.len() as f64
        });
        samples.extend(
            group.iter().map(|sample| -> Sample {
                std::array::from_fn(|index| sample[index] - mean[index])
            }),
        );
    }
    samples
}

/// Solves the normal equations by Gauss-Jordan. They are positive definite, so need no pivoting.
fn least_squares(samples: &[Sample]) -> [f64; FEATURES] {
    let product =
        |row: usize, column: usize| samples.iter().map(|sample| sample[row] * sample[column]).sum();
    let mut rows: [Sample; FEATURES] =
        std::array::from_fn(|row| std::array::from_fn(|column| product(row, column)));
    for pivot in 0..FEATURES {
        let unit = rows[pivot].map(|entry| entry / rows[pivot][pivot]);
        rows =
            rows.map(|row| std::array::from_fn(|column| row[column] - row[pivot] * unit[column]));
        rows[pivot] = unit;
    }
    rows.map(|row| row[FEATURES])
}

fn main() -> anyhow::Result<()> {
    let cases: u64 = std::env::args().nth(1).map_or(Ok(900), |cases| cases.parse())?;
    let backend = Backend::detect();
    let samples: Vec<_> =
        (0..cases).into_par_iter().flat_map_iter(|seed| samples(seed, backend)).collect();
    println!("# Fitted to {} positions of {cases} random cases.\nversion = 1", samples.len());
    for (setting, weight) in SETTINGS.iter().zip(least_squares(&samples)) {
        println!(
            "{} = {}",
            setting.name.replace('_', "-"),
            (weight.round() as i32).clamp(setting.min, setting.max)
        );
    }
    Ok(())
}

//! Fits the evaluation's weights, and prints them as a config.
//!
//!     cargo run --release --manifest-path tools/Cargo.toml --bin fit [CASES] > fitted.toml
//!
//! The planner only compares positions of one depth. So at each depth of a plan for a random
//! judge-shaped case, several searches go two steps their own ways. Each position that they reach is
//! labelled with the steps that a beam still needs, and the least-squares fit is of the differences
//! from that depth's mean.

use anyhow::{Context, Result};
use gridlock::{Case, Effort, Heuristics, Search};
use rayon::prelude::*;

const LABELLING_WIDTH: usize = 6;
/// The cost of one step.
const STEP: f64 = 20_000.0;

/// The features, and last the label.
type Sample = Vec<f64>;

/// Greedy searches that choose differently, the default first.
fn rivals() -> Result<Vec<Search>> {
    let configs =
        ["", "ends = 1", "edges = 2", "anchors = 1", "half-turns = 0", "behind-worth = 0"];
    let search = |config| Ok(Search::new(Effort::Beam(1)).heuristics(Heuristics::read(config)?));
    configs.into_iter().map(search).collect()
}

/// The lock after the first steps that a search plans.
fn advanced(case: &Case, search: &Search, steps: usize) -> Result<Case> {
    let (mut start, mut target) = (case.start(), case.target());
    for step in search.run(case)?.trace(case)?.iter().take(steps) {
        if step.is_on_target { &mut target } else { &mut start }.apply(step.mv)?;
    }
    Ok(Case::new(start, target)?)
}

fn samples(seed: u64, rivals: &[Search]) -> Result<Vec<Sample>> {
    let (mut case, mut samples) = (Case::random(16, 64, seed)?, Vec::new());
    loop {
        let mut depth = Vec::<Sample>::new();
        for search in rivals {
            let position = advanced(&case, search, 2)?;
            // An open position has no features, and ends the case.
            let Some(features) = position.features() else { return Ok(samples) };
            let label = position.plan(Effort::Beam(LABELLING_WIDTH))?.steps() as f64 * STEP;
            depth.push(features.iter().map(|&(_, value)| value).chain([label]).collect());
        }
        let mean = |index: usize| {
            depth.iter().map(|sample| sample[index]).sum::<f64>() / depth.len() as f64
        };
        let centred = |sample: &Sample| {
            sample.iter().enumerate().map(|(index, value)| value - mean(index)).collect()
        };
        samples.extend(depth.iter().map(centred));
        case = advanced(&case, &rivals[0], 1)?;
    }
}

/// Solves the normal equations by Gauss-Jordan. They are positive definite, so need no pivoting.
fn least_squares(samples: &[Sample], features: usize) -> Vec<f64> {
    let product =
        |row: usize, column: usize| samples.iter().map(|sample| sample[row] * sample[column]).sum();
    let mut rows: Vec<Sample> = (0..features)
        .map(|row| (0..=features).map(|column| product(row, column)).collect())
        .collect();
    for pivot in 0..features {
        let unit: Sample = rows[pivot].iter().map(|entry| entry / rows[pivot][pivot]).collect();
        for row in &mut rows {
            let factor = row[pivot];
            row.iter_mut().zip(&unit).for_each(|(entry, unit)| *entry -= factor * unit);
        }
        rows[pivot] = unit;
    }
    rows.iter().map(|row| row[features]).collect()
}

fn main() -> Result<()> {
    let cases: u64 = std::env::args().nth(1).map_or(Ok(3000), |cases| cases.parse())?;
    anyhow::ensure!(cases > 0, "a fit needs at least one case");
    let rivals = rivals()?;
    let by_case: Result<Vec<_>> =
        (0..cases).into_par_iter().map(|seed| samples(seed, &rivals)).collect();
    let samples = by_case?.concat();
    let features = Case::random(16, 64, 0)?.features().context("an open lock")?;
    let mut fitted = Heuristics::default();
    for ((key, _), weight) in features.iter().zip(least_squares(&samples, features.len())) {
        let (least, most) = Heuristics::range(key)?.into_inner();
        fitted.set(key, (weight.round() as i32).clamp(least, most))?;
    }
    print!("# Fitted to {} positions of {cases} random cases.\n{fitted}", samples.len());
    Ok(())
}

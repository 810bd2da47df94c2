//! The stage before the peel, which looks for structure in a lock that is nearly open.
//!
//! The peel takes all inside the box as free to disturb, and so would wreck such a lock. A small beam
//! undoes moves by their `seams`. What is left is `one_move`, or `clusters` that are solved apart, or
//! work for the planner.

mod clusters;
mod isometry;
mod one_move;
mod patches;
mod seams;
#[cfg(test)]
mod tests;

use gridlock_kernel::case::Case;
use gridlock_kernel::dial::Dial;
use gridlock_kernel::heuristics::Heuristics;
use gridlock_kernel::moves::Block;
use gridlock_kernel::peel::position::{End, Step};
use gridlock_kernel::planner::Planner;
use indexmap::IndexMap;

use super::monitor::Deadline;
use super::pilot::Steady;
use super::workers::map_indices;
use clusters::{cluster, cut};
pub use one_move::one_move;
use patches::{FRAME, Patches};
use seams::healing_steps;

/// The most moves that are undone. A beam of width 1 or 2 is for a quick look, and undoes half as many.
const DEEPEST: usize = 16;
/// About the longest outline that moves have on average, in sides of the board.
const OUTLINE: usize = 3;
/// Clusters are sought until the boards that were split add up to so many of the whole.
const MOST_SPLIT: usize = 32;

/// The shapes of the patches: the least square that is seldom found on the other board by chance, and
/// where that is small, a strip that thin blocks hold too.
fn shapes(case: &Case) -> Vec<[i32; 2]> {
    let views = 8.0 * case.size().pow(2) as f64;
    let agreement = 1.0 - usual_wrong_share(case);
    match (4..8).find(|side| agreement.powi(side * side) * views < 0.1).unwrap_or(8) {
        side @ ..=6 => vec![[side; 2], [3, 8]],
        side => vec![[side; 2]],
    }
}

/// The share of wrong cells in a random lock with as many 1s.
fn usual_wrong_share(case: &Case) -> f64 {
    let ones = case.start().ones() as f64 / case.size().pow(2) as f64;
    2.0 * ones * (1.0 - ones)
}

/// Whether so few cells are wrong, in all or on the border, which scrambles seldom reach, that about
/// one random lock in a thousand has as few.
pub fn is_near(case: &Case) -> bool {
    const DEVIATIONS: f64 = 3.2;
    let (usual, last) = (usual_wrong_share(case), case.size() - 1);
    let border =
        (0..last).flat_map(|along| [(0, along), (along, last), (last, along + 1), (along + 1, 0)]);
    let is_wrong = |&(row, column): &(usize, usize)| {
        case.start().get(row, column) != case.target().get(row, column)
    };
    let (cells, on_border) = (case.size().pow(2) as f64, 4.0 * last as f64 * usual);
    (case.wrong_cells() as f64) < usual * (cells - DEVIATIONS * cells.sqrt())
        || (border.filter(is_wrong).count() as f64)
            < on_border - DEVIATIONS * (on_border * (1.0 - usual)).sqrt()
}

/// A generous estimate of the memory of a search of this width, on so many threads.
pub fn bytes(case: &Case, width: usize, threads: usize) -> usize {
    const BYTES_A_PLACE: usize = 200;
    let corners = (case.size() + 2 * FRAME).pow(2);
    let places = corners * (2 * shapes(case).len() - 1);
    places * BYTES_A_PLACE * threads.min(width) + width * (corners + 4096)
}

/// A lock after some steps.
pub fn after(case: &Case, steps: &[Step]) -> Case {
    let mut boards = case.boards().clone();
    steps.iter().for_each(|step| boards[step.end as usize].apply(step.mv));
    let [start, target] = boards;
    Case::new(start, target).expect("moves keep the count of 1s")
}

pub struct Near<'a> {
    pub planner: &'a Planner<Heuristics>,
    /// The planner's effort on what is left.
    pub dial: Dial,
    pub deadline: Deadline<'a>,
}

impl Near<'_> {
    /// The shortest plan of at most so many steps that a beam of this width finds. Width 0 looks at no seams.
    pub fn search(&self, case: &Case, width: usize, most: usize) -> Option<Vec<Step>> {
        let (mut layers, mut best) = (vec![vec![Vec::new()]], None::<Vec<Step>>);
        let room = |best: &Option<Vec<Step>>| best.as_ref().map_or(most, |steps| steps.len() - 1);
        let mut layer = vec![(case.clone(), Vec::new())];
        let deepest = if width > 2 { DEEPEST } else { DEEPEST / 2 };
        while width > 0
            && !layer.is_empty()
            && layers.len() <= deepest
            && layers.len() < room(&best)
        {
            layer = self.deepen(&layer, width, deepest + 2 - layers.len());
            let opened = |(case, steps): &(Case, Vec<Step>)| {
                let last = one_move(case).map(|mv| Step::new(End::Start, mv));
                (last.is_some() || case.wrong_cells() == 0)
                    .then(|| [steps, last.as_slice()].concat())
            };
            best = layer.iter().find_map(opened).or(best);
            layers.push(layer.iter().take(1 + width / 2).map(|(_, steps)| steps.clone()).collect());
        }
        // The deepest are likely to be the best, and then the others are given up early.
        for steps in layers.iter().rev().flatten() {
            let Some(left) = room(&best).checked_sub(steps.len()) else { continue };
            if let Some(rest) =
                self.finish(&after(case, steps), left, &mut (MOST_SPLIT * case.size().pow(2)))
            {
                best = Some([&steps[..], &rest].concat());
            }
            if self.deadline.is_due() {
                break;
            }
        }
        best
    }

    /// The distinct children with the fewest broken patches, fewest first. A lock with more seams than so
    /// many moves could heal has none.
    fn deepen(
        &self,
        layer: &[(Case, Vec<Step>)],
        width: usize,
        moves: usize,
    ) -> Vec<(Case, Vec<Step>)> {
        let children = |rank: usize| {
            let case = &layer[rank].0;
            let kinds = shapes(case)
                .into_iter()
                .map(|shape| Patches::new(case, shape, self.deadline))
                .collect::<Option<Vec<_>>>()?;
            // A seam breaks the patches that lie across it, on both boards.
            let broken = kinds[0].broken() as i32 / (2 * (kinds[0].shape[0] - 1));
            (broken as usize <= moves * OUTLINE * case.size()).then_some(())?;
            let steps = healing_steps(&kinds, case.size()).into_iter();
            Some(steps.map(|(gain, step)| (broken - gain, rank, step)).collect::<Vec<_>>())
        };
        let mut children: Vec<_> =
            map_indices(layer.len(), children).into_iter().flatten().flatten().collect();
        children.sort_by_key(|&(broken, ..)| broken);
        let mut distinct = IndexMap::new();
        for (_, rank, step) in children {
            let (case, steps) = &layer[rank];
            distinct.entry(after(case, &[step])).or_insert_with(|| [steps, &[step][..]].concat());
            if distinct.len() == width || self.deadline.is_due() {
                break;
            }
        }
        distinct.into_iter().collect()
    }

    /// The shortest of one move, a cluster and then the rest, and the planner, if it has at most so many
    /// steps. `to_split` counts down the cells that may still be searched for clusters.
    fn finish(&self, case: &Case, most: usize, to_split: &mut usize) -> Option<Vec<Step>> {
        if let Some(mv) = one_move(case) {
            return (most > 0).then(|| vec![Step::new(End::Start, mv)]);
        }
        *to_split = to_split.saturating_sub(case.size().pow(2));
        let may_split = most >= 2 && *to_split > 0 && !self.deadline.is_due();
        let apart = may_split.then(|| cluster(case)).flatten().and_then(|block| {
            let mut alone = |case: &Case, block: Block, most: usize| {
                let (part, (top, left)) = cut(case, block);
                let steps = self.finish(&part, most, to_split)?.into_iter();
                Some(
                    steps
                        .map(|step| Step { mv: step.mv.shifted(top, left), ..step })
                        .collect::<Vec<_>>(),
                )
            };
            let (steps, last) = (alone(case, block, most - 1)?, case.size() - 1);
            let rest =
                alone(&after(case, &steps), Block::new(0, 0, last, last), most - steps.len())?;
            Some([steps, rest].concat())
        });
        let mut pilot = Steady { dial: self.dial, deadline: self.deadline };
        self.planner
            .steps_within(case, &mut pilot, apart.as_ref().map_or(most, |steps| steps.len() - 1))
            .or(apart)
    }
}

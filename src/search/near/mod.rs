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
mod signs;
#[cfg(test)]
mod tests;

use std::time::Duration;

use gridlock_kernel::moves::Block;
use gridlock_kernel::planner::Planner;
use gridlock_kernel::settings::Settings;
use gridlock_kernel::step::{End, Step};
use indexmap::IndexMap;

use super::scheduler::Steady;
use super::timer::Deadline;
use super::workers::map_indices;
use crate::Case;
use clusters::{cluster, cut};
pub use one_move::one_move;
use patches::{FRAME, Patches};
use seams::{Thoroughness, healing_steps};
pub use signs::{has_few_wrong_cells, is_a_short_plan, is_a_shortish_plan, is_patterned};
use signs::{moves_apart, patch_side};

/// About the work of finding a lock's seams, for each of its cells.
const WORK_A_CELL: u64 = 300;
/// At most this many moves are undone.
const DEEPEST: usize = 16;
/// About the longest outline that moves have on average, in sides of the board.
const OUTLINE: usize = 3;
/// Clusters are sought until the boards that were split add up to this many times the whole board.
const MOST_SPLIT: usize = 32;

/// The most moves that the boards may be apart for a thrifty search to go on. A search can gain at most
/// the peel's whole score, and can lose without limit. On a larger board fewer blocks are too thin to
/// be seen, so more moves can be undone.
fn most_moves_apart(size: usize) -> f64 {
    // These two constants give 6 moves at 32×32, and 8 at 300×300.
    const ON_ANY_BOARD: f64 = 3.0;
    const FOR_EACH_DOUBLING: f64 = 0.6;
    ON_ANY_BOARD + FOR_EACH_DOUBLING * (size as f64).log2()
}

/// Each move of a thrifty search must heal this share of the seams.
const LEAST_HEALED: f64 = 0.06;
/// Within this many moves of the end, a thrifty search looks again more thoroughly before it gives up.
const NEARLY_DONE: f64 = 3.0;

/// The shapes of the patches: a square, and where that is small, perhaps a strip.
fn shapes(case: &Case, thoroughness: Thoroughness) -> Vec<[i32; 2]> {
    match patch_side(case) {
        side @ ..=6 if thoroughness.has_strips => vec![[side; 2], [3, 8]],
        side => vec![[side; 2]],
    }
}

/// About the longest that a narrow beam on seams takes on boards of this size, if it never gives up.
pub fn longest_search(size: usize) -> Duration {
    const FOR_ANY_BOARD: Duration = Duration::from_millis(60);
    const FOR_A_CELL: Duration = Duration::from_micros(20);
    FOR_ANY_BOARD + FOR_A_CELL * size.pow(2) as u32
}

/// A generous estimate of the memory of a search of this `width`, on this number of `threads`.
pub fn bytes(case: &Case, width: usize, threads: usize) -> usize {
    const BYTES_A_PLACE: usize = 200;
    /// The bytes that a node has beside its boards, for its steps and its children.
    const BYTES_A_NODE: usize = 4096;
    let corners = (case.size() + 2 * FRAME).pow(2);
    let places = corners * (2 * shapes(case, Thoroughness::THOROUGH).len() - 1);
    places * BYTES_A_PLACE * threads.min(width) + width * (corners + BYTES_A_NODE)
}

/// Locks, each with the steps that led to it.
type Layer = Vec<(Case, Vec<Step>)>;

/// A beam that undoes moves by their seams.
#[derive(Clone, Copy)]
pub struct Seams<'a> {
    pub deadline: Deadline<'a>,
    pub width: usize,
    /// True if the time counts in the score, so that the beam gives up when it seems unlikely to
    /// finish.
    pub is_thrifty: bool,
    /// True if the workers share the beam's positions.
    pub is_shared: bool,
}

impl Seams<'_> {
    /// The ways to begin a plan that has at most `most` steps, and whether the search gave up on the
    /// seams. The longest beginnings come first: they are likely to be the best, and the others can
    /// then be given up early.
    pub fn undo(&self, case: &Case, most: usize) -> (Vec<Vec<Step>>, bool) {
        let (mut layer, mut layers) = (vec![(case.clone(), Vec::new())], vec![vec![Vec::new()]]);
        let (mut gave_up, mut is_opened) = (false, false);
        while !(gave_up || is_opened || layer.is_empty()) && layers.len() < most.min(DEEPEST + 1) {
            (layer, gave_up) = self.deepen_if_it_pays(&layer, DEEPEST + 2 - layers.len());
            let opened =
                layer.iter().find(|(case, _)| case.wrong_cells() == 0 || one_move(case).is_some());
            is_opened = opened.is_some();
            let kept = opened.into_iter().chain(layer.iter().take(1 + self.width / 2));
            layers.push(kept.map(|(_, steps)| steps.clone()).collect());
        }
        (layers.into_iter().rev().flatten().collect(), gave_up && !is_opened)
    }

    /// The next layer of the beam, and whether the search should stop there.
    fn deepen_if_it_pays(&self, layer: &Layer, moves: usize) -> (Layer, bool) {
        if !self.is_thrifty {
            return (self.deepen(layer, moves, Thoroughness::THOROUGH).0, false);
        }
        let (apart, size) = (moves_apart(&layer[0].0), layer[0].0.size());
        if apart > most_moves_apart(size) {
            return (Vec::new(), true);
        }
        let (mut next, mut healed) = self.deepen(layer, moves, Thoroughness::QUICK);
        if healed < LEAST_HEALED && apart <= NEARLY_DONE {
            (next, healed) = self.deepen(layer, moves, Thoroughness::THOROUGH);
        }
        (next, healed < LEAST_HEALED)
    }

    /// The distinct children with the fewest broken patches, fewest first, and the share of its
    /// parent's seams that the first child healed. A lock has no children if it has more seams than
    /// this count of `moves` could heal.
    fn deepen(&self, layer: &Layer, moves: usize, thoroughness: Thoroughness) -> (Layer, f64) {
        let children = |rank: usize| {
            let case = &layer[rank].0;
            self.deadline.timer.count(WORK_A_CELL * case.size().pow(2) as u64);
            let kinds = shapes(case, thoroughness)
                .into_iter()
                .map(|shape| Patches::new(case, shape, self.deadline))
                .collect::<Option<Vec<_>>>()?;
            // A seam breaks the patches that lie across it, on both boards.
            let seams = kinds[0].broken() as i32 / (2 * (kinds[0].shape[0] - 1));
            (seams as usize <= moves * OUTLINE * case.size()).then_some(())?;
            let steps = healing_steps(&kinds, case.size(), thoroughness).into_iter();
            Some(steps.map(|(gain, step)| (seams - gain, gain, rank, step)).collect::<Vec<_>>())
        };
        let mut children: Vec<_> =
            map_indices(layer.len(), children).into_iter().flatten().flatten().collect();
        children.sort_by_key(|&(seams, ..)| seams);
        let share =
            |&(seams, gain, ..): &(i32, i32, _, _)| f64::from(gain) / f64::from(seams + gain);
        let healed = children.first().map_or(0.0, share);
        let mut distinct = IndexMap::new();
        for (.., rank, step) in children {
            let (case, steps) = &layer[rank];
            distinct.entry(case.after(&[step])).or_insert_with(|| [steps, &[step][..]].concat());
            if distinct.len() == self.width || self.deadline.is_due() {
                break;
            }
        }
        (distinct.into_iter().collect(), healed)
    }
}

/// The shortest plan of three: one move, the clusters apart, and the peel. There is none if it has more
/// than `most` steps.
pub fn finish(
    case: &Case,
    most: usize,
    planner: &Planner<Settings>,
    scheduler: &mut Steady,
) -> Option<Vec<Step>> {
    Finisher { planner, scheduler, to_split: MOST_SPLIT * case.size().pow(2) }.finish(case, most)
}

struct Finisher<'a, 'b> {
    planner: &'a Planner<Settings>,
    scheduler: &'a mut Steady<'b>,
    /// The cells that may still be searched for clusters.
    to_split: usize,
}

impl Finisher<'_, '_> {
    fn finish(&mut self, case: &Case, most: usize) -> Option<Vec<Step>> {
        if let Some(mv) = one_move(case) {
            return (most > 0).then(|| vec![Step::new(End::Start, mv)]);
        }
        self.to_split = self.to_split.saturating_sub(case.size().pow(2));
        let may_split = most >= 2 && self.to_split > 0 && !self.scheduler.deadline.is_due();
        let apart = may_split.then(|| cluster(case)).flatten().and_then(|block| {
            let (first, last) = (self.alone(case, block, most - 1)?, case.size() - 1);
            let whole = Block::new(0, 0, last, last);
            let rest = self.alone(&case.after(&first), whole, most - first.len())?;
            Some([first, rest].concat())
        });
        let most = apart.as_ref().map_or(most, |steps| steps.len() - 1);
        self.planner.steps_within(case.boards(), self.scheduler, most).or(apart)
    }

    /// Rights the wrong cells of a block, as a lock of their own.
    fn alone(&mut self, case: &Case, block: Block, most: usize) -> Option<Vec<Step>> {
        let (part, (top, left)) = cut(case, block);
        let in_place = |step: Step| Step { mv: step.mv.shifted(top, left), ..step };
        Some(self.finish(&part, most)?.into_iter().map(in_place).collect())
    }
}

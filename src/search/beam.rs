//! Beam search: keep the cheapest distinct positions at each depth.
//!
//! Candidates have a total order that does not depend on who found them, so the plan is the same
//! for any number of threads.

use std::time::{Duration, Instant};

use foldhash::fast::FixedState;
use gridlock_kernel::board::tile::TILE;
use gridlock_kernel::case::Case;
use gridlock_kernel::heuristics::Heuristics;
use gridlock_kernel::moves::Move;
use gridlock_kernel::peel::evaluate::OPEN;
use gridlock_kernel::peel::position::{Position, Step, join};
use gridlock_kernel::peel::wide::Wide;
use indexmap::IndexSet;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::monitor::Stop;
use super::node::{Demand, Engine, Node, combed};
use super::policy::Speed;
use super::workers::map_chunks;

/// Candidates kept for each place in the beam, as many turn out to be duplicates.
const SURPLUS: usize = 2;
/// The nodes that are expanded before their candidates are sifted: at first, and at most.
const FIRST_BATCH: usize = 4;
const LARGEST_BATCH: usize = 2048;
/// Room for what one comb finds with no ceiling. Sparse boards give the most, about 75,000.
const COMBED_CHILDREN: usize = 100_000;

/// How a node was reached.
#[derive(Clone, Copy)]
struct Link {
    parent: u32,
    step: Step,
}

#[derive(Clone, Copy)]
struct Candidate {
    cost: i32,
    /// Its place among the candidates of its depth, as one thread would find them.
    order: u32,
    link: Link,
}

pub struct Beam<'a> {
    pub engine: &'a Engine,
    /// With a deadline, a depth is narrower than this if the time left calls for it.
    pub width: usize,
    pub stop: Stop<'a>,
    pub speed: Speed,
    /// The stream that a restart draws its noise from.
    pub noise: Option<ChaCha8Rng>,
    /// The most steps that a plan may have and still be of use.
    pub limit: &'a (dyn Fn() -> usize + Sync),
}

/// A generous estimate of the memory of a beam whose plan has at most so many steps.
pub fn bytes(case: &Case, engine: &Engine, width: usize, steps: usize) -> usize {
    let size = case.size();
    let boards = if size > TILE {
        size_of::<Wide>() + 2 * 8 * (size * size.div_ceil(64) + 4)
    } else {
        size_of::<Position>()
    };
    // This depth, the next, and a batch on its way in; the sieve, which a batch may triple and
    // whose lists may double as they grow; the links.
    let each =
        4 * (boards + 32) + 10 * SURPLUS * size_of::<Candidate>() + steps * size_of::<Link>();
    // The first batch has the most favoured nodes, and no ceiling.
    let Heuristics { candidates, heights, .. } = engine.heuristics;
    let children = width.saturating_mul(2 * candidates as usize).min(2048) * heights as usize;
    let combed = combed(width, &engine.heuristics).min(FIRST_BATCH) * COMBED_CHILDREN;
    let first_batch = (width.min(FIRST_BATCH) * children + combed) * size_of::<Candidate>();
    width.saturating_mul(each).saturating_add(first_batch + steps * 64)
}

impl Beam<'_> {
    /// The plan and the widest depth, unless the beam dies out, reaches its limit or must stop.
    pub fn plan(mut self, case: &Case) -> (Option<Vec<Move>>, usize) {
        let mut trail = Trail { steps: Vec::new(), widest: 1, node_time: self.speed.node_time };
        let done = match Position::of(case) {
            Some(position) => self.descend(position, &mut trail).is_some(),
            None => {
                self.descend_wide(Wide::new(case, &self.engine.heuristics), &mut trail).is_some()
            }
        };
        (done.then(|| join(&trail.steps)), trail.widest)
    }

    fn descend_wide(&mut self, root: Wide, trail: &mut Trail) -> Option<()> {
        let wide = self.descend(root, trail)?;
        let peeled = trail.steps.len();
        self.descend(wide.tile(), trail)?;
        trail.steps[peeled..].iter_mut().for_each(|step| *step = wide.place(*step));
        Some(())
    }

    /// Searches until some node is done, and adds the steps that lead there to the trail.
    fn descend<N: Node>(&mut self, root: N, trail: &mut Trail) -> Option<N> {
        let (mut layer, mut links) = (vec![root], Vec::<Vec<Link>>::new());
        loop {
            if let Some(done) = layer.iter().position(N::is_done) {
                let (known, mut index) = (trail.steps.len(), done);
                for depth in links.iter().rev() {
                    trail.steps.push(depth[index].step);
                    index = depth[index].parent as usize;
                }
                trail.steps[known..].reverse();
                return Some(layer.swap_remove(done));
            }
            if trail.steps.len() + links.len() >= (self.limit)() {
                return None;
            }
            let (began, expanded) = (Instant::now(), layer.len());
            let width = self.affordable(layer.first()?.cells_left(), expanded, trail.node_time);
            let deeper = self
                .sift(&mut layer, width * SURPLUS)
                .and_then(|mut candidates| self.distinct(&layer, &mut candidates, width));
            let Some((next, next_links)) = deeper else {
                // Rather than lose the whole beam to the deadline, follow its best node alone.
                self.stop.deadline.take().filter(|_| N::IS_QUICK_TO_FINISH)?;
                self.width = 1;
                layer.truncate(1);
                continue;
            };
            layer = next;
            links.push(next_links);
            // A narrow depth mostly pays for the wider one after it, and says little of the speed.
            if 2 * expanded >= layer.len() {
                trail.node_time = (trail.node_time + began.elapsed() / expanded as u32) / 2;
            }
            trail.widest = trail.widest.max(layer.len());
        }
    }

    /// The width that would spread the time left evenly over the depths left.
    fn affordable(&self, cells_left: usize, in_hand: usize, node_time: Duration) -> usize {
        let Some(deadline) = self.stop.deadline else { return self.width };
        let nodes = deadline.saturating_duration_since(Instant::now()).div_duration_f64(node_time)
            - in_hand as f64;
        ((nodes / self.speed.depths_for(cells_left, in_hand)) as usize).clamp(1, self.width)
    }

    /// The `keep` cheapest children of a layer, in order.
    fn sift<N: Node>(&mut self, layer: &mut [N], keep: usize) -> Option<Vec<Candidate>> {
        let (engine, stop) = (self.engine, self.stop);
        let salt = self.noise.as_mut().map(|stream| stream.random::<u64>());
        let rank = |candidate: &Candidate| (candidate.cost, candidate.order);
        let (mut kept, mut ceiling, mut order) = (Vec::<Candidate>::new(), i32::MAX, 0u32);
        // The best parents come first, so small early batches set a ceiling for the rest.
        let (mut first, mut batch) = (0, FIRST_BATCH);
        while first < layer.len() {
            let end = layer.len().min(first + batch);
            let chunk = ((end - first) / 16).clamp(1, 16);
            let found = map_chunks(&mut layer[first..end], chunk, |offset, nodes| {
                let mut found =
                    Vec::with_capacity(if ceiling == i32::MAX { 64 * nodes.len() } else { 64 });
                if !stop.is_due() {
                    let demand = Demand { rank: first + offset, width: keep / SURPLUS, ceiling };
                    N::expand(nodes, engine, demand, |index, cost, step| {
                        let cost = cost
                            + salt.map_or(0, |salt| noise(salt, cost, engine.heuristics.noise));
                        found.push((cost, Link { parent: (first + offset + index) as u32, step }));
                    });
                }
                found
            });
            if stop.is_due() {
                return None;
            }
            let known = kept.len();
            for (cost, link) in found.into_iter().flatten() {
                order = order.wrapping_add(1);
                kept.push(Candidate { cost, order, link });
            }
            // A child that opens the lock, with or without noise, ends the search.
            if kept[known..].iter().any(|candidate| candidate.cost < OPEN / 2) {
                break;
            }
            if kept.len() > keep {
                ceiling = kept.select_nth_unstable_by_key(keep, rank).1.cost;
                kept.truncate(keep);
            }
            (first, batch) = (end, end.min(LARGEST_BATCH.max(keep / 64)));
        }
        kept.sort_unstable_by_key(rank);
        Some(kept)
    }

    /// The first `width` distinct nodes that the candidates lead to.
    fn distinct<N: Node>(
        &self,
        layer: &[N],
        mut candidates: &mut [Candidate],
        width: usize,
    ) -> Option<(Vec<N>, Vec<Link>)> {
        let room = width.min(candidates.len());
        let mut next = IndexSet::with_capacity_and_hasher(room, FixedState::default());
        let mut links = Vec::with_capacity(room);
        while next.len() < width && !candidates.is_empty() {
            if self.stop.is_due() {
                return None;
            }
            let count = (width - next.len()).min(LARGEST_BATCH).min(candidates.len());
            let batch = candidates.split_off_mut(..count)?;
            let nodes = map_chunks(batch, 128, |_, chunk| {
                chunk
                    .iter()
                    .map(|Candidate { link, .. }| {
                        layer[link.parent as usize].after(link.step, self.engine)
                    })
                    .collect::<Vec<_>>()
            });
            for (node, candidate) in nodes.into_iter().flatten().zip(batch) {
                if next.insert(node) {
                    links.push(candidate.link);
                }
            }
        }
        Some((next.into_iter().collect(), links))
    }
}

/// What carries over from the large boards to their last tile.
struct Trail {
    steps: Vec<Step>,
    widest: usize,
    /// Wall time for each node expanded, as last seen.
    node_time: Duration,
}

/// A number from 0 to `most`. It depends on the cost alone, so that duplicates stay together.
fn noise(salt: u64, cost: i32, most: i32) -> i32 {
    let mixed = (salt ^ cost as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
    ((mixed * (most as u64 + 1)) >> 32) as i32
}

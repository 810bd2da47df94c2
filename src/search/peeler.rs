//! The rungs that peel the whole lock: at a given level, in a given time, or as restarts.

use std::sync::LazyLock;
use std::time::Duration;

use gridlock_kernel::beam::GROUP;
use gridlock_kernel::board::tile::TILE;
use gridlock_kernel::effort::{LargeEffort, Level};
use gridlock_kernel::lanes::Backend;
use gridlock_kernel::moves::Block;
use gridlock_kernel::planner::{Planner, Scheduler};
use gridlock_kernel::settings::Settings;
use gridlock_kernel::step::Step;

use super::account::Shortfall;
use super::best::Best;
use super::resources::Resources;
use super::restarts::{ROUND, branch};
use super::scheduler::{Pacing, Steady, Timed};
use super::workers::map_indices;
use crate::Case;

/// The share of the first peel's steps that a timed search is expected to need.
const SEARCHED_SHARE: f64 = 0.8;
/// A beam on a large board has at least about this many depths, which all need their share of the time.
const LARGE_DEPTHS: usize = 16;
/// A timed beam takes only a width whose memory the system would give this many times over, as its
/// lists grow by doubling and are not freed at once.
const MEMORY_HEADROOM: usize = 4;

pub static BACKEND: LazyLock<Backend> = LazyLock::new(Backend::detect);

pub struct Peeler<'a> {
    case: &'a Case,
    pub planner: Planner<Settings>,
    /// The seed of the restarts' noise.
    seed: u64,
    pacing: Pacing,
    /// The widest depth of any beam so far.
    pub widest: usize,
}

impl<'a> Peeler<'a> {
    pub fn new(case: &'a Case, settings: Settings, seed: u64) -> Self {
        Self {
            case,
            planner: Planner::new(settings, *BACKEND),
            seed,
            pacing: Pacing::default(),
            widest: 1,
        }
    }

    /// About how long a plan takes at the least effort.
    pub fn quickest_plan(&self) -> Duration {
        let least = Level { large: LargeEffort::LEAST, tile_width: 1 };
        Duration::from_nanos(least.work(self.case.size())).max(self.pacing.least_time)
    }

    /// Makes one plan at a fixed effort, and gives up once it is sure to be no shorter than the best.
    pub fn at_level(&mut self, level: Level, resources: &Resources, best: &mut Best) {
        let Resources { deadline, pool, .. } = resources;
        let work = Duration::from_nanos(level.work(self.case.size()));
        let has_groups = level.tile_width >= 2 * GROUP;
        let (mut scheduler, began) = (Steady { level, deadline: *deadline }, deadline.timer.now());
        let (is_first, most) = (best.plan.is_none(), best.steps().saturating_sub(1));
        let plan = pool.run(if has_groups { work } else { Duration::ZERO }, || {
            self.planner.steps_within(self.case.boards(), &mut scheduler, most)
        });
        if is_first && level.large == LargeEffort::LEAST && self.case.size() > TILE {
            self.pacing.least_time = deadline.timer.now() - began;
        }
        self.widest = self.widest.max(level.tile_width);
        plan.into_iter().for_each(|plan| best.offer(plan));
    }

    /// Learns from the steps of a plain peel how hard the case is, for the peels that follow the time.
    pub fn pace_by(&mut self, steps: usize) {
        let [start, target] = self.case.boards();
        let cells = start.wrong_box(target).map_or(1, Block::area);
        self.pacing.steps_a_cell = SEARCHED_SHARE * steps as f64 / cells as f64;
    }

    /// Makes one plan that takes about this `time`. Plan `number` 0 starts afresh, and any other is a
    /// restart.
    pub fn in_time(
        &mut self,
        number: u32,
        time: Duration,
        resources: &Resources,
        best: &mut Best,
    ) -> Option<Shortfall> {
        let Resources { deadline, memory, pool } = resources;
        let (deadline, size) = (deadline.within(time), self.case.size());
        let threads = pool.count_for(time);
        // Workers cannot reuse the memory that the others have freed, so together they get half of it.
        let bytes = memory.left_for(threads) / threads.min(2);
        // A position takes over a microsecond, so the time could not pay for more than these.
        let positions = (time.as_micros() as usize).saturating_mul(threads);
        let affordable = positions.div_ceil(if size > TILE { LARGE_DEPTHS } else { 1 });
        let (plan, allowed, used, pacing) = pool.run(time, || {
            let allowed = memory.width(affordable, bytes, MEMORY_HEADROOM);
            let mut timed =
                Timed::new(deadline, &self.planner.settings, size, allowed, self.pacing);
            let plan = match number {
                0 => self.planner.steps(self.case.boards(), &mut timed),
                _ => self.branch(number, best, &mut timed),
            };
            (plan, allowed, timed.widest_used, timed.pacing)
        });
        (self.widest, self.pacing) = (self.widest.max(used), pacing);
        best.offer(plan);
        (used == allowed && allowed < affordable).then_some(Shortfall::BeamNarrowed)
    }

    /// Makes the restarts from 1 to `count`. The restarts of a round run side by side if the memory
    /// holds them.
    pub fn restart(&self, level: Level, count: u32, resources: &Resources, best: &mut Best) {
        let Resources { deadline, memory, pool } = resources;
        let work = Duration::from_nanos(level.work(self.case.size()).saturating_mul(count.into()));
        let together = level.tile_width * ROUND as usize;
        let is_roomy = count > 0 && memory.width(together, memory.left_for(1), 1) == together;
        for first in (1..=count).step_by(ROUND as usize) {
            if best.is_proven() || deadline.is_due() {
                return;
            }
            let restart = |index: usize| {
                self.branch(first + index as u32, best, &mut Steady { level, deadline: *deadline })
            };
            let round = ROUND.min(count - first + 1) as usize;
            let plans = match is_roomy {
                true => pool.run(work, || map_indices(round, restart)),
                false => pool.run(work, || (0..round).map(restart).collect()),
            };
            plans.into_iter().for_each(|plan| best.offer(plan));
        }
    }

    fn branch(&self, number: u32, best: &Best, scheduler: &mut dyn Scheduler) -> Vec<Step> {
        let plan = best.plan.as_deref().unwrap_or_default();
        branch(self.case, plan, self.planner, (self.seed, number), scheduler)
    }
}

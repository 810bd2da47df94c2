//! Steers the planner on the workers: at a fixed effort, or at whatever the time left allows.

use std::time::Duration;

use gridlock_kernel::beam::{Task, Workers};
use gridlock_kernel::board::tile::TILE;
use gridlock_kernel::effort::{CELLS_A_STEP, LargeEffort, Level, TILE_WORK};
use gridlock_kernel::planner::Scheduler;
use gridlock_kernel::settings::Settings;

use super::timer::Deadline;
use super::workers::for_each;

/// The share of the earlier measures that a pace keeps with each new one. A row is short and its
/// time is noisy, whereas a tile has few depths, whose pace changes as the box shrinks.
const LARGE_PACE_KEEPS: f64 = 0.9;
const TILE_PACE_KEEPS: f64 = 0.5;
/// The time left is always spread over at least this many steps or depths, so that the last ones have
/// some.
const FEWEST_LARGE_STEPS: f64 = 8.0;
const FEWEST_DEPTHS: f64 = 1.5;

/// Expands the groups, on the pool if this thread belongs to one. Once the deadline has come, it leaves
/// out the rest.
fn expand_until(deadline: Deadline, groups: &mut [Task]) {
    for_each(groups, |number, group| {
        if number == 0 || !deadline.is_due() {
            group();
        }
    });
}

/// The work until a scheduler is next asked: a depth of a beam, or the steps of a swept row.
fn large_work(effort: LargeEffort, side: usize) -> u64 {
    effort.work(side) * if effort.width == 0 { 1 + (side / CELLS_A_STEP) as u64 } else { 1 }
}

/// A scheduler that keeps one effort until its deadline, and then takes the least effort, which ends
/// the plan in milliseconds.
pub struct Steady<'a> {
    pub level: Level,
    pub deadline: Deadline<'a>,
}

impl Workers for Steady<'_> {
    fn run(&self, groups: &mut [Task]) {
        expand_until(self.deadline, groups);
    }
}

impl Scheduler for Steady<'_> {
    fn large(&mut self, cells_left: usize) -> LargeEffort {
        let effort = if self.deadline.is_due() { LargeEffort::LEAST } else { self.level.large };
        self.deadline.timer.count(large_work(effort, cells_left.isqrt()));
        effort
    }

    fn tile_width(&mut self, _: usize, in_hand: usize) -> usize {
        self.deadline.timer.count(in_hand as u64 * TILE_WORK);
        if self.deadline.is_due() { 1 } else { self.level.tile_width }
    }
}

/// The seconds that a unit of work takes here and now.
#[derive(Clone, Copy)]
struct Pace {
    seconds: f64,
    work: f64,
}

impl Pace {
    /// The pace of the machine on which work was counted. Measures soon outweigh this guess.
    const GUESS: Self = Self { seconds: 1e-5, work: 1e4 };

    /// Adds a measure, and keeps the share `memory` of the earlier ones.
    fn note(&mut self, time: Duration, work: f64, memory: f64) {
        *self = Self {
            seconds: self.seconds * memory + time.as_secs_f64(),
            work: self.work * memory + work,
        };
    }

    fn work_in(self, time: Duration) -> f64 {
        time.as_secs_f64() * self.work / self.seconds
    }
}

/// What a search has learnt of the case and the machine.
#[derive(Clone, Copy)]
pub struct Pacing {
    /// The steps that a searched plan is expected to take for each cell.
    pub steps_a_cell: f64,
    /// The time that a large plan took at the least effort, if one was made.
    pub least_time: Duration,
    tile: Pace,
}

impl Default for Pacing {
    fn default() -> Self {
        Self { steps_a_cell: 0.0, least_time: Duration::ZERO, tile: Pace::GUESS }
    }
}

/// Spreads the time until its deadline evenly over the steps that remain.
pub struct Timed<'a> {
    deadline: Deadline<'a>,
    settings: &'a Settings,
    size: usize,
    /// The widest beam that is allowed, and the widest so far.
    widest: usize,
    pub widest_used: usize,
    large_pace: Pace,
    pub pacing: Pacing,
    /// The time at which the scheduler was last asked, with the cells that were left then and the
    /// effort that it chose.
    last_large: Option<(Duration, usize, LargeEffort)>,
    last_tile: Option<(Duration, usize)>,
}

impl<'a> Timed<'a> {
    pub fn new(
        deadline: Deadline<'a>,
        settings: &'a Settings,
        size: usize,
        widest: usize,
        pacing: Pacing,
    ) -> Self {
        Self {
            deadline,
            settings,
            size,
            widest,
            widest_used: 1,
            large_pace: Pace::GUESS,
            pacing,
            last_large: None,
            last_tile: None,
        }
    }
}

impl Workers for Timed<'_> {
    fn run(&self, groups: &mut [Task]) {
        expand_until(self.deadline, groups);
    }
}

impl Scheduler for Timed<'_> {
    fn large(&mut self, cells_left: usize) -> LargeEffort {
        let now = self.deadline.timer.now();
        if let Some((then, cells, effort)) = self.last_large {
            let steps = (cells as f64 - cells_left as f64) * self.pacing.steps_a_cell;
            self.large_pace.note(
                now - then,
                steps.max(0.0) * effort.work(self.size) as f64,
                LARGE_PACE_KEEPS,
            );
        }
        let work = self.large_pace.work_in(self.deadline.time_left())
            / (cells_left as f64 * self.pacing.steps_a_cell).max(FEWEST_LARGE_STEPS);
        let mut effort = LargeEffort::within(work as u64, self.size, self.settings);
        effort.width = effort.width.min(self.widest);
        self.widest_used = self.widest_used.max(effort.width);
        self.last_large = Some((now, cells_left, effort));
        self.deadline.timer.count(large_work(effort, cells_left.isqrt()));
        effort
    }

    fn tile_width(&mut self, cells_left: usize, in_hand: usize) -> usize {
        let now = self.deadline.timer.now();
        // A narrow depth mostly pays for the wider one after it, and says little of the pace.
        if let Some((then, expanded)) =
            self.last_tile.filter(|&(_, expanded)| 2 * expanded >= in_hand)
        {
            self.pacing.tile.note(
                now - then,
                (expanded as u64 * TILE_WORK) as f64,
                TILE_PACE_KEEPS,
            );
        }
        self.last_tile = Some((now, in_hand));
        self.deadline.timer.count(in_hand as u64 * TILE_WORK);
        self.widest_used = self.widest_used.max(in_hand);
        let positions =
            self.pacing.tile.work_in(self.deadline.time_left()) / TILE_WORK as f64 - in_hand as f64;
        // Steps gain less as the box shrinks, so those that remain go as its cells to the power 3/4.
        // The last depth takes next to no time, and some is always held back for one more.
        let (cells, whole) = (cells_left as f64, self.size.min(TILE).pow(2) as f64);
        let depths = (self.pacing.steps_a_cell * cells * (whole / cells).sqrt().sqrt() - 1.0)
            .max(FEWEST_DEPTHS);
        ((positions / depths) as usize).clamp(1, self.widest)
    }
}

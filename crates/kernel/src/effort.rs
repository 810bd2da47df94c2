//! The planner's effort level, and the level that gives the least score.
//!
//! No clock is read here. *Work* is counted in the nanoseconds that it took on one machine, so a
//! setting gives the same plan on all of them.

use core::fmt;
use core::time::Duration;

use crate::beam::{Link, Node};
use crate::board::tile::TILE;
use crate::peel::large::pane::PANE;
use crate::peel::large::strips::Strips;
use crate::peel::large::{Large, Window};
use crate::peel::tile::position::Position;
use crate::settings::Settings;

/// The time that a program which does nothing takes, when it is timed from a shell.
pub const SHELL: Duration = Duration::from_micros(600);

/// What the judge's clock is assumed to add to [`SHELL`], wherever the score chooses an effort.
pub const ASSUMED_OVERHEAD: Duration = Duration::from_millis(2);

/// The memory that a search may use unless it is told otherwise.
pub const DEFAULT_MEMORY: usize = 1 << 30;

/// The work of one step on a tile, for each unit of the beam's width.
pub const TILE_WORK: u64 = 1300;
/// The work of one step of the sweep, and what each pane of each end adds.
const SWEEP_WORK: u64 = 70;
const PANE_WORK: u64 = 40;
/// A beam on rows costs as much as this many positions before it has any width, since its first
/// position is expanded without a ceiling.
const BEAM_START: u64 = 2;
/// The work of reading a cell of both boards, and of printing its share of the plan.
const CELL_WORK: u64 = 4;

/// The effort for the rows and columns of a box that is larger than a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LargeEffort {
    pub window: Window,
    /// The beam's width, or 0 for the sweep.
    pub width: usize,
}

impl LargeEffort {
    pub const LEAST: Self = Self { window: Window::LEAST, width: 0 };

    /// The greatest effort that `work` for each step buys. It buys a look at the target first, then a
    /// taller window, and once that covers the board, a beam.
    #[inline]
    pub fn within(work: u64, size: usize, settings: &Settings) -> Self {
        let panes = (work.saturating_sub(SWEEP_WORK) / PANE_WORK).max(1) as usize;
        let ends = panes.min(settings.ends as usize);
        let window = Window { panes: (panes / ends).min(size.div_ceil(PANE)), ends };
        let width = (work / Self::node_work(size)).saturating_sub(BEAM_START) as usize;
        Self { window, width }
    }

    /// The work of one step.
    pub fn work(self, size: usize) -> u64 {
        match self.width {
            0 => SWEEP_WORK + PANE_WORK * (self.window.panes * self.window.ends) as u64,
            width => (width as u64 + BEAM_START).saturating_mul(Self::node_work(size)),
        }
    }

    /// The work of expanding one position. A beam looks at each pane in several ways, and copies the
    /// boards.
    #[inline]
    fn node_work(size: usize) -> u64 {
        const FOR_ANY_NODE: usize = 400;
        const FOR_A_PANE: usize = 200;
        const WORDS_A_NANOSECOND: usize = 3;
        let copying = Strips::words_for(size, size) / WORDS_A_NANOSECOND;
        (FOR_ANY_NODE + FOR_A_PANE * size.div_ceil(PANE) + copying) as u64
    }
}

impl fmt::Display for LargeEffort {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ends = if self.window.ends == 1 { "the start" } else { "both boards" };
        write!(out, "a window of {} rows on {ends}", self.window.panes * PANE)?;
        if self.width > 0 { write!(out, " with beam {}", self.width) } else { Ok(()) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    pub large: LargeEffort,
    /// The beam's width on a tile. 0 is a hurried greedy planner, which takes about the first
    /// step that it finds.
    pub tile_width: usize,
}

impl Level {
    /// A beam of this width throughout.
    pub fn beam(width: usize, settings: &Settings) -> Self {
        let window = Window {
            panes: (settings.reach as usize).div_ceil(PANE),
            ends: settings.ends as usize,
        };
        Self { large: LargeEffort { window, width }, tile_width: width }
    }

    /// The greatest effort that `work` for each step buys.
    #[inline]
    pub fn within(work: u64, size: usize, settings: &Settings) -> Self {
        // Hurrying saves about half of the greedy planner's work.
        let tile_width = (work / TILE_WORK).max((2 * work >= TILE_WORK).into()) as usize;
        Self { large: LargeEffort::within(work, size, settings), tile_width }
    }

    /// The effort with the least expected steps × time, if the judge's clock adds `overhead` to every run.
    ///
    /// Doubling the work saves a few per cent of the steps, so planning should take about that
    /// share of the whole time. The saving dwindles, and the share with it: the best work was
    /// measured to grow as the time's power 7/8.
    #[inline]
    pub fn for_score(overhead: Duration, size: usize, settings: &Settings) -> Self {
        let unavoidable =
            (SHELL + overhead).as_micros() as u64 + (size * size) as u64 * CELL_WORK / 1000;
        // The eighth root of the time in milliseconds, in 64ths.
        let root = square_root(square_root(square_root((unavoidable << 18) / 1000) << 15));
        let share = if size > TILE { settings.large_share } else { settings.planning_share };
        let work = share as u64 * unavoidable * 64 / root;
        Self::within(work / expected_steps(size) as u64, size, settings)
            .at_most(widest(size, DEFAULT_MEMORY))
    }

    #[inline]
    pub fn at_most(self, width: usize) -> Self {
        Self {
            large: LargeEffort { width: self.large.width.min(width), ..self.large },
            tile_width: self.tile_width.min(width),
        }
    }

    /// The work of a whole plan for a random lock.
    pub fn work(self, size: usize) -> u64 {
        let tile_steps = expected_steps(size.min(TILE));
        let large =
            self.large.work(size).saturating_mul((expected_steps(size) - tile_steps) as u64);
        large.saturating_add((TILE_WORK * tile_steps as u64).saturating_mul(self.tile_width as u64))
    }
}

/// A step of a plan for a random lock rights about this many cells.
pub const CELLS_A_STEP: usize = 12;

/// About how many steps a random lock with a quarter 1s takes.
#[inline]
pub fn expected_steps(size: usize) -> usize {
    1 + size * size / CELLS_A_STEP
}

/// A generous estimate of a beam's memory, for each unit of its width: the nodes of this depth,
/// those of the next before and after they are merged, and a link for every step.
#[inline]
pub fn bytes_a_width(size: usize) -> usize {
    let nodes = if size > TILE {
        3 * size_of::<Node<Large>>() + 2 * size_of::<u64>() * Strips::words_for(size, size)
    } else {
        3 * size_of::<Node<Position>>()
    };
    nodes + (expected_steps(size) + 16) * size_of::<Link>()
}

/// The widest beam that fits the memory. Width 1 is always allowed, and ranks have 32 bits.
#[inline]
pub fn widest(size: usize, memory: usize) -> usize {
    (memory / bytes_a_width(size)).clamp(1, 1 << 28)
}

/// The square root, rounded down. `isqrt` would be a call to code that lies far from the hot code, and
/// would cost a page fault.
#[inline(always)]
fn square_root(number: u64) -> u64 {
    let with_bit =
        |root: u64, bit: u32| root | u64::from((root + (1u64 << bit)).pow(2) <= number) << bit;
    (0..(number | 1).ilog2() / 2 + 1).rev().fold(0, with_bit)
}

//! The whole planner: peel a large box down to a tile, and open the tile; or, if that is shorter,
//! swap the wrong cells.

use alloc::vec::Vec;
use core::borrow::Borrow;

use crate::beam::{Beam, Workers};
use crate::board::Board;
use crate::board::tile::TILE;
use crate::effort::{LargeEffort, Level};
use crate::lanes::{Backend, Lanes, WithLanes};
use crate::outline::warm;
use crate::peel::large::Large;
use crate::peel::large::rows::Rows;
use crate::peel::large::sweep::{StallCounter, Sweep};
use crate::peel::tile::position::Position;
use crate::peel::tile::space::Tiles;
use crate::settings::Settings;
use crate::step::{Sink, Step};
use crate::swaps::swaps;

/// Sets the effort as the planner goes, from the cells that may still be disturbed.
pub trait Scheduler: Workers {
    /// The effort for the next row of a sweep, or for the next depth of a beam on rows.
    fn large(&mut self, cells_left: usize) -> LargeEffort;
    /// The width of the next depth on a tile, when `in_hand` positions are about to be expanded.
    fn tile_width(&mut self, cells_left: usize, in_hand: usize) -> usize;
}

impl Workers for Level {}

/// A fixed effort, on the calling thread.
impl Scheduler for Level {
    #[inline(always)]
    fn large(&mut self, _: usize) -> LargeEffort {
        self.large
    }

    #[inline(always)]
    fn tile_width(&mut self, _: usize, _: usize) -> usize {
        self.tile_width
    }
}

/// The planner, with the settings that `H` lends it. If `H` always lends the same constant, the planner
/// is compiled for those settings.
#[derive(Clone, Copy)]
pub struct Planner<H> {
    pub settings: H,
    pub backend: Backend,
    /// For a restart, the salt of the noise that makes it choose differently.
    pub noise: Option<u64>,
}

impl Planner<Settings> {
    /// Steps that make the boards equal, at most two for each wrong cell, for any lock, any effort
    /// and any settings within range.
    pub fn steps(&self, boards: &[Board; 2], scheduler: &mut dyn Scheduler) -> Vec<Step> {
        self.steps_within(boards, scheduler, usize::MAX).expect("no limit")
    }

    /// The same steps as [`Self::steps`] gives, if there are at most `most` of them. It gives up as
    /// soon as it can tell that there are more.
    // It is not generic, so that the planner is compiled once, and in this crate.
    #[inline(never)]
    pub fn steps_within(
        &self,
        boards: &[Board; 2],
        scheduler: &mut dyn Scheduler,
        most: usize,
    ) -> Option<Vec<Step>> {
        self.collect(boards, scheduler, most)
    }
}

impl<H: Borrow<Settings> + Copy + Sync> Planner<H> {
    #[inline(always)]
    pub fn new(settings: H, backend: Backend) -> Self {
        Self { settings, backend, noise: None }
    }

    /// Plans as [`Planner::steps`] does, and hands each step to the `sink` as soon as it is certain.
    ///
    /// A large lock with over a quarter of its cells wrong is not held back to be compared with the
    /// swaps. They may take half a step a cell, and the peel takes under a fifth with sound settings.
    #[inline(always)]
    pub fn plan(
        &self,
        boards: &[Board; 2],
        scheduler: &mut (impl Scheduler + ?Sized),
        sink: &mut impl Sink,
    ) {
        let wrong = boards[0].distance(&boards[1]);
        if boards[0].size() > TILE && 4 * wrong <= boards[0].size().pow(2) {
            let steps = self.collect(boards, scheduler, usize::MAX).expect("no limit");
            return steps.into_iter().for_each(|step| sink.take(step));
        }
        let (mut steps, is_whole) = (self.peel(boards, scheduler, sink), boards[0].size() <= TILE);
        if is_whole && steps.len() > wrong {
            steps = or_swaps(Some(steps), boards);
        }
        steps.into_iter().for_each(|step| sink.take(step));
    }

    /// All the steps, if there are at most `most` of them.
    #[inline(never)]
    fn collect(
        &self,
        boards: &[Board; 2],
        scheduler: &mut (impl Scheduler + ?Sized),
        most: usize,
    ) -> Option<Vec<Step>> {
        let wrong = boards[0].distance(&boards[1]);
        let mut kept = Capped { steps: Vec::new(), most: most.min(2 * wrong) };
        let last = self.peel(boards, scheduler, &mut kept);
        let peeled = (!kept.is_overrun_by(last.len())).then(|| {
            kept.steps.extend(last);
            kept.steps
        });
        // Swaps seldom take less than a step for each wrong cell, and never less than half of one.
        let steps = match peeled {
            Some(steps) if steps.len() <= wrong => steps,
            None if wrong / 2 > most => return None,
            _ => or_swaps(peeled, boards),
        };
        (steps.len() <= most).then_some(steps)
    }

    /// Hands the sink the steps that reduce the lock to a tile, and returns the steps that open that
    /// tile. It returns none once the sink is overrun.
    #[inline(always)]
    fn peel(
        &self,
        boards: &[Board; 2],
        scheduler: &mut (impl Scheduler + ?Sized),
        sink: &mut impl Sink,
    ) -> Vec<Step> {
        let (tile, peeled) = match Position::of(boards) {
            Some(tile) => (tile, None),
            None => match warm(
                #[inline(always)]
                || self.peel_to_a_tile(boards, scheduler, sink),
            ) {
                Some(large) => (large.tile(), Some(large)),
                None => return Vec::new(),
            },
        };
        let has_pattern = self.backend.run(HasPattern(&tile));
        let tiles = Tiles {
            settings: self.settings,
            backend: self.backend,
            noise: self.noise,
            has_pattern,
        };
        let mut beam = tiles.beam(tile);
        while beam.cells_left() > 0 && !sink.is_overrun_by(beam.depth()) {
            let width = scheduler.tile_width(beam.cells_left(), beam.layer().len());
            beam.deepen(width, scheduler);
        }
        let (_, mut steps) = beam.finish();
        if let Some(large) = peeled {
            steps.iter_mut().for_each(|step| *step = large.place_tile_step(*step));
        }
        steps
    }

    #[inline(always)]
    fn peel_to_a_tile(
        &self,
        boards: &[Board; 2],
        scheduler: &mut (impl Scheduler + ?Sized),
        sink: &mut impl Sink,
    ) -> Option<Large> {
        let (mut large, mut stalls) = (self.backend.run(Cut(boards)), StallCounter::default());
        while !large.fits_a_tile() {
            let effort @ LargeEffort { window, width } = scheduler.large(large.cells_left());
            if sink.is_overrun_by(0) {
                return None;
            } else if width == 0 || stalls.is_stalled() || large.is_sparse() {
                self.backend.run(Sweep { large: &mut large, window, stalls: &mut stalls, sink });
            } else {
                large = self.search_rows(large, effort, &mut stalls, scheduler, sink);
            }
        }
        Some(large)
    }

    /// Runs a beam on rows, until the box fits a tile or the sweep must take over.
    #[inline(never)]
    fn search_rows(
        &self,
        root: Large,
        mut effort: LargeEffort,
        stalls: &mut StallCounter,
        scheduler: &mut (impl Scheduler + ?Sized),
        sink: &mut impl Sink,
    ) -> Large {
        let rows =
            Rows::new(&root, effort.window, self.settings.borrow(), self.backend, self.noise);
        let mut beam = Beam::new(&rows, root, 0);
        while beam.cells_left() > 0
            && effort.width > 0
            && !stalls.is_stalled()
            && !sink.is_overrun_by(beam.depth())
        {
            let before = beam.cells_left();
            beam.deepen(effort.width, scheduler);
            stalls.count(before.saturating_sub(beam.cells_left()));
            effort = scheduler.large(beam.layer()[0].position.cells_left());
        }
        let (large, steps) = beam.finish();
        steps.into_iter().for_each(|step| sink.take(step));
        large
    }
}

/// The shorter of the peel's steps, if it has any, and the swaps.
#[cold]
fn or_swaps(peeled: Option<Vec<Step>>, boards: &[Board; 2]) -> Vec<Step> {
    let swaps = swaps(boards);
    peeled.filter(|peeled| peeled.len() <= swaps.len()).unwrap_or(swaps)
}

/// A sink that keeps its steps, and is overrun by more than `most` of them.
struct Capped {
    steps: Vec<Step>,
    most: usize,
}

impl Sink for Capped {
    #[inline(always)]
    fn take(&mut self, step: Step) {
        self.steps.push(step);
    }

    fn is_overrun_by(&self, more: usize) -> bool {
        self.steps.len() + more > self.most
    }
}

struct HasPattern<'a>(&'a Position);

impl WithLanes for HasPattern<'_> {
    const IS_HOT: bool = true;
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes>(self) -> bool {
        self.0.has_pattern::<L>()
    }
}

struct Cut<'a>(&'a [Board; 2]);

impl WithLanes for Cut<'_> {
    type Output = Large;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Large {
        Large::new(self.0)
    }
}

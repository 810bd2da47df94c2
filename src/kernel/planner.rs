//! The whole planner: peel a large box down to a tile, and open the tile; or, if that is shorter,
//! swap the wrong cells.

use alloc::vec::Vec;
use core::borrow::Borrow;

use crate::beam::{Alone, Beam, Workers};
use crate::board::tile::TILE;
use crate::case::Case;
use crate::dial::{Dial, WideEffort};
use crate::heuristics::Heuristics;
use crate::lanes::sections::warm;
use crate::lanes::{Backend, Lanes, WithLanes};
use crate::peel::position::{Position, Sink, Step};
use crate::peel::tiles::Tiles;
use crate::swaps::swaps;
use crate::wide::Wide;
use crate::wide::rows::Rows;
use crate::wide::sweep::{Hunger, Sweep};

/// Sets the effort as the planner goes, from the cells that may still be disturbed.
pub trait Pilot {
    fn workers(&self) -> &impl Workers;
    /// Asked before each row of a sweep, and each depth of a beam on rows.
    fn wide(&mut self, cells_left: usize) -> WideEffort;
    /// Asked before each depth on a tile, when `in_hand` positions are about to be expanded.
    fn tile_width(&mut self, cells_left: usize, in_hand: usize) -> usize;
}

/// A fixed effort, on the calling thread.
impl Pilot for Dial {
    #[inline(always)]
    fn workers(&self) -> &impl Workers {
        &Alone
    }

    #[inline(always)]
    fn wide(&mut self, _: usize) -> WideEffort {
        self.wide
    }

    #[inline(always)]
    fn tile_width(&mut self, _: usize, _: usize) -> usize {
        self.tile_width
    }
}

/// A type that always lends the same constant gets a planner compiled for those settings.
#[derive(Clone, Copy)]
pub struct Planner<H> {
    pub heuristics: H,
    pub backend: Backend,
    /// For a restart, the salt of the noise that makes it choose differently.
    pub noise: Option<u64>,
}

impl<H: Borrow<Heuristics> + Sync> Planner<H> {
    #[inline(always)]
    pub fn new(heuristics: H, backend: Backend) -> Self {
        Self { heuristics, backend, noise: None }
    }

    /// Steps that make the boards equal, at most two for each wrong cell, for any case, any effort
    /// and any settings within range.
    pub fn steps(&self, case: &Case, pilot: &mut impl Pilot) -> Vec<Step> {
        self.steps_within(case, pilot, usize::MAX).expect("no limit")
    }

    /// As [`Self::steps`], handing each on as soon as it is certain.
    ///
    /// A large lock with over a quarter of its cells wrong is not held back to be compared with the
    /// swaps. They may take half a step a cell, and the peel takes under a fifth with sound settings.
    #[inline(always)]
    pub fn plan(&self, case: &Case, pilot: &mut impl Pilot, sink: &mut impl Sink) {
        let wrong = case.wrong_cells();
        if case.size() > TILE && 4 * wrong <= case.size().pow(2) {
            return self.steps(case, pilot).into_iter().for_each(|step| sink.take(step));
        }
        let (mut steps, is_whole) = (self.peel(case, pilot, sink), case.size() <= TILE);
        if is_whole && steps.len() > wrong {
            steps = or_swaps(Some(steps), case);
        }
        steps.into_iter().for_each(|step| sink.take(step));
    }

    /// As [`Self::steps`], if there are at most so many. It gives up as soon as it can tell.
    #[inline(never)]
    pub fn steps_within(
        &self,
        case: &Case,
        pilot: &mut impl Pilot,
        most: usize,
    ) -> Option<Vec<Step>> {
        let wrong = case.wrong_cells();
        let mut kept = Capped { steps: Vec::new(), most: most.min(2 * wrong) };
        let last = self.peel(case, pilot, &mut kept);
        let peeled = (!kept.is_overrun_by(last.len())).then(|| {
            kept.steps.extend(last);
            kept.steps
        });
        // Swaps seldom take less than a step for each wrong cell, and never less than half of one.
        let steps = match peeled {
            Some(steps) if steps.len() <= wrong => steps,
            None if wrong / 2 > most => return None,
            _ => or_swaps(peeled, case),
        };
        (steps.len() <= most).then_some(steps)
    }

    /// Hands on the steps that leave a tile, and returns those that open it. Once the sink is
    /// overrun, there are none.
    #[inline(always)]
    fn peel(&self, case: &Case, pilot: &mut impl Pilot, sink: &mut impl Sink) -> Vec<Step> {
        let (tile, peeled) = match Position::of(case) {
            Some(tile) => (tile, None),
            None => match warm(
                #[inline(always)]
                || self.peel_to_a_tile(case, pilot, sink),
            ) {
                Some(wide) => (wide.tile(), Some(wide)),
                None => return Vec::new(),
            },
        };
        let tiles = Tiles(self);
        let mut beam = tiles.beam(tile);
        while beam.cells_left() > 0 && !sink.is_overrun_by(beam.depth()) {
            let width = pilot.tile_width(beam.cells_left(), beam.layer().len());
            beam.deepen(width, pilot.workers());
        }
        let (_, mut steps) = beam.finish();
        if let Some(wide) = peeled {
            steps.iter_mut().for_each(|step| *step = wide.place_tile_step(*step));
        }
        steps
    }

    #[inline(always)]
    fn peel_to_a_tile(
        &self,
        case: &Case,
        pilot: &mut impl Pilot,
        sink: &mut impl Sink,
    ) -> Option<Wide> {
        let (mut wide, mut hunger) = (self.backend.run(Cut(case)), Hunger::default());
        while !wide.fits_a_tile() {
            let effort @ WideEffort { window, width } = pilot.wide(wide.cells_left());
            if sink.is_overrun_by(0) {
                return None;
            } else if width == 0 || hunger.is_starved() || wide.is_sparse() {
                self.backend.run(Sweep { wide: &mut wide, window, hunger: &mut hunger, sink });
            } else {
                wide = self.search_rows(wide, effort, &mut hunger, pilot, sink);
            }
        }
        Some(wide)
    }

    /// A beam, until the box fits a tile, or the sweep must take over.
    #[inline(never)]
    fn search_rows(
        &self,
        root: Wide,
        mut effort: WideEffort,
        hunger: &mut Hunger,
        pilot: &mut impl Pilot,
        sink: &mut impl Sink,
    ) -> Wide {
        let rows = Rows::new(&root, effort.window, self);
        let mut beam = Beam::new(&rows, root, 0);
        while beam.cells_left() > 0
            && effort.width > 0
            && !hunger.is_starved()
            && !sink.is_overrun_by(beam.depth())
        {
            let before = beam.cells_left();
            beam.deepen(effort.width, pilot.workers());
            hunger.feed(before.saturating_sub(beam.cells_left()));
            effort = pilot.wide(beam.layer()[0].position.cells_left());
        }
        let (wide, steps) = beam.finish();
        steps.into_iter().for_each(|step| sink.take(step));
        wide
    }
}

/// The shorter of the peel's steps, if it has any, and the swaps.
#[cold]
fn or_swaps(peeled: Option<Vec<Step>>, case: &Case) -> Vec<Step> {
    let swaps = swaps(case);
    peeled.filter(|peeled| peeled.len() <= swaps.len()).unwrap_or(swaps)
}

/// Keeps steps, and has room for so many.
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

struct Cut<'a>(&'a Case);

impl WithLanes for Cut<'_> {
    type Output = Wide;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Wide {
        Wide::new(self.0)
    }
}

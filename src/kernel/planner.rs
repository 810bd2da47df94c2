//! The whole planner: peel a large box down to a tile, and open the tile.

use alloc::vec::Vec;
use core::borrow::Borrow;

use crate::beam::{Alone, Beam, Workers};
use crate::case::Case;
use crate::dial::{Dial, WideEffort};
use crate::heuristics::Heuristics;
use crate::lanes::sections::warm;
use crate::lanes::{Backend, Lanes, WithLanes};
use crate::peel::position::{Position, Sink, Step};
use crate::peel::tiles::Tiles;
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

    /// Steps that make the boards equal, for any case, any effort and any settings within range.
    pub fn steps(&self, case: &Case, pilot: &mut impl Pilot) -> Vec<Step> {
        let mut steps = Vec::new();
        self.plan(case, pilot, &mut steps);
        steps
    }

    /// As [`Self::steps`], handing each on as soon as it is certain.
    #[inline(always)]
    pub fn plan(&self, case: &Case, pilot: &mut impl Pilot, sink: &mut impl Sink) {
        let (tile, peeled) = match Position::of(case) {
            Some(tile) => (tile, None),
            None => {
                let wide = warm(
                    #[inline(always)]
                    || self.peel_to_a_tile(case, pilot, sink),
                );
                (wide.tile(), Some(wide))
            }
        };
        let tiles = Tiles(self);
        let mut beam = tiles.beam(tile);
        while beam.cells_left() > 0 {
            let width = pilot.tile_width(beam.cells_left(), beam.layer().len());
            beam.deepen(width, pilot.workers());
        }
        for step in beam.finish().1 {
            sink.take(peeled.as_ref().map_or(step, |wide| wide.place_tile_step(step)));
        }
    }

    #[inline(always)]
    fn peel_to_a_tile(&self, case: &Case, pilot: &mut impl Pilot, sink: &mut impl Sink) -> Wide {
        let (mut wide, mut hunger) = (self.backend.run(Cut(case)), Hunger::default());
        while !wide.fits_a_tile() {
            let effort @ WideEffort { window, width } = pilot.wide(wide.cells_left());
            if width == 0 || hunger.is_starved() || wide.is_sparse() {
                self.backend.run(Sweep { wide: &mut wide, window, hunger: &mut hunger, sink });
            } else {
                wide = self.search_rows(wide, effort, &mut hunger, pilot, sink);
            }
        }
        wide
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
        while beam.cells_left() > 0 && effort.width > 0 && !hunger.is_starved() {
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

struct Cut<'a>(&'a Case);

impl WithLanes for Cut<'_> {
    type Output = Wide;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Wide {
        Wide::new(self.0)
    }
}

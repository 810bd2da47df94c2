//! The two kinds of position that a beam holds: a pair of tiles, and a pair of large boards.

use std::hash::Hash;

use gridlock_kernel::board::tile::block_mask;
use gridlock_kernel::heuristics::Heuristics;
use gridlock_kernel::lanes::{Backend, Job, Lanes, Portable};
use gridlock_kernel::moves::Block;
use gridlock_kernel::peel::expand::Expander;
use gridlock_kernel::peel::position::{Position, Step};
use gridlock_kernel::peel::wide::Wide;

/// The settings and the back end that a search plans with.
#[derive(Clone, Copy)]
pub struct Engine {
    pub heuristics: Heuristics,
    pub backend: Backend,
}

pub trait Node: Eq + Hash + Send + Sync + Sized {
    /// Visits each child that costs at most `ceiling`, with the index of its parent.
    fn expand(
        nodes: &mut [Self],
        engine: &Engine,
        ceiling: i32,
        visit: impl FnMut(usize, i32, Step),
    );
    fn after(&self, step: Step, engine: &Engine) -> Self;
    /// Whether the beam has nothing more to do for this kind of node.
    fn is_done(&self) -> bool;
    fn cells_left(&self) -> usize;
}

impl Node for Position {
    fn expand(
        nodes: &mut [Self],
        engine: &Engine,
        ceiling: i32,
        visit: impl FnMut(usize, i32, Step),
    ) {
        engine.backend.run(Expand { nodes, heuristics: &engine.heuristics, ceiling, visit });
    }

    fn after(&self, step: Step, engine: &Engine) -> Self {
        engine.backend.run(After(*self, step))
    }

    fn is_done(&self) -> bool {
        self.0[0] == self.0[1]
    }

    fn cells_left(&self) -> usize {
        self.wrong_box::<Portable>().map_or(0, Block::area)
    }
}

struct Expand<'a, V> {
    nodes: &'a [Position],
    heuristics: &'a Heuristics,
    ceiling: i32,
    visit: V,
}

impl<V: FnMut(usize, i32, Step)> Job for Expand<'_, V> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self) {
        let mut expander = Expander::<L>::default();
        for (index, position) in self.nodes.iter().enumerate() {
            expander.expand(position, self.heuristics, |child| {
                if child.cost <= self.ceiling {
                    (self.visit)(index, child.cost, child.step());
                }
            });
        }
    }
}

struct After(Position, Step);

impl Job for After {
    type Output = Position;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Position {
        let Self(mut position, step) = self;
        position.apply::<L>(step);
        // No later move leaves the box, so positions that differ only outside it are duplicates.
        if let Some(wrong_box) = position.wrong_box::<L>() {
            for tile in &mut position.0 {
                tile.0 = (L::load(&tile.0) & block_mask(wrong_box)).store();
            }
        }
        position
    }
}

impl Node for Wide {
    fn expand(
        nodes: &mut [Self],
        engine: &Engine,
        ceiling: i32,
        mut visit: impl FnMut(usize, i32, Step),
    ) {
        for (index, node) in nodes.iter_mut().enumerate() {
            let children = node.children(&engine.heuristics, engine.backend);
            children
                .into_iter()
                .filter(|&(cost, _)| cost <= ceiling)
                .for_each(|(cost, step)| visit(index, cost, step));
        }
    }

    fn after(&self, step: Step, _: &Engine) -> Self {
        let mut child = self.clone();
        child.apply(step);
        child
    }

    fn is_done(&self) -> bool {
        self.fits_a_tile()
    }

    fn cells_left(&self) -> usize {
        Wide::cells_left(self)
    }
}

//! The two kinds of position that a beam holds: a pair of tiles, and a pair of large boards.

use std::hash::Hash;

use gridlock_kernel::board::tile::block_mask;
use gridlock_kernel::heuristics::Heuristics;
use gridlock_kernel::lanes::{Backend, Job, Lanes, Portable};
use gridlock_kernel::moves::Block;
use gridlock_kernel::peel::comb::comb;
use gridlock_kernel::peel::expand::{Breadth, Expander};
use gridlock_kernel::peel::position::{Position, Step};
use gridlock_kernel::peel::wide::Wide;

/// The settings and the back end that a search plans with.
#[derive(Clone, Copy)]
pub struct Engine {
    pub heuristics: Heuristics,
    pub backend: Backend,
}

/// Which children of some neighbouring nodes of a depth are wanted.
#[derive(Clone, Copy)]
pub struct Demand {
    /// The first node's place in its depth, where the cheapest is 0.
    pub rank: usize,
    /// The width of the next depth.
    pub width: usize,
    /// The most that a child may cost.
    pub ceiling: i32,
}

impl Demand {
    /// A good position has middling children that beat the best children of a poor one. So the
    /// breadth grows with a power of how far ahead its place is.
    fn breadth(self, index: usize, heuristics: &Heuristics) -> Breadth {
        let lead = (self.width as f64 / (self.rank + index + 1) as f64).max(1.0);
        // Roots are exact on every platform, and `powf` is not.
        let (power, _) = (0..4).fold((1.0, lead), |(power, root): (f64, f64), bit| {
            (
                if heuristics.favour & (8 >> bit) != 0 { power * root.sqrt() } else { power },
                root.sqrt(),
            )
        });
        Breadth {
            anchors: (f64::from(heuristics.anchors) * power.sqrt()) as usize,
            candidates: (f64::from(heuristics.candidates) * power) as usize,
            is_thrifty: false,
        }
    }
}

/// How many of its best tiles a beam of this width combs at each depth.
pub fn combed(width: usize, heuristics: &Heuristics) -> usize {
    width.checked_div(heuristics.comb_one_in as usize).unwrap_or(0)
}

pub trait Node: Eq + Hash + Send + Sync + Sized {
    /// Whether a beam of width 1 is done in microseconds.
    const IS_QUICK_TO_FINISH: bool;

    /// Visits each wanted child, with its parent's index in `nodes`, its cost and its step.
    fn expand(
        nodes: &mut [Self],
        engine: &Engine,
        demand: Demand,
        visit: impl FnMut(usize, i32, Step),
    );
    fn after(&self, step: Step, engine: &Engine) -> Self;
    /// Whether the beam has nothing more to do for this kind of node.
    fn is_done(&self) -> bool;
    fn cells_left(&self) -> usize;
}

impl Node for Position {
    const IS_QUICK_TO_FINISH: bool = true;

    fn expand(
        nodes: &mut [Self],
        engine: &Engine,
        demand: Demand,
        visit: impl FnMut(usize, i32, Step),
    ) {
        engine.backend.run(Expand { nodes, heuristics: &engine.heuristics, demand, visit });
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
    demand: Demand,
    visit: V,
}

impl<V: FnMut(usize, i32, Step)> Job for Expand<'_, V> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self) {
        let mut expander = Expander::<L>::new(self.heuristics);
        for (index, position) in self.nodes.iter().enumerate() {
            let (breadth, ceiling) =
                (self.demand.breadth(index, self.heuristics), self.demand.ceiling);
            expander.expand(position, self.heuristics, breadth, ceiling, |child| {
                (self.visit)(index, child.cost, child.step());
                ceiling
            });
            if self.demand.rank + index < combed(self.demand.width, self.heuristics) {
                comb::<L>(position, self.heuristics, ceiling, |cost, step| {
                    (self.visit)(index, cost, step)
                });
            }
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
    const IS_QUICK_TO_FINISH: bool = false;

    fn expand(
        nodes: &mut [Self],
        engine: &Engine,
        demand: Demand,
        mut visit: impl FnMut(usize, i32, Step),
    ) {
        for (index, node) in nodes.iter_mut().enumerate() {
            let children = node.children(&engine.heuristics, engine.backend);
            children
                .into_iter()
                .filter(|&(cost, _)| cost <= demand.ceiling)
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

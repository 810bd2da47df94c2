//! The edge peel on a pair of tiles, as a space for the beam.

use alloc::vec::Vec;
use core::borrow::Borrow;

use super::evaluate::{SCALE, cost, log2};
use super::expand::{Breadth, Child, Expander};
use super::position::{Position, digest};
use crate::beam::{Beam, Group, Node, Space};
use crate::board::low_bits;
use crate::lanes::{Backend, Lanes, Portable, WithLanes};
use crate::moves::Block;
use crate::peel::fallback::fallback;
use crate::settings::Settings;
use crate::step::{End, Step};

pub struct Tiles<H> {
    pub settings: H,
    pub backend: Backend,
    #[cfg(not(short))]
    pub noise: Option<u64>,
    /// True if [`Position::has_pattern`] holds for the root.
    pub has_pattern: bool,
}

impl<H: Borrow<Settings> + Sync> Tiles<H> {
    #[inline(always)]
    pub fn beam(&self, root: Position) -> Beam<'_, Self> {
        Beam::new(self, root, self.cost(&root))
    }

    #[inline(always)]
    fn cost(&self, position: &Position) -> i32 {
        self.backend.run(Cost(position, self))
    }
}

impl<H: Borrow<Settings> + Sync> Space for Tiles<H> {
    type Position = Position;

    #[inline(always)]
    fn select(&self, group: Group<Position>) -> Vec<Node<Position>> {
        self.backend.run(Select(group, self))
    }

    #[cold]
    fn fall_back(&self, best: &Position) -> Node<Position> {
        let wrong_box = self.backend.run(WrongBox(best)).expect("the lock is not open");
        let (mut position, [start, target]) = (*best, best.0);
        let top = usize::from(wrong_box.top);
        let first = (start.0[top] ^ target.0[top]).trailing_zeros() as usize;
        let cells = |row: usize, column, count| u64::from(start.0[row]) >> column & low_bits(count);
        let step =
            Step { end: End::Start, mv: fallback(cells, wrong_box, first), is_fallback: true };
        position.apply::<Portable>(step);
        let cost = self.cost(&position);
        Node { position, cost, parent: 0, step, fingerprint: 0 }
    }

    #[inline(always)]
    fn cells_left(&self, position: &Position) -> usize {
        self.backend.run(WrongBox(position)).map_or(0, Block::area)
    }
}

struct WrongBox<'a>(&'a Position);

impl WithLanes for WrongBox<'_> {
    const IS_HOT: bool = true;
    type Output = Option<Block>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Option<Block> {
        self.0.wrong_box::<L>()
    }
}

struct Cost<'a, H>(&'a Position, &'a Tiles<H>);

impl<H: Borrow<Settings>> WithLanes for Cost<'_, H> {
    const IS_HOT: bool = true;
    type Output = i32;

    #[inline(always)]
    fn run<L: Lanes>(self) -> i32 {
        let [start, target] = self.0.lanes::<L>();
        cost(start, target, self.1.settings.borrow(), self.1.has_pattern)
    }
}

/// The margin widens once the box has fewer cells than this, as steps are then cheap to find, and
/// their costs say less about the steps that remain.
const ENDGAME: usize = 128;

/// From this width on, the roughness is weighed even between boards that start equally rough. It takes
/// a tenth more time and saves a few hundredths of a step, which pays only when the time counts for
/// little.
const CAREFUL_WIDTH: usize = 16;

/// The merit at width 0, which looks at its one position as briefly as a beam looks at one that ranks
/// far behind.
const HURRIED: i32 = -5 * SCALE;

#[inline(always)]
fn margin(settings: &Settings, width: usize, box_cells: usize) -> i32 {
    let level = settings.margin + settings.margin_growth * i32::from(log2(width)) / SCALE;
    let percent =
        settings.margin_endgame * ENDGAME.saturating_sub(box_cells) as i32 / ENDGAME as i32;
    level + level * percent / 100
}

struct Select<'a, H>(Group<'a, Position>, &'a Tiles<H>);

impl<H: Borrow<Settings>> WithLanes for Select<'_, H> {
    const IS_HOT: bool = true;
    type Output = Vec<Node<Position>>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Vec<Node<Position>> {
        let Self(group, tiles) = self;
        let settings = tiles.settings.borrow();
        let box_cells = group.node(0).position.wrong_box::<L>().map_or(0, Block::area);
        let mut shortlist = group.shortlist(margin(settings, group.width.max(1), box_cells));
        let best_merit = if group.width == 0 { HURRIED } else { log2(group.width).into() };
        let mut expander =
            Expander::<L>::new(settings, tiles.has_pattern || group.width >= CAREFUL_WIDTH);
        for (rank, parent) in group.parents() {
            let merit = best_merit - i32::from(log2(rank + 1)).min(best_merit.max(0));
            let (breadth, ceiling) =
                (Breadth::new(settings, merit, box_cells), shortlist.ceiling());
            if !breadth.may_reach(parent.cost, ceiling) {
                break;
            }
            expander.expand(
                &parent.position,
                parent.cost,
                settings,
                breadth,
                ceiling,
                #[inline(always)]
                |cost, child| {
                    #[cfg(not(short))]
                    let cost =
                        cost + tiles.noise.map_or(0, |salt| noise(salt, cost, settings.noise));
                    shortlist.offer(
                        cost,
                        fingerprint::<L>(&group, rank, child),
                        (rank as u32, child),
                    )
                },
            );
        }
        drop(expander);
        let best = shortlist.best();
        // Lists of one capacity can reuse each other's memory from depth to depth.
        let mut nodes = Vec::with_capacity(best.len().max(group.width.min(8)));
        for &(cost, fingerprint, (parent, child)) in best {
            let (mut position, step) = (group.node(parent as usize).position, child.step());
            position.apply::<L>(step);
            nodes.push(Node { position, cost, parent, step, fingerprint });
        }
        nodes
    }
}

/// The fingerprint of a child of the parent at `rank`, or 0 if the beam is too narrow to take
/// fingerprints.
#[inline(always)]
fn fingerprint<L: Lanes>(group: &Group<Position>, rank: usize, child: Child) -> u32 {
    if !group.is_one_of_many() {
        return 0;
    }
    let parent = &group.node(rank).position;
    L::aside(
        #[inline(always)]
        move || {
            let mut position = *parent;
            position.apply::<L>(child.step());
            position.fingerprint::<L>()
        },
    )
}

/// A number from 0 to `most`. It depends on the cost alone, so that duplicates stay together.
#[inline(always)]
fn noise(salt: u64, cost: i32, most: i32) -> i32 {
    ((u64::from(digest([salt, cost as u64].into_iter())) * (most as u64 + 1)) >> 32) as i32
}

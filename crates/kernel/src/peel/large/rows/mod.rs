//! The peel of a large board as a space for the beam.
//!
//! A position's children are the steps that *shorten* the span of its top row, or *finish* that row:
//!
//! ```text
//!   the target's top row   1 0 1 1 0 0
//!   the start's top row    1 1 0 1 1 0    the span is columns 1 to 4, which want 0 1 1 0
//!   row 1                  0 1 1 0 1 1    columns 1 to 3 hold 0 1 1 from right to left
//!   row 2                  1 0 1 1 0 1    columns 1 to 4 hold 0 1 1 0
//! ```
//!
//! `rotate-180 0 1 1 3` shortens the span to column 4, and `flip-vertical 0 1 2 4` finishes the row.
//! A child's cost is the *worth* of the cells that are still to be righted, which is their bits of
//! information. No child is made until it is known to be among the cheapest.
//!
//! Unlike the sweep, this works from both ends of the span, has vertical flips too, and sees what a
//! step that finishes its row leaves on the next.

mod expansion;

use alloc::vec;
use alloc::vec::Vec;

use super::{Large, Window};
use crate::beam::{Group, Node, Space};
use crate::lanes::{Backend, Lanes, WithLanes};
use crate::moves::Move;
use crate::peel::tile::evaluate::{SCALE, log2};
use crate::settings::Settings;
use crate::step::End;
use expansion::Expansion;

/// Children often gain equally, and the beam would take them for duplicates. So this many low bits of a
/// cost come from the child's fingerprint.
const TIE_BITS: u32 = 12;

/// Worths are in the unit of prices, in which a bit of information counts for this much.
const BIT: i32 = SCALE;
/// A finished line is worth this much beyond its cells, as the step that finishes it seldom has a long
/// run.
const LINE_WORTH: i32 = 4 * BIT;
/// The beam's margin at width 1. It gains a bit each time the width doubles.
const MARGIN: i32 = 2 * BIT;

pub struct Rows {
    backend: Backend,
    window: Window,
    /// The worth of a right 0, and of a right 1.
    prices: [i32; 2],
    /// To finish a row, a block may cover this many right cells beside the span.
    slack: usize,
    /// This goes into each fingerprint, so that a restart breaks its ties differently.
    salt: u64,
}

impl Rows {
    pub fn new(
        root: &Large,
        window: Window,
        settings: &Settings,
        backend: Backend,
        noise: Option<u64>,
    ) -> Self {
        let (slack, salt) = (settings.slack as usize, noise.unwrap_or(0));
        Self { backend, window, prices: root.prices(), slack, salt }
    }

    #[inline(always)]
    fn worth(&self, cells: usize, ones: usize) -> i32 {
        (cells - ones) as i32 * self.prices[0] + ones as i32 * self.prices[1]
    }

    /// The worth of a row's cells outside a span, which are the same on both boards.
    #[inline(always)]
    fn worth_outside(
        &self,
        large: &Large,
        end: End,
        row: usize,
        (first, last): (usize, usize),
    ) -> i32 {
        let width = large.strips.width;
        self.worth(
            width - (last + 1 - first),
            large.ones_in(end, row, 0..first) + large.ones_in(end, row, last + 1..width),
        )
    }

    #[inline(always)]
    fn worth_of_line(&self, large: &Large, end: End, row: usize) -> i32 {
        self.worth(large.strips.width, large.ones_in(end, row, 0..large.strips.width)) + LINE_WORTH
    }

    /// The worth of the rows that are not finished, and of the moves that one board is behind.
    #[inline(always)]
    fn worth_of_rows(&self, large: &Large) -> i32 {
        let (height, width) = (large.height(), large.strips.width);
        self.worth(height * width, large.ones)
            + LINE_WORTH * (height + width) as i32
            + large.balance.debt()
    }
}

impl Space for Rows {
    type Position = Large;

    fn select(&self, group: Group<Large>) -> Vec<Node<Large>> {
        self.backend.run(SelectRows(group, self))
    }

    fn fall_back(&self, best: &Large) -> Node<Large> {
        let (end, half_turn) = best.fall_back();
        let child = RowStep { parent: best, rank: 0, end, mv: half_turn, fingerprint: 0, cost: 0 };
        let mut node = self.backend.run(child);
        node.step.is_fallback = true;
        node
    }

    fn cells_left(&self, position: &Large) -> usize {
        if position.fits_a_tile() { 0 } else { position.cells_left() }
    }
}

#[derive(Clone, Copy)]
struct RowStep<'a> {
    parent: &'a Large,
    rank: u32,
    end: End,
    mv: Move,
    fingerprint: u32,
    cost: i32,
}

impl WithLanes for RowStep<'_> {
    type Output = Node<Large>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Node<Large> {
        let Self { parent, rank, end, mv, fingerprint, cost } = self;
        let mut position = parent.clone();
        position.strips.apply::<L::Quad>(end, mv);
        position.balance.count(end);
        position.advance();
        Node { position, cost, parent: rank, step: parent.frame.place(end, mv), fingerprint }
    }
}

struct SelectRows<'a>(Group<'a, Large>, &'a Rows);

impl WithLanes for SelectRows<'_> {
    type Output = Vec<Node<Large>>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Vec<Node<Large>> {
        let Self(group, rows) = self;
        let mut shortlist = group.shortlist((MARGIN + i32::from(log2(group.width))) << TIE_BITS);
        // Costs count from the best parent's, so that they stay small on any board.
        let base = rows.worth_of_rows(&group.node(0).position);
        for (rank, parent) in group.parents() {
            let unfinished = rows.worth_of_rows(&parent.position) - base;
            let mut expansion = Expansion {
                rows,
                parent,
                rank: rank as u32,
                unfinished,
                shortlist: &mut shortlist,
            };
            expansion.run::<L::Quad>();
        }
        let mut nodes = Vec::with_capacity(shortlist.best().len());
        for &(.., child) in shortlist.best() {
            let node = child.run::<L>();
            if node.position.fits_a_tile() {
                return vec![Node { cost: i32::MIN, ..node }];
            }
            nodes.push(node);
        }
        nodes
    }
}

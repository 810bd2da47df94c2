//! The peel of a large board as a space for the beam.
//!
//! Unlike the sweep, it works from both ends of the span, has vertical flips too, and sees what a
//! step that finishes its row leaves on the next.

use alloc::vec;
use alloc::vec::Vec;

use super::pane::{PANE, Pane};
use super::{Large, Window};
use crate::beam::{Group, Node, Shortlist, Space};
use crate::board::{WORD, low_bits};
use crate::lanes::{Backend, Lanes, Quad, WithLanes};
use crate::moves::{Block, Move, Op};
use crate::peel::tile::evaluate::{SCALE, log2};
use crate::peel::tile::position::digest;
use crate::settings::Settings;
use crate::step::End;

/// Children often gain equally, and the beam would take them for duplicates. So this many low bits
/// of a cost come from the fingerprint.
const TIE_BITS: u32 = 12;

/// Worths are in the unit of prices, in which this is a bit of information.
const BIT: i32 = SCALE;
/// What a line counts for beyond its cells, as the step that finishes it seldom has a long run.
const LINE_WORTH: i32 = 4 * BIT;
/// The margin at width 1. It gains a bit each time the width doubles.
const MARGIN: i32 = 2 * BIT;
/// What is hoped for by luck: from the cells just beyond a run, and from the next row.
const LUCK_BEYOND: i32 = BIT;
const LUCK_BELOW: i32 = 6 * BIT;
/// A cost and the margin fit in 32 bits.
const LARGEST: i32 = i32::MAX >> (TIE_BITS + 1);

pub struct Rows {
    backend: Backend,
    window: Window,
    /// The worth of a right 0, and of a right 1.
    prices: [i32; 2],
    /// The right cells that a block may cover, to finish a row.
    slack: usize,
    /// A restart breaks its ties differently.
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
            let left = rows.worth_of_rows(&parent.position) - base;
            let mut expansion =
                Expansion { rows, parent, rank: rank as u32, left, shortlist: &mut shortlist };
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

/// Offers the children of one parent.
struct Expansion<'a, 'b> {
    rows: &'b Rows,
    parent: &'a Node<Large>,
    rank: u32,
    /// The worth of its rows that are not finished.
    left: i32,
    shortlist: &'b mut Shortlist<RowStep<'a>>,
}

impl Expansion<'_, '_> {
    #[inline(always)]
    fn run<Q: Quad>(&mut self) {
        let large = &self.parent.position;
        let (first, last) = large.span;
        let done = self.rows.worth_outside(large, End::Start, large.top, large.span);
        for &end in &End::BOTH[..self.rows.window.ends] {
            let line =
                self.rows.worth_of_line(large, end.other(), large.top) + large.balance.gain(end);
            if last - first < WORD && line + LUCK_BELOW >= self.needed() {
                self.finish::<Q>(end, line);
            }
        }
        for &end in End::BOTH[..self.rows.window.ends].iter().filter(|_| first < last) {
            for is_from_right in [false, true] {
                self.shorten::<Q>(end, is_from_right, done + large.balance.gain(end));
            }
        }
    }

    /// What a child's right cells must be worth, for it to get under the ceiling.
    #[inline(always)]
    fn needed(&self) -> i32 {
        self.left - (self.shortlist.ceiling() >> TIE_BITS)
    }

    #[inline(always)]
    fn bottom(&self) -> usize {
        let large = &self.parent.position;
        large.strips.height.min(large.top + self.rows.window.panes * PANE)
    }

    /// Offers the steps within the span that right a run at one of its ends, but not all of it.
    #[inline(always)]
    fn shorten<Q: Quad>(&mut self, end: End, is_from_right: bool, done: i32) {
        let (large, prices, bottom) = (&self.parent.position, self.rows.prices, self.bottom());
        let (top, (first, last)) = (large.top, large.span);
        let columns = WORD.min(last + 1 - first);
        let left = if is_from_right { last + 1 - columns } else { first };
        // From the right, all is seen in a mirror.
        let seen = |end, row| {
            let bits = large.strips.bits(end, row, left, columns);
            if is_from_right { mirrored(bits, columns) } else { bits }
        };
        let (now, wanted) = (seen(end, top), seen(end.other(), top));
        let (mut least, mut worth) = (1, done + prices[wanted as usize & 1]);
        for row in (top..bottom).step_by(PANE) {
            while worth < self.needed() - LUCK_BEYOND && least < columns {
                (least, worth) = (least + 1, worth + prices[(wanted >> least) as usize & 1]);
            }
            if least == columns && columns < WORD {
                return;
            }
            let mut pane = large.strips.pane::<Q>(end, row, left);
            if is_from_right {
                pane = pane.mirrored(columns);
            }
            let corners = Pane::corner(bottom - row, columns);
            let is_first = self.shortlist.ceiling() == i32::MAX;
            let mut offer = |op, down: usize, width: usize, piece: u64| {
                let run = ((piece | now & !low_bits(width)) ^ wanted).trailing_zeros() as usize;
                let run = run.min(columns);
                if first + run <= last {
                    let ones = (wanted & low_bits(run)).count_ones() as usize;
                    let left = if is_from_right { last + 1 - width } else { first };
                    let block = Block::new(top, left, row + down, left + width - 1);
                    self.offer(end, Move::of(op, block), done + self.rows.worth(run, ones));
                }
            };
            let mut least = least;
            if is_first && let Some(runs) = pane.longest(corners, wanted, least, columns) {
                least = runs.length.saturating_sub(2).max(1);
            }
            for (down, across) in pane.longest(corners, wanted, least, least).into_iter().flatten()
            {
                offer(Op::Rotate180, down, across + 1, mirrored(seen(end, row + down), across + 1));
            }
            for down in ones(pane.rows_that_start_with(corners, wanted, least)) {
                let source = seen(end, row + down);
                let width = columns.min((source ^ wanted).trailing_zeros() as usize);
                offer(Op::FlipVertical, down, width, source & low_bits(width));
            }
        }
    }

    /// Offers the steps that finish the row, with blocks that cover the span and a little more.
    #[inline(always)]
    fn finish<Q: Quad>(&mut self, end: End, line: i32) {
        let (large, rows, bottom) = (&self.parent.position, self.rows, self.bottom());
        let (top, (first, last), slack) = (large.top, large.span, rows.slack);
        for left in first.saturating_sub(slack)..first + 1 {
            let widest = (last + 1 + slack - first).min(large.strips.width - left).min(WORD);
            for row in (top..bottom).step_by(PANE) {
                let (pane, corners) =
                    (large.strips.pane::<Q>(end, row, left), Pane::corner(bottom - row, 1));
                for width in last + 1 - left..widest + 1 {
                    let wanted = large.strips.bits(end.other(), top, left, width);
                    for (op, source) in
                        [(Op::Rotate180, mirrored(wanted, width)), (Op::FlipVertical, wanted)]
                    {
                        for down in ones(pane.rows_that_start_with(corners, source, width)) {
                            let mv =
                                Move::of(op, Block::new(top, left, row + down, left + width - 1));
                            let next = match self.next_span(end, mv) {
                                Some(span) => rows.worth_outside(large, end.other(), top + 1, span),
                                None => rows.worth_of_line(large, end.other(), top + 1),
                            };
                            self.offer(end, mv, line + next);
                        }
                    }
                }
            }
        }
    }

    /// The span of the second row once a step is made, found without making it.
    #[inline(always)]
    fn next_span(&self, end: End, Move { op, block, .. }: Move) -> Option<(usize, usize)> {
        let (large, [top, left, bottom, _], width) =
            (&self.parent.position, block.sides(), block.width());
        let mut changed = 0;
        if top < bottom {
            let source = large.strips.bits(end, bottom - 1, left, width);
            let source = if op == Op::Rotate180 { mirrored(source, width) } else { source };
            changed =
                u128::from(source ^ large.strips.bits(end, top + 1, left, width)) << (left % WORD);
        }
        large.span_of(|column| {
            let changed = match (column / WORD).wrapping_sub(left / WORD) {
                0 => changed as u64,
                1 => (changed >> WORD) as u64,
                _ => 0,
            };
            large.strips.wrong(top + 1, column) ^ changed
        })
    }

    /// Offers a step after which the right cells, from the parent's top row on, are worth `gain`.
    #[inline(always)]
    fn offer(&mut self, end: End, mv: Move, gain: i32) {
        if gain < self.needed() {
            return;
        }
        // A sum is the same for steps that are made in either order.
        let [top, left, bottom, right] = mv.block.sides().map(|side| side as u64);
        let name = [
            top << 48 | left << 32 | bottom << 16 | right,
            2 * mv.op as u64 + end as u64,
            self.rows.salt,
        ];
        let fingerprint = self.parent.fingerprint.wrapping_add(digest(name.into_iter()));
        let cost = (self.left - gain).clamp(-LARGEST, LARGEST) << TIE_BITS
            | (u64::from(fingerprint) & low_bits(TIE_BITS as usize)) as i32;
        self.shortlist.offer(
            cost,
            0,
            RowStep { parent: &self.parent.position, rank: self.rank, end, mv, fingerprint, cost },
        );
    }
}

/// The lowest `count` bits, in reverse order.
#[inline(always)]
fn mirrored(bits: u64, count: usize) -> u64 {
    bits.reverse_bits() >> (WORD - count)
}

/// The places of a mask's 1s.
#[inline(always)]
fn ones(mut mask: u16) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let place = mask.checked_ilog2()?;
        mask ^= 1 << place;
        Some(place as usize)
    })
}

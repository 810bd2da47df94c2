//! Finds the children of one position, and offers each to the beam with its cost.

use super::{BIT, RowStep, Rows, TIE_BITS};
use crate::beam::{Node, Shortlist};
use crate::board::{WORD, low_bits};
use crate::lanes::Quad;
use crate::moves::{Block, Move, Op};
use crate::peel::large::Large;
use crate::peel::large::pane::{PANE, Pane};
use crate::peel::tile::position::digest;
use crate::step::End;

/// The worth that a step may gain by luck: from the cells just beyond its run, and from the next row.
const LUCK_BEYOND: i32 = BIT;
const LUCK_BELOW: i32 = 6 * BIT;
/// Costs are clamped to this, so that a cost and the margin fit in 32 bits.
const LARGEST: i32 = i32::MAX >> (TIE_BITS + 1);

/// Up to a word of the span, from one of its ends. From the right end, everything is seen in a mirror, so
/// a run always starts at the lowest bit.
struct SpanEnd<'a> {
    large: &'a Large,
    /// The board that is moved.
    end: End,
    is_from_right: bool,
    /// The first of the columns that are looked at, and their count.
    left: usize,
    columns: usize,
    /// Those columns of the top row, on the board that is moved and on the other.
    now: u64,
    wanted: u64,
}

impl<'a> SpanEnd<'a> {
    #[inline(always)]
    fn new(large: &'a Large, end: End, is_from_right: bool) -> Self {
        let (first, last) = large.span;
        let columns = WORD.min(last + 1 - first);
        let left = if is_from_right { last + 1 - columns } else { first };
        let blank = Self { large, end, is_from_right, left, columns, now: 0, wanted: 0 };
        Self { now: blank.row(end, large.top), wanted: blank.row(end.other(), large.top), ..blank }
    }

    #[inline(always)]
    fn row(&self, end: End, row: usize) -> u64 {
        let bits = self.large.strips.bits(end, row, self.left, self.columns);
        if self.is_from_right { mirrored(bits, self.columns) } else { bits }
    }

    #[inline(always)]
    fn pane<Q: Quad>(&self, row: usize) -> Pane<Q> {
        let pane = self.large.strips.pane::<Q>(self.end, row, self.left);
        if self.is_from_right { pane.mirrored(self.columns) } else { pane }
    }

    /// The length of the run of right cells, once `piece` has replaced the first `width` cells.
    #[inline(always)]
    fn run_with(&self, piece: u64, width: usize) -> usize {
        let wrong = (piece | self.now & !low_bits(width)) ^ self.wanted;
        self.columns.min(wrong.trailing_zeros() as usize)
    }

    /// The block of this `width` from this end of the span, down to the row `bottom`.
    #[inline(always)]
    fn block(&self, bottom: usize, width: usize) -> Block {
        let (first, last) = self.large.span;
        let left = if self.is_from_right { last + 1 - width } else { first };
        Block::new(self.large.top, left, bottom, left + width - 1)
    }
}

/// Offers the children of one parent.
pub(super) struct Expansion<'a, 'b> {
    pub rows: &'b Rows,
    pub parent: &'a Node<Large>,
    pub rank: u32,
    /// The worth of the parent's rows that are not finished.
    pub unfinished: i32,
    pub shortlist: &'b mut Shortlist<RowStep<'a>>,
}

impl Expansion<'_, '_> {
    #[inline(always)]
    pub fn run<Q: Quad>(&mut self) {
        let large = &self.parent.position;
        let (first, last) = large.span;
        let done = self.rows.worth_outside(large, End::Start, large.top, large.span);
        for &end in &End::BOTH[..self.rows.window.ends] {
            let line =
                self.rows.worth_of_line(large, end.other(), large.top) + large.balance.gain(end);
            let fits_a_word = last - first < WORD;
            let may_be_kept = line + LUCK_BELOW >= self.needed();
            if fits_a_word && may_be_kept {
                self.finish::<Q>(end, line);
            }
        }
        for &end in End::BOTH[..self.rows.window.ends].iter().filter(|_| first < last) {
            for is_from_right in [false, true] {
                self.shorten::<Q>(
                    &SpanEnd::new(large, end, is_from_right),
                    done + large.balance.gain(end),
                );
            }
        }
    }

    /// What a child's right cells must be worth, for it to get under the ceiling.
    #[inline(always)]
    fn needed(&self) -> i32 {
        self.unfinished - (self.shortlist.ceiling() >> TIE_BITS)
    }

    /// The row below the last one of the window.
    #[inline(always)]
    fn bottom(&self) -> usize {
        let large = &self.parent.position;
        large.strips.height.min(large.top + self.rows.window.panes * PANE)
    }

    /// Offers the steps within the span that right a run at one of its ends, but not all of it. `done` is
    /// the worth of the cells outside the span.
    #[inline(always)]
    fn shorten<Q: Quad>(&mut self, from: &SpanEnd, done: i32) {
        let (&SpanEnd { columns, wanted, .. }, prices) = (from, self.rows.prices);
        // A run must have at least `least` cells to be kept, and the child is then worth `worth`.
        let (mut least, mut worth) = (1, done + prices[wanted as usize & 1]);
        for row in (from.large.top..self.bottom()).step_by(PANE) {
            while worth < self.needed() - LUCK_BEYOND && least < columns {
                (least, worth) = (least + 1, worth + prices[(wanted >> least) as usize & 1]);
            }
            let needs_the_whole_span = least == columns && columns < WORD;
            if needs_the_whole_span {
                return;
            }
            self.shorten_from_pane::<Q>(from, row, least, done);
        }
    }

    /// Offers the steps that bring a run of at least `least` cells from the pane that starts at `row`.
    #[inline(always)]
    fn shorten_from_pane<Q: Quad>(
        &mut self,
        from: &SpanEnd,
        row: usize,
        mut least: usize,
        done: i32,
    ) {
        let &SpanEnd { end, columns, wanted, .. } = from;
        let (pane, corners) = (from.pane::<Q>(row), Pane::corner(self.bottom() - row, columns));
        // Until there is a ceiling every run would be kept, so only the nearly longest are offered.
        let has_no_ceiling = self.shortlist.ceiling() == i32::MAX;
        if has_no_ceiling && let Some(runs) = pane.longest(corners, wanted, least, columns) {
            least = runs.length.saturating_sub(2).max(1);
        }
        for (down, across) in pane.longest(corners, wanted, least, least).into_iter().flatten() {
            let (bottom, width) = (row + down, across + 1);
            let piece = mirrored(from.row(end, bottom), width);
            self.offer_run(from, Move::of(Op::Rotate180, from.block(bottom, width)), piece, done);
        }
        for down in ones(pane.rows_that_start_with(corners, wanted, least)) {
            let source = from.row(end, row + down);
            let width = columns.min((source ^ wanted).trailing_zeros() as usize);
            let mv = Move::of(Op::FlipVertical, from.block(row + down, width));
            self.offer_run(from, mv, source & low_bits(width), done);
        }
    }

    /// Offers a move that brings `piece` to an end of the span, unless that finishes the row.
    #[inline(always)]
    fn offer_run(&mut self, from: &SpanEnd, mv: Move, piece: u64, done: i32) {
        let ((first, last), run) = (from.large.span, from.run_with(piece, mv.block.width()));
        if first + run <= last {
            let ones = (from.wanted & low_bits(run)).count_ones() as usize;
            self.offer(from.end, mv, done + self.rows.worth(run, ones));
        }
    }

    /// Offers the steps that finish the row, with blocks that cover the span and a little more. `line` is
    /// the worth of that row.
    #[inline(always)]
    fn finish<Q: Quad>(&mut self, end: End, line: i32) {
        let (large, slack) = (&self.parent.position, self.rows.slack);
        let (first, last) = large.span;
        for left in first.saturating_sub(slack)..first + 1 {
            let widest = (last + 1 + slack - first).min(large.strips.width - left).min(WORD);
            for row in (large.top..self.bottom()).step_by(PANE) {
                let pane = large.strips.pane::<Q>(end, row, left);
                for width in last + 1 - left..widest + 1 {
                    self.finish_from_pane(
                        end,
                        line,
                        pane,
                        Block::new(large.top, left, row, left + width - 1),
                    );
                }
            }
        }
    }

    /// Offers the steps that finish the row from one pane. Their blocks have the top and the sides of
    /// `shortest`, whose last row is the pane's first.
    #[inline(always)]
    fn finish_from_pane<Q: Quad>(&mut self, end: End, line: i32, pane: Pane<Q>, shortest: Block) {
        let ([top, left, row, right], width) = (shortest.sides(), shortest.width());
        let corners = Pane::corner(self.bottom() - row, 1);
        let wanted = self.parent.position.strips.bits(end.other(), top, left, width);
        for (op, source) in [(Op::Rotate180, mirrored(wanted, width)), (Op::FlipVertical, wanted)] {
            for down in ones(pane.rows_that_start_with(corners, source, width)) {
                let mv = Move::of(op, Block::new(top, left, row + down, right));
                self.offer(end, mv, line + self.worth_of_second_row(end, mv));
            }
        }
    }

    /// The worth of the cells of the second row that lie outside its span, once a step is made.
    #[inline(always)]
    fn worth_of_second_row(&self, end: End, mv: Move) -> i32 {
        let large = &self.parent.position;
        match self.next_span(end, mv) {
            Some(span) => self.rows.worth_outside(large, end.other(), large.top + 1, span),
            None => self.rows.worth_of_line(large, end.other(), large.top + 1),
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
        // Fingerprints are summed, so steps that are made in either order give the same one.
        let [top, left, bottom, right] = mv.block.sides().map(|side| side as u64);
        let name = [
            top << 48 | left << 32 | bottom << 16 | right,
            2 * mv.op as u64 + end as u64,
            self.rows.salt,
        ];
        let fingerprint = self.parent.fingerprint.wrapping_add(digest(name.into_iter()));
        let cost = (self.unfinished - gain).clamp(-LARGEST, LARGEST) << TIE_BITS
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

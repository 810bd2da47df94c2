//! Where to scan: the ends of the four spans and the cells just before them, likeliest first.
//!
//! The best child most often comes from a span that stops well short of the box's far side, from
//! the span's very end, and from the last place where the line behind the edge can gain too.
//!
//! All 32 anchors are ranked at once. A lane holds one view's edge, and a mask of one cell on it:
//!
//! ```text
//!   wrong on the edge    . . . x . x x . . .     from the box's side
//!   wrong behind it      . x . . . x . x . .
//!   the anchor's cell    . . # . . . . . . .     the span's first cell, less a slack of 1
//!   before it            # # . . . . . . . .     has a wrong cell behind, so that line is not open
//!   beyond the span      . . . . . . . # # #     the more, the likelier
//! ```

use super::queue::Queue;
use super::scan::Anchor;
use crate::board::tile::{TILE, Views};
use crate::lanes::Lanes;
use crate::moves::Block;
use crate::settings::Settings;
use crate::symmetry::Symmetry;

/// There are eight views, and each has an anchor for each of four slacks.
const MOST_ANCHORS: usize = 32;

pub struct Anchors<L> {
    /// Each anchor's key has its likelihood in the high bits, and its number in the low ones. The
    /// number is 8 × its slack + its view.
    queue: Queue<L, 2>,
    /// For each view: the box, and the wrong cells of its edge from the box's side.
    boxes: [Block; 8],
    edges: [u16; 16],
}

impl<L: Lanes> Anchors<L> {
    #[inline(always)]
    pub fn new(views: &[Views; 2], wrong_box: Block, settings: &Settings) -> Self {
        let (mut boxes, mut lines, mut widths) = ([wrong_box; 8], [[0; 16]; 2], [0; 16]);
        for index in 0..8 {
            let view = Symmetry::from_index(index);
            boxes[index] = wrong_box.in_view(view, TILE);
            let [top, left, ..] = boxes[index].sides();
            let [start, target] = [views[0].below(view, top), views[1].below(view, top)];
            for (line, wrong) in lines.iter_mut().enumerate() {
                wrong[index] = (start.row(line) ^ target.row(line)) >> left;
                wrong[index + 8] = wrong[index];
            }
            widths[index] = boxes[index].width() as u16;
            widths[index + 8] = widths[index];
        }
        let (edge, behind, zero, one) =
            (L::load(&lines[0]), L::load(&lines[1]), L::splat(0), L::splat(1));
        let beyond_span = L::load(&widths).wrapping_sub(edge.smeared_down().count_ones());
        let right_on_both = (edge | behind).smeared_up() ^ L::splat(u16::MAX);
        let (first, low_half) = (edge & zero.wrapping_sub(edge), L::first_lanes(8));
        // Lanes 0 to 7 are the eight views, and lanes 8 to 15 the same with one more cell of slack.
        let in_use = (L::first_lanes(2 * settings.edges as usize) & low_half)
            | L::first_lanes(8 + 2 * settings.edges as usize).and_not(low_half);

        let mut queue = Queue::empty();
        let mut cell = (first & low_half) | first.shr(1).and_not(low_half);
        let mut numbers = L::numbered();
        for keys in &mut queue.0 {
            let (slack, before) = (numbers.shr(3), cell.wrapping_sub(one));
            let is_open = (behind & before).simd_eq(zero);
            // The cells from the anchor on that are right on both lines, and would be disturbed.
            let held = right_on_both.and_not(before).count_ones();
            let likelihood = L::splat(256)
                .wrapping_add(beyond_span)
                .wrapping_add(is_open & L::splat(settings.open_worth as u16))
                .wrapping_add(cell.simd_eq(one) & L::splat(2))
                .wrapping_sub(slack.mul_low(L::splat(settings.slack_cost as u16)))
                .wrapping_sub(held.mul_low(L::splat(settings.held_cost as u16)));
            // A cell that is shifted out of its lane would stand outside the box.
            let is_allowed = slack
                .min(L::splat(settings.slack as u16))
                .simd_eq(slack)
                .and_not(cell.simd_eq(zero));
            *keys = (likelihood.shl(MOST_ANCHORS.ilog2()) | numbers) & is_allowed & in_use;
            (cell, numbers) = (cell.shr(2), numbers.wrapping_add(L::splat(16)));
        }
        Self { queue, boxes, edges: lines[0] }
    }

    #[inline(always)]
    pub fn take(&mut self) -> Option<Anchor> {
        let key = Some(self.queue.greatest()).filter(|&key| key != 0)?;
        let number = usize::from(key) % MOST_ANCHORS;
        self.queue.set(number, 0);
        let (view, slack) = (Symmetry::from_index(number), number as u32 / 8);
        let (viewed_box, edge) = (self.boxes[view.index()], self.edges[view.index()]);
        let from_side = edge.trailing_zeros() - slack;
        Some(Anchor {
            view,
            room: Block { left: viewed_box.left + from_side as u16, ..viewed_box },
            span_width: (u16::BITS - edge.leading_zeros() - from_side) as u8,
        })
    }
}

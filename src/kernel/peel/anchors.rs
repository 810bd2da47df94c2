//! Where to scan: the ends of the four spans and the cells just before them, likeliest first.
//!
//! The best child most often comes from a short span, from the span's very end, and from a place
//! where the line behind the edge can gain too.

use crate::board::tile::{TILE, Views};
use crate::heuristics::Heuristics;
use crate::lanes::Lanes;
use crate::moves::Block;
use crate::symmetry::Symmetry;

/// For each of the 8 views and 4 slacks: how likely it is, above its number. 0 once it is taken.
pub struct Anchors<L>([L; 2]);

const NUMBER_BITS: u32 = 5;

impl<L: Lanes> Anchors<L> {
    #[inline(always)]
    pub fn new(views: &[Views; 2], wrong_box: Block, heuristics: &Heuristics) -> Self {
        // The wrong cells of each view's edge and of the line behind it, from the box's side.
        let mut lines = [[0; 16]; 2];
        for index in 0..8 {
            let view = Symmetry::from_index(index);
            let [top, left, ..] = view.turn_block(wrong_box, TILE).sides();
            for (line, wrong) in lines.iter_mut().enumerate() {
                wrong[index] =
                    (views[0].row(view, top + line) ^ views[1].row(view, top + line)) >> left;
                wrong[index + 8] = wrong[index];
            }
        }
        let (edge, behind, zero, one) =
            (L::load(&lines[0]), L::load(&lines[1]), L::splat(0), L::splat(1));
        let span = (edge.smeared_up() & edge.smeared_down()).ones_by_lane();
        let (first, low_half) = (edge & zero.wrapping_sub(edge), L::first_lanes(8));
        let in_use = L::first_lanes(2 * heuristics.edges as usize);
        let in_use = (in_use & low_half)
            | L::first_lanes(8 + 2 * heuristics.edges as usize).without(low_half);

        let mut anchors = [zero; 2];
        let mut cell = (first & low_half) | first.shift_down(1).without(low_half);
        let mut numbers = L::load(&core::array::from_fn(|lane| lane as u16));
        for ranks in &mut anchors {
            let slack = numbers.shift_down(3);
            let is_open = (behind & cell.wrapping_sub(one)).equal(zero);
            let likelihood = L::splat(256)
                .wrapping_add(is_open & L::splat(heuristics.open_worth as u16))
                .wrapping_add(cell.equal(one) & L::splat(2))
                .wrapping_sub(slack.mul_low(L::splat(heuristics.slack_cost as u16)))
                .wrapping_sub(span);
            let is_allowed =
                slack.min(L::splat(heuristics.slack as u16)).equal(slack).without(cell.equal(zero));
            *ranks = (likelihood.shift_up(NUMBER_BITS) | numbers) & is_allowed & in_use;
            (cell, numbers) = (cell.shift_down(2), numbers.wrapping_add(L::splat(16)));
        }
        Self(anchors)
    }

    /// A view, and how many cells before its span the anchor is.
    #[inline(always)]
    pub fn take(&mut self) -> Option<(Symmetry, u16)> {
        let best = self.0[0].max(self.0[1]).greatest();
        for ranks in &mut self.0 {
            *ranks = ranks.without(ranks.equal(L::splat(best)));
        }
        (best != 0).then_some((Symmetry::from_index(best.into()), best % (1 << NUMBER_BITS) / 8))
    }
}

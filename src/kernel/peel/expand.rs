//! The children of a position: find the box, scan its edges, apply and evaluate the best candidates.

use alloc::vec::Vec;

use super::anchors::Anchors;
use super::evaluate::cost;
use super::position::{End, Position, Step};
use super::promise::{Lines, PROGRESS, Prices, Rater};
use super::scan::{Anchor, Candidate, scan};
use crate::board::tile::{TILE, Views, block_mask, bounding_box};
use crate::heuristics::Heuristics;
use crate::lanes::Lanes;
use crate::moves::{Block, Move, Op};
use crate::symmetry::Symmetry;

/// A move that was worth evaluating.
#[derive(Clone, Copy)]
pub struct Child {
    pub cost: i32,
    end: End,
    view: Symmetry,
    viewed: Move,
}

impl Child {
    /// Worse than any real child.
    pub const NONE: Self = Self {
        cost: i32::MAX,
        end: End::Start,
        view: Symmetry::IDENTITY,
        viewed: Move::new(Op::Rotate180, Block::new(0, 0, 0, 0)),
    };

    #[inline]
    pub fn step(self) -> Step {
        Step { end: self.end, turn: self.view.inverse().turn_move(self.viewed, TILE) }
    }
}

/// How hard a position is looked at.
#[derive(Clone, Copy)]
pub struct Breadth {
    pub anchors: usize,
    /// About how many candidates are applied; ties add some.
    pub candidates: usize,
}

impl Breadth {
    #[inline(always)]
    pub fn of(heuristics: &Heuristics) -> Self {
        Self { anchors: heuristics.anchors as usize, candidates: heuristics.candidates as usize }
    }
}

/// The result of one scan.
struct Scanned<L> {
    found: [L; 2],
    end: End,
    anchor: Anchor,
}

/// Expands positions, keeping its memory from one to the next.
pub struct Expander<'a, L> {
    heuristics: &'a Heuristics,
    scans: Vec<Scanned<L>>,
}

impl<'a, L: Lanes> Expander<'a, L> {
    #[inline(always)]
    pub fn new(heuristics: &'a Heuristics) -> Self {
        Self { heuristics, scans: Vec::with_capacity(16) }
    }

    /// Visits the children in a fixed order. An open position has none.
    #[inline(always)]
    pub fn expand(&mut self, position: &Position, breadth: Breadth, mut visit: impl FnMut(Child)) {
        let heuristics = self.heuristics;
        let [start, target] = position.lanes::<L>();
        let Some(wrong_box) = bounding_box(start ^ target) else { return };
        let views = [Views::new(start), Views::new(target)];
        let ones = L::count_ones([start & block_mask(wrong_box); 4])[0];
        let prices = Prices::new(wrong_box.area(), ones.into(), heuristics);
        self.scan_edges(&views, wrong_box, prices, breadth.anchors);
        let bar = self.bar(breadth.candidates);

        for &Scanned { ref found, end, anchor: Anchor { view, room, .. } } in &self.scans {
            let (moved, goal) = (&views[end as usize], views[end.other() as usize].rows(view));
            let [top, left, ..] = room.sides();
            let matched = |down| {
                ((moved.row(view, top + down) ^ goal[top % TILE]) >> left).trailing_zeros() as usize
            };
            let mut passed =
                u32::from(found[0].at_least(bar)) | u32::from(found[1].at_least(bar)) << TILE;
            while passed != 0 {
                let (vector, lane) = (
                    passed.trailing_zeros() as usize / TILE,
                    passed.trailing_zeros() as usize % TILE,
                );
                passed &= passed - 1;
                let (mut viewed, stretches) =
                    Candidate(found[vector % 2].store()[lane]).to_move(lane, room, matched);
                let lowest = viewed.block.bottom;
                let heights = if stretches {
                    (room.bottom - lowest + 1).min(heuristics.heights as u16)
                } else {
                    1
                };
                for turn in 0..heights {
                    // The tallest block comes second, as it does the most to the other edges.
                    viewed.block.bottom =
                        if turn == 1 { room.bottom } else { lowest + turn.saturating_sub(1) };
                    let cost = cost(moved.after::<L>(view, viewed), L::load(goal), heuristics);
                    visit(Child { cost, end, view, viewed });
                }
            }
        }
    }

    /// Scans both boards from each of the likeliest anchors.
    #[inline(always)]
    fn scan_edges(&mut self, views: &[Views; 2], wrong_box: Block, prices: Prices, most: usize) {
        let heuristics = self.heuristics;
        self.scans.clear();
        let mut anchors = Anchors::<L>::new(views, wrong_box, heuristics);
        for _ in 0..most {
            let Some((view, slack)) = anchors.take() else { break };
            let viewed_box = view.turn_block(wrong_box, TILE);
            let top = usize::from(viewed_box.top);
            let lines =
                views.each_ref().map(|views| [views.row(view, top), views.row(view, top + 1)]);
            let (wrong, wrong_behind) = (lines[0][0] ^ lines[1][0], lines[0][1] ^ lines[1][1]);
            let left = wrong.trailing_zeros() as u16 - slack;
            let room = Block { left, ..viewed_box };
            let anchor = Anchor { view, room, span_width: (wrong >> left).ilog2() as u8 + 1 };
            // A wrong cell before the anchor has already ended the run behind the edge.
            let extends_behind = room.height() > 1 && wrong_behind.trailing_zeros() >= left.into();
            let open_behind = if extends_behind { u16::MAX >> (TILE - room.width()) } else { 0 };
            let bonus = if left == viewed_box.left { heuristics.corner_worth } else { 0 };
            let finish =
                heuristics.finish_worth + heuristics.length_worth * viewed_box.width() as i32 / 8;
            let lines = lines.map(|pair| pair.map(|line| line >> left));
            for end in [End::Start, End::Target].into_iter().take(heuristics.ends as usize) {
                let lines = Lines {
                    now: lines[end as usize],
                    goal: lines[end.other() as usize],
                    open_behind,
                };
                let rater = Rater::new(&lines, prices, bonus as u16, finish as u16);
                self.scans.push(Scanned {
                    found: scan(&views[end as usize], anchor, &rater, heuristics),
                    end,
                    anchor,
                });
            }
        }
    }

    /// The highest bar that `wanted` candidates reach, or else the lowest that is worth trying.
    #[inline(always)]
    fn bar(&self, wanted: usize) -> u16 {
        let mut best = L::splat(0);
        for scanned in &self.scans {
            best = best.max(scanned.found[0]).max(scanned.found[1]);
        }
        let mut bar = Candidate(best.greatest()).promise().saturating_sub(63).max(PROGRESS / 2)
            << Candidate::TAG_BITS;
        for bit in (Candidate::TAG_BITS..Candidate::TAG_BITS + 6).rev() {
            let trial = bar + (1 << bit);
            let mut reached = L::splat(0);
            for &Scanned { found: [turns, others], .. } in &self.scans {
                reached = reached.wrapping_sub(turns.max(L::splat(trial)).equal(turns));
                reached = reached.wrapping_sub(others.max(L::splat(trial)).equal(others));
            }
            if usize::from(reached.store().iter().sum::<u16>()) >= wanted {
                bar = trial;
            }
        }
        bar
    }
}

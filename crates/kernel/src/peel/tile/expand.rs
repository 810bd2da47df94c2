//! The children of a position: find the box, scan its edges, apply and evaluate the best candidates.

use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::mem::replace;

use super::anchors::Anchors;
use super::evaluate::{SCALE, cost, roughness_gap};
use super::position::Position;
use super::queue::Queue;
use super::scan::{Anchor, Candidate, scan};
use super::score::{Lines, MoveScorer, PROGRESS, Prices};
use crate::board::tile::{TILE, Views, block_mask, bounding_box};
use crate::lanes::{LANES, Lanes};
use crate::moves::{Block, Move};
use crate::settings::Settings;
use crate::step::{End, Step};
use crate::symmetry::Symmetry;

/// A candidate with a lower score than this does not shorten its span, or loses too much on the line
/// behind it.
const LEAST_SCORE: i32 = -(PROGRESS as i32) / 2;
const LEAST_KEY: u16 = (PROGRESS / 2) << Candidate::TAG_BITS;

/// A step as it was found, in a view's own rows and columns.
#[derive(Clone, Copy, Default)]
pub struct Child {
    pub end: End,
    pub view: Symmetry,
    pub viewed: Move,
}

impl Child {
    #[inline(always)]
    pub fn step(self) -> Step {
        Step::new(self.end, self.viewed.in_view(self.view.inverse(), TILE))
    }
}

/// How hard a position is looked at.
#[derive(Clone, Copy)]
pub struct Breadth {
    /// The most candidates that are applied after a scan.
    candidates: usize,
    /// The move score that the first scan is expected to find. Another anchor is scanned only
    /// while the cutoff, which falls with each, is above every candidate in hand.
    scan_cutoff: i32,
    /// The part of a move score that is not counted on to lower the cost.
    futility_margin: i32,
    cost_per_score: i32,
}

impl Breadth {
    /// A good position has middling children that beat the best children of a poor one. So the
    /// breadth grows with its `merit`: the scaled logarithm of the beam's width over its rank.
    #[inline(always)]
    pub fn new(settings: &Settings, merit: i32, box_cells: usize) -> Self {
        let by_merit = |eighths: i32| eighths * merit / (8 * SCALE);
        let by_box = |when_whole: i32| when_whole * box_cells as i32 / (TILE * TILE) as i32;
        Self {
            candidates: times_two_to(settings.candidates, settings.rank_exponent * merit / 16),
            scan_cutoff: settings.scan_cutoff
                + by_box(settings.scan_cutoff_growth)
                + by_merit(settings.scan_cutoff_lead),
            futility_margin: settings.futility_margin + by_box(settings.futility_growth)
                - by_merit(settings.futility_lead),
            cost_per_score: settings.cost_per_score,
        }
    }

    /// True if a move with this `score` is likely to take a position's `cost` under the `ceiling`.
    #[inline(always)]
    fn is_enough(self, score: i32, cost: i32, ceiling: i32) -> bool {
        cost - (score - self.futility_margin) * self.cost_per_score <= ceiling
    }

    /// True if a position of this `cost` is worth even one scan.
    #[inline(always)]
    pub fn may_reach(self, cost: i32, ceiling: i32) -> bool {
        self.is_enough(self.scan_cutoff, cost, ceiling)
    }
}

/// About `count × 2^(power / SCALE)`, and at least 1. Between whole powers it follows a straight line.
#[inline(always)]
fn times_two_to(count: i32, power: i32) -> usize {
    let scaled =
        i64::from(count * (SCALE + power.rem_euclid(SCALE))) << (8 + power.div_euclid(SCALE));
    (scaled >> (8 + SCALE.ilog2())).max(1) as usize
}

/// The bonus in each lane for cutting up a board that is `smoother_by` smoother than the other. Later
/// lanes mostly hold taller blocks, which cut more and do more to the other edges.
#[inline(always)]
fn cut_bonus<L: Lanes>(smoother_by: i32, settings: &Settings) -> L {
    let gap = smoother_by.max(0);
    let slope = settings.height_worth + settings.smooth_height_worth * gap / 16;
    let level = L::splat((settings.smooth_worth * gap / 128) as u16);
    let bonus = L::numbered().mul_low(L::splat(slope as u16)).shr(6).wrapping_add(level);
    bonus.min(L::splat(255)).shl(Candidate::TAG_BITS)
}

/// An anchor, and for each end the candidates from it that have not been applied.
struct Scanned<L> {
    found: [Queue<L, 2>; 2],
    /// The greatest key among each end's candidates.
    best: [u16; 2],
    anchor: Anchor,
}

/// Expands positions, keeping its memory from one to the next.
pub struct Expander<L> {
    scans: Vec<Scanned<L>>,
    /// The best score left in each scan, tagged with the scan's number, which is 2 × its anchor's
    /// number + its end's.
    leaders: Queue<L, 4>,
    /// For each end, what the candidate in each lane gains beyond its two lines.
    bonuses: [L; 2],
    /// The greatest of the leaders. It is kept apart so that it is known before their queue is up to
    /// date.
    leader: u16,
    /// The cost of the child that was evaluated last, and that child. The cost is `i32::MAX` if there
    /// is none.
    pending: (i32, Child),
    weighs_roughness: bool,
}

impl<L: Lanes> Expander<L> {
    #[inline(always)]
    pub fn new(settings: &Settings, weighs_roughness: bool) -> Self {
        let scans = Vec::with_capacity(settings.anchors as usize);
        Self {
            scans,
            leaders: Queue::empty(),
            bonuses: [L::splat(0); 2],
            leader: 0,
            pending: (i32::MAX, Child::default()),
            weighs_roughness,
        }
    }

    /// Visits children that cost less than the ceiling, in a fixed order. Each visit returns the
    /// ceiling from then on. An open position has no children.
    ///
    /// It goes best first: it applies the best-scoring candidate, unless another anchor is likely
    /// to give a better, and ends when neither is likely to get under the ceiling.
    #[inline(always)]
    pub fn expand(
        &mut self,
        position: &Position,
        own_cost: i32,
        settings: &Settings,
        breadth: Breadth,
        mut ceiling: i32,
        mut visit: impl FnMut(i32, Child) -> i32,
    ) {
        let [start, target] = position.lanes::<L>();
        let Some(wrong_box) = bounding_box(start ^ target) else { return };
        let views = [Views::new(start), Views::new(target)];
        let inside = block_mask(wrong_box);
        let ones = L::sum_ones([start & inside; 4])[0];
        let [across, down] = roughness_gap(start, target, inside);
        self.bonuses = [cut_bonus(-across - down, settings), cut_bonus(across + down, settings)];
        let prices = Prices::new(wrong_box.area(), ones.into(), settings);
        let mut anchors = Anchors::<L>::new(&views, wrong_box, settings);
        self.scans.clear();
        (self.leaders, self.leader) = (Queue::empty(), 0);

        // The candidates that may still be applied before another scan.
        let mut tries = 0;
        loop {
            let leader = Candidate(if tries > 0 { self.leader } else { 0 });
            let score = i32::from(leader.score()) - i32::from(PROGRESS);
            let cutoff = breadth.scan_cutoff - settings.scan_cutoff_decay * self.scans.len() as i32;
            let cutoff = cutoff.max(0);
            let may_scan = self.scans.len() < settings.anchors as usize
                && cutoff > score
                && breadth.is_enough(cutoff, own_cost, ceiling);
            if let Some(anchor) = if may_scan { anchors.take() } else { None } {
                self.scan(&views, anchor, wrong_box, prices, settings);
                tries = breadth.candidates;
            } else if score >= LEAST_SCORE && breadth.is_enough(score, own_cost, ceiling) {
                self.apply(&views, leader.tag().into(), settings, &mut ceiling, &mut visit);
                tries -= 1;
            } else {
                return self.visit_pending((i32::MAX, self.pending.1), &mut ceiling, &mut visit);
            }
        }
    }

    /// Visits the child before this one, whose cost is known by now. So a branch that is guessed
    /// wrongly does not wait for an evaluation.
    #[inline(always)]
    fn visit_pending(
        &mut self,
        next: (i32, Child),
        ceiling: &mut i32,
        visit: &mut impl FnMut(i32, Child) -> i32,
    ) {
        let (cost, child) = replace(&mut self.pending, next);
        if cost < *ceiling {
            *ceiling = visit(cost, child);
        }
    }

    /// Scans both boards from an anchor.
    #[inline(always)]
    fn scan(
        &mut self,
        views: &[Views; 2],
        anchor: Anchor,
        wrong_box: Block,
        prices: Prices,
        settings: &Settings,
    ) {
        let Anchor { view, room, .. } = anchor;
        let [top, left, ..] = room.sides();
        let lines = |end: usize| [0, 1].map(|line| views[end].below(view, top).row(line));
        let wrong = [0, 1].map(|line| lines(0)[line] ^ lines(1)[line]);
        // A wrong cell before the anchor has already ended the run behind the edge.
        let extends_behind = (room.height() > 1) & (wrong[1].trailing_zeros() as usize >= left);
        let open_behind = if extends_behind { u16::MAX >> (TILE - room.width()) } else { 0 };
        let length = if view.transposes() { wrong_box.height() } else { wrong_box.width() };
        let bonus = if room.width() == length { settings.corner_worth } else { 0 };
        let finish = settings.finish_worth + settings.length_worth * length as i32 / 8;
        let wrong = wrong.map(|line| line >> left);

        let number = self.scans.len();
        self.scans.push(Scanned { found: [Queue::empty(); 2], best: [0; 2], anchor });
        for &end in &End::BOTH[..settings.ends as usize] {
            let (end, other) = (end as usize, end.other() as usize);
            let lines = Lines { goal: lines(other).map(|line| line >> left), wrong, open_behind };
            let scorer = MoveScorer::new(&lines, prices, bonus as u16, finish as u16);
            let mut found = Queue::<L, 2>(scan(&views[end], anchor, &scorer, settings));
            for keys in &mut found.0 {
                let is_useful = keys.max(L::splat(LEAST_KEY)).simd_eq(*keys);
                *keys = keys.wrapping_add(self.bonuses[end] & is_useful);
            }
            self.scans[number].found[end] = found;
            self.post_leader(2 * number + end, found);
        }
    }

    #[inline(always)]
    fn post_leader(&mut self, number: usize, found: Queue<L, 2>) {
        let key = found.greatest();
        self.scans[number / 2].best[number % 2] = key;
        let score = Candidate(key).score();
        let leader = score << Candidate::TAG_BITS | number as u16;
        self.leaders.set(number, leader);
        self.leader = self.leader.max(leader);
    }

    /// Takes the best candidate of a scan, and evaluates it at each height that is worth trying.
    #[inline(always)]
    fn apply(
        &mut self,
        views: &[Views; 2],
        number: usize,
        settings: &Settings,
        ceiling: &mut i32,
        visit: &mut impl FnMut(i32, Child) -> i32,
    ) {
        let end = End::BOTH[number % 2];
        let Scanned { ref mut found, best, anchor: Anchor { view, room, .. } } =
            self.scans[number / 2];
        let found = &mut found[end as usize];
        let key = best[end as usize];
        let place = found.remove(key);
        let found = *found;
        self.leaders.set(number, 0);
        self.leader = self.leaders.greatest();
        self.post_leader(number, found);

        let (moved, goal) = (&views[end as usize], &views[end.other() as usize]);
        let [top, left, ..] = room.sides();
        let (mut viewed, stretches) = Candidate(key).to_move(place % LANES, room, |down| {
            ((moved.below(view, top).row(down) ^ goal.below(view, top).row(0)) >> left)
                .trailing_zeros() as usize
        });
        let lowest = viewed.block.bottom;
        let heights =
            1 + (room.bottom - lowest).min(settings.heights as u16 - 1) * u16::from(stretches);
        let (moving, goal) = (moved.moving::<L>(view, viewed), L::load(goal.rows(view)));
        let mut least = i32::MAX;
        for trial in 0..heights {
            // The tallest block comes second, as it does the most to the other edges. Those between
            // seldom do much better than both.
            if trial == 2 && least - settings.height_margin > *ceiling {
                break;
            }
            viewed.block.bottom =
                select_unpredictable(trial == 1, room.bottom, lowest + trial.saturating_sub(1));
            let cost = cost(
                moving.down_to(viewed.block.bottom.into()),
                goal,
                settings,
                self.weighs_roughness,
            );
            least = least.min(cost);
            self.visit_pending((cost, Child { end, view, viewed }), ceiling, visit);
        }
    }
}

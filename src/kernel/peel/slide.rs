//! Feeds the edge scan from a tile that slides over a large board.

use alloc::vec::Vec;

use super::position::{End, Step};
use super::promise::{Lines, PROGRESS, Prices, Rater};
use super::queue::Queue;
use super::scan::{Anchor, Candidate, scan};
use crate::board::Board;
use crate::board::tile::{TILE, Views};
use crate::heuristics::Heuristics;
use crate::lanes::{Job, Lanes};
use crate::moves::{Block, Move, Op};
use crate::symmetry::Symmetry;

/// Finds the most promising steps at both ends of the span of a region's top row.
pub struct Slide<'a> {
    pub boards: &'a [Board; 2],
    pub region: Block,
    pub span: (usize, usize),
    pub prices: Prices,
    pub heuristics: &'a Heuristics,
}

/// A board, plain or mirrored, as seen from the cell where the blocks start.
#[derive(Clone, Copy)]
struct Window<'a> {
    board: &'a Board,
    view: Symmetry,
    room: Block,
}

impl Window<'_> {
    /// The tile so far down and across from the first cell. It has 0s beyond the room.
    #[inline(always)]
    fn tile<L: Lanes>(self, down: usize, across: usize) -> L {
        let [top, left, bottom, right] = self.room.sides();
        let (top, left) = (top + down, left + across);
        let block = Block::new(top, left, bottom.min(top + TILE - 1), right.min(left + TILE - 1));
        let tile = L::load(&self.board.cut_tile(self.view.turn_block(block, self.board.size())).0);
        if self.view.mirrors() {
            tile.mirrored().shift_down((TILE - block.width()) as u32)
        } else {
            tile
        }
    }

    fn place(self, turn: Move) -> Move {
        let [top, left, ..] = self.room.sides();
        self.view.turn_move(turn.shifted(top, left), self.board.size())
    }
}

impl Job for Slide<'_> {
    type Output = Vec<Step>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Vec<Step> {
        let Self { boards, region, span: (first, last), prices, heuristics } = self;
        let size = boards[0].size();
        let mut found = Vec::with_capacity(64);
        for view in [Symmetry::IDENTITY, Symmetry::MIRROR] {
            let span = view.turn_block(Block::new(0, first, 0, last), size);
            let region = view.turn_block(region, size);
            // Covering matched cells pays only when the span is short.
            let slack = if span.width() < TILE { heuristics.slack as u16 } else { 0 };
            for left in span.left.saturating_sub(slack).max(region.left)..=span.left {
                let windows = boards.each_ref().map(|board| Window {
                    board,
                    view,
                    room: Block { left, ..region },
                });
                let tiles = [windows[0].tile::<L>(0, 0), windows[1].tile(0, 0)];
                let span_width = usize::from(span.right - left) + 1;
                for end in End::BOTH.into_iter().take(heuristics.ends as usize) {
                    let (window, tile) = (windows[end as usize], tiles[end as usize]);
                    let (rows, goal) = (tile.store(), tiles[end.other() as usize].store()[0]);
                    let lines =
                        Lines { goal: [goal, 0], wrong: [rows[0] ^ goal, 0], open_behind: 0 };
                    let rater = Rater::<L>::new(&lines, prices, 0, heuristics.finish_worth as u16);
                    let mut keep = |candidate: Candidate, turn| {
                        if candidate.promise() >= PROGRESS {
                            found.push((
                                candidate.promise(),
                                Step { end, turn: window.place(turn) },
                            ));
                        }
                    };

                    let room = Block::new(
                        0,
                        0,
                        window.room.height().min(TILE) - 1,
                        window.room.width().min(TILE) - 1,
                    );
                    let anchor = Anchor {
                        view: Symmetry::IDENTITY,
                        room,
                        span_width: span_width.min(TILE) as u8,
                    };
                    for candidates in scan(&Views::new(tile), anchor, &rater, heuristics) {
                        let (best, lane) = leader(candidates);
                        keep(
                            best,
                            best.to_move(lane, room, |row| {
                                (rows[row % TILE] ^ goal).trailing_zeros() as usize
                            })
                            .0,
                        );
                    }
                    if heuristics.half_turns != 0 {
                        let widest = span_width.max(room.width()).min(heuristics.reach as usize);
                        far_half_turns(window, widest, heuristics.reach as usize, &rater, keep);
                    }
                }
            }
        }
        found.sort_by_key(|&(promise, _)| u16::MAX - promise);
        found.truncate((heuristics.candidates as usize).div_ceil(4));
        found.into_iter().map(|(_, step)| step).collect()
    }
}

/// Offers the best half turn whose far corner is in each further tile, up to the given size of block.
#[inline(always)]
fn far_half_turns<L: Lanes>(
    window: Window,
    widest: usize,
    tallest: usize,
    rater: &Rater<L>,
    mut keep: impl FnMut(Candidate, Move),
) {
    let tallest = tallest.min(window.room.height());
    for down in (0..tallest).step_by(TILE) {
        let mut nearer = L::splat(0);
        for across in (0..widest).step_by(TILE) {
            let source = window.tile::<L>(down, across).mirrored();
            let mut best = L::splat(0);
            // The scan has covered the first tile.
            let widths = if down + across == 0 { 0 } else { (widest - across).min(TILE) };
            for width in 1..=widths {
                let piece =
                    source.shift_down((TILE - width) as u32) | nearer.shift_up(width as u32);
                let columns = L::splat(u16::MAX >> TILE.saturating_sub(across + width));
                best = best.max(
                    rater.rate(columns, [piece; 2]).shift_up(Candidate::TAG_BITS)
                        | L::splat(width as u16 - 1),
                );
            }
            let (best, lane) = leader(best & L::first_lanes((tallest - down).min(TILE)));
            keep(
                best,
                Move::new(
                    Op::Rotate180,
                    Block::new(0, 0, down + lane, across + usize::from(best.tag())),
                ),
            );
            nearer = source;
        }
    }
}

/// The best candidate, and its lane.
#[inline(always)]
fn leader<L: Lanes>(candidates: L) -> (Candidate, usize) {
    let (best, lane) = Queue([candidates]).pop();
    (Candidate(best), lane)
}

//! The edge scan: the most promising moves that rewrite one end of one edge's span.
//!
//! The scan knows only the top edge and its left end. The other seven are the same in another view.

use super::promise::Rater;
use crate::board::tile::{TILE, Views};
use crate::heuristics::Heuristics;
use crate::lanes::Lanes;
use crate::moves::{Block, Move, Op};
use crate::symmetry::Symmetry;

/// Where a scan's blocks start, and how far they may go.
#[derive(Clone, Copy, Default)]
pub struct Anchor {
    pub view: Symmetry,
    /// The largest block allowed. Every block shares its top left cell.
    pub room: Block,
    /// The columns from the anchor to the span's last cell.
    pub span_width: u8,
}

/// A lane of a scan's result: a promise above a tag, which names a batch of sixteen moves.
/// In lane `i` the block is `i + 2` high or wide, or the cycle is by `i + 1`.
#[derive(Clone, Copy)]
pub struct Candidate(pub u16);

/// What sets a side of a candidate's block.
#[derive(Clone, Copy)]
enum Side {
    /// The lane.
    Reach,
    PastReach,
    /// The edge and the line behind it.
    Flat,
    Tagged,
    /// The run of cells that the source row gets right.
    Matched,
}

impl Candidate {
    pub const TAG_BITS: u32 = 6;
    // These two are followed by a tag for each width of block.
    const HALF_TURN: u16 = 0;
    const CYCLE_RIGHT: u16 = 16;
    // The rest, in the order of `SHAPES`.
    const LONE: u16 = 32;

    /// The operation of each kind of batch, and the height and width of its lowest block.
    const SHAPES: [(Op, Side, Side); 9] = [
        (Op::Rotate180, Side::Reach, Side::Tagged),
        (Op::CycleRight, Side::Flat, Side::Tagged),
        (Op::FlipHorizontal, Side::Flat, Side::Reach),
        (Op::FlipVertical, Side::Reach, Side::Matched),
        (Op::CycleUp, Side::PastReach, Side::Matched),
        (Op::RotateRight, Side::Reach, Side::Reach),
        (Op::RotateLeft, Side::Reach, Side::Reach),
        (Op::FlipAntidiagonal, Side::Reach, Side::Reach),
        (Op::FlipDiagonal, Side::Reach, Side::Reach),
    ];

    #[inline(always)]
    pub fn promise(self) -> u16 {
        self.0 >> Self::TAG_BITS
    }

    #[inline(always)]
    pub fn tag(self) -> u16 {
        self.0 % (1 << Self::TAG_BITS)
    }

    /// The move of this candidate with the lowest block, and whether a taller block leaves the
    /// same two lines. `matched(row)` counts the cells of the edge that a row would get right.
    #[inline(always)]
    pub fn to_move(
        self,
        lane: usize,
        room: Block,
        matched: impl Fn(usize) -> usize,
    ) -> (Move, bool) {
        let tag = self.tag();
        let (op, height, width) =
            Self::SHAPES[usize::from(tag / 16 + tag.saturating_sub(Self::LONE))];
        // In the order of `Side`. Working them all out is quicker than a branch.
        let sides = [
            lane + 2,
            lane + 3,
            room.height().min(2),
            usize::from(tag % 16) + 1,
            matched(lane + 1).min(room.width()).max(1),
        ];
        let (height, width) = (sides[height as usize], sides[width as usize]);
        let [top, left, ..] = room.sides();
        let block = Block::new(top, left, top + height - 1, left + width - 1);
        let amount = if op.is_cycle() { lane + 1 } else { 0 };
        (Move::cycle(op, block, amount), op.is_cycle() | (op == Op::FlipHorizontal))
    }
}

/// 1 up to `2^15`, then 0s.
const DOUBLING: [u16; 32] = {
    let mut powers = [0; 32];
    let mut i = 0;
    while i < TILE {
        powers[i] = 1 << i;
        i += 1;
    }
    powers
};

/// The two lines of a batch. A macro, as a closure would be compiled without the back end.
macro_rules! both {
    (|$line:ident| $piece:expr) => {
        [
            {
                let $line = 0usize;
                $piece
            },
            {
                let $line = 1usize;
                $piece
            },
        ]
    };
}

/// The best candidate for each lane: among the half turns, and among all other moves.
#[inline(always)]
pub fn scan<L: Lanes>(
    views: &Views,
    anchor: Anchor,
    rater: &Rater<L>,
    heuristics: &Heuristics,
) -> [L; 2] {
    let Anchor { view, room, span_width } = anchor;
    let [top, left, ..] = room.sides();
    let (height, width) = (room.height().min(TILE), room.width().min(TILE));
    let (plain, mirrored) = (views.below(view, top), views.below(view.then(Symmetry::MIRROR), top));
    let mut turns = L::splat(0);
    let mut others = Leaders { rater, best: L::splat(0) };

    if heuristics.half_turns != 0 {
        let sources = both!(|line| mirrored.rows::<L>(1 - line).shift_up(left as u32));
        turns = half_turns(
            rater,
            sources,
            usize::from(span_width).min(heuristics.narrowest_turn as usize),
            width,
        ) & L::first_lanes(height - 1);
    }

    // Lane `i` has `i + 2` columns.
    let columns = L::load_at(&DOUBLING, 2).wrapping_sub(L::splat(1));
    // A high product with these brings the top `i + 2` bits of lane `i` down, which on a mirrored
    // line reverses its first cells. If the compiler saw them, it would use five shifts instead.
    let reversers = L::load_at(core::hint::black_box(&DOUBLING), 2);
    if heuristics.flips != 0 {
        let own = both!(|line| L::splat(mirrored.row(line) << left).mul_high(reversers));
        others.offer(Candidate::LONE, (width - 1).min(REVERSED_LANES), columns, own);
        let [before, source] = both!(|line| plain.rows::<L>(line).shift_down(left as u32));
        let after = plain.rows::<L>(2).shift_down(left as u32);
        let matched = rater.matched(source) & L::splat(u16::MAX >> (TILE - width));
        others.offer(Candidate::LONE + 1, height - 1, matched, [source, before]);
        others.offer(Candidate::LONE + 2, height.saturating_sub(2), matched, [source, after]);
    }

    if heuristics.squares != 0 {
        let lanes = (height.min(width) - 1).min(REVERSED_LANES);
        let transposed = view.then(Symmetry::TRANSPOSE);
        let (across, upwards) =
            (views.below(transposed, left), views.below(transposed.then(Symmetry::MIRROR), left));
        let pieces = both!(|line| L::splat(upwards.row(line) << top).mul_high(reversers));
        others.offer(Candidate::LONE + 3, lanes, columns, pieces);
        let pieces = both!(|line| across.rows::<L>(1 - line).shift_down(top as u32));
        others.offer(Candidate::LONE + 4, lanes, columns, pieces);
        let pieces =
            both!(|line| upwards.rows::<L>(1 - line).shift_up(top as u32).mul_high(reversers));
        others.offer(Candidate::LONE + 5, lanes, columns, pieces);
        // A transpose leaves its corner alone, so it serves only an anchor before the span.
        if rater.starts_right() {
            others.offer(
                Candidate::LONE + 6,
                lanes,
                columns,
                both!(|line| L::splat(across.row(line) >> top)),
            );
        }
    }

    let narrowest =
        usize::from(span_width).saturating_sub(heuristics.cycle_widths as usize / 3).max(3);
    for width in narrowest..(narrowest + heuristics.cycle_widths as usize).min(width + 1) {
        let columns = L::splat(u16::MAX >> (TILE - width));
        let pieces = both!(|line| {
            let row = L::splat(plain.row(line) >> left) & columns;
            row.mul_low(L::load_at(&DOUBLING, 1))
                | row.mul_high(L::load_at(&DOUBLING, (1 + TILE - width) % TILE))
        });
        others.offer(Candidate::CYCLE_RIGHT + width as u16 - 1, width - 1, columns, pieces);
    }
    [turns, others.best]
}

/// The best half turn in each lane, over every width up to `widest`. The sources are the rows
/// that would land on the two lines, mirrored so that the anchor's column is their highest bit.
#[inline(always)]
fn half_turns<L: Lanes>(rater: &Rater<L>, sources: [L; 2], narrowest: usize, widest: usize) -> L {
    let mut pieces = both!(|line| sources[line].shift_down((TILE - widest) as u32));
    let mut columns = L::splat(u16::MAX >> (TILE - widest));
    let mut tags = L::splat(Candidate::HALF_TURN + widest as u16 - 1);
    let mut best = L::splat(0);
    for _ in narrowest..widest + 1 {
        best = best.max(rater.rate(columns, pieces).shift_up(Candidate::TAG_BITS) | tags);
        pieces = both!(|line| pieces[line].shift_down(1));
        columns = columns.shift_down(1);
        tags = tags.wrapping_sub(L::splat(1));
    }
    best
}

/// The best candidate so far in each lane.
struct Leaders<'a, L> {
    rater: &'a Rater<L>,
    best: L,
}

impl<L: Lanes> Leaders<'_, L> {
    /// Offers a batch of moves, of which the first `lanes` fit the room.
    #[inline(always)]
    fn offer(&mut self, tag: u16, lanes: usize, columns: L, pieces: [L; 2]) {
        let promise = self.rater.rate(columns, pieces);
        let candidates = promise.shift_up(Candidate::TAG_BITS) | L::splat(tag);
        self.best = self.best.max(candidates & L::first_lanes(lanes));
    }
}

/// The factor that would reverse a whole line does not fit a lane, so only so many lanes reverse.
const REVERSED_LANES: usize = 14;

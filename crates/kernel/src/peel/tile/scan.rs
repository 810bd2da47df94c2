//! The edge scan: the best-scoring moves that rewrite one end of one edge's span.
//!
//! The scan knows only the top edge and its left end. The other seven are the same in another view.
//! It works out a *batch* of up to sixteen moves at once, one a lane, and of each only the *pieces*
//! that land on the edge and on the line behind it. The drawings show the edge's piece on this board,
//! whose anchor is `a`:
//!
//! ```text
//!   a b c d
//!   e f g h
//!   i j k l
//!   m n o p
//! ```

use super::score::MoveScorer;
use crate::board::tile::{Below, TILE, Views, on_tile};
use crate::lanes::Lanes;
use crate::moves::{Block, Move, Op};
use crate::settings::Settings;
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

/// A kind of batch. The first two have a batch for each width of block.
#[derive(Clone, Copy)]
enum Batch {
    HalfTurn,
    CycleRight,
    FlipHorizontal,
    FlipVertical,
    CycleUp,
    RotateRight,
    RotateLeft,
    FlipAntidiagonal,
    FlipDiagonal,
}

/// What sets a side of a candidate's block.
#[derive(Clone, Copy)]
enum Extent {
    /// The side is `i + 2` cells in lane `i`.
    Lane,
    PastLane,
    /// The side covers the edge and the line behind it.
    Flat,
    /// The side is the width that the candidate's tag holds.
    Tagged,
    /// The side is the run of cells that the source row gets right.
    Matched,
}

impl Batch {
    /// The operation of each batch, and the height and width of its lowest block.
    const SHAPES: [(Op, Extent, Extent); 9] = {
        use Extent::*;
        let mut shapes = [(Op::Rotate180, Lane, Lane); 9];
        shapes[Self::HalfTurn as usize] = (Op::Rotate180, Lane, Tagged);
        shapes[Self::CycleRight as usize] = (Op::CycleRight, Flat, Tagged);
        shapes[Self::FlipHorizontal as usize] = (Op::FlipHorizontal, Flat, Lane);
        shapes[Self::FlipVertical as usize] = (Op::FlipVertical, Lane, Matched);
        shapes[Self::CycleUp as usize] = (Op::CycleUp, PastLane, Matched);
        shapes[Self::RotateRight as usize] = (Op::RotateRight, Lane, Lane);
        shapes[Self::RotateLeft as usize] = (Op::RotateLeft, Lane, Lane);
        shapes[Self::FlipAntidiagonal as usize] = (Op::FlipAntidiagonal, Lane, Lane);
        shapes[Self::FlipDiagonal as usize] = (Op::FlipDiagonal, Lane, Lane);
        shapes
    };

    /// The batch's tag. A kind with a batch for each width has this tag for width 1, and the following
    /// tags for the wider ones.
    #[inline(always)]
    const fn tag(self) -> u16 {
        match self {
            Self::HalfTurn | Self::CycleRight => 16 * self as u16,
            _ => 30 + self as u16,
        }
    }

    /// The shape of the batch with this tag, found without a branch.
    #[inline(always)]
    fn shape_of(tag: u16) -> (Op, Extent, Extent) {
        Self::SHAPES[usize::from(tag / 16 + tag.saturating_sub(Self::FlipHorizontal.tag()))]
    }
}

/// One lane of a scan's result. It has a move's score in its high bits, and the tag of the move's batch
/// in its low bits.
#[derive(Clone, Copy)]
pub struct Candidate(pub u16);

impl Candidate {
    pub const TAG_BITS: u32 = 6;

    #[inline(always)]
    pub fn score(self) -> u16 {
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
        let (op, height, width) = Batch::shape_of(self.tag());
        // Working every side out is quicker than a branch.
        let mut sides = [0; 5];
        sides[Extent::Lane as usize] = lane + 2;
        sides[Extent::PastLane as usize] = lane + 3;
        sides[Extent::Flat as usize] = room.height().min(2);
        sides[Extent::Tagged as usize] = usize::from(self.tag() % 16) + 1;
        sides[Extent::Matched as usize] = matched(lane + 1).min(room.width()).max(1);
        let (height, width) = (sides[height as usize], sides[width as usize]);
        debug_assert!(height <= room.height() && width <= room.width());
        let [top, left, ..] = room.sides();
        let block = Block::new(top, left, top + height - 1, left + width - 1);
        let amount = if op.is_cycle() { lane + 1 } else { 0 };
        (Move::cycle(op, block, amount), op.is_cycle() | (op == Op::FlipHorizontal))
    }
}

/// The powers of two from 1 to `2^15`, and then 0s. A product with sixteen of these is a shift that
/// differs by lane.
const DOUBLING: [u16; 32] = {
    let mut powers = [0; 32];
    let mut i = 0;
    while i < TILE {
        powers[i] = 1 << i;
        i += 1;
    }
    powers
};

/// Only this many lanes can reverse their cells, since the factor that would reverse a whole line does
/// not fit a lane.
const REVERSED_LANES: usize = 14;

/// Works out both lines of a batch. It is a macro, as a closure would be compiled without the back
/// end's instructions.
macro_rules! both {
    (|$line:ident| $piece:expr) => {
        [both!(0, $line, $piece), both!(1, $line, $piece)]
    };
    ($number:literal, $line:ident, $piece:expr) => {{
        let $line: usize = $number;
        $piece
    }};
}

/// The best candidate in each lane. The first vector has the moves of one height, and the second has
/// those that can stretch.
#[inline(always)]
pub fn scan<L: Lanes>(
    views: &Views,
    Anchor { view, room, span_width }: Anchor,
    scorer: &MoveScorer<L>,
    settings: &Settings,
) -> [L; 2] {
    let ([top, left, ..], span_width) = (room.sides(), usize::from(span_width));
    let mut scan = Scan {
        scorer,
        top,
        left,
        height: room.height().min(TILE),
        width: room.width().min(TILE),
        plain: views.below(view, top),
        mirrored: views.below(view.then(Symmetry::MIRROR), top),
        turn_worth: (settings.turn_worth as u16) << Candidate::TAG_BITS,
        cycle_worth: (settings.cycle_worth as u16) << Candidate::TAG_BITS,
        best: [L::splat(0); 2],
    };
    if settings.half_turns != 0 {
        scan.best[RIGID] = scan.half_turns(span_width.min(settings.narrowest_half_turn as usize));
    }
    // Lane `i` has `i + 2` columns.
    let columns = L::load_at(&DOUBLING, 2).wrapping_sub(L::splat(1));
    // A high product with these brings the top `i + 2` bits of lane `i` down, which on a mirrored
    // line reverses its first cells. If the compiler saw them, it would use five shifts instead.
    let reversers = L::load_at(core::hint::black_box(&DOUBLING), 2);
    if settings.flips != 0 {
        scan.flips(columns, reversers);
    }
    if settings.squares != 0 {
        scan.squares(views, view.then(Symmetry::TRANSPOSE), columns, reversers);
    }
    let widths = settings.cycle_widths as usize;
    scan.cycles(span_width.saturating_sub(widths / 3).max(3), widths);
    scan.best
}

/// A move that stretches is tried at several heights, so a rigid one in its lane must not hide it.
const RIGID: usize = 0;
const STRETCHING: usize = 1;

struct Scan<'a, L> {
    scorer: &'a MoveScorer<L>,
    /// The place and the size of the largest block that is allowed.
    top: usize,
    left: usize,
    height: usize,
    width: usize,
    /// The rows from the edge down, and then the same rows from right to left.
    plain: Below<'a>,
    mirrored: Below<'a>,
    /// The bonus that is added to the tags of half turns and of the moves of a square, and then the
    /// bonus for cycles.
    turn_worth: u16,
    cycle_worth: u16,
    /// The best candidates so far in each lane.
    best: [L; 2],
}

impl<L: Lanes> Scan<'_, L> {
    /// Offers a batch of moves, of which the first `lanes` fit the room.
    #[inline(always)]
    fn offer(&mut self, kind: usize, tag: u16, lanes: usize, columns: L, pieces: [L; 2]) {
        let candidates =
            self.scorer.score(columns, pieces).shl(Candidate::TAG_BITS).wrapping_add(L::splat(tag));
        self.best[kind] = self.best[kind].max(candidates & L::first_lanes(lanes));
    }

    /// The best half turn of each height. A lane holds its block's last row, mirrored, and one
    /// shift of all lanes makes every block a column narrower:
    ///
    /// ```text
    ///   lane   width 4    3        2
    ///   0      h g f e    g f e    f e
    ///   1      l k j i    k j i    j i
    ///   2      p o n m    o n m    n m
    /// ```
    #[inline(always)]
    fn half_turns(&self, narrowest: usize) -> L {
        let (left, spare) = (self.left as u32, (TILE - self.width) as u32);
        let mut pieces = both!(|line| self.mirrored.rows::<L>(1 - line).shl(left).shr(spare));
        let mut columns = L::splat(u16::MAX >> spare);
        let mut tags = L::splat(self.turn_worth + Batch::HalfTurn.tag() + self.width as u16 - 1);
        let mut best = L::splat(0);
        for _ in narrowest..self.width + 1 {
            best = best.max(
                self.scorer.score(columns, pieces).shl(Candidate::TAG_BITS).wrapping_add(tags),
            );
            pieces = both!(|line| pieces[line].shr(1));
            columns = columns.shr(1);
            tags = tags.wrapping_sub(L::splat(1));
        }
        best & L::first_lanes(self.height - 1)
    }

    /// Offers the flips, and the cycles across the edge. A row that is brought up is as wide as it
    /// matches.
    ///
    /// ```text
    ///   lane   horizontal   vertical, or cycled up
    ///   0      b a          e f g h
    ///   1      c b a        i j k l
    ///   2      d c b a      m n o p
    /// ```
    #[inline(always)]
    fn flips(&mut self, columns: L, reversers: L) {
        let (left, height, width) = (self.left, self.height, self.width);
        let own = both!(|line| L::splat(self.mirrored.row(line) << left).mul_high(reversers));
        self.offer(
            STRETCHING,
            Batch::FlipHorizontal.tag(),
            (width - 1).min(REVERSED_LANES),
            columns,
            own,
        );
        let [before, source] = both!(|line| self.plain.rows::<L>(line).shr(left as u32));
        let after = self.plain.rows::<L>(2).shr(left as u32);
        let matched = self.scorer.matched(source) & L::splat(u16::MAX >> (TILE - width));
        self.offer(RIGID, Batch::FlipVertical.tag(), height - 1, matched, [source, before]);
        self.offer(
            STRETCHING,
            self.cycle_worth + Batch::CycleUp.tag(),
            height.saturating_sub(2),
            matched,
            [source, after],
        );
    }

    /// Offers the moves of a square. They bring a column to the edge, which is a row of the
    /// `transposed` view.
    ///
    /// ```text
    ///   lane   right      left       antidiagonal   diagonal
    ///   0      e a        b f        f b            a e
    ///   1      i e a      c g k      k g c          a e i
    ///   2      m i e a    d h l p    p l h d        a e i m
    /// ```
    #[inline(always)]
    fn squares(&mut self, views: &Views, transposed: Symmetry, columns: L, reversers: L) {
        let (top, lanes) = (self.top, (self.height.min(self.width) - 1).min(REVERSED_LANES));
        let downwards = views.below(transposed, self.left);
        let upwards = views.below(transposed.then(Symmetry::MIRROR), self.left);
        let pieces = both!(|line| L::splat(upwards.row(line) << top).mul_high(reversers));
        self.offer(RIGID, self.turn_worth + Batch::RotateRight.tag(), lanes, columns, pieces);
        let pieces = both!(|line| downwards.rows::<L>(1 - line).shr(top as u32));
        self.offer(RIGID, self.turn_worth + Batch::RotateLeft.tag(), lanes, columns, pieces);
        let pieces = both!(|line| upwards.rows::<L>(1 - line).shl(top as u32).mul_high(reversers));
        self.offer(RIGID, self.turn_worth + Batch::FlipAntidiagonal.tag(), lanes, columns, pieces);
        // A transpose leaves its corner alone, so it serves only an anchor before the span.
        if self.scorer.starts_right() {
            let pieces = both!(|line| L::splat(downwards.row(line) >> top));
            self.offer(RIGID, self.turn_worth + Batch::FlipDiagonal.tag(), lanes, columns, pieces);
        }
    }

    /// Offers the cycles along the edge, at `widths` widths from the `narrowest`. The low half of a
    /// product moves the cells on, and the high half brings those that wrap:
    ///
    /// ```text
    ///   lane   low        high       both
    ///   0      . a b c    d . . .    d a b c
    ///   1      . . a b    c d . .    c d a b
    /// ```
    #[inline(always)]
    fn cycles(&mut self, narrowest: usize, widths: usize) {
        for width in narrowest..(narrowest + widths).min(self.width + 1) {
            let columns = L::splat(u16::MAX >> (TILE - width));
            let pieces = both!(|line| {
                let row = L::splat(self.plain.row(line) >> self.left) & columns;
                row.mul_low(L::load_at(&DOUBLING, 1))
                    | row.mul_high(L::load_at(&DOUBLING, on_tile(1 + TILE - width)))
            });
            self.offer(
                STRETCHING,
                self.cycle_worth + Batch::CycleRight.tag() + width as u16 - 1,
                width - 1,
                columns,
                pieces,
            );
        }
    }
}

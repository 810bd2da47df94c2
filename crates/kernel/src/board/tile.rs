//! The storage for boards up to 16×16, and moves on it by whole vectors.

use crate::lanes::Lanes;
use crate::moves::{Block, Move};
use crate::symmetry::Symmetry;

/// The side of a tile.
pub const TILE: usize = 16;

/// 16×16 cells in one 256-bit value. Column `c` of a row is its bit `c`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tile(pub [u16; TILE]);

/// Returns `line`, which must be a row or column of a tile. The mask changes nothing, but spares a
/// check of bounds.
#[inline(always)]
pub const fn on_tile(line: usize) -> usize {
    debug_assert!(line < TILE);
    line % TILE
}

/// A tile with 1s inside the block, and 0s outside it.
#[inline(always)]
pub fn block_mask<L: Lanes>(block: Block) -> L {
    let [top, left, bottom, right] = block.sides();
    let columns = (2u32 << on_tile(right)) - (1 << on_tile(left));
    L::first_lanes(on_tile(bottom) + 1).and_not(L::first_lanes(on_tile(top)))
        & L::splat(columns as u16)
}

/// The bounding box of a tile's 1s, if it has any.
#[inline(always)]
pub fn bounding_box<L: Lanes>(tile: L) -> Option<Block> {
    let rows = tile.at_least(1);
    let columns = tile.union_to_come().store()[0];
    let (bottom, right) = (rows.checked_ilog2()?, columns.checked_ilog2()?);
    let (top, left) = (rows.trailing_zeros(), columns.trailing_zeros());
    Some(Block::new(top as usize, left as usize, bottom as usize, right as usize))
}

/// A tile in all eight of its views.
///
/// Any move fills its block from one view, shifted, or for a cycle from two shifts of one view.
/// The views lie in a row between spare tiles, so a shift by rows is just a load:
///
/// ```text
///   memory   | spare | view 0 | view 1 | ... | view 7 | spare | spare |
///   load           [ 16 rows ]        view 0, moved down by three rows
/// ```
#[derive(Clone)]
#[repr(align(32))]
pub struct Views([[u16; TILE]; 11]);

impl Views {
    #[inline(always)]
    pub fn new<L: Lanes>(tile: L) -> Self {
        let mut views = [[0; TILE]; 11];
        for (upright, first) in [(tile, 1), (tile.transposed(), 5)] {
            let mirrored = upright.mirrored();
            views[first] = upright.store();
            views[first + Symmetry::MIRROR.index()] = mirrored.store();
            views[first + Symmetry::FLIP.index()] = upright.flipped().store();
            views[first + 3] = mirrored.flipped().store();
        }
        Self(views)
    }

    #[inline(always)]
    pub fn rows(&self, view: Symmetry) -> &[u16; TILE] {
        &self.0[1 + view.index()]
    }

    /// The rows of a view from row `top` on.
    #[inline(always)]
    pub fn below(&self, view: Symmetry, top: usize) -> Below<'_> {
        let rows = &self.0.as_flattened()[(1 + view.index()) * TILE + on_tile(top)..];
        Below(rows[..TILE + 2].try_into().expect("spare tiles follow the views"))
    }

    /// A view that is moved `down` rows, by at most a tile, or up by less than a tile. Rows from beyond
    /// the view hold junk.
    #[inline(always)]
    fn slid<L: Lanes>(&self, view: Symmetry, down: isize) -> L {
        debug_assert!((1 - TILE as isize..=TILE as isize).contains(&down));
        let first = ((TILE as isize - down) as usize) % (2 * TILE);
        L::load_at(self.0.as_flattened(), view.index() * TILE + first)
    }

    /// A view after a move, which is given in that view's own rows and columns.
    #[inline(always)]
    pub fn after<L: Lanes>(&self, view: Symmetry, mv: Move) -> L {
        self.moving(view, mv).down_to(mv.block.bottom.into())
    }

    /// The part of [`Self::after`] that blocks of several heights can share. It has no branches,
    /// as the planner's moves come in no order.
    #[inline(always)]
    pub fn moving<L: Lanes>(&self, view: Symmetry, mv: Move) -> Moving<'_, L> {
        let ([top, left, ..], width) = (mv.block.sides(), mv.block.width());
        let (symmetry, (rows, columns)) = (mv.op.symmetry(), mv.wrapped());
        let [from_top, from_left, ..] = mv.block.in_view(symmetry, TILE).sides();
        let across = L::splat(((1u32 << width) - 1) as u16);
        let source: L = self.slid(view.then(symmetry), top as isize - (from_top + rows) as isize);
        let source = source.shr(from_left as u32) & across;
        let source = source.shr(columns as u32) | source.shl((width - columns) as u32);
        Moving {
            views: self,
            view,
            top,
            wrapped_rows: rows,
            source: source.shl(left as u32),
            strip: across.shl(left as u32).and_not(L::first_lanes(on_tile(top))),
        }
    }
}

/// The rows of a view from some row on. Those beyond the tile hold junk.
#[derive(Clone, Copy)]
pub struct Below<'a>(&'a [u16; TILE + 2]);

impl Below<'_> {
    #[inline(always)]
    pub fn row(self, down: usize) -> u16 {
        self.0[down]
    }

    /// The sixteen rows that start `down` rows further on, where `down` is at most 2.
    #[inline(always)]
    pub fn rows<L: Lanes>(self, down: usize) -> L {
        L::load_at(self.0, down)
    }
}

/// A move that is worked out except for its block's last row, which is still to be chosen.
#[derive(Clone, Copy)]
pub struct Moving<'a, L> {
    views: &'a Views,
    view: Symmetry,
    top: usize,
    wrapped_rows: usize,
    /// The cells that fill the block, above any rows that wrap around.
    source: L,
    /// A mask of the block's columns, from its top row down.
    strip: L,
}

impl<L: Lanes> Moving<'_, L> {
    /// The view after the move, with `bottom` as the block's last row. Only a mirror, a cycle of rows
    /// or an upward cycle may be given a last row that is not its own.
    #[inline(always)]
    pub fn down_to(self, bottom: usize) -> L {
        let (before, end) = (L::load(self.views.rows(self.view)), on_tile(bottom) + 1);
        let seam = end.saturating_sub(self.wrapped_rows);
        let wrapped: L = self.views.slid(self.view, seam as isize - self.top as isize);
        let filling = wrapped ^ ((wrapped ^ self.source) & L::first_lanes(seam));
        before ^ ((before ^ filling) & self.strip & L::first_lanes(end))
    }
}

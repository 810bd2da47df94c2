//! The storage for boards up to 16×16, and moves on it by whole vectors.

use crate::lanes::Lanes;
use crate::moves::{Block, Move};
use crate::symmetry::Symmetry;

/// The side of a tile.
pub const TILE: usize = 16;

/// 16×16 cells in one 256-bit value. Column `c` of a row is its bit `c`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tile(pub [u16; TILE]);

/// All 1s inside the block.
#[inline(always)]
pub fn block_mask<L: Lanes>(block: Block) -> L {
    let [top, left, bottom, right] = block.sides();
    let columns = (2u32 << (right % TILE)) - (1 << (left % TILE));
    L::first_lanes(bottom % TILE + 1).without(L::first_lanes(top % TILE)) & L::splat(columns as u16)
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
/// The views lie in a row between spare tiles, so a shift by rows is just a load.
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

    /// One row of a view. The row after the last holds junk.
    #[inline(always)]
    pub fn row(&self, view: Symmetry, row: usize) -> u16 {
        self.0.as_flattened()[(1 + view.index()) * TILE + row % (2 * TILE)]
    }

    /// A view with its row `from` brought to row `to`. Rows from beyond the tile hold junk.
    #[inline(always)]
    pub fn slid<L: Lanes>(&self, view: Symmetry, from: usize, to: usize) -> L {
        L::load_at(self.0.as_flattened(), (1 + view.index()) * TILE + from % (2 * TILE) - to % TILE)
    }

    /// A view after a move, which is given in that view's own rows and columns.
    #[inline(always)]
    pub fn after<L: Lanes>(&self, view: Symmetry, step: Move) -> L {
        let before = L::load(self.rows(view));
        let block = step.block;
        let [top, left, bottom, right] = block.sides();
        let filling = match step.wrapped() {
            (0, 0) => {
                let turn = step.op.symmetry();
                let [from_top, from_left, ..] = turn.turn_block(block, TILE).sides();
                let source: L = self.slid(view.then(turn), from_top, top);
                source.shift_down(from_left as u32).shift_up(left as u32)
            }
            (0, columns) => {
                let inside = before & block_mask(block);
                inside.shift_down(columns as u32)
                    | inside.shift_up((right + 1 - left - columns) as u32)
            }
            (rows, _) => {
                let seam = bottom + 1 - rows;
                let above = L::first_lanes(seam % TILE);
                (self.slid::<L>(view, top + rows, top) & above)
                    | self.slid::<L>(view, top, seam).without(above)
            }
        };
        before ^ ((before ^ filling) & block_mask(block))
    }
}

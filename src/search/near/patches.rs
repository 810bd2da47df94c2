//! Which small rectangles of each board the other board has too, anywhere and in any view.
//!
//! Such a *patch* is *whole*. One that lies across the outline of a scramble's move is broken. Both
//! boards get the same random frame, so that their border is no special case.

use foldhash::fast::FixedState;
use gridlock_kernel::board::Board;
use gridlock_kernel::lanes::transposed_bytes;
use gridlock_kernel::peel::tile::position::digest;
use gridlock_kernel::step::End;
use gridlock_kernel::symmetry::Symmetry;
use indexmap::IndexMap;

use super::isometry::{Isometry, Point, Rectangle};
use crate::Case;
use crate::search::timer::Deadline;

/// The frame's width, and the longest side of a patch.
pub const FRAME: usize = 8;

/// Up to 8×8 cells, a row a byte.
pub type Patch = u64;

/// How often one board has a patch, and where it last had it, in which view of its least form.
#[derive(Clone, Copy, Default)]
struct Sightings {
    count: u32,
    place: u32,
    view: Symmetry,
}

/// The patches of both boards. A *place* numbers a patch of a board, in reading order. Unless the shape
/// is square, the patches that stand upright follow those that lie flat.
pub struct Patches {
    /// The height and width of a patch that lies flat.
    pub shape: [i32; 2],
    /// The count of places in a row.
    across: usize,
    cells: [Vec<Patch>; 2],
    /// The patches that are not the same in the same place, by their least forms.
    moved: IndexMap<Patch, [Sightings; 2], FixedState>,
    /// For each place of each board, the index of its patch in `moved`, if it is there.
    entries: [Vec<u32>; 2],
}

impl Patches {
    /// Finds the patches of this shape, or gives `None` if the deadline comes first.
    pub fn new(case: &Case, shape @ [height, width]: [i32; 2], deadline: Deadline) -> Option<Self> {
        let shapes = &[shape, [width, height]][..1 + usize::from(height != width)];
        let cells = [
            framed_patches(&case.boards()[0], shapes, deadline)?,
            framed_patches(&case.boards()[1], shapes, deadline)?,
        ];
        let entries = [(); 2].map(|()| vec![u32::MAX; cells[0].len()]);
        let mut patches = Self {
            shape,
            across: case.size() + 2 * FRAME,
            cells,
            moved: IndexMap::default(),
            entries,
        };
        for place in 0..patches.cells[0].len() {
            let pair = [patches.cells[0][place], patches.cells[1][place]];
            /// Reading the clock for every place would cost as much as the place does.
            const PLACES_A_GLANCE: usize = 4096;
            if place % PLACES_A_GLANCE == 0 && deadline.is_due() {
                return None;
            }
            for end in (0..2).filter(|_| pair[0] != pair[1]) {
                let (least, view) = patches.least_form(pair[end], place >= patches.across.pow(2));
                let entry = patches.moved.entry(least);
                patches.entries[end][place] = entry.index() as u32;
                let seen = &mut entry.or_default()[end];
                *seen = Sightings { count: seen.count + 1, place: place as u32, view };
            }
        }
        Some(patches)
    }

    /// Counts the broken patches of both boards.
    pub fn broken(&self) -> usize {
        let broken = self.moved.values().filter(|seen| seen[0].count == 0 || seen[1].count == 0);
        broken.map(|seen| (seen[0].count + seen[1].count) as usize).sum()
    }

    fn place(&self, [row, column]: Point) -> usize {
        (row + FRAME as i32) as usize * self.across + (column + FRAME as i32) as usize
    }

    fn rectangle(&self, place: usize) -> Rectangle {
        let (row, column) = (place / self.across, place % self.across);
        let (corner, upright) =
            ([row % self.across, column].map(|line| line as i32 - FRAME as i32), row / self.across);
        [corner, [corner[0] + self.shape[upright], corner[1] + self.shape[1 - upright]]]
    }

    pub fn at(&self, end: End, corner: Point) -> Patch {
        self.cells[end as usize][self.place(corner)]
    }

    pub fn is_whole(&self, end: End, corner: Point) -> bool {
        let entry = self.moved.get_index(self.entries[end as usize][self.place(corner)] as usize);
        entry.is_none_or(|(_, seen)| seen[end.other() as usize].count > 0)
    }

    /// Whether another patch would be whole at this corner.
    pub fn would_be_whole(&self, end: End, corner: Point, patch: Patch) -> bool {
        patch == self.at(end.other(), corner)
            || self
                .moved
                .get(&self.least_form(patch, false).0)
                .is_some_and(|seen| seen[end.other() as usize].count > 0)
    }

    /// Visits each pair of a board's patches that touch along an axis, and that the other board has
    /// but not so joined. Each comes with the isometry that takes it there.
    pub fn for_each_tear(
        &self,
        end: End,
        mut visit: impl FnMut(usize, [(Rectangle, Isometry); 2]),
    ) {
        let unmoved =
            self.entries[0].iter().map(|&entry| (entry == u32::MAX).then(Isometry::default));
        let mut ways: Vec<_> = unmoved.collect();
        // A patch that is seen twice says nothing, so sparse and periodic boards have few tears.
        for seen in self.moved.values().filter(|seen| seen[0].count == 1 && seen[1].count == 1) {
            let (here, there) = (seen[end as usize], seen[end.other() as usize]);
            let ([corner, _], view) =
                (self.rectangle(there.place as usize), here.view.then(there.view.inverse()));
            ways[here.place as usize] =
                Some(Isometry::laying(self.rectangle(here.place as usize), view, corner));
        }
        for (upright, ways) in ways.chunks(self.across.pow(2)).enumerate() {
            for (axis, stride) in [self.across, 1].into_iter().enumerate() {
                let gap = stride * self.shape[axis ^ upright] as usize;
                for (place, pair) in (upright * ways.len()..).zip(ways.iter().zip(&ways[gap..])) {
                    if let (&Some(one), &Some(other)) = pair
                        && one != other
                    {
                        visit(
                            axis,
                            [(self.rectangle(place), one), (self.rectangle(place + gap), other)],
                        );
                    }
                }
            }
        }
    }

    /// The least of the views in which a patch lies flat.
    #[inline(always)]
    fn least_form(&self, patch: Patch, is_upright: bool) -> (Patch, Symmetry) {
        let mut least = (Patch::MAX, Symmetry::IDENTITY);
        for view in (0..8).map(Symmetry::from_index) {
            let form = in_view(patch, self.shape, view);
            let lies_flat = view.transposes() == is_upright || self.shape[0] == self.shape[1];
            least =
                std::hint::select_unpredictable(lies_flat & (form <= least.0), (form, view), least);
        }
        least
    }

    /// The cells of the patch at a corner that lie in a rectangle.
    pub fn overlap(&self, corner: Point, rectangle: Rectangle) -> Patch {
        let lines = |axis: usize, bits: u32| {
            let before = |end: usize| {
                !u64::MAX.unbounded_shl(
                    (rectangle[end][axis] - corner[axis]).clamp(0, self.shape[axis]) as u32 * bits,
                )
            };
            before(1) & !before(0)
        };
        lines(0, 8) & (lines(1, 1) * EVERY_ROW)
    }
}

/// A view of a patch, in which it has this height and width.
#[inline(always)]
pub fn in_view(patch: Patch, [height, width]: [i32; 2], view: Symmetry) -> Patch {
    let patch = if view.transposes() { transposed_bytes(patch) } else { patch };
    let patch =
        if view.mirrors() { patch.reverse_bits().swap_bytes() >> (8 - width) } else { patch };
    if view.flips() { patch.swap_bytes() >> (8 * (8 - height)) } else { patch }
}

const EVERY_ROW: Patch = u64::from_le_bytes([1; 8]);

/// For each shape, the patch at every corner of the framed board.
fn framed_patches(board: &Board, shapes: &[[i32; 2]], deadline: Deadline) -> Option<Vec<Patch>> {
    let (size, across) = (board.size(), board.size() + 2 * FRAME);
    let mut largest = vec![0; across * (across + 1)];
    for row in (0..across).rev() {
        (!deadline.is_due()).then_some(())?;
        let mut line = 0u8;
        for column in (0..across).rev() {
            let (down, along) = (row.wrapping_sub(FRAME), column.wrapping_sub(FRAME));
            let is_one = match down.max(along) < size {
                true => board.cell(down, along),
                false => digest([row as u64, column as u64, 0].into_iter()) >> 31 == 1,
            };
            line = line << 1 | u8::from(is_one);
            largest[row * across + column] =
                largest[(row + 1) * across + column] << 8 | u64::from(line);
        }
    }
    let masks =
        shapes.iter().map(|[height, width]| (EVERY_ROW >> (8 * (8 - height))) * ((1 << width) - 1));
    let mut patches = Vec::new();
    masks.for_each(|mask| {
        patches.extend(largest[..across * across].iter().map(|patch| patch & mask))
    });
    Some(patches)
}

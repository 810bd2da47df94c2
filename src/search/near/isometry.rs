//! Moves as rigid motions of the plane, in which a cell is the unit square below and right of its point.

use gridlock_kernel::moves::{Block, Move, Op};
use gridlock_kernel::symmetry::Symmetry;

/// A row and a column. An *axis* is an index into a point: 0 for the row, and 1 for the column.
pub type Point = [i32; 2];

/// The near corner and the far corner.
pub type Rectangle = [Point; 2];

pub fn square(corner: Point, side: i32) -> Rectangle {
    [corner, [corner[0] + side, corner[1] + side]]
}

pub fn hull(one: Rectangle, other: Rectangle) -> Rectangle {
    [
        [0, 1].map(|axis| one[0][axis].min(other[0][axis])),
        [0, 1].map(|axis| one[1][axis].max(other[1][axis])),
    ]
}

/// One side of a rectangle: its corner, its axis, and where it lies on that axis.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Side {
    pub corner: usize,
    pub axis: usize,
    pub line: i32,
}

/// A view about the origin, and then a shift.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Isometry {
    pub view: Symmetry,
    shift: [i16; 2],
}

impl Isometry {
    /// The isometry with this `view` that lays the image of a `rectangle` on a `corner`.
    pub fn laying(rectangle: Rectangle, view: Symmetry, corner: Point) -> Self {
        let [image, _] = Self { view, shift: [0; 2] }.of_rectangle(rectangle);
        Self { view, shift: [0, 1].map(|axis| (corner[axis] - image[axis]) as i16) }
    }

    #[inline]
    fn reverses(self, axis: usize) -> bool {
        [self.view.flips(), self.view.mirrors()][axis]
    }

    #[inline]
    fn of_line(self, axis: usize, line: i32) -> i32 {
        i32::from(self.shift[axis]) + if self.reverses(axis) { -line } else { line }
    }

    #[inline]
    fn of(self, point: Point) -> Point {
        let first = usize::from(self.view.transposes());
        [self.of_line(0, point[first]), self.of_line(1, point[1 - first])]
    }

    #[inline]
    pub fn of_rectangle(self, [near, far]: Rectangle) -> Rectangle {
        let ([a, b], [c, d]) = (self.of(near), self.of(far));
        [[a.min(c), b.min(d)], [a.max(c), b.max(d)]]
    }

    pub fn of_side(self, side: Side) -> Side {
        let axis = side.axis ^ usize::from(self.view.transposes());
        Side {
            corner: side.corner ^ usize::from(self.reverses(axis)),
            axis,
            line: self.of_line(axis, side.line),
        }
    }

    pub fn then(self, next: Self) -> Self {
        Self {
            view: self.view.then(next.view),
            shift: next.of(self.of([0; 2])).map(|line| line as i16),
        }
    }

    pub fn inverse(self) -> Self {
        Self::laying([self.of([0; 2]); 2], self.view.inverse(), [0; 2])
    }

    pub fn is_a_shift(self) -> bool {
        self.view == Symmetry::IDENTITY
    }

    /// True if some move does this to its block, or if some cycle does it to one of its block's two
    /// parts.
    pub fn is_of_a_move(self) -> bool {
        let twice = self.then(self);
        if self.is_a_shift() {
            (self.shift[0] == 0) != (self.shift[1] == 0)
        } else {
            twice.then(twice) == Self::default()
        }
    }

    /// The move that makes this isometry on a `rectangle`, if there is one on a board of this `size`.
    pub fn to_move(self, rectangle @ [near, far]: Rectangle, size: usize) -> Option<Move> {
        (0..2)
            .all(|axis| 0 <= near[axis] && near[axis] < far[axis] && far[axis] <= size as i32)
            .then_some(())?;
        let block = Block::new(
            near[0] as usize,
            near[1] as usize,
            far[0] as usize - 1,
            far[1] as usize - 1,
        );
        if self.is_a_shift() {
            let axis = usize::from(self.shift[0] == 0);
            let (op, amount, length) = (
                [Op::CycleDown, Op::CycleRight][axis],
                i32::from(self.shift[axis]),
                far[axis] - near[axis],
            );
            return (amount.abs() < length)
                .then(|| Move::cycle(op, block, amount.rem_euclid(length) as usize));
        }
        let op = Op::ALL.into_iter().find(|op| op.symmetry() == self.view)?;
        (self.of_rectangle(rectangle) == rectangle).then_some(Move::of(op, block))
    }
}

fn rectangle(block: Block) -> Rectangle {
    let [top, left, bottom, right] = block.sides().map(|side| side as i32);
    [[top, left], [bottom + 1, right + 1]]
}

/// The two rigid parts of a move's block: where each lands, and the way back to where it was.
/// Unless the move is a cycle, the second is empty.
pub fn parts(mv: Move) -> [(Rectangle, Isometry); 2] {
    let (whole @ [near, far], (rows, columns)) = (rectangle(mv.block), mv.wrapped());
    let (axis, taken) = (usize::from(columns > 0), (rows + columns) as i32);
    let (mut stays, mut wraps, mut from) = (whole, whole, near);
    (stays[1][axis], wraps[0][axis], from[axis]) =
        (far[axis] - taken, far[axis] - taken, near[axis] + taken);
    [
        (stays, Isometry::laying(stays, mv.op.symmetry().inverse(), from)),
        (wraps, Isometry::laying(wraps, Symmetry::IDENTITY, near)),
    ]
}

//! Blocks, the eleven operations, and the one move type.

use core::hint::select_unpredictable;

use crate::symmetry::Symmetry;

/// A contiguous rectangle of cells. Both corners are inside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Block {
    pub top: u16,
    pub left: u16,
    pub bottom: u16,
    pub right: u16,
}

impl Block {
    #[inline(always)]
    pub const fn new(top: usize, left: usize, bottom: usize, right: usize) -> Self {
        Self { top: top as u16, left: left as u16, bottom: bottom as u16, right: right as u16 }
    }

    /// Top, left, bottom and right, ready to index with.
    #[inline(always)]
    pub const fn sides(self) -> [usize; 4] {
        [self.top as usize, self.left as usize, self.bottom as usize, self.right as usize]
    }

    #[inline(always)]
    pub const fn height(self) -> usize {
        (self.bottom - self.top) as usize + 1
    }

    #[inline(always)]
    pub const fn width(self) -> usize {
        (self.right - self.left) as usize + 1
    }

    #[inline(always)]
    pub const fn area(self) -> usize {
        self.height() * self.width()
    }

    pub fn covers(self, row: usize, column: usize) -> bool {
        let [top, left, bottom, right] = self.sides();
        (top..=bottom).contains(&row) && (left..=right).contains(&column)
    }

    /// Where the block lies in a view of a board of this size.
    #[inline(always)]
    pub const fn in_view(self, view: Symmetry, size: usize) -> Self {
        let last = size as u16 - 1;
        // The margins are the block's distances from the four sides of the board. A view only reorders
        // them.
        let margins = [self.top, self.left, last - self.bottom, last - self.right];
        let top = view.transposes() as usize + 2 * view.flips() as usize;
        let left = !view.transposes() as usize + 2 * view.mirrors() as usize;
        Self {
            top: margins[top],
            left: margins[left],
            bottom: last - margins[top ^ 2],
            right: last - margins[left ^ 2],
        }
    }

    /// Every block of a board of this size.
    pub fn all(size: usize) -> impl Iterator<Item = Self> {
        let ranges =
            move || (0..size).flat_map(move |first| (first..size).map(move |last| (first, last)));
        ranges().flat_map(move |(top, bottom)| {
            ranges().map(move |(left, right)| Self::new(top, left, bottom, right))
        })
    }
}

/// What a move does to its block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Op {
    /// A quarter turn clockwise, of a square.
    RotateRight,
    /// A quarter turn anticlockwise, of a square.
    RotateLeft,
    /// A half turn.
    #[default]
    Rotate180,
    /// Mirrors left and right.
    FlipHorizontal,
    /// Mirrors top and bottom.
    FlipVertical,
    /// Transposes a square.
    FlipDiagonal,
    /// Mirrors a square in its other diagonal.
    FlipAntidiagonal,
    /// Moves every row right by the amount, wrapping within the block.
    CycleRight,
    /// Moves every row left by the amount, wrapping within the block.
    CycleLeft,
    /// Moves every column down by the amount, wrapping within the block.
    CycleDown,
    /// Moves every column up by the amount, wrapping within the block.
    CycleUp,
}

#[doc(hidden)]
impl Op {
    pub const ALL: [Self; 11] = [
        Self::RotateRight,
        Self::RotateLeft,
        Self::Rotate180,
        Self::FlipHorizontal,
        Self::FlipVertical,
        Self::FlipDiagonal,
        Self::FlipAntidiagonal,
        Self::CycleRight,
        Self::CycleLeft,
        Self::CycleDown,
        Self::CycleUp,
    ];

    /// The operation's word in a plan.
    #[inline]
    pub const fn name(self) -> &'static str {
        match self {
            Self::RotateRight => "rotate-right",
            Self::RotateLeft => "rotate-left",
            Self::Rotate180 => "rotate-180",
            Self::FlipHorizontal => "flip-horizontal",
            Self::FlipVertical => "flip-vertical",
            Self::FlipDiagonal => "flip-diagonal",
            Self::FlipAntidiagonal => "flip-antidiagonal",
            Self::CycleRight => "cycle-right",
            Self::CycleLeft => "cycle-left",
            Self::CycleDown => "cycle-down",
            Self::CycleUp => "cycle-up",
        }
    }

    /// What the operation does to its block, unless it is a cycle.
    #[inline(always)]
    pub const fn symmetry(self) -> Symmetry {
        // This table is in the order of `ALL`. A `match` would become a jump that is hard to predict.
        const SYMMETRIES: [Symmetry; 11] = [
            Symmetry::new(true, false, true),
            Symmetry::new(true, true, false),
            Symmetry::new(false, true, true),
            Symmetry::MIRROR,
            Symmetry::FLIP,
            Symmetry::TRANSPOSE,
            Symmetry::new(true, true, true),
            Symmetry::IDENTITY,
            Symmetry::IDENTITY,
            Symmetry::IDENTITY,
            Symmetry::IDENTITY,
        ];
        SYMMETRIES[self as usize]
    }

    #[inline(always)]
    pub const fn is_cycle(self) -> bool {
        matches!(self, Self::CycleRight | Self::CycleLeft | Self::CycleDown | Self::CycleUp)
    }

    #[inline(always)]
    pub const fn needs_square(self) -> bool {
        self.symmetry().transposes()
    }

    /// The cells that a cycle passes through before it wraps.
    #[inline(always)]
    pub const fn cycle_length(self, block: Block) -> usize {
        match self {
            Self::CycleDown | Self::CycleUp => block.height(),
            _ => block.width(),
        }
    }

    #[inline]
    pub const fn inverse(self) -> Self {
        match self {
            Self::RotateRight => Self::RotateLeft,
            Self::RotateLeft => Self::RotateRight,
            Self::CycleRight => Self::CycleLeft,
            Self::CycleLeft => Self::CycleRight,
            Self::CycleDown => Self::CycleUp,
            Self::CycleUp => Self::CycleDown,
            own_inverse => own_inverse,
        }
    }

    const fn in_view(self, view: Symmetry) -> Self {
        let op = match (view.transposes(), self) {
            (true, Self::CycleRight) => Self::CycleDown,
            (true, Self::CycleDown) => Self::CycleRight,
            (true, Self::CycleLeft) => Self::CycleUp,
            (true, Self::CycleUp) => Self::CycleLeft,
            _ => self,
        };
        match op {
            Self::CycleRight | Self::CycleLeft if view.mirrors() => op.inverse(),
            Self::CycleDown | Self::CycleUp if view.flips() => op.inverse(),
            _ if op.is_cycle() => op,
            _ => {
                let wanted = view.inverse().then(op.symmetry()).then(view);
                let mut index = 0;
                while Self::ALL[index].symmetry().index() != wanted.index() {
                    index += 1;
                }
                Self::ALL[index]
            }
        }
    }
}

/// An operation on a block: one step of a plan. It prints as a plan's line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Move {
    #[doc(hidden)]
    pub op: Op,
    #[doc(hidden)]
    pub block: Block,
    /// How far a cycle moves, which is less than its length. It is 0 for every other operation.
    #[doc(hidden)]
    pub amount: u16,
}

impl Move {
    /// The move that undoes this one.
    #[inline]
    pub const fn inverse(self) -> Self {
        Self { op: self.op.inverse(), ..self }
    }
}

#[doc(hidden)]
impl Move {
    #[inline(always)]
    pub const fn of(op: Op, block: Block) -> Self {
        Self { op, block, amount: 0 }
    }

    #[inline(always)]
    pub const fn cycle(op: Op, block: Block, amount: usize) -> Self {
        Self { op, block, amount: amount as u16 }
    }

    /// The move that does to a view what this one does to the board.
    #[inline]
    pub fn in_view(self, view: Symmetry, size: usize) -> Self {
        const OPS_BY_VIEW: [[Op; 11]; 8] = {
            let mut table = [Op::ALL; 8];
            let mut entry = 0;
            while entry < 8 * 11 {
                let (view, op) = (entry / 11, entry % 11);
                table[view][op] = Op::ALL[op].in_view(Symmetry::from_index(view));
                entry += 1;
            }
            table
        };
        let op = OPS_BY_VIEW[view.index()][self.op as usize];
        Self { op, block: self.block.in_view(view, size), ..self }
    }

    /// The same move on a block that lies further down and to the right.
    #[inline]
    pub const fn shifted(self, rows: usize, columns: usize) -> Self {
        let [top, left, bottom, right] = self.block.sides();
        let block = Block::new(top + rows, left + columns, bottom + rows, right + columns);
        Self { block, ..self }
    }

    /// The rows and columns of the block that a cycle takes off its top and left and puts back
    /// at the other side. Both are 0 for any other move.
    #[inline(always)]
    pub fn wrapped(self) -> (usize, usize) {
        let is_upright = matches!(self.op, Op::CycleDown | Op::CycleUp);
        let is_onward = (self.op == Op::CycleDown) | (self.op == Op::CycleRight);
        let length = select_unpredictable(is_upright, self.block.height(), self.block.width());
        let amount = usize::from(self.amount);
        let taken = select_unpredictable(is_onward, length - amount, amount);
        select_unpredictable(is_upright, (taken, 0), (0, taken))
    }

    /// Every way to rearrange the cells of a board of this size in one step, each once.
    pub fn distinct(size: usize) -> impl Iterator<Item = Self> {
        Block::all(size).flat_map(Self::distinct_on)
    }

    /// How many moves [`Self::distinct`] lists.
    pub fn count(size: usize) -> usize {
        let shapes = (0..size)
            .flat_map(|bottom| (0..size).map(move |right| Block::new(0, 0, bottom, right)));
        shapes
            .map(|shape| {
                (size + 1 - shape.height())
                    * (size + 1 - shape.width())
                    * Self::distinct_on(shape).count()
            })
            .sum()
    }

    /// The distinct moves of one block. Those left out change nothing, or equal one that is
    /// listed, for this block or a smaller one.
    pub fn distinct_on(block: Block) -> impl Iterator<Item = Self> {
        let (height, width) = (block.height(), block.width());
        let symmetries = Op::ALL.into_iter().filter(move |op| match op {
            // Flipping two lines is cycling them.
            Op::FlipHorizontal => width > 2,
            Op::FlipVertical => height > 2,
            Op::Rotate180 => height > 1 && width > 1,
            _ => op.needs_square() && height == width && height > 1,
        });
        let cycles =
            move |op, length| (1..length).map(move |amount| Self::cycle(op, block, amount));
        symmetries
            .map(move |op| Self::of(op, block))
            .chain(cycles(Op::CycleLeft, width))
            .chain(cycles(Op::CycleUp, height))
    }
}

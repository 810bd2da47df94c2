//! The eight symmetries of a square. A *view* is a board as one of them leaves it.

/// A symmetry may transpose, then flip top and bottom, and then mirror left and right. It has a bit for
/// each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symmetry(u8);

impl Symmetry {
    pub const IDENTITY: Self = Self(0);
    pub const MIRROR: Self = Self(1);
    pub const FLIP: Self = Self(2);
    pub const TRANSPOSE: Self = Self(4);

    #[inline(always)]
    pub const fn new(transposes: bool, flips: bool, mirrors: bool) -> Self {
        Self((transposes as u8) << 2 | (flips as u8) << 1 | mirrors as u8)
    }

    /// The symmetry that the three lowest bits number.
    #[inline(always)]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u8 & 7)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize & 7
    }

    #[inline(always)]
    pub const fn mirrors(self) -> bool {
        self.0 & Self::MIRROR.0 != 0
    }

    #[inline(always)]
    pub const fn flips(self) -> bool {
        self.0 & Self::FLIP.0 != 0
    }

    #[inline(always)]
    pub const fn transposes(self) -> bool {
        self.0 & Self::TRANSPOSE.0 != 0
    }

    /// This symmetry followed by `next`.
    #[inline(always)]
    pub const fn then(self, next: Self) -> Self {
        // A transpose that comes later makes a mirror of a flip, and a flip of a mirror.
        let traded = Self::new(self.transposes(), self.mirrors(), self.flips());
        Self(if next.transposes() { traded.0 } else { self.0 } ^ next.0)
    }

    #[inline(always)]
    pub const fn inverse(self) -> Self {
        if self.transposes() { Self::new(true, self.mirrors(), self.flips()) } else { self }
    }
}

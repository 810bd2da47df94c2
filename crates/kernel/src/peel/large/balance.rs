//! Keeps the moves evenly shared between the two boards.
//!
//! A board with a design has few different runs to offer, so the other wins nearly every step and
//! is soon drained of the few runs that the design asks for. Moves on the neglected board are
//! therefore favoured: each cuts its rows anew, until it offers as much as a random one.

use crate::peel::tile::evaluate::SCALE;
use crate::step::End;

/// How many more moves the start has had than the target.
#[derive(Clone, Copy, Default)]
pub struct Balance(i32);

impl Balance {
    /// Chance gives two random boards a difference of up to this many moves, so such a difference earns
    /// no bonus.
    const TOLERATED: i32 = 10;
    const LARGEST: i32 = 40;
    /// Each move beyond the tolerated difference adds this to the bonus for moving the other board. It
    /// is a quarter of a bit.
    const WORTH: i32 = SCALE / 4;
    /// A board with this bonus is far behind, as a designed target often is and a random one seldom is.
    pub const FAR_BEHIND: i32 = 8 * Self::WORTH;

    #[inline(always)]
    pub fn count(&mut self, end: End) {
        self.0 = (self.0 + 1 - 2 * end as i32).clamp(-Self::LARGEST, Self::LARGEST);
    }

    /// The bonus for a move on the board `end`, beyond the worth of its cells.
    #[inline(always)]
    pub fn bonus(self, end: End) -> i32 {
        (self.0 * (2 * end as i32 - 1) - Self::TOLERATED).max(0) * Self::WORTH
    }

    /// How far a move on the board `end` lowers the debt.
    #[inline(always)]
    pub fn gain(self, end: End) -> i32 {
        let mut after = self;
        after.count(end);
        self.debt() - after.debt()
    }

    /// The sum of the bonuses that are still to be earned.
    #[inline(always)]
    pub fn debt(self) -> i32 {
        let excess = (self.0.abs() - Self::TOLERATED).max(0);
        excess * (excess + 1) / 2 * Self::WORTH
    }
}

//! How much of a search fits its memory, and whether the system would give that much.

use gridlock_kernel::effort::{Level, bytes_a_width, widest};

use crate::{Error, ErrorKind};

pub struct Memory {
    /// The side of the boards.
    size: usize,
    pub limit: usize,
    /// The bytes that a proof keeps between its turns.
    pub held: usize,
    /// The most bytes that the calling thread has used. The allocator gives no worker what that thread
    /// has freed.
    pub used_by_caller: usize,
}

impl Memory {
    pub fn new(size: usize, limit: usize) -> Self {
        Self { size, limit, held: 0, used_by_caller: 0 }
    }

    /// The bytes that this number of `threads` may use together.
    pub fn left_for(&self, threads: usize) -> usize {
        self.limit.saturating_sub(self.held + if threads > 1 { self.used_by_caller } else { 0 })
    }

    /// The `wanted` width, narrowed until its beam fits in `bytes`, and until the system would give
    /// that beam's memory `times` over.
    pub fn width(&self, wanted: usize, bytes: usize, times: usize) -> usize {
        let is_given =
            |width: &usize| is_granted(width.saturating_mul(times * bytes_a_width(self.size)));
        let first = wanted.min(widest(self.size, bytes));
        let mut halves = std::iter::successors(Some(first), |width| Some(width / 2));
        halves.find(is_given).unwrap_or(0).max(1)
    }

    /// The level, with its beams narrowed to what one thread has room for.
    pub fn fit(&self, level: Level) -> Level {
        let wanted = level.tile_width.max(level.large.width);
        level.at_most(self.width(wanted, self.left_for(1), 1))
    }

    /// Refuses a width that was asked for and does not fit, since such a width is never narrowed.
    pub fn check_beam(&self, width: usize) -> Result<(), Error> {
        let most = widest(self.size, self.limit);
        let cause = match width {
            0 => return Err(Error::new(ErrorKind::BadSetting, "a beam's width is 1 or more")),
            _ if width > most => {
                format!("over the limit of {} MiB, which holds width {most}", self.limit >> 20)
            }
            _ if self.width(width, self.limit, 1) < width => {
                "which the system will not give".into()
            }
            _ => return Ok(()),
        };
        let needed = bytes_a_width(self.size).saturating_mul(width).div_ceil(1 << 20);
        let message = format!("a beam of width {width} may need {needed} MiB, {cause}");
        Err(Error::new(ErrorKind::OutOfMemory, message))
    }
}

/// True if the system would give this many more `bytes`. A failed allocation ends the process, so a
/// search asks before it starts.
pub fn is_granted(bytes: usize) -> bool {
    /// A process that cannot get this much would not have started.
    const SURE: usize = 1 << 18;
    let mut room = Vec::<u8>::new();
    // The compiler would take an allocation that is not used to have succeeded.
    bytes < SURE || (room.try_reserve_exact(bytes).is_ok() && std::hint::black_box(room).is_empty())
}

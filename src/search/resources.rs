//! What all the rungs of one search share: its time, its memory and its threads.

use std::time::Duration;

use gridlock_kernel::board::tile::TILE;

use super::memory::Memory;
use super::timer::{Deadline, Timer};
use super::workers::Pool;
use super::{Monitor, Search};

/// The time limit divided by this is kept for freeing the beam. On a board of over [`SLOW_TO_FREE`]
/// cells a side far more is kept, as each node has its own large copy to free.
const FREEING_PARTS: u32 = 200;
const LARGE_FREEING_PARTS: u32 = 8;
const SLOW_TO_FREE: usize = 8 * TILE;
/// The time that is kept for replaying and printing a plan, for each cell. It is generous, as a pipe
/// may be slow.
const PRINTING_A_CELL: Duration = Duration::from_nanos(8);

pub struct Resources<'a> {
    pub deadline: Deadline<'a>,
    pub memory: Memory,
    pub pool: Pool,
}

impl<'a> Resources<'a> {
    /// The resources of a search on boards of this `size`. Its deadline leaves the time to hand the
    /// plan over.
    pub fn new(search: &Search, size: usize, timer: &'a Timer, monitor: &'a Monitor) -> Self {
        let parts = if size > SLOW_TO_FREE { LARGE_FREEING_PARTS } else { FREEING_PARTS };
        let printing = PRINTING_A_CELL * size.pow(2) as u32;
        let at =
            search.effort.time_limit().map(|time| time.saturating_sub(time / parts + printing));
        Self {
            deadline: Deadline { monitor, timer, at },
            memory: Memory::new(size, search.memory),
            pool: Pool::new(search.threads),
        }
    }
}

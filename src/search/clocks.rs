//! The overheads that a search plans for, when the score sets its effort.
//!
//! A cheap search may be lucky. So a slower clock runs the searches of the quicker ones too, from a
//! fixed row: 0, 2 ms, 10 ms, 50 ms and so on.

use std::time::Duration;

use gridlock_kernel::effort::ASSUMED_OVERHEAD;

/// Each overhead of the row is this many times the one before. All the quicker searches then add about
/// a third to the work.
const STRIDE: u32 = 5;

/// The overheads of the row from 2 ms up that are at most half of `overhead`, and then `overhead`
/// itself. Planning for one that is nearly as large would double the work for next to nothing.
pub fn up_to(overhead: Duration) -> Vec<Duration> {
    let row = std::iter::successors(Some(ASSUMED_OVERHEAD), |&clock| Some(STRIDE * clock));
    row.take_while(|&clock| 2 * clock <= overhead).chain([overhead]).collect()
}

//! What a search shares with the threads that watch it.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// Lets other threads watch a search and cancel it. It serves one search at a time.
#[derive(Debug, Default)]
pub struct Monitor {
    /// This is 0 until the search is cancelled. It is then a signal's number, or `usize::MAX`.
    cancelled_by: Arc<AtomicUsize>,
    /// One more than the best plan's steps, or 0 before there is a plan.
    best: AtomicUsize,
    at_least: AtomicUsize,
}

impl Monitor {
    /// Ends the search soon, with its best plan. Later searches under this monitor end at once.
    pub fn cancel(&self) {
        self.cancelled_by.store(usize::MAX, Relaxed);
    }

    /// Whether [`Self::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled_by.load(Relaxed) != 0
    }

    /// The steps of the best plan so far, once there is one.
    pub fn best(&self) -> Option<usize> {
        self.best.load(Relaxed).checked_sub(1)
    }

    /// A count of steps below which it is proven that there is no plan.
    pub fn at_least(&self) -> usize {
        self.at_least.load(Relaxed)
    }

    pub(super) fn begin(&self, at_least: usize) {
        self.best.store(0, Relaxed);
        self.at_least.store(at_least, Relaxed);
    }

    pub(super) fn found(&self, steps: usize) {
        self.best.store(steps + 1, Relaxed);
    }

    pub(super) fn proved(&self, at_least: usize) {
        self.at_least.fetch_max(at_least, Relaxed);
    }
}

/// Where a signal's handler puts the signal's number, to cancel a monitor.
pub fn cancel_flag(monitor: &Monitor) -> &Arc<AtomicUsize> {
    &monitor.cancelled_by
}

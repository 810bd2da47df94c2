//! What a search shares with the threads that watch it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Instant;

#[derive(Default)]
pub struct Monitor {
    interrupted: AtomicBool,
    /// The best plan's steps, or 0 before there is one.
    best: AtomicUsize,
    at_least: AtomicUsize,
}

impl Monitor {
    pub fn interrupt(&self) {
        self.interrupted.store(true, Relaxed);
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }

    /// The proven fewest steps, and those of the best plan so far.
    pub fn bounds(&self) -> (usize, usize) {
        (self.at_least.load(Relaxed), self.best.load(Relaxed))
    }

    pub(super) fn found(&self, steps: usize) {
        self.best.update(Relaxed, Relaxed, |best| if best == 0 { steps } else { best.min(steps) });
    }

    pub(super) fn proved(&self, at_least: usize) {
        self.at_least.fetch_max(at_least, Relaxed);
    }
}

/// When a piece of the search must stop.
#[derive(Clone, Copy)]
pub struct Stop<'a> {
    pub monitor: &'a Monitor,
    pub deadline: Option<Instant>,
}

impl Stop<'_> {
    pub fn is_due(&self) -> bool {
        self.monitor.is_interrupted()
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

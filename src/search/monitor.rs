//! What a search shares with the threads that watch it.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Monitor {
    /// The signal that interrupted the search, or 0. A handler may set it.
    pub signal: Arc<AtomicUsize>,
    /// The best plan's steps, or 0 before there is one.
    best: AtomicUsize,
    at_least: AtomicUsize,
}

impl Monitor {
    pub fn is_interrupted(&self) -> bool {
        self.signal.load(Relaxed) != 0
    }

    /// The proven fewest steps, and those of the best plan so far.
    pub fn bounds(&self) -> (usize, usize) {
        (self.at_least.load(Relaxed), self.best.load(Relaxed))
    }

    pub(super) fn found(&self, steps: usize) {
        self.best.store(steps, Relaxed);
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
    pub fn time_left(&self) -> Duration {
        match self.deadline {
            _ if self.monitor.is_interrupted() => Duration::ZERO,
            Some(deadline) => deadline.saturating_duration_since(Instant::now()),
            None => Duration::MAX,
        }
    }

    pub fn is_due(&self) -> bool {
        self.monitor.is_interrupted()
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

//! The time that a search has taken, and when a piece of it must stop.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::Monitor;

pub enum Timer {
    /// The wall time since this instant.
    Wall(Instant),
    /// Nanoseconds of counted work, so that a test of a timed search is the same on any machine.
    #[cfg_attr(not(test), expect(dead_code))]
    Counted(AtomicU64),
}

impl Timer {
    pub fn now(&self) -> Duration {
        match self {
            Self::Wall(began) => began.elapsed(),
            Self::Counted(work) => Duration::from_nanos(work.load(Relaxed)),
        }
    }

    pub fn count(&self, more: u64) {
        if let Self::Counted(work) = self {
            work.fetch_add(more, Relaxed);
        }
    }
}

#[derive(Clone, Copy)]
pub struct Deadline<'a> {
    pub monitor: &'a Monitor,
    pub timer: &'a Timer,
    /// The timer's reading at which the work must stop, if there is a limit.
    pub at: Option<Duration>,
}

impl Deadline<'_> {
    pub fn time_left(&self) -> Duration {
        match self.at {
            _ if self.monitor.is_cancelled() => Duration::ZERO,
            Some(at) => at.saturating_sub(self.timer.now()),
            None => Duration::MAX,
        }
    }

    pub fn is_due(&self) -> bool {
        self.time_left().is_zero()
    }

    /// The deadline that comes `time` before this one.
    pub fn leaving(self, time: Duration) -> Self {
        Self { at: self.at.map(|at| at.saturating_sub(time)), ..self }
    }

    /// The deadline that is `time` from now, unless this one is nearer.
    pub fn within(self, time: Duration) -> Self {
        Self { at: Some(self.timer.now() + time.min(self.time_left())), ..self }
    }
}

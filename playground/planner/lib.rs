//! The planner as the timed program has it. This is a crate of its own so that it is built for speed,
//! while the rest of the module is built for size.

use std::borrow::Borrow;

use gridlock::config::NARROW;
use gridlock_kernel::board::Board;
use gridlock_kernel::effort::{ASSUMED_OVERHEAD, Level};
use gridlock_kernel::lanes::Backend;
use gridlock_kernel::planner::Planner;
use gridlock_kernel::settings::Settings;
use gridlock_kernel::step::Step;

/// The settings of `judge.toml` as a type, so that the planner is compiled for them.
#[derive(Clone, Copy)]
struct TimedSettings;

impl Borrow<Settings> for TimedSettings {
    fn borrow(&self) -> &Settings {
        &const { Settings::from_values(NARROW) }
    }
}

/// The effort that the timed program chooses for boards of this size.
pub fn level(size: usize) -> Level {
    Level::for_score(ASSUMED_OVERHEAD, size, TimedSettings.borrow())
}

#[inline(never)]
pub fn steps(boards: &[Board; 2], backend: Backend, mut level: Level) -> Vec<Step> {
    let mut steps = Vec::new();
    Planner::new(TimedSettings, backend).plan(boards, &mut level, &mut steps);
    steps
}

//! What a run may take.

use std::time::Duration;

/// A build may take this many times as long as a run, since it is made only once.
const RUNS_IN_A_BUILD: u32 = 10;
/// However strict a contest is with runs, a compiler needs about this long on a busy machine.
const SHORTEST_BUILD: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub struct Limits {
    pub timeout: Duration,
    pub memory: Option<u64>,
}

impl Limits {
    pub fn for_a_build(self) -> Self {
        Self { timeout: (self.timeout * RUNS_IN_A_BUILD).max(SHORTEST_BUILD), memory: None }
    }
}

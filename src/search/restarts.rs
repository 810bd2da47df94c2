//! Restarts: keep the first steps of the best plan, and plan the rest again with noise.
//!
//! They run in rounds, and all of a round branch from the same plan. So the result is the same
//! for any number of threads.

use gridlock_kernel::planner::{Planner, Scheduler};
use gridlock_kernel::settings::Settings;
use gridlock_kernel::step::Step;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::Case;

/// A round has this many restarts.
pub const ROUND: u32 = 4;

/// The last steps are seldom bettered alone, so a restart plans at least this many again.
const SHORTEST_TAIL: usize = 6;

/// One restart, whose choices depend on the seed and its number alone.
pub fn branch(
    case: &Case,
    best: &[Step],
    planner: Planner<Settings>,
    (seed, number): (u64, u32),
    scheduler: &mut dyn Scheduler,
) -> Vec<Step> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(number.into());
    let kept = random.next_u64() % (best.len().saturating_sub(SHORTEST_TAIL) as u64 + 1);
    let (kept, planner) =
        (&best[..kept as usize], Planner { noise: Some(random.next_u64()), ..planner });
    [kept, &planner.steps(case.after(kept).boards(), scheduler)].concat()
}

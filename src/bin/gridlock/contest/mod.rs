//! The result of `check`. The `tally` gathers the `facts`, and the `ranking` is worked out from those
//! alone. The `leaderboard` shows it, and a `review` holds a `stored` result to the cases.

pub mod facts;
pub mod leaderboard;
pub mod ranking;
pub mod review;
pub mod stored;
pub mod tally;

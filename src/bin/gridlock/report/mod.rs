//! From runs to figures, and from figures to tables.
//!
//! A `summary` holds one solver's `figures`. The `comparison` of `bench`, the `ranking` of `check`
//! and `score`, and the rows of `eval` and `tune` are all made of summaries.

pub mod comparison;
pub mod figures;
pub mod leaderboard;
pub mod ranking;
pub mod statistics;
pub mod summary;
pub mod table;

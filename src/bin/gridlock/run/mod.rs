//! Runs solvers as whole processes, for `score`, `check` and `bench`.
//!
//! The `schedule` says which `solver` runs next. The `stopwatch` runs it as a `process`, perhaps
//! `confine`d, and gives the `verdict`. Each run leaves a `record`.

#[cfg_attr(not(target_os = "linux"), path = "confine/nowhere.rs")]
pub mod confine;
pub mod memory;
mod offspring;
mod process;
pub mod record;
pub mod schedule;
pub mod solver;
pub mod stopwatch;
pub mod verdict;

//! Runs entries as whole processes, for `score`, `check` and `bench`.
//!
//! The `schedule` says which `entry` runs next. The `stopwatch` has the `launcher` start each of its
//! commands as a `process`, perhaps `confine`d, and gives the run its `verdict`.

mod cache;
mod capture;
pub mod command;
#[cfg_attr(not(target_os = "linux"), path = "confine/nowhere.rs")]
pub mod confine;
mod copy;
mod diagnosis;
pub mod entries_file;
pub mod entry;
pub mod launcher;
pub mod limits;
pub mod logs;
pub mod machine;
#[cfg_attr(not(target_os = "linux"), path = "memory/nowhere.rs")]
mod memory;
mod offspring;
mod process;
pub mod record;
pub mod schedule;
pub mod secrets;
pub mod stopwatch;
pub mod verdict;

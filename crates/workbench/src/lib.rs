//! The workbench of `gridlock`: it runs and ranks solvers, tunes the heuristics, seals hidden
//! cases, and draws plans.
//!
//! **This crate is internal.** Only the commands that are built on it are stable.

pub mod cases;
pub mod journal;
pub mod picture;
pub mod report;
pub mod run;
pub mod seal;
pub mod system;
pub mod tune;

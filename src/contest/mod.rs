//! The contest workbench: time and rank solvers, try and tune heuristics, and seal hidden cases.

pub mod bench;
pub mod hashes;
pub mod journal;
pub mod manifest;
mod process;
pub mod ranking;
pub mod recipe;
pub mod record;
pub mod score;
pub mod seal;
pub mod solver;
pub mod statistics;
pub mod stopwatch;
pub mod summary;
pub mod table;
pub mod trials;
pub mod tune;

//! The contest workbench: time solvers, compare them, tune heuristics, and seal hidden cases.

pub mod bench;
pub mod hashes;
pub mod journal;
pub mod record;
pub mod score;
pub mod seal;
pub mod solver;
pub mod statistics;
pub mod summary;
pub mod table;
pub mod tune;

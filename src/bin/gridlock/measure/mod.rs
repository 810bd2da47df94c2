//! From measured runs to figures: the score, its statistics, and a solver's summary over cases.

pub mod figures;
pub mod statistics;
pub mod summary;

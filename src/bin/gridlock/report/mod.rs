//! From runs to figures, and from figures to tables.

pub mod figures;
pub mod ranking;
pub mod statistics;
pub mod summary;
pub mod table;

//! Pictures: a plan in a terminal, on a page or as a strip, and a plot of steps against time.

pub mod page;
pub mod plot;
pub mod strip;
pub mod terminal;

//! The library behind `gridlock`: searches, exact solvers, random cases and the referee.
//!
//! **This crate is internal.** Only what the `gridlock` crate exports is stable.

mod api;
pub mod exact;
pub mod generate;
pub mod referee;
pub mod search;

pub use api::*;
pub use generate::{Family, Seed};
pub use search::{Effort, Monitor};

//! Opens binary-grid locks in few steps and little time, and solves two related puzzles exactly.
//!
//! ```
//! use gridlock::{Case, Effort};
//!
//! let case = Case::read("1001\n0110\n0110\n1001\n\n0000\n0000\n1111\n1111\n")?;
//! let plan = case.plan(Effort::Beam(100))?;
//! assert_eq!(case.verify_plan(&plan)?, 2);
//! # Ok::<(), gridlock::Error>(())
//! ```
//!
//! [`Search`] has the other settings, and `examples/embed.rs` shows them all. With
//! `default-features = false`, nothing of the command line is compiled.
//!
//! What is documented here keeps working in every later release. A later release may give a
//! different valid plan, or word an error differently.

pub use gridlock_core::exact::chessboard::Swap;
pub use gridlock_core::{
    Board, Case, Effort, Error, ErrorKind, Family, Heuristics, Monitor, Move, Op, Plan, Search,
    Seed, TracedStep,
};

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
#![warn(missing_docs)]

mod api;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod contest;
mod exact;
mod generate;
#[cfg(feature = "cli")]
mod picture;
mod referee;
mod search;

pub use api::{Board, Case, Error, ErrorKind, Heuristics, Move, Op, Plan, Search, TracedStep};
pub use exact::chessboard::Swap;
pub use generate::{Family, Seed};
pub use search::{Effort, Monitor};

/// The body of the `gridlock` program. It is no part of the stable interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;

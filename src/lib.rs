//! Opens binary-grid locks in few steps and little time, and solves two related puzzles exactly.
//!
//! ```
//! use gridlock::{Case, Effort};
//!
//! let case = Case::read("1001\n0110\n0110\n1001\n\n0000\n0000\n1111\n1111\n")?;
//! let plan = case.plan(Effort::Beam(100))?;
//! assert_eq!(case.verify(plan.to_string())?, 2);
//! # Ok::<(), gridlock::Error>(())
//! ```
//!
//! What is documented here keeps working in every later release. A later release may give a
//! different valid plan, or word an error differently.
#![warn(missing_docs)]

mod api;
mod cli;
mod contest;
mod exact;
mod generate;
mod picture;
mod referee;
mod search;

pub use api::{Board, Case, Effort, Error, Plan};
pub use exact::chessboard::Swap;

/// The body of the `gridlock` program. It is no part of the stable interface.
#[doc(hidden)]
pub use cli::main as run_command_line;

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

mod case;
#[doc(hidden)]
pub mod config;
#[doc(hidden)]
pub mod exact;
#[doc(hidden)]
pub mod generate;
mod plan;
#[doc(hidden)]
pub mod playback;
mod referee;
#[doc(hidden)]
pub mod search;
mod trace;

pub use case::Case;
pub use config::Heuristics;
pub use exact::{check_chessboard, check_sudoku};
pub use generate::{Family, Seed};
pub use gridlock_kernel::board::Board;
pub use gridlock_kernel::error::{Error, ErrorKind};
pub use gridlock_kernel::exact::chessboard::Swap;
pub use gridlock_kernel::moves::{Move, Op};
pub use plan::Plan;
pub use search::{Effort, Monitor, Search};
pub use trace::TracedStep;

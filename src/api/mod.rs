//! The public interface. It wraps the kernel's types, so that those stay free to change.

mod board;
mod case;
mod error;
mod heuristics;
mod moves;
mod plan;
mod search;
mod trace;

pub use board::Board;
pub use case::Case;
pub use error::{Error, ErrorKind};
pub use heuristics::Heuristics;
pub use moves::{Move, Op};
pub use plan::Plan;
pub use search::Search;
pub use trace::TracedStep;

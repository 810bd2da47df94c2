//! The public interface. It wraps the kernel's types, so that those stay free to change.
#![warn(missing_docs)]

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

/// Opens a public type to the project's own crates. `gridlock` does not export it.
#[doc(hidden)]
pub trait Wrapper {
    type Inner;
    fn wrap(inner: Self::Inner) -> Self;
    fn inner(&self) -> &Self::Inner;
}

macro_rules! wrappers {
    ($($public:ty => $inner:ty,)*) => {$(
        impl Wrapper for $public {
            type Inner = $inner;
            fn wrap(inner: $inner) -> Self { Self(inner) }
            fn inner(&self) -> &$inner { &self.0 }
        }
    )*};
}

wrappers! {
    Board => gridlock_kernel::board::Board,
    Case => gridlock_kernel::case::Case,
    Heuristics => gridlock_kernel::heuristics::Heuristics,
    Plan => crate::search::Outcome,
}

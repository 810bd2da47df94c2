//! The edge peel: shrink the box of wrong cells from its edges, moving both boards.
//!
//! `expand` finds the children of a position, by way of `scan`, `promise` and `evaluate`. The
//! greedy planner follows the best child, and a beam follows many, with more from `comb`. A box too
//! large for a tile is first cut down by `wide`.

mod anchors;
pub mod comb;
pub mod evaluate;
pub mod expand;
mod fetch;
pub mod greedy;
pub mod position;
pub mod promise;
pub mod queue;
pub mod scan;
mod slide;
pub mod wide;

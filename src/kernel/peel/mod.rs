//! The edge peel of a tile: shrink the box of wrong cells from its edges, moving both boards.
//!
//! `expand` finds the children of a position, by way of `scan`, `promise` and `evaluate`. `tiles`
//! offers them to the beam, with more from `comb`.

mod anchors;
pub mod comb;
pub mod evaluate;
pub mod expand;
pub mod position;
pub mod promise;
pub mod queue;
pub mod scan;
pub mod tiles;

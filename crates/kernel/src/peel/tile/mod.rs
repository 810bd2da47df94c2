//! The edge peel of a tile: shrink the box of wrong cells from its edges, moving both boards.
//!
//! `expand` finds the children of a position, by way of `anchors`, `scan`, `score` and `evaluate`.
//! `space` offers them to the beam.

mod anchors;
pub mod evaluate;
pub mod expand;
pub mod position;
pub mod queue;
pub mod scan;
pub mod score;
pub mod space;

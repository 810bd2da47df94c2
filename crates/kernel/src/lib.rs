//! The grid kernel of gridlock: boards, moves, plans, the reader, the edge peel and the exact solvers.
//!
//! **This crate is internal.** Anything in it may change in any release; the `gridlock` crate has
//! the stable interface. It is `no_std`, and so is its one dependency, so that the timed program can
//! use it without a C library.
//!
//! The short hand-in is made from the planner of a tile, which must therefore build with Rust 1.75.
//! `cfg(not(short))` marks what that hand-in leaves out.
#![no_std]

extern crate alloc;

pub mod beam;
pub mod board;
pub mod checked;
pub mod effort;
pub mod error;
pub mod exact;
pub mod lanes;
pub mod moves;
mod outline;
pub mod peel;
pub mod plan;
pub mod planner;
pub mod read;
pub mod settings;
pub mod step;
mod swaps;
pub mod symmetry;
pub mod text;

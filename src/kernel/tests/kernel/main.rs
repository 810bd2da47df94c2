//! The kernel's fast paths against naive ones. Every property test is seeded.

mod moves;
mod naive;
mod peel;
mod queue;
mod reader;

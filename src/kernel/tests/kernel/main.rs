//! The kernel's fast paths against naive ones. Every property test is seeded.

mod moves;
mod naive;
mod peel;
mod planner;
mod queue;
mod reader;
mod wide;

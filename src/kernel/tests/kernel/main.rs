//! The kernel's fast paths against naive ones. Every property test is seeded.

mod labels;
mod moves;
mod naive;
mod peel;
mod planner;
mod queue;
mod reader;
mod tables;
mod wide;

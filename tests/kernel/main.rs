//! The kernel's fast paths against naive ones. Every property test is seeded.

mod answers;
mod code;
mod exact;
mod forms;
mod labelled;
mod labels;
mod lanes;
mod large;
mod moves;
mod naive;
mod planner;
mod queue;
mod reader;
mod sheets;
mod tables;
mod tile;

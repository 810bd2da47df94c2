//! The process's own files, streams and signals.

pub mod files;
pub mod output;
pub mod private;
pub mod progress;
pub mod signals;
pub mod streams;

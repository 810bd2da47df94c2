//! The process's own files, streams and signals.

pub mod files;
pub mod json;
#[cfg(target_os = "linux")]
pub mod linux;
pub mod output;
pub mod paths;
pub mod plans;
pub mod private;
pub mod progress;
pub mod signals;
#[cfg(unix)]
pub mod start;
pub mod streams;

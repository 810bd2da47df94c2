//! The process's own files, streams and signals.

pub mod files;
#[cfg(target_os = "linux")]
pub mod linux;
pub mod output;
pub mod paths;
pub mod private;
pub mod progress;
pub mod signals;
#[cfg(unix)]
pub mod start;
pub mod streams;

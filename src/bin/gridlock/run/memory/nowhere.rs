//! Only Linux tells the memory of a process while it runs. Elsewhere, its peak counts when it ends.

use std::fs::File;
use std::path::PathBuf;

pub fn forget_own_peak() -> u64 {
    0
}

pub struct Gauge {
    pub limit: u64,
}

impl Gauge {
    pub fn new(limit: u64, _: &[PathBuf], _: &File) -> Self {
        Self { limit }
    }

    pub fn excess(&self) -> Option<u64> {
        None
    }
}

//! Only Linux can confine an entry.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::solver::Solver;

pub enum Confinement {}

impl Confinement {
    pub fn new(_: &[Solver], _: &[PathBuf], _: &Path, _: &[PathBuf]) -> Result<Self> {
        bail!("that takes Linux")
    }

    pub fn enter(&self, _: &str, _: &Path) -> Result<()> {
        match *self {}
    }
}

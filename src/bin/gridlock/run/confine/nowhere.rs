//! Only Linux can confine an entry.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::entry::Entry;
use super::secrets::Secrets;

pub fn check_support() -> Result<()> {
    bail!("that takes Linux")
}

pub enum Confinement {}

impl Confinement {
    pub fn new(_: &[Entry], _: &Secrets) -> Result<Self> {
        bail!("confining an entry takes Linux")
    }

    pub fn enter(&self, _: &Entry, _: &[PathBuf]) -> Result<Option<Supervisor>> {
        match *self {}
    }
}

pub enum Supervisor {}

impl Supervisor {
    pub fn serve(self) {}
}

//! Only Linux can confine an entry.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

use super::entry::Entry;
use super::secrets::Secrets;

pub fn check_support() -> Result<()> {
    bail!("that takes Linux")
}

pub fn prepare(_: &[Entry], _: &Secrets, _: &Path) -> Result<HashMap<String, Confinement>> {
    bail!("confining an entry takes Linux")
}

pub enum Confinement {}

impl Confinement {
    pub fn entry(&self) -> &Entry {
        match *self {}
    }

    pub fn build_folders(&self) -> Vec<PathBuf> {
        match *self {}
    }

    pub fn set_variables(&self, _: &mut Command, _: &Path, _: &Path) {}

    pub fn enter(&self, _: &[PathBuf]) -> Result<Option<Supervisor>> {
        match *self {}
    }
}

pub enum Supervisor {}

impl Supervisor {
    pub fn serve(self) {}
}

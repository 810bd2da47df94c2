//! Many cases, from a range of seeds or from a folder, which `bench` and `eval` share.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::files;
use super::flags::{self, ShapeFlags};
use crate::Case;
use crate::contest::stopwatch::NamedCase;
use crate::generate::Shape;

#[derive(clap::Args)]
pub struct CasesFlags {
    /// A folder of cases
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["seeds", "size", "ones"])]
    cases: Option<PathBuf>,
    /// The seeds of random cases, both ends included
    #[arg(long, value_name = "A..B", default_value = "1..100", value_parser = flags::seeds)]
    seeds: RangeInclusive<u64>,
    #[command(flatten)]
    shape: ShapeFlags,
}

/// Cases by their numbers, from 0. There is at least one.
pub enum Cases {
    Seeds(Shape, RangeInclusive<u64>),
    Files(Vec<PathBuf>),
}

impl CasesFlags {
    pub fn list(&self) -> Result<Cases> {
        let Some(folder) = &self.cases else {
            return Ok(Cases::Seeds(self.shape.shape()?, self.seeds.clone()));
        };
        let paths = files::cases_in(folder)?;
        ensure!(!paths.is_empty(), "the folder has no cases");
        Ok(Cases::Files(paths))
    }
}

impl Cases {
    pub fn count(&self) -> usize {
        match self {
            Self::Seeds(_, seeds) => (seeds.end() - seeds.start()) as usize + 1,
            Self::Files(paths) => paths.len(),
        }
    }

    pub fn paths(&self) -> &[PathBuf] {
        if let Self::Files(paths) = self { paths } else { &[] }
    }

    /// A file's name, or the shape and seed that `gridlock gen` takes.
    pub fn name(&self, number: usize) -> String {
        match self {
            Self::Seeds(Shape { size, ones }, seeds) => {
                format!("size {size} ones {ones} seed {}", seeds.start() + number as u64)
            }
            Self::Files(paths) => files::file_name(&paths[number]),
        }
    }

    pub fn case(&self, number: usize) -> Result<Case> {
        match self {
            Self::Seeds(Shape { size, ones }, seeds) => {
                Ok(Case::random(*size, *ones, seeds.start() + number as u64)?)
            }
            Self::Files(paths) => files::read_case(&paths[number], None),
        }
    }

    pub fn named(&self, number: usize) -> Result<NamedCase> {
        if let Some(path) = self.paths().get(number) {
            return files::named_case(path, files::read(path, "a case")?);
        }
        let case = self.case(number)?;
        Ok(NamedCase { name: self.name(number), text: case.to_string().into(), case, path: None })
    }

    /// What a report must say of random cases.
    pub fn caveat(&self) -> Option<&'static str> {
        self.paths().is_empty().then_some("the cases are random stand-ins, not the judge's file")
    }
}

//! Many cases, from a range of seeds or from a folder, which `bench` and `eval` share.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::files;
use super::flags::{self, RECIPE, RecipeFlags};
use crate::Case;
use crate::contest::recipe::{Recipe, caveat};
use crate::contest::stopwatch::NamedCase;

#[derive(clap::Args)]
pub struct CasesFlags {
    /// A folder of cases
    #[arg(long, value_name = "FOLDER", conflicts_with = "seeds", conflicts_with_all = RECIPE)]
    cases: Option<PathBuf>,
    /// The seeds of random cases, both ends included
    #[arg(long, value_name = "A..B", default_value = "1..100", value_parser = flags::seeds)]
    seeds: RangeInclusive<u64>,
    #[command(flatten)]
    pub recipe: RecipeFlags,
}

/// Cases by their numbers, from 0. There is at least one.
pub enum Cases {
    Seeds(Recipe, RangeInclusive<u64>),
    Files(Vec<PathBuf>),
}

impl CasesFlags {
    pub fn list(&self) -> Result<Cases> {
        let Some(folder) = &self.cases else {
            return Ok(Cases::Seeds(self.recipe.recipe()?, self.seeds.clone()));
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
            Self::Seeds(recipe, seeds) => recipe.name(seeds.start() + number as u64),
            Self::Files(paths) => files::file_name(&paths[number]),
        }
    }

    pub fn case(&self, number: usize) -> Result<Case> {
        match self {
            Self::Seeds(recipe, seeds) => Ok(recipe.draw(seeds.start() + number as u64)?),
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

    /// The family of drawn cases, or `file`.
    pub fn family(&self) -> String {
        if let Self::Seeds(recipe, _) = self { recipe.family() } else { "file".to_owned() }
    }

    pub fn caveat(&self) -> Option<String> {
        self.paths().is_empty().then(|| caveat(&self.family()))
    }
}

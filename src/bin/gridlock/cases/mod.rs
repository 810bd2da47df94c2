//! Cases for the commands that take many: drawn stand-ins, or the files of a folder.

pub mod copies;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gridlock::generate::Shape;
use gridlock::{Board, Case, Family, Seed};
use serde::{Deserialize, Serialize};

use crate::hashes::Algorithm;
use crate::system::files;
use copies::Copies;

/// What tells a case from others in kept runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CaseId {
    /// A file's name, or the shape and seed that `gridlock gen` takes.
    #[serde(rename = "case")]
    pub name: String,
    #[serde(rename = "case_md5")]
    pub md5: String,
    /// How the case was drawn, except for the seed. A case from a file has no recipe.
    pub recipe: Option<String>,
}

/// A case under its name, with the text that solvers are given.
pub struct NamedCase {
    pub name: String,
    pub case: Case,
    pub text: Vec<u8>,
    /// The case's file, if it has one that can be read again.
    pub path: Option<PathBuf>,
}

impl NamedCase {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(files::file_name(path), path, files::read(path, "a case")?)
    }

    pub fn parse(name: String, path: &Path, text: Vec<u8>) -> Result<Self> {
        let is_a_file =
            |own: &PathBuf| !files::is_stdin(path) && own.is_file() && !own.starts_with("/dev");
        let own = std::path::absolute(path).ok().filter(is_a_file);
        Ok(Self { name, case: files::parse_case(path, &text)?, text, path: own })
    }

    pub fn drawn(name: String, case: Case) -> Self {
        Self { name, text: case.to_string().into(), case, path: None }
    }
}

/// How the target of a drawn case is made. The start is always random.
#[derive(Clone)]
pub enum Target {
    Family(Family),
    Given(Board),
    /// The start after this many random moves.
    Scrambled(u32),
}

#[derive(Clone)]
pub struct Recipe {
    pub shape: Shape,
    pub target: Target,
}

impl Recipe {
    pub fn draw(&self, seed: impl Into<Seed>) -> Result<Case> {
        let Shape { size, ones } = self.shape;
        Ok(match &self.target {
            &Target::Family(family) => Case::of_family(family, size, ones, seed)?,
            Target::Given(target) => Case::for_target(target.clone(), seed),
            &Target::Scrambled(moves) => Case::scrambled(size, ones, moves as usize, seed)?.0,
        })
    }

    /// The family's name, `scramble K`, or `target` and a digest of the board.
    pub fn family(&self) -> String {
        match &self.target {
            Target::Family(family) => family.name().to_owned(),
            Target::Given(target) => {
                format!("target {:.8}", Algorithm::Md5.hex(target.to_string()))
            }
            Target::Scrambled(moves) => format!("scramble {moves}"),
        }
    }

    /// The flags that `gridlock gen` takes for this recipe, without their dashes.
    fn name(&self) -> String {
        let family = match self.target {
            Target::Family(Family::Random) => String::new(),
            Target::Family(family) => format!(" family {}", family.name()),
            _ => format!(" {}", self.family()),
        };
        format!("size {} ones {}{family}", self.shape.size, self.shape.ones)
    }
}

/// A seed of 256 bits from the system, so that no search of seeds can find its case.
pub fn fresh_seed() -> Result<Seed> {
    let mut key = [0; 32];
    getrandom::fill(&mut key).ok().context("cannot get entropy from the system")?;
    Ok(key.into())
}

/// What `--cases` names: a folder with its cases in the order of their names, or one case with its folder.
pub fn listed(given: &Path) -> Result<(PathBuf, Vec<PathBuf>)> {
    if given.is_file() {
        return Ok((given.parent().unwrap_or(given).to_owned(), vec![given.to_owned()]));
    }
    let paths = files::cases_in(given)?;
    ensure!(!paths.is_empty(), "the folder has no cases");
    Ok((given.to_owned(), paths))
}

/// A list of at least one case. The cases are numbered from 0.
#[derive(Clone)]
pub enum Cases {
    Seeds(Recipe, RangeInclusive<u64>),
    /// The cases of a folder, and the files there that are `copies` of them.
    Files {
        folder: PathBuf,
        paths: Vec<PathBuf>,
        copies: Vec<PathBuf>,
    },
}

impl Cases {
    /// The cases that `--cases` names, in counting order and with each lock once.
    pub fn from_files(given: &Path) -> Result<Self> {
        let (folder, mut all) = listed(given)?;
        alphanumeric_sort::sort_path_slice(&mut all);
        let (mut paths, mut copies, mut seen) = (Vec::new(), Vec::new(), Copies::default());
        for path in all {
            let case = Case::read(files::read(&path, "a case")?).context(files::name(&path))?;
            if seen.is_new(&files::name_in(&folder, &path), &case) {
                paths.push(path);
            } else {
                copies.push(path);
            }
        }
        seen.note_left_out();
        Ok(Self::Files { folder, paths, copies })
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Seeds(_, seeds) => (seeds.end() - seeds.start()) as usize + 1,
            Self::Files { paths, .. } => paths.len(),
        }
    }

    pub fn paths(&self) -> &[PathBuf] {
        if let Self::Files { paths, .. } = self { paths } else { &[] }
    }

    /// Every file that was read, which no output may replace.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let Self::Files { paths, copies, .. } = self else { return Vec::new() };
        [&paths[..], copies].concat()
    }

    /// A file's name, or the shape and seed that `gridlock gen` takes.
    pub fn name(&self, number: usize) -> String {
        match self {
            Self::Seeds(recipe, seeds) => {
                format!("{} seed {}", recipe.name(), seeds.start() + number as u64)
            }
            Self::Files { folder, paths, .. } => files::name_in(folder, &paths[number]),
        }
    }

    pub fn case(&self, number: usize) -> Result<Case> {
        match self {
            Self::Seeds(recipe, seeds) => recipe.draw(seeds.start() + number as u64),
            Self::Files { paths, .. } => files::read_case(&paths[number], None),
        }
    }

    pub fn named(&self, number: usize) -> Result<NamedCase> {
        match self.paths().get(number) {
            Some(path) => Ok(NamedCase { name: self.name(number), ..NamedCase::read(path)? }),
            None => Ok(NamedCase::drawn(self.name(number), self.case(number)?)),
        }
    }

    /// The identity of one of these cases.
    pub fn id(&self, case: &NamedCase) -> CaseId {
        let recipe = match self {
            Self::Seeds(recipe, _) => Some(recipe.name()),
            Self::Files { .. } => None,
        };
        CaseId { name: case.name.clone(), md5: Algorithm::Md5.hex(&case.text), recipe }
    }

    /// The family of drawn cases, or `file`.
    pub fn family(&self) -> String {
        if let Self::Seeds(recipe, _) = self { recipe.family() } else { "file".to_owned() }
    }

    /// What every report on drawn cases must say.
    pub fn caveat(&self) -> Option<String> {
        let caveat = format!(
            "the cases are stand-ins of the family `{}`, not the judge's file",
            self.family()
        );
        self.paths().is_empty().then_some(caveat)
    }
}

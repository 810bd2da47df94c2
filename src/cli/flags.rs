//! Flags that several commands share, and the parsers of their values.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use gridlock_kernel::board::MAX_SIZE;

use super::files;
use crate::contest::recipe::{Recipe, Target};
use crate::contest::trials::Trials;
use crate::generate::{FAMILIES, Shape};
use crate::search::{DEFAULT_MEMORY, LONGEST_TIME};
use crate::{Case, Family, Heuristics};

/// A number with `us`, `ms`, `s` or `m`. Only 0 may go without.
pub fn duration(text: &str) -> Result<Duration, String> {
    let parsed = humantime::parse_duration(&text.to_lowercase());
    let duration = parsed
        .map_err(|error| format!("{error}; give a duration such as 500us, 10ms, 1.5s or 2m"))?;
    if duration <= LONGEST_TIME {
        Ok(duration)
    } else {
        Err("a duration is at most a year".to_owned())
    }
}

/// Bytes, or a number with a unit. `K`, `KB` and `KiB` are all 1,024, and so on.
pub fn bytes(text: &str) -> Result<usize, String> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power = ["", "k", "m", "g", "t"]
        .iter()
        .position(|prefix| matches!(unit.strip_prefix(prefix), Some("" | "b" | "ib")));
    let size = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(power)
        .map(|(number, power)| number * 1024f64.powi(power as i32));
    size.filter(|&size| size >= 1.0)
        .map(|size| size as usize)
        .ok_or("give a size such as 512MiB or 2GiB".to_owned())
}

pub fn positive<T: std::str::FromStr + PartialOrd + From<u8>>(text: &str) -> Result<T, String> {
    text.parse()
        .ok()
        .filter(|count| *count >= T::from(1))
        .ok_or("give a whole number, 1 or more".to_owned())
}

/// The file of a case, and perhaps that of its target.
#[derive(Args)]
pub struct CaseFlags {
    /// The case; `-` is standard input
    #[arg(default_value = "-")]
    pub case: PathBuf,
    /// Read the target from this file, and only the start from CASE
    #[arg(long, value_name = "FILE")]
    pub target: Option<PathBuf>,
}

impl CaseFlags {
    pub fn read(&self) -> Result<Case> {
        files::read_case(&self.case, self.target.as_deref())
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.case).chain(&self.target)
    }
}

/// The flags that a folder of cases rules out.
pub const RECIPE: [&str; 5] = ["size", "ones", "family", "target", "scramble"];

/// How cases are drawn. The start is always random.
#[derive(Args)]
pub struct RecipeFlags {
    /// The side of the boards [default: 16]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=MAX_SIZE as i64))]
    size: Option<u16>,
    /// The 1s on each board [default: a quarter of the cells]
    #[arg(long, value_name = "N")]
    ones: Option<usize>,
    /// The kind of target: random, block (a solid rectangle), blobs (round patches), tiling (a repeated motif), or designed (any of those three)
    #[arg(long, value_name = "F", default_value = "random", value_parser = family)]
    family: Family,
    /// Take the target from this file, and draw only the start
    #[arg(long, value_name = "FILE", conflicts_with = "family")]
    pub target: Option<PathBuf>,
    /// Make the target from the start by this many random moves
    #[arg(long, value_name = "K", conflicts_with_all = ["family", "target"], value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    scramble: Option<u32>,
}

fn family(text: &str) -> Result<Family, String> {
    let found = FAMILIES.into_iter().find(|family| family.name().eq_ignore_ascii_case(text));
    found.ok_or_else(|| format!("give one of {}", FAMILIES.map(Family::name).join(", ")))
}

impl RecipeFlags {
    pub fn recipe(&self) -> Result<Recipe> {
        let size = self.size.map(usize::from);
        if let Some(path) = &self.target {
            let board = files::read_board(path)?;
            let shape = Shape { size: board.size(), ones: board.0.ones() };
            ensure!(
                shape
                    == Shape {
                        size: size.unwrap_or(shape.size),
                        ones: self.ones.unwrap_or(shape.ones)
                    },
                "the target has size {} and {} ones; leave out --size and --ones",
                shape.size,
                shape.ones
            );
            return Ok(Recipe { shape, target: Target::Given(board) });
        }
        let size = size.unwrap_or(16);
        let (cells, ones) = (size * size, self.ones.unwrap_or(size * size / 4));
        ensure!(ones <= cells, "--ones {ones} does not fit a {size}x{size} board of {cells} cells");
        let target = self.scramble.map_or(Target::Family(self.family), Target::Scrambled);
        Ok(Recipe { shape: Shape { size, ones }, target })
    }
}

pub fn read_config(path: Option<&Path>) -> Result<Heuristics> {
    path.map_or(Ok(Heuristics::default()), |path| {
        Heuristics::read(files::read(path, "a config")?).with_context(|| files::name(path))
    })
}

/// So many seeds, both ends included.
pub fn seeds(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text
        .split_once("..=")
        .or(text.split_once(".."))
        .or(text.split_once('-'))
        .unwrap_or((text, text));
    let range = first.parse().ok().zip(last.parse().ok()).map(|(first, last)| first..=last);
    range
        .filter(|range: &RangeInclusive<u64>| {
            !range.is_empty() && range.end() - range.start() < 1 << 32
        })
        .ok_or("give a range such as 1..100, of at most 2^32 seeds".to_owned())
}

/// What a search or a set of trials may use.
#[derive(Args, Clone)]
pub struct ResourceFlags {
    /// The most workers [default: one a core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The most memory that searching may use, leaving out the program itself (about 4 MiB), the case and the plan [default: 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    memory: Option<usize>,
}

impl ResourceFlags {
    pub fn memory(&self) -> usize {
        self.memory.unwrap_or(DEFAULT_MEMORY)
    }

    /// Workers for trials: as many as were asked for, or else at most the usual.
    pub fn trials(&self, usual: usize) -> Result<Trials> {
        Trials::new(self.threads.map_or(usual, usize::from), self.memory())
    }
}

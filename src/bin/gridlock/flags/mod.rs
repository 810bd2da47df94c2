//! Flags that several commands share, and the parsers of their values.

pub mod answer;
pub mod runs;
pub mod search;
pub mod solvers;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use gridlock::generate::FAMILIES;
use gridlock::generate::Shape;
use gridlock::search::{DEFAULT_MEMORY, LONGEST_TIME};
use gridlock::{Case, Family};
use gridlock_kernel::board::MAX_SIZE;
use gridlock_kernel::effort::ASSUMED_OVERHEAD;
use gridlock_kernel::exact::sudoku::BoxShape;

use crate::cases::{Cases, Recipe, Target};
use crate::report::export::Format;
use crate::system::files;
use crate::trials::Trials;

pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let zero = if text.starts_with('.') { "0" } else { "" };
    let duration = humantime::parse_duration(&format!("{zero}{}", text.to_lowercase()));
    duration
        .ok()
        .filter(|&duration| duration <= LONGEST_TIME)
        .ok_or("give a duration such as 500us, 2ms or 1.5s, of at most a year")
}

/// Parses a count of bytes, or a number with a unit. `K`, `KB` and `KiB` are all 1,024, and so on.
pub fn bytes(text: &str) -> Result<usize, String> {
    // The parser takes no sign and no tab, and needs a digit before a point, as in `0.5G`.
    let text = text.trim().trim_start_matches('+').replace(char::is_whitespace, " ");
    match parse_size::Config::new().with_binary().parse_size(format!("0{text}")) {
        Ok(size @ 1..) => Ok(size.try_into().unwrap_or(usize::MAX)),
        Err(parse_size::Error::PosOverflow) => Ok(usize::MAX),
        _ => Err("give a size such as 512MiB or 2GiB".to_owned()),
    }
}

pub fn positive<T: std::str::FromStr + PartialOrd + From<u8>>(text: &str) -> Result<T, String> {
    text.parse()
        .ok()
        .filter(|count| *count >= T::from(1))
        .ok_or("give a whole number, 1 or more".to_owned())
}

/// The rows and columns of a sudoku's box, such as `2x3`.
pub fn box_shape(text: &str) -> Result<(usize, usize), String> {
    let (height, width) =
        text.split_once(['x', 'X', '×']).ok_or("give rows and columns, such as 2x3")?;
    Ok((positive(height)?, positive(width)?))
}

/// Refuses a `--box`, or the lack of one, that does not suit a sudoku of this size.
pub fn check_boxes(size: usize, boxes: Option<(usize, usize)>) -> Result<()> {
    BoxShape::of(size, boxes).map(drop).map_err(|error| anyhow::anyhow!("{error} (--box)"))
}

/// The file of a case, and perhaps that of its target.
#[derive(Args, Default)]
pub struct CaseFlags {
    /// The case; `-` is standard input
    #[arg(default_value = "-")]
    pub case: PathBuf,
    /// Read the target from this file, which holds a board or a whole case, and only the start from CASE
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
#[derive(Args, Clone)]
pub struct RecipeFlags {
    /// The side of the boards [default: 16]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=MAX_SIZE as i64))]
    pub size: Option<u16>,
    /// The 1s on each board [default: a quarter of the cells]
    #[arg(long, value_name = "N")]
    ones: Option<usize>,
    /// The kind of target: random, block (a solid rectangle), blobs (round patches), tiling (a repeated motif), designed (any of those three), or mixed (any of the four) [default: random, but mixed in `tune`]
    #[arg(long, value_name = "F", value_parser = family)]
    pub family: Option<Family>,
    /// Take the target from this file, which holds a board or a whole case, and draw only the start
    #[arg(long, value_name = "FILE", conflicts_with = "family")]
    pub target: Option<PathBuf>,
    /// Make the target from the start by this many random moves
    #[arg(long, value_name = "K", conflicts_with_all = ["family", "target"], value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    scramble: Option<u32>,
}

pub fn family(text: &str) -> Result<Family, String> {
    let found = FAMILIES.into_iter().find(|family| family.name().eq_ignore_ascii_case(text));
    found.ok_or_else(|| format!("give one of {}", FAMILIES.map(Family::name).join(", ")))
}

impl RecipeFlags {
    /// Whether no flag has chosen the targets.
    pub fn is_plain(&self) -> bool {
        self.family.is_none() && self.target.is_none() && self.scramble.is_none()
    }

    pub fn recipe(&self) -> Result<Recipe> {
        let size = self.size.map(usize::from);
        if let Some(path) = &self.target {
            let board = files::read_lone_target(path)?.board;
            let shape @ Shape { size: side, ones } = Shape::of(&board);
            let agrees = size.unwrap_or(side) == side && self.ones.unwrap_or(ones) == ones;
            ensure!(
                agrees,
                "the target has size {side} and {ones} ones; leave out --size and --ones"
            );
            return Ok(Recipe { shape, target: Target::Given(board) });
        }
        let size = size.unwrap_or(16);
        let (cells, ones) = (size * size, self.ones.unwrap_or(size * size / 4));
        ensure!(ones <= cells, "--ones {ones} does not fit a {size}x{size} board of {cells} cells");
        let target = self
            .scramble
            .map_or(Target::Family(self.family.unwrap_or_default()), Target::Scrambled);
        Ok(Recipe { shape: Shape { size, ones }, target })
    }
}

/// A folder of cases, or how to draw some.
#[derive(Args, Clone)]
pub struct SourceFlags {
    /// Take the cases from this folder, or this one case [default: draw stand-ins]
    #[arg(long, value_name = "FOLDER", conflicts_with_all = RECIPE)]
    pub cases: Option<PathBuf>,
    #[command(flatten)]
    pub recipe: RecipeFlags,
}

#[derive(Args, Clone)]
pub struct CasesFlags {
    #[command(flatten)]
    pub source: SourceFlags,
    /// The seeds of the cases to draw, both ends included
    #[arg(long, value_name = "A..B", default_value = "1..100", value_parser = seeds, conflicts_with = "cases")]
    seeds: RangeInclusive<u64>,
}

impl CasesFlags {
    pub fn list(&self) -> Result<Cases> {
        match &self.source.cases {
            Some(given) => Cases::from_files(given),
            None => Ok(Cases::Seeds(self.source.recipe.recipe()?, self.seeds.clone())),
        }
    }
}

#[derive(Args, Clone, Copy, Default)]
pub struct OverheadFlag {
    /// What the judge's clock adds to the time that the process takes [default: an effort or a predicted score assumes 2ms, and a measured time has nothing added]
    #[arg(long, value_name = "D", value_parser = duration)]
    pub overhead: Option<Duration>,
}

impl OverheadFlag {
    /// The overhead that an effort is chosen for, and that a predicted score counts.
    pub fn assumed(self) -> Duration {
        self.overhead.unwrap_or(ASSUMED_OVERHEAD)
    }
}

#[derive(Args, Clone, Copy)]
pub struct FormatFlags {
    /// How to print the result
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Print one JSON object, as `--format json` does
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

impl FormatFlags {
    pub fn given(self) -> Option<Format> {
        if self.json { Some(Format::Json) } else { self.format }
    }

    pub fn format(self) -> Format {
        self.given().unwrap_or_default()
    }
}

/// A range of seeds, both ends included.
fn seeds(text: &str) -> Result<RangeInclusive<u64>, String> {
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
#[derive(Args, Clone, Default)]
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

    pub fn trials(&self) -> Result<Trials> {
        Trials::new(self.threads.map_or(usize::MAX, usize::from), self.memory())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_size_has_many_spellings() {
        let spellings =
            "1536|1536b|+1536|1.5k|1.5KB|1.5KiB| 1.5 kib |1.5\tK|1536.|.00146484375M|1536.2 B";
        for text in spellings.split('|') {
            assert_eq!(super::bytes(text), Ok(1536), "{text}");
        }
        assert_eq!(super::bytes("2T"), Ok(2 << 40));
        assert_eq!(super::bytes("99999999999999T"), Ok(usize::MAX));
        for text in ["", "0", "-1", "k", "1 parsec"] {
            assert!(super::bytes(text).is_err(), "{text}");
        }
    }
}

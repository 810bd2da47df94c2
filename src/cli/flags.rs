//! Flags that several commands share, and the parsers of their values.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Arg, ArgMatches, Args, FromArgMatches};
use gridlock_kernel::board::MAX_SIZE;
use gridlock_kernel::case::Case;
use gridlock_kernel::heuristics::{Heuristics, SETTINGS};

use super::files;
use crate::generate::Shape;
use crate::search::{LONGEST_TIME, config};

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

#[derive(Args)]
pub struct ShapeFlags {
    /// The side of the boards
    #[arg(long, default_value_t = 16, value_parser = clap::value_parser!(u16).range(1..=MAX_SIZE as i64))]
    size: u16,
    /// The 1s on each board [default: a quarter of the cells]
    #[arg(long, value_name = "N")]
    ones: Option<usize>,
}

impl ShapeFlags {
    pub fn shape(&self) -> Result<Shape> {
        let size = usize::from(self.size);
        let ones = self.ones.unwrap_or(size * size / 4);
        ensure!(
            ones <= size * size,
            "--ones {ones} does not fit a {size}x{size} board, which has {} cells",
            size * size
        );
        Ok(Shape { size, ones })
    }
}

pub fn read_config(path: Option<&Path>) -> Result<Heuristics> {
    path.map_or(Ok(Heuristics::DEFAULT), |path| {
        config::read(&files::read(path, "a config")?).with_context(|| files::name(path))
    })
}

/// A flag for each row of the table of heuristics.
pub struct HeuristicFlags([Option<i32>; SETTINGS.len()]);

impl HeuristicFlags {
    pub const NONE: Self = Self([None; SETTINGS.len()]);

    pub fn over(&self, base: Heuristics) -> Heuristics {
        Heuristics::from_values(std::array::from_fn(|index| {
            self.0[index].unwrap_or(base.values()[index])
        }))
    }
}

impl Args for HeuristicFlags {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(SETTINGS.iter().map(|setting| {
            Arg::new(setting.name)
                .long(config::key(setting))
                .value_name("N")
                .allow_negative_numbers(true)
                .value_parser(|text: &str| config::value(setting, text))
                .help(format!(
                    "{} [{} to {}; default: {}]",
                    setting.help, setting.min, setting.max, setting.default
                ))
                .help_heading("Heuristics")
        }))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for HeuristicFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(SETTINGS.each_ref().map(|setting| matches.get_one(setting.name).copied())))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

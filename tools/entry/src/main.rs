//! Prints the timed program in a form that a judge takes: one Rust file, or a whole post.

#[cfg(test)]
extern crate alloc;

mod long;
mod post;
mod short;
#[cfg(test)]
mod tests;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use gridlock::Heuristics;
use gridlock::config::{NARROW, Values};
use gridlock::search::LONGEST_TIME;
use gridlock_kernel::effort::ASSUMED_OVERHEAD;
use lexopt::Arg::{Long, Short};

const HELP: &str = "\
Prints the timed program as one Rust file, whose first line has the command that builds it.

usage: scripts/entry.sh [--short | --answer [--source URL]] [--config FILE] [--overhead D]

  --short        a hand-in that fits a post, and builds with Rust 1.75
  --answer       the whole post in Markdown, with that hand-in in it
  --source URL   a link to the readable source, for the post
  --config FILE  changes to the settings of judge.toml
  --overhead D   what the judge's clock adds to every run; 2ms unless given
";

/// What is compiled into a hand-in.
struct Tuning {
    values: Values,
    overhead: Duration,
}

/// A file of the project.
fn project(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn source(path: impl AsRef<Path>) -> Result<String> {
    let path = project(path);
    fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))
}

fn output() -> Result<String> {
    let (mut is_short, mut is_answer) = (false, false);
    let (mut config, mut overhead) = (Heuristics::default(), ASSUMED_OVERHEAD);
    let mut link = None;
    let mut parser = lexopt::Parser::from_env();
    while let Some(argument) = parser.next()? {
        match argument {
            Long("short") => is_short = true,
            Long("answer") => is_answer = true,
            Long("source") => link = Some(parser.value()?.to_string_lossy().into_owned()),
            Long("config") => {
                let path = PathBuf::from(parser.value()?);
                let read = || anyhow::Ok(Heuristics::read(fs::read(&path)?)?);
                config = read().with_context(|| path.display().to_string())?;
            }
            Long("overhead") => {
                overhead = humantime::parse_duration(&parser.value()?.to_string_lossy())
                    .context("--overhead")?
                    .min(LONGEST_TIME)
            }
            Long("help") | Short('h') => return Ok(HELP.into()),
            _ => return Err(argument.unexpected()).context("see scripts/entry.sh --help"),
        }
    }
    ensure!(is_answer || link.is_none(), "--source is for the post; give --answer too");
    let tuning = Tuning { values: config.over(NARROW), overhead };
    match (is_answer, is_short) {
        (true, _) => post::post(&tuning, link.as_deref()),
        (_, true) => short::entry(&tuning, post::ROOM),
        _ => long::entry(&tuning),
    }
}

fn main() -> ExitCode {
    let printed = output().and_then(|text| match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => Ok(result?),
    });
    printed.map_or_else(
        |error| {
            eprintln!("entry.sh: {error:#}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}

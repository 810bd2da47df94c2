//! The timed program's command line.

use core::time::Duration;

use gridlock_kernel::effort::ASSUMED_OVERHEAD;

use crate::duration::duration;
use crate::system::{self, Argument};

const HELP: &str = "\
Prints a plan that opens a lock, and nothing else. This is the program that a judge times.

usage: gridlock-judge [--overhead D] [CASE]

  CASE           a file with the start and the target; standard input if it is - or left out
  --overhead D   what the judge's clock adds to every run, 2ms unless given; a slower clock buys a wider search

`gridlock solve` has the other flags.
";
const NOT_A_DURATION: &str = "give a duration such as 500us, 2ms or 1.5s, of at most a year";
const VERSION: &str = concat!("gridlock-judge ", env!("CARGO_PKG_VERSION"), "\n");

pub struct Arguments {
    pub overhead: Duration,
    /// The case's file, or `None` for standard input.
    pub file: Option<Argument>,
}

/// Why there is no case to plan for.
pub enum Stop {
    Answer(&'static str),
    Refusal(&'static str),
}

impl Arguments {
    #[inline(always)]
    pub fn parse(mut words: impl Iterator<Item = Argument>) -> Result<Self, Stop> {
        const USAGE: Stop = Stop::Refusal(
            "usage: gridlock-judge [--overhead D] [CASE]; `gridlock solve` has the other flags",
        );
        let (mut parsed, mut has_case) = (Self { overhead: ASSUMED_OVERHEAD, file: None }, false);
        while let Some(word) = words.next() {
            let text = system::bytes(&word);
            if let Some(rest) = text.strip_prefix(b"--overhead") {
                let next = if rest.is_empty() { words.next() } else { None };
                let value = match rest {
                    [] => next.as_ref().map_or(rest, system::bytes),
                    [b'=', value @ ..] => value,
                    _ => return Err(USAGE),
                };
                parsed.overhead = duration(value).ok_or(Stop::Refusal(NOT_A_DURATION))?;
            } else if matches!(text, [b'-', _, ..]) {
                return Err(match text {
                    b"--help" | b"-h" => Stop::Answer(HELP),
                    b"--version" | b"-V" => Stop::Answer(VERSION),
                    _ => USAGE,
                });
            } else if core::mem::replace(&mut has_case, true) {
                return Err(USAGE);
            } else if text != b"-" {
                parsed.file = Some(word);
            }
        }
        Ok(parsed)
    }
}

//! The timed program's command line.

use core::time::Duration;

use crate::system::{self, Argument};

pub struct Arguments {
    pub overhead: Duration,
    /// `None` is standard input.
    pub file: Option<Argument>,
}

impl Arguments {
    /// `Err` says what is wrong.
    #[inline(always)]
    pub fn parse(
        mut words: impl Iterator<Item = Argument>,
        overhead: &str,
    ) -> Result<Self, &'static str> {
        const USAGE: &str =
            "usage: gridlock-judge [--overhead D] [CASE]; `gridlock solve` has the other flags";
        const NOT_A_DURATION: &str =
            "--overhead takes a duration such as 500us, 2ms or 1.5s, of at most a year";
        let overhead = duration(overhead.as_bytes()).ok_or(NOT_A_DURATION)?;
        let (mut parsed, mut has_case) = (Self { overhead, file: None }, false);
        while let Some(word) = words.next() {
            let text = system::bytes(&word);
            if let Some(rest) = text.strip_prefix(b"--overhead") {
                let overhead = match rest {
                    [] => words.next().and_then(|value| duration(system::bytes(&value))),
                    [b'=', value @ ..] => duration(value),
                    _ => return Err(USAGE),
                };
                parsed.overhead = overhead.ok_or(NOT_A_DURATION)?;
            } else if core::mem::replace(&mut has_case, true) || matches!(text, [b'-', _, ..]) {
                return Err(USAGE);
            } else if text != b"-" {
                parsed.file = Some(word);
            }
        }
        Ok(parsed)
    }
}

/// A decimal number with `us`, `ms`, `s` or `m`. Only 0 may go without.
#[inline(always)]
fn duration(text: &[u8]) -> Option<Duration> {
    const YEAR: u64 = 366 * 24 * 3600 * 1_000_000;
    let (number, unit) =
        text.split_at(text.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count());
    let mut unit_micros: u64 = match unit.trim_ascii() {
        [] if number == b"0" => 0,
        [b'u' | b'U', b's' | b'S'] | [0xC2, 0xB5, b's'] => 1,
        [b'm' | b'M', b's' | b'S'] => 1000,
        [b's' | b'S'] => 1_000_000,
        [b'm' | b'M'] => 60_000_000,
        _ => return None,
    };
    let (mut micros, mut is_past_the_point) = (0u64, false);
    for &byte in number {
        if byte == b'.' {
            (!core::mem::replace(&mut is_past_the_point, true)).then_some(())?;
            continue;
        }
        if is_past_the_point {
            unit_micros /= 10;
        } else {
            micros *= 10;
        }
        micros = Some(micros + u64::from(byte - b'0') * unit_micros).filter(|&sum| sum <= YEAR)?;
    }
    number.last()?.is_ascii_digit().then(|| Duration::from_micros(micros))
}

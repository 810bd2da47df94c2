//! Durations as people type them: `2ms`, `.5s`, `1m 30s`. `humantime` needs a C library.

use core::time::Duration;

const SECOND: u64 = 1_000_000_000;
const YEAR: u64 = 366 * 86_400 * SECOND;

/// The names of each unit, and its nanoseconds.
const UNITS: [(&str, u64); 6] = [
    ("ms msec millis", 1_000_000),
    ("us µs μs usec", 1000),
    ("ns nsec nanos", 1),
    ("s sec secs second seconds", SECOND),
    ("m min mins minute minutes", 60 * SECOND),
    ("h hr hrs hour hours", 3600 * SECOND),
];

/// Parses a sum of decimal numbers with units, in either letter case. Only 0 may go without a unit.
#[inline(always)]
pub fn duration(text: &[u8]) -> Option<Duration> {
    let is_numeric = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'.') || byte.is_ascii_whitespace();
    let (mut text, mut total) = (text.trim_ascii(), 0);
    if matches!(text, [b'0']) {
        return Some(Duration::ZERO);
    }
    loop {
        let (number, rest) = text.split_at(text.iter().take_while(is_numeric).count());
        let (name, rest) = rest.split_at(rest.iter().take_while(|byte| !is_numeric(byte)).count());
        let is_named = |names: &str| {
            names.as_bytes().split(|&byte| byte == b' ').any(|one| one.eq_ignore_ascii_case(name))
        };
        let mut unit = UNITS.iter().find(|unit| is_named(unit.0))?.1;
        let (mut term, mut is_past_the_point) = (0, false);
        number.trim_ascii().last().filter(|byte| byte.is_ascii_digit())?;
        for &byte in number.iter().filter(|byte| !byte.is_ascii_whitespace()) {
            match (byte, is_past_the_point) {
                (b'.', true) => return None,
                (b'.', false) => is_past_the_point = true,
                (_, true) => unit /= 10,
                (_, false) => term *= 10,
            }
            term += u64::from(byte.saturating_sub(b'0')) * unit;
            (total + term <= YEAR).then_some(())?;
        }
        (text, total) = (rest, total + term);
        if text.is_empty() {
            return Some(Duration::from_nanos(total));
        }
    }
}

//! Bytes to text, for boards, plans and configs alike.

use alloc::borrow::Cow;
use alloc::string::String;

use super::{Fault, MAX_INPUT, ReadError};

/// Takes UTF-8 and UTF-16, with or without a byte-order mark, and anything else as Latin-1.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    if bytes.len() > MAX_INPUT {
        return Err(Fault::TooMuchInput.into());
    }
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] | rest @ [1..=0x7F, 0, ..] => utf16(rest, u16::from_le_bytes)?,
        [0xFE, 0xFF, rest @ ..] | rest @ [0, 1..=0x7F, ..] => utf16(rest, u16::from_be_bytes)?,
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => match str::from_utf8(rest) {
            Ok(text) => Cow::Borrowed(text),
            Err(_) => rest.iter().copied().map(char::from).collect(),
        },
    };
    match text.bytes().position(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
        Some(at) => Err(Fault::Control(char::from(text.as_bytes()[at])).at(&text, at)),
        None => Ok(text),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, Fault> {
    let (pairs, []) = bytes.as_chunks() else { return Err(Fault::BrokenUtf16) };
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    text.map(Cow::Owned).map_err(|_| Fault::BrokenUtf16)
}

/// The lines of a text, which LF, CRLF or CR end.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
}

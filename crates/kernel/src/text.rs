//! Users' text, for boards, plans, configs and manifests alike: from bytes, into lines, and back
//! into messages.

use alloc::borrow::Cow;
use alloc::string::String;
use core::fmt;

/// The bytes have a NUL, as UTF-16 has without its byte-order mark.
#[derive(Clone, Copy, Debug)]
pub struct NotText;

impl fmt::Display for NotText {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("this is not text, or is UTF-16 without a byte-order mark; save it as UTF-8")
    }
}

impl core::error::Error for NotText {}

/// Reads UTF-8, or UTF-16 after a byte-order mark. A stray byte becomes [a blank](is_blank).
#[cfg(not(target_arch = "wasm32"))]
pub fn characters(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A browser decodes a file itself and hands us UTF-8, so the page does without the library's tables.
#[cfg(target_arch = "wasm32")]
pub fn characters(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes))
}

/// The [`characters`] of a file that must be text, and so may have no NUL.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    Some(characters(bytes)).filter(|text| !text.contains('\0')).ok_or(NotText)
}

/// White space, and what stands for a byte that is not UTF-8, such as Latin-1's no-break space.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == char::REPLACEMENT_CHARACTER
}

/// The lines of a text, which LF, CRLF or CR end.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
}

/// The user's text with control characters shown, so that a terminal does not obey them.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        let invisible = matches!(character, '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}');
        if character.is_control() || invisible {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// A count with its noun, such as `1 step` or `2 steps`.
pub fn counted(count: usize, noun: &str) -> String {
    alloc::format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A piece of the user's text for a message: short, and [`printable`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quote(String);

impl Quote {
    pub fn new(text: &str) -> Self {
        const LONGEST: usize = 60;
        Self(match text.char_indices().nth(LONGEST) {
            Some((cut, _)) => printable(&text[..cut]) + "...",
            None => printable(text),
        })
    }
}

impl fmt::Display for Quote {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}`", self.0)
    }
}

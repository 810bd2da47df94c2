//! Cuts a line into stretches of words, at the punctuation that gives a text its structure.

use crate::text::is_blank;

/// What ends a stretch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boundary {
    Open,
    Close,
    /// `:` or `=`, after a name.
    Colon,
    Arrow,
    LineEnd,
}

#[derive(Clone, Copy)]
pub struct Stretch<'a> {
    pub text: &'a str,
    pub boundary: Boundary,
    /// The text of the boundary itself.
    pub boundary_text: &'a str,
}

/// A line without its comment, and the comment.
pub fn split_comment(line: &str) -> (&str, &str) {
    let bytes = line.as_bytes();
    let opens =
        |at: usize| matches!(bytes[at..], [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..]);
    let block_comment = || line.trim_end().ends_with("*/").then(|| line.find("/*")).flatten();
    line.split_at(
        (0..bytes.len()).find(|&at| opens(at)).or_else(block_comment).unwrap_or(line.len()),
    )
}

/// Whether a line is blank or only a rule, such as a sudoku's `---+---+---`.
pub fn is_rule(line: &str) -> bool {
    line.chars().all(|c| is_separator(c) || "-+=_*~:".contains(c))
}

pub fn stretches(line: &str) -> impl Iterator<Item = Stretch<'_>> {
    let mut rest = Some(line);
    core::iter::from_fn(move || {
        let text = rest.take()?;
        let bytes = text.as_bytes();
        let boundary = (0..bytes.len())
            .find_map(|at| boundary_at(&bytes[at..]).map(|boundary| (at, boundary)));
        let (at, (boundary, length)) = boundary.unwrap_or((text.len(), (Boundary::LineEnd, 0)));
        rest = (boundary != Boundary::LineEnd).then(|| &text[at + length..]);
        Some(Stretch { text: &text[..at], boundary, boundary_text: &text[at..at + length] })
    })
}

/// The boundary that starts these bytes, and its length.
fn boundary_at(bytes: &[u8]) -> Option<(Boundary, usize)> {
    Some(match bytes {
        [b'[' | b'{' | b'(', ..] => (Boundary::Open, 1),
        [b']' | b'}' | b')', ..] => (Boundary::Close, 1),
        [b'-' | b'=', b'>', ..] => (Boundary::Arrow, 2),
        // `-->` and `→`.
        [b'-', b'-', b'>', ..] | [0xE2, 0x86, 0x92, ..] => (Boundary::Arrow, 3),
        // `→` in UTF-16 without a mark is `!` beside a stray byte.
        [b'!', 0xEF, 0xBF, 0xBD, ..] | [0xEF, 0xBF, 0xBD, b'!', ..] => (Boundary::Arrow, 4),
        [b':' | b'=', ..] => (Boundary::Colon, 1),
        _ => return None,
    })
}

/// The control characters are what UTF-16 without a mark leaves of the curly quotes.
pub fn is_quote(character: char) -> bool {
    matches!(
        character,
        '"' | '\''
            | '\u{2018}'
            | '\u{2019}'
            | '\u{201C}'
            | '\u{201D}'
            | '\x18'
            | '\x19'
            | '\x1C'
            | '\x1D'
    )
}

/// Blanks, list punctuation, quotes, ruling, and the byte-order mark of a file that was appended.
pub fn is_separator(character: char) -> bool {
    matches!(character, ',' | ';' | '|' | '`' | '\u{2500}'..='\u{257F}' | '\u{200B}' | '\u{FEFF}')
        || is_blank(character)
        || is_quote(character)
}

/// Whether a word is one of a list's, in any letter case.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|entry| entry.eq_ignore_ascii_case(word))
}

pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// Where a slice of a text starts in it.
pub fn offset_in(text: &str, piece: &str) -> usize {
    piece.as_ptr().addr() - text.as_ptr().addr()
}

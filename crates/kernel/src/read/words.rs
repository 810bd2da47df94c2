//! The smallest pieces of a text: lines, comments, words and cells.

use alloc::borrow::Cow;
use alloc::string::String;

use crate::text::is_blank;

pub const ARROWS: [&str; 4] = ["-->", "->", "=>", "→"];

/// The text without a terminal's colour codes, and with full-width characters as ordinary ones.
pub fn as_typed(text: &str) -> Cow<'_, str> {
    const FULL_WIDTH: core::ops::RangeInclusive<char> = '！'..='～';
    if !text.contains(|c| c == '\x1B' || FULL_WIDTH.contains(&c)) {
        return text.into();
    }
    let (mut typed, mut rest) = (String::new(), text);
    while let Some(character) = rest.chars().next() {
        let code = rest.strip_prefix("\x1B[").and_then(|code| {
            code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';')
                .strip_prefix(['m', 'K'])
        });
        rest = code.unwrap_or(&rest[character.len_utf8()..]);
        match character {
            _ if code.is_some() => {}
            wide if FULL_WIDTH.contains(&wide) => typed.push((wide as u32 - 0xFEE0) as u8 as char),
            other => typed.push(other),
        }
    }
    typed.into()
}

/// The first line, and the text after its end.
pub fn split_line(text: &str) -> (&str, &str) {
    let (line, rest) = text.split_at(text.find(['\n', '\r']).unwrap_or(text.len()));
    (line, rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or(rest))
}

pub fn starts_a_comment(text: &[u8]) -> bool {
    matches!(text, [b'#', ..] | [b'/', b'/' | b'*', ..] | [b'`', b'`', b'`', ..])
}

/// A line without its comment, and the comment.
pub fn split_comment(line: &str) -> (&str, &str) {
    let start = (0..line.len()).find(|&at| starts_a_comment(&line.as_bytes()[at..]));
    line.split_at(start.unwrap_or(line.len()))
}

/// The text before its first arrow, the arrow, and the text after it.
pub fn split_arrow(text: &str) -> Option<[&str; 3]> {
    text.match_indices(['-', '=', '→']).find_map(|(at, _)| {
        let end = at + ARROWS.iter().find(|arrow| text[at..].starts_with(**arrow))?.len();
        Some([&text[..at], &text[at..end], &text[end..]])
    })
}

pub fn is_quote(character: char) -> bool {
    matches!(character, '"' | '\'' | '‘' | '’' | '“' | '”')
}

/// A blank, or what is as good: a backtick, a joined file's byte-order mark, or DOS's end of file.
pub fn is_space(character: char) -> bool {
    is_blank(character) || matches!(character, '`' | '\u{200B}' | '\u{FEFF}' | '\x1A')
}

pub fn is_separator(character: char) -> bool {
    matches!(character, ',' | ';' | '|' | '─'..='╿') || is_space(character) || is_quote(character)
}

/// Whether a line is blank or only ruling, such as a sudoku's `---+---+---`.
pub fn is_rule(line: &str) -> bool {
    line.chars().all(|c| is_separator(c) || "-+=_*~:".contains(c))
}

pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// Whether a word is one of a list's, in any letter case.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|entry| entry.eq_ignore_ascii_case(word))
}

/// The digits of a word that is cells: a run such as `0110`, or one cell such as `1.000e+00` or `True`.
pub fn cells(word: &str) -> Option<&[u8]> {
    let run = word.bytes().take_while(|digit| matches!(digit, b'0' | b'1')).count();
    match (run, &word[run..]) {
        (1.., "") => Some(word.as_bytes()),
        (1, rest) => {
            let rest = rest.strip_prefix('.').map_or(rest, |zeros| zeros.trim_start_matches('0'));
            is_among(rest, " e+00 e+0 e0 u8").then(|| &word.as_bytes()[..1])
        }
        _ if is_among(word, "true np.true_") => Some(b"1"),
        _ => is_among(word, "false np.false_").then_some(b"0"),
    }
}

pub fn are_cells(text: &str) -> bool {
    words(text).all(|word| cells(word).is_some())
}

/// The value of a word that could be a size. One too large to count with comes out as the largest.
pub fn number(word: &str) -> Option<usize> {
    let is_number = word.bytes().all(|byte| byte.is_ascii_digit()) && !word.starts_with('0');
    is_number.then(|| word.parse().unwrap_or(usize::MAX))
}

/// If words that are not all cells look more like a row than a title: the row's length, and its first typo.
pub fn typo(text: &str) -> Option<(usize, &str)> {
    let (mut balance, mut length, mut unlike, mut has_prose) = (0_isize, 0, 0, false);
    for word in words(text) {
        if let Some(digits) = cells(word) {
            (balance, length) = (balance + 1, length + digits.len());
            continue;
        }
        let strange = word.chars().filter(|&c| !c.is_numeric() && !"OoIl".contains(c)).count();
        let is_prose = strange > 1 && !word.contains(['0', '1']);
        (balance, unlike, has_prose) = (balance - 1, unlike + strange, has_prose || is_prose);
        length += if is_prose || word.contains('.') { 1 } else { word.chars().count() };
    }
    let is_row = balance > 0 || !(has_prose || 2 * unlike > length);
    let word = words(text).find(|word| is_row && cells(word).is_none())?;
    let mut wrong = word.matches(|c| c != '0' && c != '1');
    Some((length, wrong.next().filter(|&one| one != "." && wrong.next().is_none()).unwrap_or(word)))
}

/// Where a slice of a text starts in it.
pub fn offset_in(text: &str, piece: &str) -> usize {
    piece.as_ptr().addr() - text.as_ptr().addr()
}

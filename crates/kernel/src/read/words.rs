//! The smallest pieces of a text: lines, comments, words and cells.

use alloc::borrow::Cow;
use alloc::string::String;

use crate::text::is_blank;

pub const OPENERS: [char; 3] = ['[', '{', '('];
pub const CLOSERS: [char; 3] = [']', '}', ')'];
/// The characters that may part the fields of a table.
pub const DELIMITERS: [char; 4] = [';', ',', '|', '\t'];
pub const ARROWS: [&str; 4] = ["-->", "->", "=>", "→"];

/// The text without a terminal's colour codes, and with each character as a keyboard would give it.
pub fn as_typed(text: &str) -> Cow<'_, str> {
    if !text.contains(|c| c == '\x1B' || ordinary(c) != c) {
        return text.into();
    }
    let (mut typed, mut rest) = (String::new(), text);
    while let Some(character) = rest.chars().next() {
        let after_a_code = rest.strip_prefix("\x1B[").and_then(|code| {
            code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';')
                .strip_prefix(['m', 'K'])
        });
        typed.extend(after_a_code.is_none().then(|| ordinary(character)));
        rest = after_a_code.unwrap_or(&rest[character.len_utf8()..]);
    }
    typed.into()
}

/// The ASCII for a full-width character. Any unusual blank becomes a space, as do a joined file's
/// byte-order mark and DOS's end of file.
fn ordinary(character: char) -> char {
    match character {
        '\u{200B}' | '\u{FEFF}' | '\x1A' => ' ',
        '！'..='～' => (character as u32 - 0xFEE0) as u8 as char,
        _ if !character.is_ascii() && is_blank(character) => ' ',
        _ => character,
    }
}

/// The first line, and the text after its end.
pub fn split_line(text: &str) -> (&str, &str) {
    let (line, rest) = text.split_at(text.find(is_line_end).unwrap_or(text.len()));
    (line, rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or(rest))
}

pub fn starts_a_comment(text: &[u8]) -> bool {
    matches!(text, [b'#', ..] | [b'/', b'/' | b'*', ..])
}

/// A line without its comment, and the comment. A `\` at the end, as pandas prints, goes with neither.
pub fn split_comment(line: &str) -> (&str, &str) {
    let is_all_comment =
        matches!(line.trim_start().as_bytes(), [b'%', b' ' | b'%', ..] | [b'-', b'-', b' ', ..]);
    let start = (0..line.len()).find(|&at| starts_a_comment(&line.as_bytes()[at..]));
    let (content, comment) =
        line.split_at(if is_all_comment { 0 } else { start.unwrap_or(line.len()) });
    match is_stray_hash(content, comment) {
        true => (line, &line[line.len()..]),
        false => (content.trim_end().strip_suffix(" \\").unwrap_or(content), comment),
    }
}

/// Whether a `#` stands in a row and starts no comment: it starts a field, or only cells follow it.
fn is_stray_hash(before: &str, from_hash: &str) -> bool {
    const LONGEST_ROW_NUMBER: usize = 4;
    let Some(after) = from_hash.strip_prefix('#') else { return false };
    let starts_a_field = before.ends_with([',', ';', '\t']) && !after.starts_with(' ');
    let digits = words(after).filter_map(cells).flatten().count();
    let is_text = |word: &str| cells(word).is_none() && word.contains(char::is_alphanumeric);
    let hides_cells = digits > LONGEST_ROW_NUMBER && !words(after).any(is_text);
    words(before).next().is_some() && (starts_a_field || hides_cells)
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

/// True for a blank, or for one of the backticks that Markdown puts round code.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '`'
}

pub fn is_line_end(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

/// True for a blank that does not end a line.
pub fn is_indent(character: char) -> bool {
    is_space(character) && !is_line_end(character)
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

/// Whether a text is one word, such as a key or a variable, and no phrase.
pub fn is_one_name(text: &str) -> bool {
    words(text).take(2).count() == 1
}

/// True if a word is among those of `list`, which spaces part, in any letter case.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|entry| entry.eq_ignore_ascii_case(word))
}

/// The digits of a word that is cells: a run such as `0110`, or one cell such as `1.000e+00` or `True`.
pub fn cells(word: &str) -> Option<&[u8]> {
    let word =
        split_numpy_scalar(word).filter(|(_, rest)| rest.is_empty()).map_or(word, |(cell, _)| cell);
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

/// The number in a leading `np.int64(1)`, as NumPy 2 prints a cell, and the text after it.
pub fn split_numpy_scalar(text: &str) -> Option<(&str, &str)> {
    const TYPES: &str =
        "int8 int16 int32 int64 intc intp byte short long longlong float16 float32 float64";
    let call = text.strip_prefix("np.")?;
    let (name, rest) = call.split_at(call.find(|c: char| !c.is_ascii_alphanumeric())?);
    let is_type = is_among(name.strip_prefix('u').unwrap_or(name), TYPES);
    let inside = rest.strip_prefix('(').filter(|_| is_type)?;
    let (number, rest) = inside.split_at(inside.find(|c: char| !c.is_ascii_digit() && c != '.')?);
    Some((number, rest.strip_prefix(')')?))
}

pub fn are_cells(text: &str) -> bool {
    words(text).all(|word| cells(word).is_some())
}

/// The value of a word that could be a size. One too large to count with comes out as the largest.
pub fn number(word: &str) -> Option<usize> {
    let is_number = word.bytes().all(|byte| byte.is_ascii_digit()) && !word.starts_with('0');
    is_number.then(|| word.parse().unwrap_or(usize::MAX))
}

/// The length of the row, if words that are not all cells look more like a row than a title.
pub fn damaged_row(text: &str) -> Option<usize> {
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
    let is_title = has_prose || 2 * unlike > length;
    (balance > 0 || !is_title).then_some(length)
}

/// The first word of a damaged row that is not cells, or its wrong character if it has just one.
pub fn typo(row: &str) -> &str {
    let word = words(row).find(|word| cells(word).is_none()).unwrap_or(row);
    let mut wrong = word.matches(|c| c != '0' && c != '1');
    wrong.next().filter(|&one| one != "." && wrong.next().is_none()).unwrap_or(word)
}

/// The offset at which `piece`, a slice of the `text`, starts in it.
pub fn offset_in(text: &str, piece: &str) -> usize {
    piece.as_ptr().addr() - text.as_ptr().addr()
}

//! What words mean: cells, numbers, labels, or a row with a typo.

use super::Fault;
use super::lex::words;
use crate::board::Board;
use crate::case::Case;

/// The digits of a word that is cells: a run such as `0110`, or one cell such as `1.000e+00`.
pub fn cells(word: &str) -> Option<&[u8]> {
    let bytes = word.as_bytes();
    if bytes.iter().all(|byte| matches!(byte, b'0' | b'1')) {
        return Some(bytes);
    }
    let [b'0' | b'1', rest @ ..] = bytes else { return None };
    let zeros = |digits: &[u8]| digits.iter().take_while(|&&digit| digit == b'0').count();
    let exponent = match rest {
        [b'.', fraction @ ..] => &fraction[zeros(fraction)..],
        _ => rest,
    };
    let whole = match exponent {
        [b'e' | b'E', b'+' | b'-', power @ ..] => !power.is_empty() && zeros(power) == power.len(),
        other => other.is_empty(),
    };
    whole.then(|| &bytes[..1])
}

/// The value of a word that could be a size. One too large to count with comes out as the largest.
pub fn number(word: &str) -> Option<usize> {
    let is_number = word.bytes().all(|byte| byte.is_ascii_digit()) && !word.starts_with('0');
    is_number.then(|| word.parse().unwrap_or(usize::MAX))
}

/// Latin-1 skips the slow look-up, as an input holds twice as many of its characters as of others.
fn looks_like_a_digit(character: char) -> bool {
    matches!(character, '0'..='9' | 'O' | 'o' | 'I' | 'l' | '¹' | '²' | '³' | '¼'..='¾')
        || (character > 'ÿ' && character.is_numeric())
}

/// If words that are not all cells look more like a row than a title: the row's length, and its first typo.
pub fn typo<'a>(words: &[&'a str]) -> Option<(usize, &'a str)> {
    let (mut cell_words, mut other_words, mut length, mut unlike) = (0, 0, 0, 0);
    let mut has_prose = false;
    for word in words {
        if let Some(digits) = cells(word) {
            cell_words += 1;
            length += digits.len();
            continue;
        }
        let strange = word.chars().filter(|&c| !looks_like_a_digit(c)).count();
        let is_prose = strange > 1 && !word.contains(['0', '1']);
        other_words += 1;
        has_prose |= is_prose;
        length += if is_prose || word.contains('.') { 1 } else { word.chars().count() };
        unlike += strange;
    }
    if cell_words <= other_words && (has_prose || 2 * unlike > length) {
        return None;
    }
    let word = *words.iter().find(|word| cells(word).is_none())?;
    let mut wrong = word.match_indices(|c| c != '0' && c != '1');
    let single = wrong.next().filter(|&(_, typo)| typo != "." && wrong.next().is_none());
    Some((length, single.map_or(word, |(_, typo)| typo)))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Start,
    Target,
}

/// Words that a label may have beside the one that gives its role.
const FILLERS: [&str; 13] = [
    "the",
    "board",
    "grid",
    "state",
    "position",
    "pattern",
    "matrix",
    "array",
    "lock",
    "configuration",
    "input",
    "rows",
    "x",
];

fn is_one_of(word: &str, list: &[&str]) -> bool {
    list.iter().any(|entry| entry.eq_ignore_ascii_case(word))
}

fn letters(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// The role of a word such as `Start`, `starting` or `targetBoard`.
fn role(word: &str) -> Option<Role> {
    const STEMS: [(&str, Role); 8] = [
        ("start", Role::Start),
        ("initial", Role::Start),
        ("source", Role::Start),
        ("before", Role::Start),
        ("target", Role::Target),
        ("goal", Role::Target),
        ("final", Role::Target),
        ("after", Role::Target),
    ];
    STEMS.into_iter().find_map(|(stem, role)| {
        let (head, tail) = word.split_at_checked(stem.len())?;
        (head.eq_ignore_ascii_case(stem)
            && (is_one_of(tail, &["", "ing"]) || is_one_of(tail, &FILLERS)))
        .then_some(role)
    })
}

/// The roles that a text gives to the boards after it: none for a title such as `Target practice`.
/// A name, which a colon ends, may have other words too, as in `const int target =`.
pub fn roles(text: &str, is_name: bool) -> impl Iterator<Item = Role> {
    let is_label =
        is_name || letters(text).all(|word| role(word).is_some() || is_one_of(word, &FILLERS));
    // These are labels only as a whole name.
    let short = match words(text).next().filter(|_| is_name && words(text).count() == 1) {
        Some(word) if is_one_of(word, &["from", "begin"]) => Some(Role::Start),
        Some(word) if is_one_of(word, &["to", "end", "finish"]) => Some(Role::Target),
        _ => None,
    };
    letters(if is_label { text } else { "" }).filter_map(role).chain(short)
}

/// Whether a lone word after this name is cells, as in `board: 0110`, and not as in `seed: 110`.
pub fn names_a_board(name: &str) -> bool {
    roles(name, true).next().is_some()
        || letters(name)
            .next_back()
            .is_some_and(|word| is_one_of(word, &["board", "grid", "input"]))
}

/// The case of two boards, the first being the start unless a label says otherwise.
pub fn in_roles([first, second]: [Board; 2], roles: [Option<Role>; 2]) -> Result<Case, Fault> {
    match roles {
        [Some(one), Some(other)] if one == other => Err(Fault::LabelsClash),
        [Some(Role::Target), _] | [_, Some(Role::Start)] => Case::new(second, first),
        _ => Case::new(first, second),
    }
}

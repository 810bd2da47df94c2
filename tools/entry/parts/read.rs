//! The short hand-in's reader. It takes rows of 0s and 1s that form two square boards, and passes over
//! the text around them. It refuses whatever the kernel's reader might take for another lock.

use alloc::{format, string::String, vec::Vec};
use core::mem::replace;

/// The side of the boards, and the cells of the start and the target in reading order.
pub type Boards = (usize, [Vec<u8>; 2]);

/// How the kernel's role words begin: 10 for the start, and then those for the target.
const ROLES: &str = "start initial source src before current input scrambl given begin \
    target goal final after dst dest desired output solved solution expected wanted end finish";
const START: u8 = 1;
const TARGET: u8 = 2;

pub fn read_boards(bytes: &[u8]) -> Result<Boards, String> {
    let mut text = String::from_utf8_lossy(bytes);
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    let (is_code, has_commas) = (text.contains('[') || text.contains('{'), text.contains(','));
    // A piece is a line, a name or a list. In a list, a line that ends in a comma goes on.
    let mut last = ' ';
    let ends_a_piece = |character| {
        let goes_on = is_code && replace(&mut last, character) == ',';
        matches!(character, ':' | '=' | ']' | '}') || character == '\n' && !goes_on
    };
    let pieces = Vec::from_iter(text.split_inclusive(ends_a_piece));
    // The nearest size, so that a damaged row is the one that is blamed.
    let total: usize = pieces.iter().map(|piece| cells_in(piece)).sum();
    let size = (1..1024).find(|size| 2 * size * (size + 1) >= total).unwrap_or(1024);
    let area = size * size;
    let first = text.lines().find(|line| 2 * cells_in(line) >= size).unwrap_or("");
    let is_beside = cells_in(first) == 2 * size && !first.contains("]]") && !first.contains("}}");
    // Without an arrow, such lines may hold a board each, or cells with decimal commas.
    let is_unclear = is_beside && !first.contains('>') && (size < 3 || has_commas);

    let mut boards = [0; 2].map(|_| Vec::with_capacity(area));
    let (mut seen, mut length, mut line, mut before) = (0, 0, 1, &"");
    for (index, piece) in pieces.iter().enumerate() {
        let cells = cells_in(piece);
        // A quote after a list transposes it, and Julia sets lists that a blank parts side by side.
        let is_a_column = has_commas && piece.starts_with(" [") && seen % area > 0;
        let mut fits = !(before.ends_with(']') && (piece.starts_with('\'') || is_a_column));
        if 2 * cells >= size {
            if seen == 0 && (is_beside || [size, area, 2 * area].contains(&cells)) {
                length = if is_beside { 2 * size } else { cells };
            }
            fits &= cells == length && seen + cells <= 2 * area && !is_unclear;
            for character in piece.chars() {
                fits &= match character {
                    '0' | '1' => {
                        let board = if is_beside { seen / size % 2 } else { (seen >= area) as _ };
                        boards[board].push(character as u8 & 1);
                        seen += 1;
                        true
                    }
                    '-' | '>' => seen % size == 0 && piece.contains('>'),
                    ';' => !is_code && !has_commas,
                    _ => {
                        "\n\t ,|'\"`[]{}".contains(character)
                            || character > '~' && !character.is_alphanumeric()
                    }
                };
            }
        } else if piece.contains(char::is_alphanumeric) {
            let is_between = seen % (area << is_beside as u8) == 0;
            let is_a_call = piece.contains('(') && !piece.contains(" (");
            // Once there is a board, code may only declare the other.
            let is_a_key = piece.ends_with([':', '=']);
            let declares = (is_a_key || piece.ends_with(']'))
                && !piece.trim_start_matches(';').contains([';', '.']);
            let is_a_statement = is_code && (before.ends_with('=') || seen > 0 && !declares);
            let is_disguised =
                piece.contains(|character| matches!(character, '\x1b' | '！'..='～'));
            let is_a_caption =
                !is_a_key && !is_blank(before) && pieces.get(index + 1).is_some_and(is_blank);
            let roles = roles_in(piece, is_beside);
            let is_heading = is_beside && roles == [START, TARGET];
            let agrees = |(place, &role): (usize, &u8)| match role {
                START => seen == 0 && (place == 0 && !piece.starts_with(' ') || !is_beside),
                TARGET => is_heading && seen == 0 || seen == area && !is_a_caption,
                _ => true,
            };
            fits &= is_between
                && !is_disguised
                && !is_a_call
                && !is_a_statement
                && roles.iter().enumerate().all(agrees);
        }
        if !fits {
            seen = 0;
            break;
        }
        (line, before) = (line + how_many(piece.as_bytes(), |&byte| byte == b'\n'), piece);
    }
    // A table that has only its 1s typed in has lost its other cells.
    if seen != 2 * area || !boards[0].contains(&0) && text.contains([',', ';', '\t', '|']) {
        return Err(format!(
            "line {}: give the start, then the target, as square boards of 0s and 1s\n",
            line
        ));
    }
    let is_one = |&cell: &u8| cell > 0;
    if how_many(&boards[0], is_one) != how_many(&boards[1], is_one) {
        return Err("the counts of 1s differ\n".into());
    }
    Ok((size, boards))
}

fn how_many(bytes: &[u8], is_wanted: impl Fn(&u8) -> bool) -> usize {
    bytes.iter().filter(|byte| is_wanted(byte)).count()
}

/// Its 0s and 1s, if they outnumber its other letters and digits.
fn cells_in(text: &str) -> usize {
    let cells = how_many(text.as_bytes(), |byte| byte | 1 == b'1');
    if 2 * cells > how_many(text.as_bytes(), u8::is_ascii_alphanumeric) { cells } else { 0 }
}

fn is_blank(text: &&str) -> bool {
    text.trim().is_empty()
}

/// The role of each of its words, or 0. In a short text or a heading, `from` and `to` have roles too.
fn roles_in(text: &str, is_a_heading: bool) -> Vec<u8> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for character in text.chars() {
        if last > 'Z' && character <= 'Z' {
            spaced.push(' ');
        }
        spaced.push(if character.is_ascii_alphabetic() {
            (character as u8 | 32) as char
        } else {
            ' '
        });
        last = character;
    }
    let words = spaced.split_whitespace();
    let is_short = is_a_heading || words.clone().count() < 5;
    let role = |word: &str| match ROLES.split(' ').position(|role| word.starts_with(role)) {
        Some(place) => START + (place > 9) as u8,
        _ => (is_short && word == "from") as u8 * START + (is_short && word == "to") as u8 * TARGET,
    };
    words.map(role).collect()
}

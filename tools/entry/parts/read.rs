//! The short hand-in's reader. It takes two square boards of 0s and 1s, and refuses any letter, since
//! words may swap the boards or change them. It never reads another lock than the kernel's reader does.

use alloc::{format, string::String, vec::Vec};

/// The side of the boards, and the cells of the start and the target in reading order.
pub type Boards = (usize, [Vec<u8>; 2]);

pub fn read_boards(bytes: &[u8]) -> Result<Boards, String> {
    // The text is copied only once, as each page of memory that is touched costs time.
    let whole = String::from_utf8_lossy(bytes);
    let (mut text, mut last) = (String::with_capacity(bytes.len()), ' ');
    // UTF-16 has a NUL with each digit, and starts with a byte of 254 or more.
    for character in whole.chars().filter(|&c| c > '\0' || bytes[0] < 254) {
        if last != '\r' || character != '\n' {
            text.push(kind_of(character));
        }
        last = character;
    }
    let has_lists = text.contains('[');
    // Letters are refused, and so are the signs of a transposed list, a negation and a list of columns.
    let is_code = |part: &str| {
        ["?", "]'", "-1", "-["].iter().any(|sign| part.contains(sign))
            || part.contains(',') && part.replace('1', "0").contains("0] [")
    };
    if is_code(&text) {
        return Err(refusal(text.lines().position(is_code).unwrap_or(0)));
    }

    // It takes the nearest size, so that a damaged row is the one that is blamed.
    let total = cells_in(&text);
    let size = (1..1024).find(|size| 2 * size * (size + 1) >= total).unwrap_or(1024);
    let (area, size_line) = (size * size, format!("{}", size.max(2)));
    let has_cells = |piece: &&str| {
        piece.split(|c: char| !c.is_ascii_digit()).any(|word| !word.is_empty() && word != size_line)
    };
    let first = text.lines().find(has_cells).unwrap_or("");
    let is_double = cells_in(first) == 2 * size;
    let has_arrow = first.split_once('>').is_some_and(|(left, _)| cells_in(left) == size);
    let is_beside = is_double && (has_arrow || size > 2 && !has_lists);
    // Such a line may hold a row of each board, or more than a row of one.
    let is_unclear = is_double && !is_beside && (size > 2 || !has_lists);

    // A piece is a list, or a line outside any list. All that have cells must have equally many.
    let mut depth = 0;
    let ends_a_piece = |character| {
        depth += (character == '[') as i32 - (character == ']') as i32;
        character == ']' || character == '\n' && depth == 0
    };
    let mut boards = [0; 2].map(|_| Vec::with_capacity(area));
    let (mut seen, mut length, mut line, mut ones) = (0, 0, 0, [0; 2]);
    for piece in text.split_inclusive(ends_a_piece) {
        if has_cells(&piece) {
            let cells = cells_in(piece);
            if seen == 0 && (is_beside || [size, area, 2 * area].contains(&cells)) {
                length = cells;
            }
            let has_other_digits = piece.contains(|c| c > '1' && c <= '9');
            if cells != length || seen + cells > 2 * area || has_other_digits || is_unclear {
                return Err(refusal(line));
            }
            for digit in piece.bytes().filter(u8::is_ascii_digit) {
                let board = if is_beside { seen / size % 2 } else { seen / area };
                boards[board].push(digit & 1);
                ones[board] += digit as u32 & 1;
                seen += 1;
            }
        }
        line += piece.matches('\n').count();
    }
    // A table that has only its 1s typed in has lost its other cells.
    let has_only_ones = !has_lists && !text.contains('0') && whole.contains([',', '\t', '|']);
    if seen != 2 * area || has_only_ones {
        return Err(refusal(line));
    }
    if ones[0] != ones[1] {
        return Err("the counts of 1s differ\n".into());
    }
    Ok((size, boards))
}

/// One character for each kind: a bracket, an arrow's head, a ruling, a blank, or `?` for what is refused.
fn kind_of(character: char) -> char {
    match character {
        '0'..='9' | '\n' | ',' | '\'' => character,
        '\r' => '\n',
        '[' | '{' | '(' => '[',
        ']' | '}' | ')' => ']',
        '>' | '→' => '>',
        '-' | '=' | '+' | '_' | '*' | '~' | ':' => '-',
        '|' | '"' | '`' | '‘'..='”' | '─'..='╿' | '\u{feff}' | '\u{fffd}' => ' ',
        _ if character.is_whitespace() => ' ',
        _ => '?',
    }
}

fn cells_in(text: &str) -> usize {
    text.bytes().filter(|byte| byte | 1 == b'1').count()
}

/// `line` counts from 0.
fn refusal(line: usize) -> String {
    format!(
        "line {}: give the start, then the target, as squares of 0s and 1s, with no letters\n",
        line + 1
    )
}

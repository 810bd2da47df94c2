//! Code around a board. What is known to keep the order of the cells is blanked out. Any other call,
//! operator or suffix that touches a board is refused by name.
//!
//! ```text
//!   start = np.array([[1, 0], [0, 0]], dtype=int).astype(bool)
//!           ^head                     ^arguments ^tail
//! ```

mod known;
mod mask;

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::cells::cells;
use super::lex::{is_quote, is_separator, offset_in};
use super::rows::{MOST_CELLS, MOST_LINES};
use super::{Fault, ReadError};
use crate::board::MAX_SIZE;
use crate::text::Quote;

const DEEPEST: usize = 16;
/// The bytes before and after a list that are looked at.
const NEAR: usize = 200;
// These keep the time to refuse any text within seconds. The largest case needs fewer.
const MOST_WORDS: usize = 4 * MOST_CELLS;
const MOST_TAILS: usize = 16 * MAX_SIZE;

/// A fault, and the byte where it lies.
type Refusal = (Fault, usize);

/// A bracket that is open.
#[derive(Default)]
struct Group {
    /// Where its head may start, and where it opens.
    floor: usize,
    open: usize,
    /// The words directly in it that are cells, their digits, and whether it has other words.
    cell_words: usize,
    digits: usize,
    has_prose: bool,
    /// From the head of the first list of cells in it to the tail of the last.
    values: Option<Range<usize>>,
}

struct Stripper<'a> {
    /// The text without comments, and without the punctuation of prose in strings.
    code: &'a str,
    stripped: Vec<u8>,
    is_in_apostrophes: bool,
    /// The lists and methods that have been checked.
    tails: usize,
}

/// The text, with every byte in its place.
pub fn strip(text: &str) -> Result<String, ReadError> {
    let (mut simple, mut code) = (String::new(), String::new());
    for (number, line) in text.split_inclusive(['\n', '\r']).enumerate() {
        if number > 2 * MOST_LINES {
            return Err(Fault::TooMuchText.at(text, line));
        }
        let (first, content) = (simple.len(), line.trim_end_matches(['\n', '\r']));
        mask::push_simplified(&mut simple, content);
        code += mask::code_of(&simple[first..]);
        code.extend(core::iter::repeat_n(' ', simple.len() - code.len()));
        simple += &line[content.len()..];
        code += &line[content.len()..];
    }
    let mut stripper =
        Stripper { code: &code, stripped: simple.into(), is_in_apostrophes: false, tails: 0 };
    stripper.scan().map_err(|(fault, at)| fault.at(text, &text[text.floor_char_boundary(at)..]))?;
    Ok(String::from_utf8(stripper.stripped).expect("only ASCII was replaced"))
}

/// What follows the last of these marks, or the last arrow, outside any brackets.
fn since_last<'a>(marks: &str, code: &'a str) -> &'a str {
    let mut depth = 0;
    let is_mark = |&(at, it): &(usize, char)| {
        let (through, after) = code.split_at(at + it.len_utf8());
        let is_arrow = ["->", "<-", "=>"].iter().any(|arrow| through.ends_with(arrow));
        let is_path = it == ':' && (through.ends_with("::") || after.starts_with(':'));
        depth += i32::from("])>".contains(it) && !is_arrow) - i32::from("[(<".contains(it));
        depth <= 0 && !is_path && (is_arrow || marks.contains(it))
    };
    code.char_indices().rev().find(is_mark).map_or(code, |(at, it)| &code[at + it.len_utf8()..])
}

impl<'a> Stripper<'a> {
    fn blank(&mut self, piece: &str) {
        let bytes = self.stripped[offset_in(self.code, piece)..][..piece.len()].iter_mut();
        bytes.filter(|byte| byte.is_ascii_graphic()).for_each(|byte| *byte = b' ');
    }

    fn unknown(&self, piece: &str) -> Refusal {
        let piece = piece.trim_start();
        (Fault::UnknownCode { word: Quote::new(piece.trim_end()) }, offset_in(self.code, piece))
    }

    /// Finds each bracket that holds cells, and checks its head and its tail.
    fn scan(&mut self) -> Result<(), Refusal> {
        let (code, mut groups) = (self.code, Vec::from([Group::default()]));
        let (mut at, mut floor, mut words, mut follows_cells) = (0, 0, 0, false);
        while let Some(character) = code[at..].chars().next() {
            let (here, depth) = (at, groups.len() - 1);
            at += character.len_utf8();
            words += usize::from(!matches!(character, ' ' | ',' | '\n' | '\r' | ')'));
            match character {
                ' ' => {}
                _ if words > MOST_WORDS => return Err((Fault::TooMuchText, here)),
                '\n' | '\r' => (floor, self.is_in_apostrophes) = (at, false),
                '[' | '{' | '(' if depth == DEEPEST => return Err((Fault::TooDeep, here)),
                '[' | '{' | '(' => {
                    groups.push(Group { floor, open: here, ..Group::default() });
                    floor = at;
                }
                ']' | '}' | ')' if depth > 0 => {
                    let (group, outer) = (groups.remove(depth), &mut groups[depth - 1]);
                    let has_cells = group.cell_words > 1 && !group.has_prose || group.digits >= 4;
                    if has_cells || group.values.is_some() {
                        let first = self.head(&group, here)?;
                        at = self.tail(at)?;
                        outer.values.get_or_insert(first..at).end = at;
                        floor = at;
                    } else {
                        // One wrapped cell is sign enough of a row.
                        outer.digits += 4 * usize::from(self.unwrap_cell(&group, at));
                        floor = if code[group.open..at].contains('\n') { at } else { group.floor };
                    }
                }
                // A string of cells may have a tail too.
                _ if is_quote(character) && follows_cells && code[at..].starts_with(['.', '[']) => {
                    at = self.tail(at)?;
                }
                _ if is_separator(character) => self.is_in_apostrophes ^= character == '\'',
                _ => {
                    at += code[at..].find(known::ends_a_word).unwrap_or(code.len() - at);
                    let digits = cells(&code[here..at]).map_or(0, <[u8]>::len);
                    follows_cells = digits > 0;
                    groups[depth].cell_words += usize::from(follows_cells);
                    groups[depth].digits += digits;
                    groups[depth].has_prose |= !follows_cells;
                }
            }
        }
        Ok(())
    }

    /// Leaves the `1` of `np.int64(1)`, and says whether the group was such a cell.
    fn unwrap_cell(&mut self, group: &Group, end: usize) -> bool {
        let (before, inside) = (&self.code[group.floor..group.open], &self.code[group.open..end]);
        let call = before.rsplit(known::ends_a_word).next().unwrap_or(before);
        let is_a_cell = ["(0)", "(1)", "(0.0)", "(1.0)"].contains(&inside)
            && !call.is_empty()
            && known::is_a_constructor(call);
        if is_a_cell {
            [call, &inside[..1], &inside[inside.len() - 1..]].iter().for_each(|it| self.blank(it));
        }
        is_a_cell
    }

    /// Checks what leads to a list of cells, and returns where that starts.
    fn head(&mut self, group: &Group, close: usize) -> Result<usize, Refusal> {
        let (code, bracket) = (self.code, char::from(self.code.as_bytes()[group.open]));
        let before =
            &code[group.floor.max(code.floor_char_boundary(group.open.saturating_sub(NEAR)))
                ..group.open];
        let head = since_last("=:,;|→", before);
        let (left, call) = (&before[..before.len() - head.len()], head.trim_matches(is_separator));
        let is_assigned = left.ends_with('=') || left.ends_with("<-");
        if is_assigned {
            self.declaration(since_last(",;", left.trim_end_matches(['=', '<', '-', ':'])));
        }
        match &group.values {
            _ if known::is_a_holder(call) => self.blank(call),
            _ if call == "structure" => return Err((Fault::ColumnMajor, offset_in(code, call))),
            Some(values) if bracket == '(' && known::is_a_constructor(call) => {
                self.constructor(call, [group.open..values.start, values.end..close + 1])?;
            }
            _ if known::is_a_constructor(call) => self.blank(call),
            _ if !is_assigned && known::is_a_declaration(head, bracket) => self.declaration(call),
            _ if !is_assigned && known::is_a_title(head) => {}
            _ => return Err(self.unknown(call)),
        }
        Ok(offset_in(code, head))
    }

    /// Blanks a call out, with its brackets and arguments before and after the cells.
    fn constructor(&mut self, call: &'a str, around: [Range<usize>; 2]) -> Result<(), Refusal> {
        let inner = known::names(&self.code[around[0].end..around[1].start]).next();
        let around = around.map(|part| &self.code[part]);
        let is_by_rows = around.iter().any(|part| part.replace(' ', "").contains("byrow=T"));
        if matches!((call, inner), ("matrix" | "array", Some("c" | "list"))) && !is_by_rows {
            return Err((Fault::ColumnMajor, offset_in(self.code, call)));
        }
        for part in around {
            // The other arguments of a `DataFrame` only name its rows and columns.
            if let Some(unknown) =
                known::unknown_argument(part).filter(|_| !call.ends_with("DataFrame"))
            {
                return Err(self.unknown(unknown));
            }
            self.blank(part);
        }
        self.blank(call);
        Ok(())
    }

    /// Leaves only the variable's name of `let target: [[u8; 4]; 4]` or `final int[][] start`.
    fn declaration(&mut self, code: &'a str) {
        for piece in code.split_inclusive(|it| !known::is_in_a_name(it)) {
            let (word, mark) =
                piece.split_at(piece.trim_end_matches(|it| !known::is_in_a_name(it)).len());
            self.blank(if known::is_a_declarer(word, &code[offset_in(code, mark)..]) {
                piece
            } else {
                mark
            });
        }
    }

    /// Checks what follows a list of cells, and returns where its known methods end.
    fn tail(&mut self, mut end: usize) -> Result<usize, Refusal> {
        loop {
            self.tails += 1;
            if self.tails > MOST_TAILS {
                return Err((Fault::TooLarge, end));
            }
            // A chain of calls may go on in the next line.
            let (all, ahead) = (&self.code[end..], self.code[end..].trim_start());
            let goes_on = [".", "|>", "%>%"].iter().any(|start| ahead.starts_with(start));
            let rest = if goes_on && !ahead.starts_with("..") {
                ahead
            } else {
                all.trim_start_matches([' ', '\t'])
            };
            let rest = &rest[..rest.floor_char_boundary(NEAR)];
            let Some(method) =
                rest.strip_prefix('.').filter(|it| it.starts_with(char::is_alphabetic))
            else {
                let line = rest.split(['\n', '\r']).next().unwrap_or(rest);
                let is_harmless = known::may_follow(rest, self.is_in_apostrophes);
                return if is_harmless { Ok(end) } else { Err(self.unknown(line)) };
            };
            let after = method.trim_start_matches(known::is_in_a_name);
            let (name, mut depth) = (&rest[..rest.len() - after.len()], 0);
            let is_outside = |it: char| {
                depth += i32::from(it == '(') - i32::from(it == ')');
                depth < 0 || depth == 0 && it != ')'
            };
            let arguments = &after[..after.find(is_outside).unwrap_or(after.len())];
            let unknown = Some(name).filter(|name| !known::is_a_method(&name[1..]));
            if let Some(unknown) = unknown.or(known::unknown_argument(arguments)) {
                return Err(self.unknown(unknown));
            }
            self.blank(&rest[..name.len() + arguments.len()]);
            end = offset_in(self.code, arguments) + arguments.len();
        }
    }
}

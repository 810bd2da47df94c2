//! Code around a board. What is known to keep the order of the cells is blanked out. Any other call,
//! operator or suffix that touches a board is refused by name.
//!
//! ```text
//!   start = np.array([[1, 0], [0, 0]], dtype=int).astype(bool)
//!           ^head                     ^arguments ^tail
//! ```

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::cells::cells;
use super::lex::{is_among, is_quote, is_separator, split_comment};
use super::order::names_a_board;
use super::{Fault, ReadError};
use crate::text::{Quote, lines};

/// Types, their modules, and the constructors that are named after them. Digits at the end do not count.
const TYPES: &str = "np numpy jnp torch pd pandas tf std java util array arrays asarray ndarray arr tensor \
    as_tensor inttensor longtensor floattensor booltensor bytetensor constant dataframe matrix mat vec vector \
    list arraylist aslist tuple of from new int uint integer i u f long short byte char bool boolean float \
    double unsigned str string bool_ int_ vstack rbind c json loads from_numpy arrayof intarrayof listof";
/// Calls that hold boards under their names.
const HOLDERS: &str = "dict list print echo return";
const METHODS: &str = "astype tolist reshape view copy clone to to_vec to_owned into unwrap numpy \
    to_numpy values cpu cuda int long float bool byte split splitlines strip";
const ARGUMENTS: &str =
    "dtype device cpu cuda requires_grad copy ndmin order data nrow ncol byrow size n true false";
const DECLARERS: &str = "let mut const constexpr static pub public private var val auto n";

const DEEPEST: usize = 16;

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
}

/// The text, with every byte in its place.
pub fn strip(text: &str) -> Result<String, ReadError> {
    let (mut stripped, mut code) = (Vec::from(text), Vec::from(text));
    for line in lines(text) {
        let first = line.as_ptr().addr() - text.as_ptr().addr();
        let place = first..first + line.len();
        let line = simplify(line);
        stripped[place.clone()].copy_from_slice(line.as_bytes());
        code[place.clone()].copy_from_slice(line.as_bytes());
        let (content, comment) = split_comment(&line);
        // In Mathematica, `// Transpose` is a call.
        let is_a_call = content.trim_end().ends_with('}')
            && comment.strip_prefix("//").is_some_and(|call| {
                call.trim().starts_with(char::is_uppercase)
                    && !call.trim().contains(' ')
                    && !names_a_board(call)
            });
        code[first + content.len()..place.end]
            .iter_mut()
            .filter(|_| !is_a_call)
            .for_each(|byte| *byte = b' ');
    }
    let code = String::from_utf8(code).expect("whole characters were replaced");
    let mut stripper = Stripper { code: &code, stripped, is_in_apostrophes: false };
    stripper.scan().map_err(|(fault, at)| fault.at(text, &text[at..]))?;
    Ok(String::from_utf8(stripper.stripped).expect("only ASCII was replaced"))
}

/// A line with blanks for YAML's dashes, and for the punctuation in strings of prose.
fn simplify(line: &str) -> String {
    let mut rest = line.trim_start_matches(' ').trim_start_matches("- ");
    let dashes = &line[..line.len() - rest.len()];
    // Two dashes start a row whose cells have a line each.
    let mut simple = dashes.replacen("- -", "][ ", 1).replace('-', " ");
    while let Some(open) = rest.find(['"', '\'']) {
        let (before, quote) = (&rest[..=open], &rest[open..=open]);
        let opens = !rest[..open].ends_with(|it: char| it.is_alphanumeric() || "]})".contains(it));
        simple += before;
        rest = &rest[open + 1..];
        let Some((string, after)) = opens.then(|| rest.split_once(quote)).flatten() else {
            continue;
        };
        let words = string.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
        let is_prose =
            words.map(|word| if cells(word).is_some() { -1 } else { 2 }).sum::<isize>() >= 0;
        simple.extend(
            string.chars().map(|it| if is_prose && "#/`[]{}():=,".contains(it) { ' ' } else { it }),
        );
        simple += quote;
        rest = after;
    }
    simple + rest
}

/// The identifiers of some code, without the digits that end them.
fn names(code: &str) -> impl Iterator<Item = &str> {
    let all = code.split(|it: char| !it.is_alphanumeric() && it != '_');
    all.map(|name| name.trim_end_matches("_t").trim_end_matches(|it: char| it.is_ascii_digit()))
        .filter(|name| !name.is_empty())
}

/// What follows the last of these marks outside any brackets.
fn since_last<'a>(marks: &str, code: &'a str) -> &'a str {
    let mut depth = 0;
    let is_mark = |&(at, it): &(usize, char)| {
        let is_arrow = code[..at + it.len_utf8()].ends_with("->")
            || code[..at + it.len_utf8()].ends_with("<-")
            || it == '>' && code[..at].ends_with('=');
        depth += i32::from("])>".contains(it) && !is_arrow) - i32::from("[(<".contains(it));
        let is_path = it == ':' && (code[..at].ends_with(':') || code[at + 1..].starts_with(':'));
        depth <= 0 && !is_path && (is_arrow || marks.contains(it))
    };
    code.char_indices().rev().find(is_mark).map_or(code, |(at, it)| &code[at + it.len_utf8()..])
}

type Refusal = (Fault, usize);

impl<'a> Stripper<'a> {
    fn place(&self, piece: &str) -> usize {
        piece.as_ptr().addr() - self.code.as_ptr().addr()
    }

    fn blank(&mut self, piece: &str) {
        let first = self.place(piece);
        let bytes = self.stripped[first..first + piece.len()].iter_mut();
        bytes.filter(|byte| byte.is_ascii_graphic()).for_each(|byte| *byte = b' ');
    }

    fn unknown(&self, piece: &str) -> Refusal {
        (Fault::UnknownCode { word: Quote::new(piece.trim()) }, self.place(piece.trim_start()))
    }

    fn scan(&mut self) -> Result<(), Refusal> {
        let (code, mut groups) = (self.code, Vec::from([Group::default()]));
        let (mut at, mut floor, mut last_word) = (0, 0, "");
        while let Some(character) = code[at..].chars().next() {
            let (here, depth) = (at, groups.len() - 1);
            at += character.len_utf8();
            match character {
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
                        outer.values =
                            Some(outer.values.as_ref().map_or(first, |values| values.start)..at);
                        floor = at;
                    } else {
                        outer.digits += usize::from(self.unwrap_cell(&group, at)) * 4;
                        floor = if code[group.open..at].contains(['\n', '\r']) {
                            at
                        } else {
                            group.floor
                        };
                    }
                }
                _ if is_quote(character)
                    && cells(last_word).is_some()
                    && code[at..].starts_with(['.', '[']) =>
                {
                    at = self.tail(at)?;
                }
                _ if is_separator(character) => self.is_in_apostrophes ^= character == '\'',
                _ => {
                    at += code[at..]
                        .find(|it| is_separator(it) || "[]{}()".contains(it))
                        .unwrap_or(code.len() - at);
                    last_word = &code[here..at];
                    let (digits, group) =
                        (cells(last_word).map_or(0, <[u8]>::len), &mut groups[depth]);
                    group.cell_words += digits.min(1);
                    group.digits += digits;
                    group.has_prose |= digits == 0;
                }
            }
        }
        Ok(())
    }

    /// Leaves the `1` of `np.int64(1)`, and says whether the group was such a cell.
    fn unwrap_cell(&mut self, group: &Group, end: usize) -> bool {
        let code = self.code;
        let head = code[group.floor..group.open]
            .rsplit(|it: char| !it.is_alphanumeric() && !"._".contains(it))
            .next()
            .unwrap_or("");
        let is_a_cell = group.digits == 1
            && !group.has_prose
            && code[..end].ends_with(')')
            && !head.is_empty()
            && names(head).all(|name| is_among(name, TYPES));
        if is_a_cell {
            [head, &code[group.open..=group.open], &code[end - 1..end]]
                .into_iter()
                .for_each(|it| self.blank(it));
        }
        is_a_cell
    }

    /// Checks what leads to a list of cells, and the other arguments of a call. Returns where the head starts.
    fn head(&mut self, group: &Group, close: usize) -> Result<usize, Refusal> {
        let (code, before) = (self.code, &self.code[group.floor..group.open]);
        let head = since_last("=:,;|→", before);
        let (left, call) = (&before[..before.len() - head.len()], head.trim_matches(is_separator));
        let is_plain =
            |it: char| it.is_alphanumeric() || it.is_whitespace() || "._:<>[],&".contains(it);
        let is_known = |list| {
            names(call).all(|name| is_among(name, list))
                && call.trim_end_matches('!').chars().all(is_plain)
                && call != "!"
        };
        let is_assigned = left.ends_with('=') || left.ends_with("<-");
        if is_assigned {
            self.declaration(since_last(",;", left.trim_end_matches(['=', '<', '-', ':'])));
        }
        if is_known(HOLDERS) {
            self.blank(call);
        } else if is_known(TYPES) && call != "vec" || call.ends_with("p.reshape") {
            if let Some(values) =
                group.values.clone().filter(|_| code[..=group.open].ends_with('('))
            {
                let (first, last) = (&code[group.open + 1..values.start], &code[values.end..close]);
                let is_by_rows =
                    [first, last].iter().any(|part| part.replace(' ', "").contains("byrow=T"));
                let is_of_r = matches!(
                    (call, names(&code[values.clone()]).next()),
                    ("matrix" | "array", Some("c" | "list"))
                );
                if is_of_r && !is_by_rows {
                    return Err((Fault::ColumnMajor, self.place(call)));
                }
                // The other arguments of a `DataFrame` only name its rows and columns.
                for part in [first, last].into_iter().filter(|_| !call.ends_with("DataFrame")) {
                    self.arguments(part)?;
                }
                self.blank(&code[group.open..values.start]);
                self.blank(&code[values.end..=close]);
            }
            self.blank(call);
        } else if call == "structure" {
            return Err((Fault::ColumnMajor, self.place(call)));
        } else {
            // `Start [`, `int a[2][2] {`, `Grid target{`, `vector<int> a(` and `fn main() {` call nothing.
            let last = call.rsplit(' ').next().unwrap_or(call);
            let is_a_name = head.ends_with(is_separator)
                && (names_a_board(call) || is_among(last, "a b") || last.parse::<u32>().is_ok());
            let is_a_block = (code[group.open..].starts_with('{') || call.contains("> "))
                && head.trim_start().contains(' ')
                && call.ends_with(|it: char| it.is_alphanumeric() || "])>".contains(it));
            if is_assigned || !(is_a_name || is_a_block) {
                return Err(self.unknown(call));
            }
            if is_a_block {
                self.declaration(call);
            }
        }
        Ok(self.place(head))
    }

    /// Leaves only the variable's name of `let target: [[u8; 4]; 4]` or `final int[][] start`.
    fn declaration(&mut self, code: &'a str) {
        let is_typed = |code: &str| names(code).any(|name| is_among(name, TYPES));
        for piece in code.split_inclusive(|it: char| !it.is_alphanumeric() && it != '_') {
            let word = piece.trim_end_matches(|it: char| !it.is_alphanumeric());
            let is_keyword = word == "final"
                && piece.ends_with(' ')
                && is_typed(&code[self.place(piece) - self.place(code)..]);
            let is_noise = is_keyword
                || names(word).all(|name| is_among(name, TYPES) || is_among(name, DECLARERS));
            self.blank(if is_noise { piece } else { &piece[word.len()..] });
        }
    }

    /// Only a type, a size and the like may stand beside the cells in a call.
    fn arguments(&mut self, code: &'a str) -> Result<(), Refusal> {
        let is_known = |name: &&str| {
            *name == "T"
                || !is_among(name, "f") && (is_among(name, ARGUMENTS) || is_among(name, TYPES))
        };
        if let Some(name) = names(code).find(|name| !is_known(name)) {
            return Err(self.unknown(
                code.split(',')
                    .find(|it| self.place(it) + it.len() > self.place(name))
                    .unwrap_or(name),
            ));
        }
        // A shape such as `4, 4, 2` would deal the cells out between the boards.
        let sides: Vec<_> = code
            .split([',', '(', ')'])
            .filter_map(|side| side.trim().parse::<u16>().ok())
            .collect();
        if matches!(sides[..], [.., rows, columns] if rows != columns) {
            return Err(self.unknown(code));
        }
        self.blank(code);
        Ok(())
    }

    /// Checks what follows a list of cells, and returns where its known methods end.
    fn tail(&mut self, end: usize) -> Result<usize, Refusal> {
        let all = &self.code[end..];
        let goes_on = [".", "|>", "%>%"].iter().any(|start| all.trim_start().starts_with(start));
        let rest = if goes_on && !all.trim_start().starts_with("..") {
            all.trim_start()
        } else {
            all.trim_start_matches([' ', '\t'])
        };
        if let Some(method) =
            rest.strip_prefix('.').filter(|it| it.starts_with(char::is_alphabetic))
        {
            let (name, after) = method.split_at(
                method.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(method.len()),
            );
            if !is_among(name, METHODS) {
                return Err(self.unknown(&rest[..=name.len()]));
            }
            let mut depth = 0;
            let is_outside = |it: char| {
                depth += i32::from(it == '(') - i32::from(it == ')');
                depth < 0 || depth == 0 && it != ')'
            };
            let (arguments, after) = after.split_at(after.find(is_outside).unwrap_or(after.len()));
            self.arguments(arguments)?;
            self.blank(&rest[..=name.len()]);
            return self.tail(self.place(after));
        }
        let near = &rest[..rest.floor_char_boundary(100)];
        let line = near.split(['\n', '\r']).next().unwrap_or(near);
        let next_word = near
            .split(|it| is_separator(it) || "[]{}()".contains(it))
            .find(|word| !word.is_empty());
        let is_harmless = match line.chars().next().unwrap_or(',') {
            '\'' | '’' => self.is_in_apostrophes,
            '[' | '{' | '(' => {
                next_word.is_some_and(|word| cells(word).is_some() || is_among(word, TYPES))
                    || line.starts_with("[ ")
            }
            '|' => !line[1..].trim_start().starts_with(|it: char| it == '>' || it.is_alphabetic()),
            // The name of the next board.
            it if it.is_alphanumeric() => {
                line.contains([':', '=', '[', '{']) || line.starts_with("as const")
            }
            it => {
                is_separator(it)
                    || "]})→".contains(it)
                    || line == "."
                    || ["->", "-->", "=>", "-- ", "% ", ". ", "..."]
                        .iter()
                        .any(|start| line.starts_with(start))
            }
        };
        if is_harmless { Ok(end) } else { Err(self.unknown(line)) }
    }
}

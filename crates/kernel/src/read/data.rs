//! The rules of the grammar for boards in brackets. Data is read, and programs are not.

use alloc::vec::Vec;

use super::fault::Fault;
use super::lines::may_be_a_board;
use super::order::{has_role, is_bare_role};
use super::sheet::{Kind, MOST_CELLS, Sheet};
use super::words::{
    ARROWS, are_cells, cells, is_quote, is_space, offset_in, split_line, starts_a_comment, words,
};
use crate::error::Error;
use crate::text::Quote;

const OPENERS: [char; 3] = ['[', '{', '('];
const CLOSERS: [char; 3] = [']', '}', ')'];
const WRAPPERS: [&str; 3] = ["array(", "np.array(", "tensor("];
const LONGEST_DECLARATION: usize = 200;
const DEEPEST: usize = 32;

fn is_in_word(character: char) -> bool {
    !(is_space(character) || is_quote(character) || "[]{}(),;:=#".contains(character))
}

/// Whether a line opens a list of cells, and is not a title such as `Case (1)`.
pub fn starts_data(line: &str) -> bool {
    let line = line.trim_matches(is_space);
    let value = split_declaration(line).1.trim_start();
    let inside = |at: usize| line[at..].split([']', '}', ')', '[', '{', '(']).nth(1).unwrap_or("");
    let has_cells = |(at, _): (usize, &str)| {
        let is_value = at == offset_in(line, value) && !value.starts_with('(');
        let count = words(inside(at)).take(2).take_while(|word| cells(word).is_some()).count();
        count
            > usize::from(
                !is_value
                    && !inside(at).contains(is_quote)
                    && !line[..at].ends_with(['[', '{', '!']),
            )
    };
    line.ends_with(OPENERS)
        || value.starts_with('{')
        || value.starts_with("[{")
        || line.match_indices(OPENERS).any(has_cells)
}

/// What a statement declares, up to its `=` or `:`, and the rest.
fn split_declaration(text: &str) -> (&str, &str) {
    let head = split_line(&text[..text.floor_char_boundary(LONGEST_DECLARATION)]).0;
    let (mut depth, mut has_list) = (0, head.starts_with(OPENERS));
    let equals = head.char_indices().find(|&(at, character)| {
        depth += i32::from(OPENERS.contains(&character)) - i32::from(CLOSERS.contains(&character));
        has_list |= depth > 0 && character == ',' && head[..at].ends_with(['0', '1', '"', '\'']);
        depth == 0 && character == '=' && !has_list && !head[at..].starts_with("=>")
    });
    let before = head.split(OPENERS).next().unwrap_or(head);
    let end = equals.map(|(at, _)| at).or(before.rfind(':').filter(|_| !before.contains("::")));
    match end {
        Some(at) => (&text[..at], &text[at + 1..]),
        None if is_bare_role(before) && before.ends_with(' ') => text.split_at(before.len()),
        None => text.split_at(0),
    }
}

/// The variable of a declaration such as `final int[][] start` or `target: np.ndarray`.
fn variable(declaration: &str) -> &str {
    let names = declaration
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|name| !name.is_empty());
    let is_modifier = |name: &str| name == "final" && !declaration.trim_end().ends_with(name);
    let mut names = names.filter(|name| !is_modifier(name));
    let with_role = names.clone().rfind(|name| has_role(name));
    with_role.or(names.next_back()).unwrap_or(declaration)
}

/// What a value turned out to be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Value<'a> {
    Cell(u8),
    /// A list of cells, with or without commas. Its row is on the sheet.
    Row {
        has_commas: bool,
    },
    /// Rows, or anything that holds some.
    Rows,
    Other(&'a str),
}

pub struct Data<'a, 's> {
    pub sheet: &'s mut Sheet<'a>,
    pub rest: &'a str,
}

impl<'a> Data<'a, '_> {
    /// Reads up to the end of the line on which a statement ends, and returns what follows.
    pub fn statements(mut self) -> Result<&'a str, Error> {
        loop {
            let declaration;
            (declaration, self.rest) = split_declaration(self.rest.trim_start_matches(is_space));
            let start = self.rest.trim_start();
            if let Value::Other(word) = self.keyed_value(variable(declaration), 0)? {
                return Err(self.program(if start.starts_with(OPENERS) { word } else { start }));
            }
            let suffix = self.rest;
            self.rest = suffix
                .trim_start_matches(|c| !"\n\r".contains(c) && (is_space(c) || ",;".contains(c)));
            if let Some(arrow) = ARROWS.iter().find(|arrow| self.rest.starts_with(**arrow)) {
                self.sheet.add(Kind::Arrow, &self.rest[..arrow.len()])?;
                self.rest = &self.rest[arrow.len()..];
            } else if starts_a_comment(self.rest.as_bytes()) {
                let (comment, rest) = split_line(self.rest);
                return self.sheet.add(Kind::Aside, comment).map(|()| rest);
            } else if self.rest.is_empty() || self.rest.starts_with(['\n', '\r']) {
                return Ok(split_line(self.rest).1);
            } else if self.rest.len() == suffix.len() {
                return Err(self.program(suffix));
            }
        }
    }

    /// A value under its key. The key is kept only if the value has cells.
    fn keyed_value(&mut self, key: &'a str, depth: usize) -> Result<Value<'a>, Error> {
        let (place, before) = (self.sheet.items.len(), self.sheet.cell_count);
        self.sheet.add(Kind::Key(0), key)?;
        let value = self.value(Some(key), depth)?;
        match self.sheet.cell_count - before {
            0 => _ = self.sheet.items.remove(place),
            count => self.sheet.items[place].kind = Kind::Key(count),
        }
        Ok(value)
    }

    fn value(&mut self, key: Option<&str>, depth: usize) -> Result<Value<'a>, Error> {
        self.skip_blanks()?;
        if depth > DEEPEST {
            return Err(self.sheet.fault(Fault::TooDeep, self.rest));
        } else if WRAPPERS.iter().any(|wrapper| self.eat(wrapper)) {
            return self.wrapped(depth);
        }
        self.eat("vec!");
        if let Some(kind) = OPENERS.iter().position(|&opener| self.rest.starts_with(opener)) {
            self.rest = &self.rest[1..];
            return self.list(CLOSERS[kind], depth);
        }
        let start = self.rest;
        let word = self.scalar().ok_or_else(|| self.program(start))?;
        let digits = || {
            Vec::from_iter(words(word).filter_map(cells).flatten().copied().take(MOST_CELLS + 1))
        };
        let is_cells = are_cells(word) && key.is_none_or(|key| may_be_a_board(key, word));
        match if is_cells { digits() } else { Vec::new() }[..] {
            [] if word.len() < 40 && is_bare_role(word) => {
                self.sheet.add(Kind::Aside, word).map(|()| Value::Other(word))
            }
            [] => Ok(Value::Other(word)),
            [cell] => Ok(Value::Cell(cell)),
            ref row => {
                self.sheet.add_row(row.into(), word).map(|()| Value::Row { has_commas: false })
            }
        }
    }

    /// A word that calls nothing, or the inside of a string.
    fn scalar(&mut self) -> Option<&'a str> {
        let start = self.rest;
        let Some(quote) = start.chars().next().filter(|&first| is_quote(first)) else {
            self.rest = start.trim_start_matches(is_in_word);
            let word = &start[..offset_in(start, self.rest)];
            return (!word.is_empty() && !self.rest.starts_with(OPENERS)).then_some(word);
        };
        let (inside, mut is_escaped) = (&start[quote.len_utf8()..], false);
        let mut ends = inside.char_indices().filter(|&(_, character)| {
            let is_end = if quote.is_ascii() { character == quote } else { is_quote(character) };
            let was_escaped = is_escaped;
            is_escaped = character == '\\' && !was_escaped;
            is_end && !was_escaped
        });
        let (at, end) = ends.next()?;
        self.rest = &inside[at + end.len_utf8()..];
        Some(&inside[..at])
    }

    /// What follows `array(`: a value, perhaps a `dtype`, and `)`.
    fn wrapped(&mut self, depth: usize) -> Result<Value<'a>, Error> {
        let value = self.value(None, depth + 1)?;
        while self.eat_after_blanks(",")? {
            if self.eat_after_blanks("dtype")? && self.eat_after_blanks("=")? {
                self.skip_blanks()?;
                self.scalar();
            }
        }
        if self.eat_after_blanks(")")? { Ok(value) } else { Err(self.program(self.rest)) }
    }

    /// Cells, or lists, or `key: value` pairs, up to the closer. A `;` ends a row of cells.
    fn list(&mut self, closer: char, depth: usize) -> Result<Value<'a>, Error> {
        let (opened, mut start) = (self.rest, self.rest);
        let (mut row, mut has_commas, mut rows, mut other) = (Vec::new(), false, 0, None);
        while !self.eat_after_blanks(closer.encode_utf8(&mut [0; 4]))? {
            let item = self.rest;
            if item.is_empty() || item.starts_with(CLOSERS) {
                return Err(self.sheet.fault(Fault::Unclosed, opened));
            }
            let key = self.key(closer);
            let value = match key {
                Some(key) => self.keyed_value(key, depth + 1)?,
                None => self.value(None, depth + 1)?,
            };
            let end = self.rest;
            let has_comma = self.eat_after_blanks(",")?;
            match value {
                Value::Cell(cell) if row.len() <= MOST_CELLS => row.push(cell),
                Value::Cell(_) => return Err(self.sheet.fault(Fault::TooLarge, item)),
                // Julia sets such lists side by side, as columns.
                Value::Row { has_commas: true }
                    if !has_comma
                        && self.rest.starts_with('[')
                        && self.sheet.is_one_line(end, self.rest) =>
                {
                    return Err(self.program(item));
                }
                Value::Row { .. } => rows += 1,
                Value::Rows => rows += 2,
                Value::Other(word) => other = other.or(key.is_none().then_some(word)),
            }
            has_commas |= has_comma;
            if self.eat(";") && !row.is_empty() {
                // MATLAB's `[1; 0]` is a column.
                (row.len() > 1).then_some(()).ok_or_else(|| self.program(item))?;
                self.sheet.add_row(core::mem::take(&mut row), &start[..offset_in(start, end)])?;
                (start, rows) = (self.rest, rows + 2);
            }
        }
        let (text, has_cells) = (&start[..offset_in(start, self.rest) - 1], !row.is_empty());
        if has_cells {
            self.sheet.add_row(row, text)?;
        }
        match other {
            Some(word) if has_cells || rows > 0 => {
                Err(self.sheet.fault(Fault::NotACell { word: Quote::new(word) }, word))
            }
            _ if rows > 1 => self.sheet.add(Kind::End, &self.rest[..0]).map(|()| Value::Rows),
            _ if has_cells || rows == 1 => Ok(Value::Row { has_commas }),
            _ => Ok(Value::Other(other.unwrap_or(text))),
        }
    }

    /// In braces, a word or a string before a `:`.
    fn key(&mut self, closer: char) -> Option<&'a str> {
        let start = self.rest;
        let key = (closer == '}').then(|| self.scalar()).flatten();
        let value = self.rest.trim_start().strip_prefix(':').filter(|_| key.is_some());
        self.rest = value.unwrap_or(start);
        value.and(key)
    }

    fn skip_blanks(&mut self) -> Result<(), Error> {
        self.rest = self.rest.trim_start_matches(is_space);
        while starts_a_comment(self.rest.as_bytes()) {
            let block = self.rest.strip_prefix("/*").and_then(|inside| inside.split_once("*/"));
            let (comment, rest) = block.unwrap_or_else(|| split_line(self.rest));
            self.sheet.add(Kind::Aside, comment)?;
            self.rest = rest.trim_start_matches(is_space);
        }
        Ok(())
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).inspect(|&rest| self.rest = rest).is_some()
    }

    fn eat_after_blanks(&mut self, token: &str) -> Result<bool, Error> {
        self.skip_blanks().map(|()| self.eat(token))
    }

    fn program(&self, code: &str) -> Error {
        let word = split_line(code).0.split_inclusive(OPENERS).next().unwrap_or(code);
        self.sheet.fault(Fault::Program { word: Quote::new(word) }, code)
    }
}

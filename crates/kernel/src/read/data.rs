//! The rules of the grammar for boards in brackets. Each function is named for its rule.

use alloc::vec::Vec;

use super::code::{self, Declaration};
use super::fault::Fault;
use super::roles::is_a_role;
use super::sheet::{Kind, MOST_CELLS, Place, Sheet};
use super::words::{
    ARROWS, CLOSERS, OPENERS, are_cells, cells, is_indent, is_line_end, is_quote, is_space,
    offset_in, split_line, split_numpy_scalar, starts_a_comment, words,
};
use crate::error::Error;
use crate::text::Quote;

const WRAPPERS: [&str; 3] = ["array(", "np.array(", "tensor("];
const DEEPEST: usize = 32;

/// Whether a line opens a list of cells, and is not a title such as `Case (1)`.
pub fn starts_data(line: &str) -> bool {
    let line = line.trim_matches(is_space);
    let value = code::declaration(line).map_or(line, |(_, value)| value.trim_start());
    let opens_cells = |(at, opener): (usize, &str)| {
        let after = &line[at + 1..];
        let inside =
            after.split(|c| OPENERS.contains(&c) || CLOSERS.contains(&c)).next().unwrap_or(after);
        let leading_cells = words(inside).take(2).map_while(cells).count();
        // Anywhere else, a lone number in brackets is a length, as in `a[10]`, or a remark.
        let is_surely_a_list = at == offset_in(line, value) && opener != "("
            || line[..at].ends_with(['[', '{', '!'])
            || inside.contains(is_quote);
        leading_cells == 2
            || leading_cells == 1 && is_surely_a_list
            || split_numpy_scalar(after).is_some()
    };
    let opens_an_object = value.starts_with('{') || value.starts_with("[{");
    line.ends_with(OPENERS) || opens_an_object || line.match_indices(OPENERS).any(opens_cells)
}

/// Whether a name's value is cells, and too long for the number in `seed: 101` or `Output: 1`.
pub fn may_be_a_board(name: &str, value: &str) -> bool {
    let mut values = words(value).map(cells);
    match (values.next().flatten(), values.next()) {
        (Some(_), Some(Some(_))) => true,
        (Some(run), _) => run.len() >= if is_a_role(name) { 4 } else { 16 },
        (None, _) => false,
    }
}

/// What a value turned out to be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Value<'a> {
    Cell(u8),
    /// A list of cells, with or without commas. Its row is on the sheet.
    Row {
        has_commas: bool,
    },
    /// The value is a list of rows, or anything else that holds rows.
    Rows,
    Other(&'a str),
}

/// What a list has held so far.
#[derive(Default)]
struct Contents<'a> {
    /// The cells since the list's start or its last `;`, and the text from the first of them on.
    cells: Vec<u8>,
    cells_start: &'a str,
    has_commas: bool,
    /// The count of items that are one row each, and whether any item has several rows.
    single_rows: usize,
    has_many_rows: bool,
    /// The keys whose values have rows.
    keys_of_rows: Vec<&'a str>,
    /// The first item that has no key and no cells.
    stray: Option<&'a str>,
}

impl<'a> Contents<'a> {
    fn add(&mut self, key: Option<&'a str>, value: Value<'a>) {
        match value {
            Value::Cell(cell) => self.cells.push(cell),
            Value::Row { .. } => self.single_rows += 1,
            Value::Rows => self.has_many_rows = true,
            Value::Other(word) => self.stray = self.stray.or(key.is_none().then_some(word)),
        }
        self.keys_of_rows.extend(key.filter(|_| matches!(value, Value::Row { .. } | Value::Rows)));
    }

    /// The text of the cells, which ends where `rest` begins.
    fn text_of_cells(&self, rest: &str) -> &'a str {
        &self.cells_start[..offset_in(self.cells_start, rest)]
    }
}

pub struct Data<'a, 's> {
    pub sheet: &'s mut Sheet<'a>,
    /// The variables that have been given cells with `=`.
    pub variables: &'s mut Vec<&'a str>,
    pub rest: &'a str,
}

impl<'a> Data<'a, '_> {
    /// Reads up to the end of the line on which a statement ends, and returns what follows.
    pub fn statements(mut self) -> Result<&'a str, Error> {
        loop {
            self.statement()?;
            let suffix = self.rest;
            self.rest = suffix.trim_start_matches(|c| is_indent(c) || ",;".contains(c));
            while starts_a_comment(self.rest.as_bytes()) {
                self.rest = self.sheet.add_comment(self.rest)?.trim_start_matches(is_indent);
            }
            if let Some(arrow) = ARROWS.iter().find(|arrow| self.rest.starts_with(**arrow)) {
                self.sheet.add(Kind::Arrow, &self.rest[..arrow.len()])?;
                self.rest = &self.rest[arrow.len()..];
            } else if self.rest.chars().next().is_none_or(is_line_end) {
                return Ok(split_line(self.rest).1);
            } else if self.rest.len() == suffix.len() {
                return Err(self.program(suffix));
            }
        }
    }

    fn statement(&mut self) -> Result<(), Error> {
        let start = self.rest.trim_start_matches(is_space);
        let declared = code::declaration(start);
        let is_a_board = declared.is_some_and(|(name, value)| {
            code::string(value.trim_start())
                .is_some_and(|(inside, _)| may_be_a_board(name.text, inside))
        });
        if let Some(rest) = code::import(start).or(code::setting(start)).filter(|_| !is_a_board) {
            self.rest = rest;
            return self.sheet.add(Kind::Line, &start[..offset_in(start, rest)]);
        }
        let first_item = self.sheet.items.len();
        self.rest = declared.map_or(start, |(_, value)| value).trim_start();
        if let Some((declaration, _)) = declared {
            self.declare(declaration)?;
        }
        let value = self.rest;
        if value.is_empty() {
            return Err(self.program(start));
        }
        match self.value(None, 0)? {
            Value::Other(_) => return Err(self.program(value)),
            Value::Cell(_) => return Err(self.program(start)),
            Value::Row { .. } | Value::Rows => self.sheet.hold(first_item),
        }
        Ok(())
    }

    fn declare(&mut self, declaration: Declaration<'a>) -> Result<(), Error> {
        self.sheet.add_held(declaration.text, Place::Above)?;
        let Some(name) = declaration.name() else { return Ok(()) };
        // A lock has two boards, so only two variables can matter.
        if declaration.is_assignment && self.variables.len() < 2 {
            self.variables.push(name);
        }
        self.sheet.add_held(name, Place::Key)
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
            return self.list(CLOSERS[kind], depth);
        }
        let start = self.rest;
        let word = self.scalar().ok_or_else(|| self.program(start))?;
        let is_cells = are_cells(word) && key.is_none_or(|key| may_be_a_board(key, word));
        let digits = words(word).filter_map(cells).flatten().copied().take(MOST_CELLS + 1);
        match Vec::from_iter(digits.filter(|_| is_cells))[..] {
            [] => self.sheet.add_held(word, Place::Beside).map(|()| Value::Other(word)),
            [cell] => Ok(Value::Cell(cell)),
            ref row => {
                self.sheet.add_row(row.into(), word).map(|()| Value::Row { has_commas: false })
            }
        }
    }

    /// A word that calls nothing, or the inside of a string.
    fn scalar(&mut self) -> Option<&'a str> {
        let start = self.rest;
        if let Some((inside, rest)) = code::string(start).or(split_numpy_scalar(start)) {
            self.rest = rest;
            return Some(inside);
        }
        let ends_a_word = |c| is_space(c) || is_quote(c) || "[]{}(),;:=#".contains(c);
        let word;
        (word, self.rest) = start.split_at(start.find(ends_a_word).unwrap_or(start.len()));
        (!word.is_empty() && !self.rest.starts_with(OPENERS)).then_some(word)
    }

    /// Reads what follows `array(`: a value, perhaps a `dtype`, and `)`.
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

    fn list(&mut self, closer: char, depth: usize) -> Result<Value<'a>, Error> {
        let first_item = self.sheet.items.len();
        self.rest = &self.rest[1..];
        let value = self.items(closer, depth)?;
        self.rest = &self.rest[1..];
        self.sheet.hold(first_item);
        Ok(value)
    }

    /// Reads cells, lists or `key: value` pairs, up to the closer.
    ///
    /// In `[1 0; 0 1]`, the `;` puts the row `1 0` on the sheet, and the `]` adds `0 1`. In
    /// `[[1, 0], [0, 1]]`, each inner list adds its own row. Either way the value is [`Value::Rows`].
    fn items(&mut self, closer: char, depth: usize) -> Result<Value<'a>, Error> {
        let opened = self.rest;
        let mut contents = Contents { cells_start: opened, ..Contents::default() };
        self.skip_blanks()?;
        while !self.rest.starts_with(closer) {
            let item = self.rest;
            if item.is_empty() || item.starts_with(CLOSERS) {
                return Err(self.sheet.fault(Fault::Unclosed, opened));
            }
            let (key, value) = self.item(closer, depth)?;
            let after_item = self.rest;
            let has_comma = self.eat_after_blanks(",")?;
            if !has_comma && self.is_julias_column(value, after_item) {
                return Err(self.program(item));
            }
            contents.add(key, value);
            contents.has_commas |= has_comma;
            if contents.cells.len() > MOST_CELLS {
                return Err(self.sheet.fault(Fault::TooLarge, item));
            }
            match (self.eat(";"), contents.cells.len()) {
                (false, _) | (true, 0) => {}
                // MATLAB's `[1; 0]` is a column.
                (true, 1) => return Err(self.program(item)),
                (true, _) => self.end_row(&mut contents, after_item)?,
            }
            self.skip_blanks()?;
        }
        self.end_list(contents)
    }

    /// True for a list that only a blank parts from the next. Julia sets such lists side by side, as
    /// the columns of `[[1, 0] [0, 1]]`.
    fn is_julias_column(&self, value: Value, after_value: &str) -> bool {
        let another_list_follows =
            || self.rest.starts_with('[') && self.sheet.is_one_line(after_value, self.rest);
        value == (Value::Row { has_commas: true }) && another_list_follows()
    }

    /// Puts the cells before a `;` on the sheet.
    fn end_row(&mut self, contents: &mut Contents<'a>, after_cells: &str) -> Result<(), Error> {
        let text = contents.text_of_cells(after_cells);
        (contents.cells_start, contents.has_many_rows) = (self.rest, true);
        self.sheet.add_row(core::mem::take(&mut contents.cells), text)
    }

    /// Puts a list's last cells on the sheet, and says what the whole list is.
    fn end_list(&mut self, contents: Contents<'a>) -> Result<Value<'a>, Error> {
        let text = contents.text_of_cells(self.rest);
        let has_many_rows = contents.has_many_rows || contents.single_rows > 1;
        let has_a_row = !contents.cells.is_empty() || contents.single_rows == 1;
        if !contents.cells.is_empty() {
            self.sheet.add_row(contents.cells, text)?;
        }
        if let [first, second] = contents.keys_of_rows[..] {
            self.sheet.object_keys = Some([first, second]);
        }
        match contents.stray {
            Some(word) if has_a_row || has_many_rows => Err(self.sheet.not_a_cell(word)),
            _ if has_many_rows => self.sheet.add(Kind::End, &self.rest[..0]).map(|()| Value::Rows),
            _ if has_a_row => Ok(Value::Row { has_commas: contents.has_commas }),
            stray => Ok(Value::Other(stray.unwrap_or(text))),
        }
    }

    /// A value, which in braces may follow a key and a `:`.
    fn item(&mut self, closer: char, depth: usize) -> Result<(Option<&'a str>, Value<'a>), Error> {
        let (start, first_item) = (self.rest, self.sheet.items.len());
        let word = if closer == '}' { self.scalar() } else { None };
        let Some((key, rest)) = word.zip(self.rest.trim_start().strip_prefix(':')) else {
            self.rest = start;
            return Ok((None, self.value(None, depth + 1)?));
        };
        self.rest = rest;
        self.sheet.add_held(key, Place::Key)?;
        let value = self.value(Some(key), depth + 1)?;
        self.sheet.hold(first_item);
        Ok((Some(key), value))
    }

    fn skip_blanks(&mut self) -> Result<(), Error> {
        self.rest = self.rest.trim_start_matches(is_space);
        while starts_a_comment(self.rest.as_bytes()) {
            self.rest = self.sheet.add_comment(self.rest)?.trim_start_matches(is_space);
        }
        Ok(())
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).inspect(|&rest| self.rest = rest).is_some()
    }

    fn eat_after_blanks(&mut self, token: &str) -> Result<bool, Error> {
        self.skip_blanks().map(|()| self.eat(token))
    }

    /// Refuses the code that starts this slice of the text. It is quoted up to its first call.
    fn program(&self, code: &str) -> Error {
        let line = split_line(code).0;
        let mut openers = line.match_indices(OPENERS).map(|(at, _)| at);
        let call_end = openers.find(|&at| line[..at].ends_with(char::is_alphabetic));
        let call = call_end.map_or(line, |at| &line[..=at]);
        let is_printed =
            matches!(call, "Matrix(" | "matrix(") && code[call.len()..].starts_with('[');
        let word = Quote::new(call);
        let fault = match call.trim() {
            "" => Fault::NoValue,
            _ if is_printed => Fault::PrintedMatrix { word },
            _ => Fault::Program { word },
        };
        self.sheet.fault(fault, code)
    }
}

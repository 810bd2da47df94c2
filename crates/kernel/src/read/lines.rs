//! The rules of the grammar for a text's lines. Each function is named for its rule.

use alloc::vec::Vec;

use super::data::{self, Data};
use super::fault::Fault;
use super::order::is_bare_role;
use super::sheet::{Kind, Sheet, is_length_for};
use super::table::{self, Margins};
use super::words::{
    cells, is_among, is_rule, is_separator, is_space, number, offset_in, split_arrow,
    split_comment, split_line, typo, words,
};
use crate::board::MAX_SIZE;
use crate::error::Error;
use crate::text::Quote;

#[derive(Default)]
struct LineParser<'a> {
    sheet: Sheet<'a>,
    margins: Margins,
    /// Whether the last row began as `- - 1`, so that each `- 0` adds a cell to it.
    is_in_bullets: bool,
    has_data: bool,
    /// The first line that is a statement of a program, and no board.
    statement: Option<&'a str>,
}

pub fn file(text: &str) -> Result<Sheet<'_>, Error> {
    let mut lines =
        LineParser { sheet: Sheet { text, ..Sheet::default() }, ..LineParser::default() };
    let mut rest = text;
    while !rest.is_empty() {
        rest = lines.line(rest)?;
    }
    match lines.statement.filter(|_| lines.has_data || lines.sheet.cell_count == 0) {
        Some(code) => Err(lines.sheet.fault(Fault::Program { word: Quote::new(code) }, code)),
        None => Ok(lines.sheet),
    }
}

impl<'a> LineParser<'a> {
    /// Reads the first line, or more if it opens brackets, and returns the text that follows.
    fn line(&mut self, text: &'a str) -> Result<&'a str, Error> {
        let (line, rest) = split_line(text);
        let (content, comment) = split_comment(line);
        if content.trim_matches(is_space).is_empty() && !comment.is_empty() {
            let is_fence = comment.starts_with('`');
            return if is_fence {
                Ok(rest)
            } else {
                self.sheet.add(Kind::Comment, comment).map(|()| rest)
            };
        }
        if words(content).next() == Some("P1") && !content.contains("P2") {
            return self.bitmap(text);
        }
        if self.margins.header(content, rest, &self.sheet) {
            return Ok(rest);
        }
        let content = self.margins.without_index(content, text);
        let (bullets, content) = without_bullets(content);
        if data::starts_data(content) {
            self.has_data = true;
            let rest = &text[offset_in(text, content)..];
            return Data { sheet: &mut self.sheet, rest }.statements();
        }
        // A field such as `#N/A` is no comment.
        if content.ends_with([',', ';', '\t'])
            && comment.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_uppercase))
        {
            return Err(self.sheet.fault(Fault::NotACell { word: Quote::new(comment) }, comment));
        }
        if self.is_in_bullets
            && bullets == 1
            && let Some(&[cell]) = cells(content.trim())
            && let Some(Kind::Row(row)) = self.sheet.items.last_mut().map(|item| &mut item.kind)
        {
            row.push(cell);
            self.sheet.count_cells(1, content)?;
        } else {
            self.is_in_bullets = bullets > 1;
            self.named_values(content)?;
        }
        if !comment.is_empty() {
            self.sheet.add(Kind::Aside, comment)?;
        }
        Ok(rest)
    }

    /// `name: values`, any number of times, or values alone.
    fn named_values(&mut self, mut text: &'a str) -> Result<(), Error> {
        let (mut key, has_names) = (None, !is_rule(text));
        loop {
            let is_mark = |&(at, _): &(usize, &str)| !text[at..].starts_with("=>");
            let mark = text.match_indices([':', '=']).find(is_mark).filter(|_| has_names);
            let Some((at, _)) = mark else { return self.value_of(key, text) };
            // The last name's values run up to the word that is the next name.
            let start =
                key.and(words(&text[..at]).next_back()).map_or(0, |name| offset_in(text, name));
            if key.is_some() {
                self.value_of(key, &text[..start])?;
            }
            let (whole, name, value) =
                (text[start..].trim(), text[start..at].trim(), &text[at + 1..]);
            if words(value).next().is_none()
                || key.is_none() && whole.ends_with(':') && !whole.contains(['0', '1'])
            {
                return self.sheet.add(Kind::Line, whole);
            } else if !may_be_a_board(name, value) {
                return self.note(Kind::Property, whole);
            }
            (key, text) = (Some(name), value);
        }
    }

    fn value_of(&mut self, key: Option<&'a str>, text: &'a str) -> Result<(), Error> {
        if let Some(key) = key {
            self.sheet.add(Kind::Key(words(text).filter_map(cells).map(<[u8]>::len).sum()), key)?;
        }
        if !words(text).any(|word| word.contains(['0', '1']) || cells(word).is_some())
            && text.contains(char::is_alphabetic)
        {
            return self.note(Kind::Line, text.trim());
        }
        let mut rest = text;
        while let Some([before, arrow, after]) = split_arrow(rest) {
            if !is_rule(before) {
                self.values(before)?;
            }
            self.sheet.add(Kind::Arrow, arrow)?;
            rest = after;
        }
        if rest.len() < text.len() && is_rule(rest) { Ok(()) } else { self.values(rest) }
    }

    /// A row, perhaps after a size or a role word; a size alone; a blank line; or text.
    fn values(&mut self, text: &'a str) -> Result<(), Error> {
        let trimmed = text.trim_matches(is_space);
        let first = words(text).next().unwrap_or(trimmed);
        let after = &text[offset_in(text, first) + first.len()..];
        let count = || words(after).map(|word| cells(word).map(<[u8]>::len)).sum::<Option<usize>>();
        let size = number(first).filter(|&size| size > 1);
        if let Some(size) = size
            && count().is_some_and(|count| {
                count >= size.saturating_mul(size) && is_length_for(count, size)
            })
        {
            self.sheet.add(Kind::Size(size), first)?;
            self.values(after.trim_start_matches(is_separator))
        } else if let Some(row) = table::row(text) {
            self.margins.add_row(row, trimmed, &mut self.sheet)
        } else if is_rule(text) {
            if trimmed.is_empty() { self.sheet.add(Kind::Gap, text) } else { Ok(()) }
        } else if let Some(size) =
            size.filter(|_| words(text).take(3).eq([first; 2]) || is_rule(after))
        {
            self.sheet.add(Kind::Size(size), first)
        } else if is_bare_role(first) && count().is_some_and(|count| count > 3) {
            self.value_of(Some(first), after.trim_start_matches(is_separator))
        } else if let Some((length, wrong)) = typo(text) {
            self.sheet.add(Kind::Typo(length), wrong)
        } else {
            self.note(Kind::Line, trimmed)
        }
    }

    fn note(&mut self, kind: Kind, text: &'a str) -> Result<(), Error> {
        self.statement = self.statement.or(is_statement(text).then_some(text));
        self.sheet.add(kind, text)
    }

    /// A plain PBM: `P1`, the width, the height, and digits in which line ends mean nothing.
    fn bitmap(&mut self, text: &'a str) -> Result<&'a str, Error> {
        let (mut sides, mut digits, mut rest) = (Vec::new(), Vec::new(), text);
        let area = |sides: &[usize]| sides.get(1).map(|height| sides[0] * height);
        while !rest.is_empty() && area(&sides).is_none_or(|area| digits.len() < area) {
            let line;
            (line, rest) = split_line(rest);
            for word in words(split_comment(line).0).filter(|&word| word != "P1") {
                let fault = || self.sheet.fault(Fault::NotACell { word: Quote::new(word) }, word);
                if sides.len() < 2 {
                    sides
                        .push(number(word).filter(|&side| side <= 2 * MAX_SIZE).ok_or_else(fault)?);
                } else {
                    digits.extend(cells(word).ok_or_else(fault)?);
                }
            }
        }
        for row in digits.chunks(sides.first().copied().unwrap_or(1)) {
            self.sheet.add_row(row.into(), &text[..0])?;
        }
        self.sheet.add(Kind::End, &text[..0]).map(|()| rest)
    }
}

/// The count of the `- ` that begin a YAML item, and the rest.
fn without_bullets(mut line: &str) -> (usize, &str) {
    let mut count = 0;
    while let Some(rest) = line.trim_start().strip_prefix("- ") {
        (count, line) = (count + 1, rest);
    }
    (count, line)
}

/// Whether a name's value is cells, and too long for the number in `seed: 101` or `Output: 1`.
pub fn may_be_a_board(name: &str, value: &str) -> bool {
    let mut values = words(value).map(cells);
    match (values.next().flatten(), values.next()) {
        (Some(_), Some(Some(_))) => true,
        (Some(run), _) => run.len() >= if is_bare_role(name) { 4 } else { 16 },
        (None, _) => false,
    }
}

/// Whether a line that has no board assigns, calls or pipes something. An import does none of that.
fn is_statement(line: &str) -> bool {
    let is_call = |pair: &[u8]| pair[0].is_ascii_alphanumeric() && b"([".contains(&pair[1]);
    let is_import = words(line).next().is_some_and(|word| is_among(word, "import from use using"));
    let has_operator = ["=", "<-", "|>", "%>%"].iter().any(|operator| line.contains(operator));
    let is_whole = line.ends_with([';', '{', '}']) && !is_import;
    has_operator || is_whole || line.starts_with('.') || line.as_bytes().windows(2).any(is_call)
}

//! The rules of the grammar for a text's lines. Each function is named for its rule.

use alloc::vec::Vec;

use super::code;
use super::data::{Data, may_be_a_board, starts_data};
use super::fault::Fault;
use super::roles::has_role;
use super::sheet::{Kind, Place, Sheet, is_length_for};
use super::table::{self, Margins};
use super::words::{
    cells, damaged_row, is_one_name, is_rule, is_separator, is_space, number, offset_in,
    split_arrow, split_comment, split_line, words,
};
use crate::board::MAX_SIZE;
use crate::error::Error;
use crate::text::Quote;

/// A line may have at most this many comments outside brackets, since the rest of the line is read
/// again after each.
const MOST_COMMENTS: usize = 16;

struct LineParser<'a> {
    sheet: Sheet<'a>,
    margins: Margins,
    /// Whether the last row began as `- - 1`, so that each `- 0` adds a cell to it.
    is_in_bullets: bool,
    has_data: bool,
    /// The variables that have been given cells with `=`.
    variables: Vec<&'a str>,
    /// The first line without cells that has the marks of code, and the first that is no title.
    marked: Option<&'a str>,
    untitled: Option<&'a str>,
}

pub fn file(text: &str) -> Result<Sheet<'_>, Error> {
    let mut parser = LineParser {
        sheet: Sheet::new(text),
        margins: Margins::default(),
        is_in_bullets: false,
        has_data: false,
        variables: Vec::new(),
        marked: None,
        untitled: None,
    };
    let mut rest = text;
    while !rest.is_empty() {
        rest = parser.line(rest)?;
    }
    let LineParser { sheet, has_data, variables, marked, untitled, .. } = parser;
    if let Some(code) = marked.filter(|_| sheet.cell_count == 0) {
        return Err(sheet.fault(Fault::Program { word: Quote::new(code) }, code));
    }
    let code_beside_lists = marked.filter(|_| has_data);
    let words_beside_variables = untitled.filter(|_| !variables.is_empty());
    match code_beside_lists.or(words_beside_variables) {
        Some(code) => Err(sheet.fault(Fault::Statement { word: Quote::new(code) }, code)),
        None => Ok(sheet),
    }
}

impl<'a> LineParser<'a> {
    /// Reads the first line, or more if it opens brackets or a comment, and returns what follows.
    fn line(&mut self, text: &'a str) -> Result<&'a str, Error> {
        let (line, below) = split_line(text);
        let (content, comment) = split_comment(line);
        let is_all_comment = content.trim_matches(is_space).is_empty() && !comment.is_empty();
        if is_fence(line) {
            self.sheet.add(Kind::Gap, line)?;
        } else if words(content).next() == Some("P1") && !content.contains("P2") {
            return self.bitmap(text);
        } else if let Some(name) = code::prompt(content) {
            self.sheet.add(Kind::Line, name)?;
        } else if self.margins.header(line, below, &self.sheet) {
            if has_role(content) {
                self.sheet.add(Kind::Comment, content)?;
            }
        } else if !is_all_comment {
            let (bullets, content) = without_bullets(self.margins.index(content, text));
            let is_assignment = content.trim_end().ends_with('=');
            let is_data = starts_data(content)
                || is_assignment && starts_data(split_line(below.trim_start()).0);
            self.sheet.is_in_a_list = is_data || bullets > 0;
            if is_data {
                self.has_data = true;
                let rest = &text[offset_in(text, content)..];
                return Data { sheet: &mut self.sheet, variables: &mut self.variables, rest }
                    .statements();
            }
            self.content(content, bullets)?;
        }
        if comment.is_empty() {
            return Ok(below);
        }
        let after = self.sheet.add_comment(comment)?;
        let (rest_of_line, below) = split_line(after);
        if rest_of_line.trim().is_empty() {
            return Ok(below);
        } else if rest_of_line.matches("/*").nth(MOST_COMMENTS - 1).is_some() {
            return Err(self.sheet.fault(Fault::ManyComments, comment));
        }
        Ok(after)
    }

    /// Reads what a line has outside brackets. `bullets` counts the YAML bullets that began the line.
    fn content(&mut self, content: &'a str, bullets: usize) -> Result<(), Error> {
        if self.is_in_bullets
            && bullets == 1
            && let Some(&[cell]) = cells(content.trim())
            && let Some(Kind::Row(row)) = self.sheet.items.last_mut().map(|item| &mut item.kind)
        {
            row.push(cell);
            return self.sheet.count_cells(1, content);
        }
        self.is_in_bullets = bullets > 1;
        let cells_before = self.sheet.cell_count;
        self.named_values(content)?;
        let line = content.trim();
        let is_ruling = is_rule(line)
            || split_arrow(line)
                .is_some_and(|[before, _, after]| is_rule(before) && is_rule(after));
        if self.sheet.cell_count == cells_before && !is_ruling && !code::is_harmless(line) {
            self.marked = self.marked.or(code::has_marks_of_code(line).then_some(line));
            self.untitled = self.untitled.or((!code::title(line, &self.variables)).then_some(line));
        }
        Ok(())
    }

    /// Reads `name: values`, any number of times, or values alone.
    fn named_values(&mut self, mut text: &'a str) -> Result<(), Error> {
        let (mut name, has_names) = (None, !is_rule(text));
        loop {
            let is_mark = |&(at, _): &(usize, &str)| !text[at..].starts_with("=>");
            let mark = text.match_indices([':', '=']).find(is_mark).filter(|_| has_names);
            let Some((at, _)) = mark else { return self.values_of(name, text) };
            // The last name's values run up to the word that is the next name.
            let next_name = name.and(words(&text[..at]).next_back());
            let start = next_name.map_or(0, |next_name| offset_in(text, next_name));
            if name.is_some() {
                self.values_of(name, &text[..start])?;
            }
            let (next_name, value) = (text[start..at].trim(), &text[at + 1..]);
            if !may_be_a_board(next_name, value) {
                return self.sheet.add(Kind::Line, text[start..].trim());
            } else if words(next_name).filter_map(cells).nth(2).is_some() {
                // Cells cannot be a name, so the `:` or `=` after them is a typing error.
                return self.values(text);
            }
            (name, text) = (Some(next_name).filter(|name| !name.is_empty()), value);
        }
    }

    /// Reads values with arrows between them, perhaps under a name.
    fn values_of(&mut self, name: Option<&'a str>, text: &'a str) -> Result<(), Error> {
        let first_item = self.sheet.items.len();
        if let Some(name) = name {
            self.sheet.add_held(name, if is_one_name(name) { Place::Key } else { Place::Above })?;
        }
        let has_digits = words(text).any(|word| word.contains(['0', '1']) || cells(word).is_some());
        if !has_digits && text.contains(char::is_alphabetic) {
            return self.sheet.add(Kind::Line, text.trim());
        }
        let mut rest = text;
        while let Some([before, arrow, after]) = split_arrow(rest) {
            if !is_rule(before) {
                self.values(before)?;
            }
            self.sheet.add(Kind::Arrow, arrow)?;
            rest = after;
        }
        if rest.len() == text.len() || !is_rule(rest) {
            self.values(rest)?;
        }
        self.sheet.hold(first_item);
        Ok(())
    }

    /// Reads one of these: a row, perhaps after the side or a role word; the side alone; a blank line;
    /// or text.
    fn values(&mut self, text: &'a str) -> Result<(), Error> {
        let trimmed = text.trim_matches(is_space);
        let first = words(text).next().unwrap_or(trimmed);
        let after = text[offset_in(text, first) + first.len()..].trim_start_matches(is_separator);
        let cells_after =
            || words(after).map(|word| cells(word).map(<[u8]>::len)).sum::<Option<usize>>();
        let side = number(first).filter(|&side| side > 1);
        let fills_boards = |&side: &usize| {
            cells_after().is_some_and(|count| {
                count >= side.saturating_mul(side) && is_length_for(count, side)
            })
        };
        if let Some(side) = side.filter(fills_boards) {
            self.sheet.add(Kind::Size(side), first)?;
            self.values(after)
        } else if let Some(row) = table::row(text) {
            self.margins.add_row(row, trimmed, &mut self.sheet)
        } else if is_rule(text) {
            if trimmed.is_empty() { self.sheet.add(Kind::Gap, text) } else { Ok(()) }
        } else if let Some(side) =
            side.filter(|_| words(text).take(3).eq([first; 2]) || is_rule(after))
        {
            self.sheet.add(Kind::Size(side), first)
        } else if has_role(first) && cells_after().is_some_and(|count| count > 3) {
            self.values_of(Some(first), after)
        } else {
            self.sheet.add(damaged_row(text).map_or(Kind::Line, Kind::Typo), trimmed)
        }
    }

    /// Reads a plain PBM: `P1`, the width, the height, and digits in which line ends mean nothing.
    fn bitmap(&mut self, text: &'a str) -> Result<&'a str, Error> {
        let (mut sides, mut digits, mut rest) = (Vec::new(), Vec::new(), text);
        let area = |sides: &[usize]| sides.get(1).map(|height| sides[0] * height);
        while !rest.is_empty() && area(&sides).is_none_or(|area| digits.len() < area) {
            let line;
            (line, rest) = split_line(rest);
            let (content, comment) = split_comment(line);
            for word in words(content).filter(|&word| word != "P1") {
                let fault = || self.sheet.not_a_cell(word);
                if sides.len() < 2 {
                    sides
                        .push(number(word).filter(|&side| side <= 2 * MAX_SIZE).ok_or_else(fault)?);
                } else {
                    digits.extend(cells(word).ok_or_else(fault)?);
                }
            }
            if !comment.is_empty() {
                self.sheet.add(Kind::Comment, comment)?;
            }
        }
        for row in digits.chunks(sides.first().copied().unwrap_or(1)) {
            self.sheet.add_row(row.into(), &text[..0])?;
        }
        self.sheet.add(Kind::End, &text[..0]).map(|()| rest)
    }
}

/// Whether a line opens or closes a block of Markdown, and has at most the name of a language.
fn is_fence(line: &str) -> bool {
    line.trim().strip_prefix("```").is_some_and(|name| !name.contains(['0', '1', ' ']))
}

/// The count of the `- ` that begin a YAML item, and the rest.
fn without_bullets(mut line: &str) -> (usize, &str) {
    let mut count = 0;
    while let Some(rest) = line.trim_start().strip_prefix("- ") {
        (count, line) = (count + 1, rest);
    }
    (count, line)
}

//! Finds the cells and rows of a text, and marks where other text stands among them.

use alloc::vec::Vec;

use super::cells::{cells, number, typo};
use super::foreign::fills_by_columns;
use super::labels::{Label, Weight, names_a_board};
use super::lex::{Boundary, Stretch, is_quote, is_rule, split_comment, stretches, words};
use super::{Fault, ReadError};
use crate::board::MAX_SIZE;
use crate::text::lines;

// Each limit leaves room for sizes that look like cells.
const MOST_CELLS: usize = 2 * MAX_SIZE * MAX_SIZE + 16;
const MOST_ROWS: usize = 2 * MAX_SIZE + 4;
// These keep the time to refuse any text within seconds.
const MOST_LINES: usize = 2 * MOST_CELLS;
const MOST_MARKS: usize = 1 << 16;
const DEEPEST: usize = 16;

/// The cells of one line, one innermost list or one string.
pub struct Row<'a> {
    pub length: usize,
    pub line: usize,
    pub first_word: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The end of a list of rows, or a title: neither belongs inside a board.
    Divider,
    /// Text that a colon or a bracket ends, which does not either.
    Name,
    Comment,
    Arrow,
    Size(usize),
    /// A line that may be a row of this length with a typo.
    Typo(usize),
}

pub struct Mark<'a> {
    pub kind: Kind,
    /// The cells before it.
    pub offset: usize,
    pub text: &'a str,
}

impl Mark<'_> {
    pub fn label(&self) -> Option<Label> {
        let label = Label::find(self.text, self.kind == Kind::Name)?;
        match self.kind {
            Kind::Divider | Kind::Name => Some(label),
            Kind::Comment => Some(Label { weight: label.weight.min(Weight::Heading), ..label }),
            _ => None,
        }
    }
}

/// All that the text says, before any boards are chosen.
#[derive(Default)]
pub struct Sheet<'a> {
    pub text: &'a str,
    /// The digits `0` and `1`, in reading order.
    pub cells: Vec<u8>,
    pub rows: Vec<Row<'a>>,
    pub marks: Vec<Mark<'a>>,
    /// Two ways in which the cells are grouped, as the cells before each break: by words of
    /// several digits, and by any separator that differs from its row's first.
    pub breaks: [Vec<u32>; 2],
}

impl<'a> Sheet<'a> {
    /// Where a slice of the text starts.
    fn byte_of(&self, piece: &str) -> usize {
        piece.as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// The text from a slice of it to the end.
    pub fn text_from(&self, piece: &str) -> &'a str {
        &self.text[self.byte_of(piece)..]
    }

    pub fn fault_at(&self, fault: Fault, piece: &str) -> ReadError {
        fault.at(self.text, piece)
    }
}

/// What came before a stretch on its line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum After {
    Nothing,
    Prose,
    /// A name such as `target:`, whose value may be a board.
    Name,
    /// A name such as `seed:`, whose value is not a board.
    Property,
}

#[derive(Default)]
struct Finder<'a> {
    sheet: Sheet<'a>,
    line: usize,
    /// The last word of the row being read.
    last_word: Option<&'a str>,
    /// The first separator of that row.
    separator: Option<char>,
    depth: usize,
    /// The line of the last text that was not cells.
    prose_line: usize,
    /// The marks so far, with those that were joined to another.
    marked: usize,
    /// Whether the list being read has only cells so far. Its line ends do not end rows.
    in_innermost: bool,
    /// In a plain PBM, the numbers of its header that are still to come.
    bitmap_header: Option<usize>,
}

pub fn find(text: &str) -> Result<Sheet<'_>, ReadError> {
    let mut finder = Finder { sheet: Sheet { text, ..Sheet::default() }, ..Finder::default() };
    for line in lines(text) {
        finder.line += 1;
        if finder.line > MOST_LINES {
            return Err(finder.sheet.fault_at(Fault::TooMuchText, line));
        }
        finder.read_line(line)?;
    }
    Ok(finder.sheet)
}

impl<'a> Finder<'a> {
    fn read_line(&mut self, line: &'a str) -> Result<(), ReadError> {
        let (content, comment) = split_comment(line);
        if is_rule(content) {
            let heading = comment.trim_end().trim_end_matches(':');
            return Label::find(heading, false)
                .map_or(Ok(()), |_| self.mark(Kind::Comment, heading));
        }
        let mut after = After::Nothing;
        let mut rest = stretches(content).peekable();
        while let Some(stretch) = rest.next() {
            after = self.read_words(stretch, after)?;
            // The brackets of `int board[10][10]` and `Case (1)` belong to the prose.
            let is_aside = |inside: &Stretch| {
                inside.boundary == Boundary::Close && words(inside.text).nth(1).is_none()
            };
            if stretch.boundary != Boundary::Open
                || after != After::Prose
                || rest.next_if(is_aside).is_none()
            {
                self.read_boundary(stretch)?;
                after = if stretch.boundary == Boundary::Colon { after } else { After::Nothing };
            }
        }
        Ok(())
    }

    fn read_boundary(&mut self, stretch: Stretch<'a>) -> Result<(), ReadError> {
        let (before, after) = self.sheet.text.split_at(self.sheet.byte_of(stretch.boundary_text));
        match stretch.boundary {
            Boundary::Open if self.depth == DEEPEST => {
                return Err(self.sheet.fault_at(Fault::TooDeep, stretch.boundary_text));
            }
            Boundary::Open if fills_by_columns(before, after) => {
                return Err(self.sheet.fault_at(Fault::ColumnMajor, stretch.boundary_text));
            }
            Boundary::Open => {
                self.end_row();
                (self.depth, self.in_innermost) = (self.depth + 1, true);
            }
            Boundary::Close => {
                self.end_row();
                self.depth = self.depth.saturating_sub(1);
                if !core::mem::take(&mut self.in_innermost) {
                    self.mark(Kind::Divider, stretch.boundary_text)?;
                }
            }
            // That of `Target -> Start` is part of the heading.
            Boundary::Arrow if self.prose_line == self.line && self.sheet.cells.is_empty() => {}
            Boundary::Arrow => self.mark(Kind::Arrow, stretch.boundary_text)?,
            Boundary::LineEnd if self.in_innermost || self.bitmap_header.is_some() => {}
            Boundary::LineEnd | Boundary::Colon => self.end_row(),
        }
        Ok(())
    }

    fn read_words(&mut self, stretch: Stretch<'a>, after: After) -> Result<After, ReadError> {
        let Some(last) = words(stretch.text).next_back() else {
            // The colon of `Target (4x4):` makes a name of all before it.
            if stretch.boundary == Boundary::Colon && after == After::Prose {
                self.read_prose(stretch.text, Kind::Name, true)?;
            }
            return Ok(after);
        };
        if stretch.boundary != Boundary::Colon {
            return self.read_values(stretch.text, after, stretch.boundary);
        }
        // Values may run up to a name, as in `0110 1001 target:` or `"0110", "target":`.
        let (values, name) =
            stretch.text.split_at(self.sheet.byte_of(last) - self.sheet.byte_of(stretch.text));
        let has_values = last.starts_with(char::is_alphabetic)
            && (self.depth > 0
                || words(values).all(|word| cells(word).is_some() || number(word).is_some()));
        if has_values {
            self.read_values(values, after, Boundary::Colon)?;
        }
        let name = if has_values { name } else { stretch.text };
        self.read_prose(name, Kind::Name, self.depth == 0)?;
        Ok(if names_a_board(name) { After::Name } else { After::Property })
    }

    fn read_values(
        &mut self,
        text: &'a str,
        after: After,
        boundary: Boundary,
    ) -> Result<After, ReadError> {
        let found: Vec<_> = words(text).take(MOST_CELLS).collect();
        let Some(&first) = found.first() else { return Ok(after) };
        if found.len() == MOST_CELLS {
            return Err(self.sheet.fault_at(Fault::TooLarge, first));
        }
        let are_cells = |words: &[&str]| words.iter().all(|word| cells(word).is_some());
        let all_cells = are_cells(&found);
        let is_lone = found.len() == 1 && first.len() < 16;
        if after == After::Property && (!all_cells || is_lone) {
            return Ok(After::Prose);
        }
        // `"final": true` is no board.
        if after == After::Name && is_lone && all_cells && first.starts_with(char::is_alphabetic) {
            return self.read_prose(text, Kind::Divider, true).map(|()| After::Prose);
        }
        if first == "P1" {
            self.end_row();
            self.bitmap_header = Some(2);
        }
        let rest = &found[usize::from(first == "P1")..];
        let numbers = rest.iter().take(2).take_while(|word| number(word).is_some()).count();
        // Sizes stand alone, or lead the first cells.
        let sizes = if let Some(wanted) = &mut self.bitmap_header {
            let sizes = numbers.min(*wanted);
            *wanted -= sizes;
            sizes
        } else if all_cells {
            0
        } else if numbers == rest.len() {
            numbers
        } else if self.sheet.cells.is_empty() {
            rest[..numbers].iter().take_while(|word| cells(word).is_none()).count()
        } else {
            0
        };
        let (sizes, values) = rest.split_at(sizes);
        if all_cells || are_cells(values) {
            for word in sizes {
                self.mark(Kind::Size(number(word).unwrap_or(0)), word)?;
            }
            values.iter().try_for_each(|word| self.add_cells(word))?;
            return Ok(After::Nothing);
        }
        match typo(&found) {
            Some((length, wrong)) => self.mark(Kind::Typo(length), wrong)?,
            None if boundary == Boundary::Open && text.ends_with(char::is_alphanumeric) => {
                self.read_prose(text, Kind::Name, false)?
            }
            None => self.read_prose(text, Kind::Divider, true)?,
        }
        Ok(After::Prose)
    }

    /// Text that goes on from the last on its line is one mark with it, as in `Goal: open the lock`.
    fn read_prose(&mut self, text: &'a str, kind: Kind, may_go_on: bool) -> Result<(), ReadError> {
        self.end_row();
        let is_same_line = core::mem::replace(&mut self.prose_line, self.line) == self.line;
        let (offset, end) =
            (self.sheet.cells.len(), self.sheet.byte_of(text) + text.trim_end().len());
        let may_go_on = may_go_on && is_same_line;
        let goes_on = |mark: &mut Mark| {
            may_go_on && mark.offset == offset && matches!(mark.kind, Kind::Name | Kind::Divider)
        };
        let start = self.sheet.marks.pop_if(goes_on).map_or(text.trim(), |mark| mark.text);
        self.mark(kind, &self.sheet.text[self.sheet.byte_of(start).min(end)..end])
    }

    fn add_cells(&mut self, word: &'a str) -> Result<(), ReadError> {
        let digits = cells(word).unwrap_or_default();
        if self.sheet.cells.len() + digits.len() > MOST_CELLS || self.sheet.rows.len() > MOST_ROWS {
            return Err(self.sheet.fault_at(Fault::TooLarge, word));
        }
        let before = self.sheet.cells.len() as u32;
        if let (Some(last), Some(row)) = (self.last_word.replace(word), self.sheet.rows.last_mut())
        {
            row.length += digits.len();
            let gap =
                &self.sheet.text[self.sheet.byte_of(last) + last.len()..self.sheet.byte_of(word)];
            let separator =
                ['\n', '\r', ';', '|', ','].into_iter().find(|&c| gap.contains(c)).unwrap_or(' ');
            // The gap after a leading size, as in `10 1,0,...`, says nothing of the cells.
            let is_telling = last.len() == word.len() && self.bitmap_header.is_none();
            if is_telling && *self.separator.get_or_insert(separator) != separator {
                self.sheet.breaks[1].push(before);
            }
        } else {
            self.sheet.rows.push(Row { length: digits.len(), line: self.line, first_word: word });
            self.sheet.breaks.iter_mut().for_each(|breaks| breaks.push(before));
        }
        self.sheet.cells.extend_from_slice(digits);
        if digits.len() > 1 && self.bitmap_header.is_none() {
            self.sheet.breaks[0].extend([before, self.sheet.cells.len() as u32]);
            // A string in a list is a row of its own.
            if self.depth > 0 && self.sheet.text_from(word)[word.len()..].starts_with(is_quote) {
                self.end_row();
                self.in_innermost = false;
            }
        }
        Ok(())
    }

    fn end_row(&mut self) {
        (self.last_word, self.separator) = (None, None);
    }

    fn mark(&mut self, kind: Kind, text: &'a str) -> Result<(), ReadError> {
        self.marked += 1;
        if self.marked > MOST_MARKS {
            return Err(self.sheet.fault_at(Fault::TooMuchText, text));
        }
        self.sheet.marks.push(Mark { kind, offset: self.sheet.cells.len(), text });
        Ok(())
    }
}

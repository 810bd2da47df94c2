//! Finds the cells and rows of a text, and marks where other text stands among them.

use alloc::vec::Vec;

use super::cells::{cells, number, typo};
use super::lex::{
    Boundary, Stretch, is_quote, is_rule, offset_in, split_comment, stretches, words,
};
use super::order::names_a_board;
use super::{Fault, ReadError};
use crate::board::MAX_SIZE;
use crate::text::lines;

// Each limit leaves room for sizes that look like cells.
pub const MOST_CELLS: usize = 2 * MAX_SIZE * MAX_SIZE + 16;
const MOST_ROWS: usize = 2 * MAX_SIZE + 4;
// These keep the time to refuse any text within seconds.
pub const MOST_LINES: usize = 2 * MOST_CELLS;
const MOST_MARKS: usize = 1 << 16;

/// The cells of one line, one innermost list or one string.
pub struct Row<'a> {
    pub length: usize,
    pub line: usize,
    /// From its first cell to its last.
    pub text: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A name, a title, or the end of a list of rows: none belongs inside a board.
    Text,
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
    /// The text before, between and after the boards, if each has so many cells.
    pub fn around(&self, cells: usize) -> [&'a str; 3] {
        let end_of = |row: &Row| offset_in(self.text, row.text) + row.text.len();
        let mut passed = 0;
        let gap = self.rows.windows(2).find(|pair| {
            passed += pair[0].length;
            passed == cells
        });
        [
            &self.text[..self.rows.first().map_or(0, |row| offset_in(self.text, row.text))],
            gap.map_or("", |pair| &self.text[end_of(&pair[0])..offset_in(self.text, pair[1].text)]),
            &self.text[self.rows.last().map_or(0, end_of)..],
        ]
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
    /// A side such as `10` that looks like cells, if the text is taken to state one.
    stated: Option<usize>,
    /// Whether the list being read has only cells so far. Its line ends do not end rows.
    in_innermost: bool,
    /// In a plain PBM, the numbers of its header that are still to come.
    bitmap_header: Option<usize>,
}

/// The side of these many boards that have so many cells together.
pub fn side(cells: usize, boards: usize) -> Option<usize> {
    let size = (cells / boards).isqrt();
    (cells == boards * size * size && (1..=MAX_SIZE).contains(&size)).then_some(size)
}

/// The sheet of a text that should have so many boards.
pub fn find(text: &str, boards: usize) -> Result<Sheet<'_>, ReadError> {
    let sheet = Finder::read(text, None)?;
    let stated = sheet.rows.first().and_then(|row| number(words(row.text).next()?));
    let Some(size) =
        stated.filter(|&size| size <= MAX_SIZE && side(sheet.cells.len(), boards).is_none())
    else {
        return Ok(sheet);
    };
    let sized = Finder::read(text, stated)?;
    // If neither count is right, the length of the rows says which sheet shows the fault.
    let has_such_rows = size > 1 && sized.rows.first().is_some_and(|row| row.length >= size - 1);
    Ok(if has_such_rows || side(sized.cells.len(), boards) == Some(size) { sized } else { sheet })
}

impl<'a> Finder<'a> {
    fn read(text: &'a str, stated: Option<usize>) -> Result<Sheet<'a>, ReadError> {
        let mut finder =
            Self { sheet: Sheet { text, ..Sheet::default() }, stated, ..Self::default() };
        for line in lines(text) {
            finder.line += 1;
            if finder.line > MOST_LINES {
                return Err(finder.sheet.fault_at(Fault::TooMuchText, line));
            }
            let (content, _) = split_comment(line);
            if !is_rule(content) {
                finder.read_line(content)?;
            }
        }
        Ok(finder.sheet)
    }

    fn read_line(&mut self, content: &'a str) -> Result<(), ReadError> {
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
        match stretch.boundary {
            Boundary::Open => {
                self.end_row();
                (self.depth, self.in_innermost) = (self.depth + 1, true);
            }
            Boundary::Close => {
                self.end_row();
                self.depth = self.depth.saturating_sub(1);
                if !core::mem::take(&mut self.in_innermost) {
                    self.mark(Kind::Text, stretch.boundary_text)?;
                }
            }
            Boundary::Arrow => self.mark(Kind::Arrow, stretch.boundary_text)?,
            Boundary::LineEnd if self.in_innermost || self.bitmap_header.is_some() => {}
            Boundary::LineEnd | Boundary::Colon => self.end_row(),
        }
        Ok(())
    }

    fn read_words(&mut self, stretch: Stretch<'a>, after: After) -> Result<After, ReadError> {
        let Some(last) = words(stretch.text).next_back() else { return Ok(after) };
        if stretch.boundary != Boundary::Colon {
            return self.read_values(stretch.text, after);
        }
        // Values may run up to a name, as in `0110 1001 target:` or `"0110", "target":`.
        let (values, name) = stretch.text.split_at(offset_in(stretch.text, last));
        let has_values = last.starts_with(char::is_alphabetic)
            && (self.depth > 0
                || words(values).all(|word| cells(word).is_some() || number(word).is_some()));
        if has_values {
            self.read_values(values, after)?;
        }
        let name = if has_values { name } else { stretch.text };
        self.read_prose(name)?;
        Ok(if names_a_board(name) { After::Name } else { After::Property })
    }

    fn read_values(&mut self, text: &'a str, after: After) -> Result<After, ReadError> {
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
            return self.read_prose(text).map(|()| After::Prose);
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
            None => self.read_prose(text)?,
        }
        Ok(After::Prose)
    }

    fn read_prose(&mut self, text: &'a str) -> Result<(), ReadError> {
        self.end_row();
        self.mark(Kind::Text, text.trim())
    }

    fn add_cells(&mut self, word: &'a str) -> Result<(), ReadError> {
        if let Some(size) = self.stated.filter(|&size| number(word) == Some(size))
            && self.sheet.cells.len().is_multiple_of(size * size)
        {
            // Any later `1` is a cell.
            self.stated.take_if(|size| *size == 1);
            return self.mark(Kind::Size(size), word);
        }
        let digits = cells(word).unwrap_or_default();
        if self.sheet.cells.len() + digits.len() > MOST_CELLS || self.sheet.rows.len() > MOST_ROWS {
            return Err(self.sheet.fault_at(Fault::TooLarge, word));
        }
        let (before, text) = (self.sheet.cells.len() as u32, self.sheet.text);
        let end = offset_in(text, word) + word.len();
        if let (Some(last), Some(row)) = (self.last_word.replace(word), self.sheet.rows.last_mut())
        {
            row.length += digits.len();
            row.text = &text[offset_in(text, row.text)..end];
            let gap = &text[offset_in(text, last) + last.len()..offset_in(text, word)];
            let separator =
                ['\n', '\r', ';', '|', ','].into_iter().find(|&c| gap.contains(c)).unwrap_or(' ');
            let is_telling = last.len() == word.len() && self.bitmap_header.is_none();
            if is_telling && *self.separator.get_or_insert(separator) != separator {
                self.sheet.breaks[1].push(before);
            }
        } else {
            self.sheet.rows.push(Row { length: digits.len(), line: self.line, text: word });
            self.sheet.breaks.iter_mut().for_each(|breaks| breaks.push(before));
        }
        self.sheet.cells.extend_from_slice(digits);
        if digits.len() > 1 && self.bitmap_header.is_none() {
            self.sheet.breaks[0].extend([before, self.sheet.cells.len() as u32]);
            // A string in a list is a row of its own.
            if self.depth > 0 && text[end..].starts_with(is_quote) {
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
        if self.sheet.marks.len() == MOST_MARKS {
            return Err(self.sheet.fault_at(Fault::TooMuchText, text));
        }
        self.sheet.marks.push(Mark { kind, offset: self.sheet.cells.len(), text });
        Ok(())
    }
}

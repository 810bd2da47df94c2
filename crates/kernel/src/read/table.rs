//! The rules of the grammar for tables: a row's fields, the header and the index.
//!
//! pandas prints a table that is too wide in blocks of columns:
//!
//! ```text
//!      0  1  \     a header that numbers the columns; its `\` promises another block
//!   0  1  0        an index, and then a row's first cells
//!   1  0  0
//!   2  0  1
//!
//!      2           a header that goes on counting
//!   0  0           these cells are joined to the first row, which becomes 1 0 0
//!   1  1
//!   2  0
//! ```
//!
//! For each line, [`Margins::header`] says whether to pass it over, [`Margins::index`] takes its index
//! off, [`row`] reads its cells, and [`Margins::add_row`] adds those as a row or joins them to one.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::ops::Range;

use super::roles::has_role;
use super::sheet::{EMPTY, Item, Kind, MOST_CELLS, Sheet};
use super::words::{
    DELIMITERS, are_cells, cells, is_among, is_quote, is_rule, is_separator, is_space, offset_in,
    split_comment, split_line, words,
};
use crate::error::Error;

/// The cells of a line that has nothing else. A table's line has one for each field, empty or not.
pub fn row(line: &str) -> Option<Vec<u8>> {
    let line = with_decimal_points(line);
    let inside = line.trim().strip_prefix('|').and_then(|line| line.strip_suffix('|'));
    let line = inside.unwrap_or(&line);
    let mut delimiters = DELIMITERS.into_iter().filter(|&mark| line.contains(mark));
    delimiters.find_map(|mark| fields(line, mark)).or_else(|| loose_cells(line))
}

/// A cell for each field between delimiters, if every field holds one cell or none.
fn fields(line: &str, delimiter: char) -> Option<Vec<u8>> {
    let cell = |field: &str| match field.trim_matches(|c| is_space(c) || is_quote(c)) {
        "" => Some(EMPTY),
        word => cells(word).filter(|digits| digits.len() == 1).map(|digits| digits[0]),
    };
    line.split(delimiter).take(MOST_CELLS + 1).map(cell).collect()
}

/// The cells of a line whose words are all cells, however they are parted.
fn loose_cells(line: &str) -> Option<Vec<u8>> {
    let digits = words(line).filter_map(cells).flatten().copied().take(MOST_CELLS + 1);
    are_cells(line).then(|| Vec::from_iter(digits)).filter(|row| !row.is_empty())
}

/// `1,0;0,0` has two cells, since its commas are not what parts them.
fn with_decimal_points(line: &str) -> Cow<'_, str> {
    let pieces = line.split(|c| c != ',' && is_separator(c)).map(|piece| piece.trim_matches(','));
    let pieces = pieces.filter(|piece| !piece.is_empty());
    let is_one_cell =
        |piece: &str| cells(&piece.replacen(",0", ".0", 1)).is_some_and(|run| run.len() == 1);
    let is_decimal = pieces.clone().nth(1).is_some()
        && pieces.clone().any(|piece| piece.contains(','))
        && pieces.clone().all(is_one_cell);
    if is_decimal { line.replace(",0", ".0").into() } else { line.into() }
}

/// What a table has beside its cells. pandas, R and MATLAB print a wide one in blocks of columns.
#[derive(Default)]
pub struct Margins {
    /// The count of lines in the last table that have an index, and how many of those lines are still
    /// to come.
    indexed: usize,
    indexed_left: usize,
    /// The item that the last table began at, and the number that its next column would have.
    first_item: usize,
    next_column: Option<usize>,
    /// True if the last header ended in `\`, by which pandas promises another block.
    is_cut: bool,
    /// In a later block, the item from which to look for the row that the next line extends.
    joined_to: Option<usize>,
}

impl Margins {
    /// Whether a line heads a table or one of its later blocks. `below` is the text after the line.
    pub fn header(&mut self, line: &str, below: &str, sheet: &Sheet) -> bool {
        let content = split_comment(line).0;
        if is_rule(content) || self.indexed_left > 0 {
            return false;
        }
        let (columns, promises_more) = (column_numbers(content), line.trim_end().ends_with(" \\"));
        let goes_on_counting =
            columns.as_ref().is_some_and(|all| self.goes_on_with(all.start, sheet));
        let heads_an_index =
            promises_more && is_above_an_index(content, below) || is_tiny_header(&columns, below);

        if self.is_cut || goes_on_counting {
            self.begin_later_block();
        } else if heads_an_index {
            self.begin_table(sheet, indices(below).count());
        } else if is_numbered_header(content, &columns) {
            self.begin_table(sheet, 0);
        } else {
            return false;
        }
        self.next_column = columns.map(|all| all.end);
        self.is_cut = promises_more && self.indexed > 0;
        true
    }

    /// `indexed` counts the lines below that are known to have an index.
    fn begin_table(&mut self, sheet: &Sheet, indexed: usize) {
        (self.joined_to, self.first_item) = (None, sheet.items.len());
        (self.indexed, self.indexed_left) = (indexed, indexed);
    }

    /// The lines that follow extend the last table's rows, and have the same index.
    fn begin_later_block(&mut self) {
        (self.joined_to, self.indexed_left) = (Some(self.first_item), self.indexed);
    }

    /// True if the last table still lacks columns, and `column` is the next one that it lacks.
    fn goes_on_with(&self, column: usize, sheet: &Sheet) -> bool {
        let mut rows = sheet.items[self.first_item..].iter().filter_map(Item::row);
        self.next_column == Some(column)
            && rows.next().is_some_and(|first| rows.count() >= first.len())
    }

    /// Passes over the index, if the line has one. `text` starts with the line.
    pub fn index<'a>(&mut self, line: &'a str, text: &str) -> &'a str {
        let Some((_, rest)) = split_index(line).filter(|_| !is_rule(line)) else { return line };
        // Until numbers have passed 1, they could be cells.
        let is_sure = || indices(text).take(3).any(|index| cells(index).is_none());
        let begins_an_index = self.indexed_left == 0 && indices(text).nth(1).is_some() && is_sure();
        if begins_an_index {
            self.indexed = indices(text).count();
            self.indexed_left = self.indexed;
        }
        let Some(left) = self.indexed_left.checked_sub(1) else { return line };
        self.indexed_left = left;
        let rest = rest.trim_start_matches(|c| c == ' ' || is_quote(c));
        rest.strip_prefix([',', ';', '\t']).unwrap_or(rest)
    }

    /// Adds a line's cells as a new row, or in a later block joins them to the next row of the table.
    pub fn add_row<'a>(
        &mut self,
        cells: Vec<u8>,
        text: &'a str,
        sheet: &mut Sheet<'a>,
    ) -> Result<(), Error> {
        let is_row = |&place: &usize| sheet.items[place].row().is_some();
        let place = self.joined_to.and_then(|first| (first..sheet.items.len()).find(is_row));
        self.joined_to = place.map(|place| place + 1);
        let Some(place) = place else { return sheet.add_row(cells, text) };
        if let Kind::Row(row) = &mut sheet.items[place].kind {
            row.extend(&cells);
        }
        sheet.count_cells(cells.len(), text)
    }
}

/// True if a line names columns, and at least two lines with an index follow it.
fn is_above_an_index(line: &str, below: &str) -> bool {
    let has_names = names(line).skip(1).any(|name| cells(name).is_none());
    has_names && indices(below).nth(1).is_some()
}

/// True for the header `0,1` of a 2×2 table. It could be a row, unless two rows with an index follow it.
fn is_tiny_header(columns: &Option<Range<usize>>, below: &str) -> bool {
    let next_has_three_fields = || row(split_line(below).0).is_some_and(|fields| fields.len() == 3);
    *columns == Some(0..2) && next_has_three_fields() && indices(below).take(3).count() == 2
}

/// True if a line numbers several `columns`, and one of its numbers could not be a cell.
fn is_numbered_header(line: &str, columns: &Option<Range<usize>>) -> bool {
    let is_no_cell = |name| numbered(name).is_some() && cells(name).is_none();
    columns.as_ref().is_some_and(|all| all.len() > 1) && names(line).any(is_no_cell)
}

fn names(header: &str) -> impl Iterator<Item = &str> {
    words(header).map(|name| name.trim_matches(['[', ']'])).filter(|name| !name.is_empty())
}

/// The columns that a line numbers: `,0,1,2`, `id V1 V2`, `[,15] [,16]` or `Columns 7 through 9`.
fn column_numbers(line: &str) -> Option<Range<usize>> {
    let mut numbers = names(line).map(numbered).skip_while(Option::is_none);
    let (prefix, first) = numbers.next()??;
    if words(line).next().is_some_and(|word| is_among(word, "column columns")) {
        return Some(first..numbers.flatten().last().map_or(first, |(_, last)| last) + 1);
    }
    let end =
        numbers.try_fold(first + 1, |next, name| (name? == (prefix, next)).then_some(next + 1));
    Some(first..end?)
}

/// The letters and the number of a name such as `V12` or `2.0`.
fn numbered(name: &str) -> Option<(&str, usize)> {
    let (prefix, number) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let number = number.trim_end_matches([':', ')', ']', ',']);
    let (whole, decimals) = number.split_once('.').unwrap_or((number, ""));
    let is_whole = decimals.bytes().all(|digit| digit == b'0');
    let is_padded = whole.len() > 1 && whole.starts_with('0');
    Some((prefix, whole.parse::<u16>().ok().filter(|_| is_whole && !is_padded)?.into()))
}

/// A line's first word, such as `3`, `3:`, `[3,]` or `C`, and the rest, if there is any.
fn split_index(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches(is_separator);
    let line = line.strip_prefix("row ").or(line.strip_prefix("Row ")).unwrap_or(line);
    let rest = match line.strip_prefix('[') {
        Some(inside) => inside.trim_start_matches(char::is_numeric).strip_prefix(",]")?,
        None => {
            let rest = line.trim_start_matches(|c| c != ':' && !is_separator(c));
            rest.strip_prefix(':').unwrap_or(rest)
        }
    };
    Some(line.split_at(offset_in(line, rest))).filter(|_| !rest.trim_matches(' ').is_empty())
}

/// The index of each line from the start of `text`, as long as the indices are numbers that count up,
/// or names before rows.
fn indices(mut text: &str) -> impl Iterator<Item = &str> {
    let lines = core::iter::from_fn(move || {
        let line;
        (line, text) = Some(split_line(text)).filter(|_| !text.is_empty())?;
        Some(split_comment(line).0)
    });
    let mut first = None;
    lines.filter(|line| !is_rule(line)).enumerate().map_while(move |(count, line)| {
        let (index, rest) = split_index(line)?;
        let number = |index| numbered(index).filter(|(prefix, _)| matches!(*prefix, "" | "["));
        let first = *first.get_or_insert(index);
        let fits = match number(first) {
            Some((_, start)) => number(index)?.1 == start + count,
            None => is_a_rows_name(index) && (count == 0 || index != first) && row(rest)?.len() > 1,
        };
        fits.then_some(index)
    })
}

/// True if a word can name a row. A role word names a whole board, and a word with a bracket or a colon
/// belongs to another rule.
fn is_a_rows_name(word: &str) -> bool {
    word.contains(char::is_alphabetic)
        && cells(word).is_none()
        && !word.contains([':', '[', '(', '{'])
        && !has_role(word)
}

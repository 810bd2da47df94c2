//! The rules for tables: fields, the header, the index, and empty cells.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::fault::Fault;
use super::order::is_bare_role;
use super::sheet::{EMPTY, Item, Kind, MOST_CELLS, Sheet};
use super::words::{
    are_cells, cells, is_among, is_quote, is_rule, is_separator, is_space, offset_in,
    split_comment, split_line, words,
};
use crate::error::Error;

/// The cells of a line that has nothing else. A table's line has one for each field, empty or not.
pub fn row(line: &str) -> Option<Vec<u8>> {
    let line = with_decimal_points(line);
    let inside = line.trim().strip_prefix('|').and_then(|line| line.strip_suffix('|'));
    let line = inside.unwrap_or(&line);
    let field = |field: &str| match field.trim_matches(|c| is_space(c) || is_quote(c)) {
        "" => Some(EMPTY),
        word => cells(word).filter(|digits| digits.len() == 1).map(|digits| digits[0]),
    };
    let delimiters = [';', ',', '|', '\t'].into_iter().filter(|&mark| line.contains(mark));
    let mut tables =
        delimiters.map(|mark| line.split(mark).take(MOST_CELLS + 1).map(field).collect());
    tables.find_map(|row| row).or_else(|| {
        let digits = words(line).filter_map(cells).flatten().copied().take(MOST_CELLS + 1);
        are_cells(line).then(|| Vec::from_iter(digits)).filter(|row| !row.is_empty())
    })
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

/// What a table has beside its cells.
#[derive(Default)]
pub struct Margins {
    /// How many of the next lines start with an index.
    indexed: usize,
    /// The item that the last table began at.
    first_item: usize,
    /// The item that the next row is joined to, where R or MATLAB prints a matrix in blocks of columns.
    joined_to: Option<usize>,
}

impl Margins {
    /// Whether a line numbers the columns: `,0,1,2`, `V1 V2`, `[,15] [,16]` or `Columns 7 through 9`.
    pub fn header(&mut self, line: &str, below: &str, sheet: &Sheet) -> bool {
        let names = || {
            words(line)
                .map(|name| name.trim_matches(['[', ']', ':']))
                .filter(|name| !name.is_empty())
        };
        let is_block = line.contains("[,")
            || names().next().is_some_and(|name| is_among(name, "column columns"));
        let mut numbered = names().map(numbered).skip_while(Option::is_none);
        let Some(Some((prefix, first))) = numbered.next() else { return false };
        let width = numbered
            .try_fold(1, |count, name| (name? == (prefix, first + count)).then_some(count + 1));
        // `0,1` may be a row, unless an index follows it.
        let is_tiny = || {
            first == 0
                && words(split_line(below).0).count() == 3
                && indices(below).take(3).count() == 2
        };
        match width {
            _ if is_block && names().nth(4).is_none() => {}
            Some(_) if is_block => {}
            Some(width) if first <= 1 && width > 1 && (first + width > 2 || !prefix.is_empty()) => {
            }
            Some(2) if is_tiny() => self.indexed = 2,
            _ => return false,
        }
        self.joined_to = (first > 1).then_some(self.first_item);
        self.first_item = self.joined_to.unwrap_or(sheet.items.len());
        true
    }

    /// The line after its index, if it has one. `text` starts with the line.
    pub fn without_index<'a>(&mut self, line: &'a str, text: &str) -> &'a str {
        let Some((index, rest)) = split_index(line).filter(|_| !is_rule(line)) else { return line };
        // Until numbers have passed 1, they could be cells.
        let is_sure = || indices(text).take(3).any(|index| cells(index).is_none());
        if self.indexed == 0
            && (index.ends_with([':', ']']) || indices(text).nth(1).is_some())
            && is_sure()
        {
            self.indexed = indices(text).count();
        }
        let Some(left) = self.indexed.checked_sub(1) else { return line };
        self.indexed = left;
        let rest = rest.trim_start_matches(|c| c == ' ' || is_quote(c));
        rest.strip_prefix([',', ';', '\t']).unwrap_or(rest)
    }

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

/// The letters and the number of a name such as `V12` or `2.0`.
fn numbered(name: &str) -> Option<(&str, usize)> {
    let (prefix, number) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let number = number.trim_end_matches([':', ')', ']', ',']);
    let whole =
        number.split_once('.').filter(|(_, zeros)| zeros.bytes().all(|digit| digit == b'0'));
    let number = whole.map_or(number, |(whole, _)| whole);
    Some((
        prefix,
        number
            .parse::<u16>()
            .ok()
            .filter(|_| number.len() == 1 || !number.starts_with('0'))?
            .into(),
    ))
}

/// A line's first word, such as `3`, `3:`, `[3,]` or `C`, and the rest, if there is any.
fn split_index(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches(is_separator);
    let line = line.strip_prefix("row ").or(line.strip_prefix("Row ")).unwrap_or(line);
    let length = match line.strip_prefix('[') {
        Some(inside) => inside
            .trim_start_matches(char::is_numeric)
            .strip_prefix(",]")
            .map(|rest| offset_in(line, rest))?,
        None => line
            .find(|c| c == ':' || is_separator(c))
            .map(|at| at + usize::from(line[at..].starts_with(':')))?,
    };
    Some(line.split_at(length)).filter(|(_, rest)| !rest.trim_matches(' ').is_empty())
}

/// The indices of the lines from here: numbers that count up from 0 or 1, or names before rows.
fn indices(mut text: &str) -> impl Iterator<Item = &str> {
    let lines = core::iter::from_fn(move || {
        let line;
        (line, text) = Some(split_line(text)).filter(|_| !text.is_empty())?;
        Some(split_comment(line).0)
    });
    let (mut first, mut count) = (None, 0);
    lines.filter(|line| !is_rule(line)).map_while(move |line| {
        let (index, rest) = split_index(line)?;
        let number = |index| numbered(index).filter(|(prefix, _)| matches!(*prefix, "" | "["));
        let first = *first.get_or_insert(index);
        let fits = match number(first) {
            Some((_, start)) => start <= 1 && number(index)?.1 == start + count,
            None => {
                let is_name = cells(index).is_none()
                    && !index.contains([':', '[', '(', '{'])
                    && !is_bare_role(index);
                is_name && (count == 0 || index != first) && row(rest)?.len() > 2
            }
        };
        count += 1;
        fits.then_some(index)
    })
}

/// Makes each empty cell a 0 or a margin, or refuses it.
pub fn settle_empty_cells(sheet: &mut Sheet, boards: usize) -> Result<(), Error> {
    let is_doubt = |(cells, text): &(&[u8], &str)| cells.contains(&EMPTY) && !text.is_empty();
    let first = sheet.rows().find(is_doubt).map(|(_, text)| text);
    let is_settled = if first.is_none() && !sheet.rows().any(|(_, text)| text.contains('\t'))
        || sheet.rows().any(|(cells, _)| cells.contains(&b'0'))
    {
        let is_empty = |item: &&mut Item| item.row().is_some_and(is_blank_row);
        sheet.items.iter_mut().filter(is_empty).for_each(|item| item.kind = Kind::Gap);
        sheet
            .items
            .split_mut(|item| item.row().is_none() && item.kind != Kind::Aside)
            .all(trim_margins)
    } else {
        !sheet.rows().any(|(cells, _)| cells.contains(&EMPTY)) || fit_ones(&mut sheet.items, boards)
    };
    // A run of digits among empty cells is a damaged row.
    let has_run = |(_, text): (_, &str)| {
        text.contains([',', ';', '\t']) && words(text).filter_map(cells).any(|run| run.len() > 1)
    };
    if !is_settled
        || sheet.rows().any(has_run) && sheet.rows().any(|(cells, _)| cells.contains(&EMPTY))
    {
        let first = first.or(sheet.rows().next().map(|(_, text)| text));
        return Err(sheet.fault(Fault::EmptyCell, first.unwrap_or(sheet.text)));
    }
    rows_of(&mut sheet.items)
        .flatten()
        .filter(|cell| **cell == EMPTY)
        .for_each(|cell| *cell = b'0');
    Ok(())
}

fn is_blank_row(cells: &[u8]) -> bool {
    cells.iter().all(|&cell| cell == EMPTY)
}

fn rows_of<'a>(items: &'a mut [Item]) -> impl Iterator<Item = &'a mut Vec<u8>> {
    items
        .iter_mut()
        .filter_map(|item| if let Kind::Row(cells) = &mut item.kind { Some(cells) } else { None })
}

/// For a table that has its 0s: drops the empty columns round it, and those between its two halves.
fn trim_margins(table: &mut [Item]) -> bool {
    let mut is_used = Vec::new();
    for row in rows_of(table) {
        is_used.resize(is_used.len().max(row.len()), false);
        is_used.iter_mut().zip(row).for_each(|(used, cell)| *used |= *cell != EMPTY);
    }
    for row in rows_of(table) {
        let mut is_used = is_used.iter();
        row.retain(|_| is_used.next() == Some(&true));
    }
    let parts = is_used.split(|used| !used).map(<[bool]>::len).filter(|&width| width > 0);
    match Vec::from_iter(parts.take(3))[..] {
        [] | [_] => true,
        [left, right] => left == right && rows_of(table).count() <= left,
        _ => false,
    }
}

/// For a table with only its 1s typed in: whether it is just the size of the boards, with at most
/// one empty line between them, which it drops.
fn fit_ones(items: &mut Vec<Item>, boards: usize) -> bool {
    let places = Vec::from_iter((0..items.len()).filter(|&place| items[place].row().is_some()));
    let rows = Vec::from_iter(items.iter().filter_map(Item::row));
    let (height, width) = (rows.len(), rows[0].len());
    let (side, length) = (height.min(width), height.max(width));
    if rows.iter().any(|row| row.len() != width) || boards == 1 || side == length {
        return side == length && rows.iter().all(|row| row.len() == width);
    }
    let is_empty = |line: usize| match height > width {
        true => is_blank_row(rows[line]),
        false => rows.iter().all(|row| row[line] == EMPTY),
    };
    if length == 2 * side {
        // A spreadsheet leaves out an empty last line, so an empty one in the middle may be a gap.
        let is_parted = height > width && places[side] > places[side - 1] + 1;
        return is_parted || !is_empty(side) || is_empty(length - 1);
    } else if length != 2 * side + 1 || !is_empty(side) {
        return false;
    } else if height > width {
        items[places[side]].kind = Kind::Gap;
    } else {
        rows_of(items).for_each(|row| _ = row.remove(side));
    }
    true
}

//! Takes the header row and the index column off tables, as pandas, R and MATLAB save and print them.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;

use super::cells::cells;
use super::lex::{is_rule, is_separator, offset_in, split_comment};
use crate::text::lines;

/// R prints a wide matrix in blocks of columns, so two of the largest take about 170,000 lines.
const MOST_LINES: usize = 1 << 18;

fn fields(line: &str) -> impl Iterator<Item = &str> + Clone {
    split_comment(line)
        .0
        .split(|c| is_separator(c) || matches!(c, '[' | ']'))
        .filter(|field| !field.is_empty())
}

fn is_row(line: &str) -> bool {
    fields(line).all(|field| cells(field).is_some())
}

/// The text with each matrix in one piece, if MATLAB has printed any in blocks under `Columns 1 through 6`.
pub fn unwrapped(text: &str) -> Option<String> {
    let mut kept = Vec::<String>::new();
    // Where the matrix's first row is, and the row that the next line belongs to.
    let (mut first, mut next) = (None, None);
    for line in lines(text).nth(MOST_LINES).is_none().then(|| lines(text))? {
        let mut words = line.split_whitespace().map(|word| word.trim_end_matches(':'));
        match (words.next(), words.next(), &mut next) {
            (Some("Column" | "Columns"), Some("1"), _) => (first, next) = (Some(kept.len()), None),
            (Some("Column" | "Columns"), ..) => next = first,
            (None, ..) => {}
            (.., Some(row)) if is_row(line) => {
                kept.get_mut(*row)?.extend([" ", line]);
                *row += 1;
            }
            _ => {
                next = None;
                kept.push(line.into());
            }
        }
    }
    first.map(|_| kept.join("\n"))
}

/// The value of `2` or `2.0`. `002` is not a number here, as `001` is a row.
fn whole(field: &str) -> Option<usize> {
    let value = field
        .parse::<f64>()
        .ok()
        .filter(|_| !matches!(field.as_bytes(), [b'0', b'0'..=b'9', ..]))?;
    (value == f64::from(value as u16)).then_some(value as usize)
}

/// The first number and the count of a header such as `0,1,2`, `id,V1,V2` or `[,15] [,16]`.
fn header(line: &str) -> Option<(usize, usize)> {
    let mut names =
        fields(line).skip_while(|name| !name.ends_with(|c: char| c.is_ascii_digit())).peekable();
    let name = *names.peek()?;
    let prefix = &name[..name.find(|c: char| c.is_ascii_digit())?];
    let number = |name: &str| whole(name.strip_prefix(prefix)?);
    let first = number(names.peek()?)?;
    Some((
        first,
        names.try_fold(0, |count, name| (number(name)? == first + count).then_some(count + 1))?,
    ))
}

/// How many of the lines start with an index, which counts up from 0 or 1. Until it has passed 1 it
/// could be cells, so then each line must have `width` more fields.
fn indexed_rows(rows: &[(usize, &str)], width: usize) -> usize {
    let index = |(_, line): &(usize, &str)| whole(fields(line).next()?);
    let Some(first) = rows.first().and_then(index).filter(|&first| first <= 1) else { return 0 };
    let counted =
        || rows.iter().zip(first..).take_while(|&(row, number)| index(row) == Some(number));
    let is_sure = counted().any(|(_, number)| number > 1);
    counted().take_while(|((_, line), _)| is_sure || fields(line).count() == width + 1).count()
}

/// The text with a rule in place of every header and blanks for every index, if it has tables. A row of two cells
/// can look like either, so tiny tables count only if each board is one.
pub fn without_margins(text: &str, boards: usize) -> Option<String> {
    let mut kept: Vec<Cow<str>> = lines(text).take(MOST_LINES).map(Cow::from).collect();
    let filled: Vec<_> = lines(text)
        .take(MOST_LINES)
        .enumerate()
        .filter(|(_, line)| fields(line).next().is_some() && !is_rule(line))
        .collect();
    // The rows and the columns of each table so far.
    let (mut tables, mut rest) = (Vec::<(&[(usize, &str)], usize)>::new(), &filled[..]);
    let mut has_other_rows = text.contains("[[");
    while let [(number, line), below @ ..] = rest {
        let (first, width) = header(line).unwrap_or((usize::MAX, 0));
        let indexed = indexed_rows(below, width);
        let is_plain =
            |rows: &[(usize, &str)]| rows.iter().all(|(_, row)| fields(row).count() == width);
        let cells = fields(line).count() - 1;
        let stands_alone =
            cells > 1 || below.first().is_none_or(|&(next, row)| next > number + 1 || !is_row(row));
        if let Some((rows, columns)) = tables.last_mut().filter(|(rows, columns)| {
            first == columns + 1 && rows.len() == indexed && first > 1 && indexed > 0
        }) {
            kept[*number] = "-".into();
            for (&(upper, _), &(lower, more)) in rows.iter().zip(below) {
                kept[lower] = "".into();
                kept[upper].to_mut().push_str(&without_index(more));
            }
            (*columns, rest) = (*columns + width, &below[indexed..]);
        } else if first <= 1 && (indexed > 0 || below.get(..width).is_some_and(is_plain)) {
            kept[*number] = "-".into();
            below[..indexed]
                .iter()
                .for_each(|&(number, row)| kept[number] = without_index(row).into());
            let rows = rest.split_off(..1 + if indexed > 0 { indexed } else { width })?;
            tables.push((&rows[1..], width));
        } else if cells > 0 && stands_alone && indexed_rows(rest, cells) >= cells {
            let rows = rest.split_off(..indexed_rows(rest, cells))?;
            rows.iter().for_each(|&(number, row)| kept[number] = without_index(row).into());
            tables.push((rows, cells));
        } else {
            (rest, has_other_rows) = (below, has_other_rows || is_row(line));
        }
    }
    let is_sure =
        (tables.len() == boards && !has_other_rows) || tables.iter().any(|&(_, width)| width > 2);
    (is_sure && kept.len() < MOST_LINES).then(|| kept.join("\n"))
}

/// A row with blanks in place of its index, so that its cells keep their columns.
fn without_index(row: &str) -> String {
    let index = fields(row).next().unwrap_or(row);
    let end = offset_in(row, index) + index.len();
    let cells = row[end..].trim_start_matches([',', ']']);
    " ".repeat(row.len() - cells.len()) + cells
}

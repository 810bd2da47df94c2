//! Says why a text's rows make no boards, naming the likeliest cause first.

use super::rows::{Kind, Row, Sheet, side};
use super::{Fault, ReadError};
use crate::board::MAX_SIZE;
use crate::error::Error;
use crate::text::Quote;

pub fn diagnose(sheet: &Sheet, boards: usize) -> ReadError {
    let rows = &sheet.rows;
    let count_of = |length| rows.iter().filter(|row| row.length == length).count();
    let usual = rows.iter().map(|row| row.length).rev().max_by_key(|&length| count_of(length));
    bad_text(sheet, usual, boards).unwrap_or_else(|| match usual {
        Some(usual) => bad_rows(sheet, rows, usual, boards),
        None => Fault::NoCells.into(),
    })
}

/// Text that has probably taken the place of a row or a cell.
fn bad_text(sheet: &Sheet, usual: Option<usize>, boards: usize) -> Option<ReadError> {
    let inside = |offset| 0 < offset && offset < sheet.cells.len();
    let fits = |size: usize| {
        usual.is_some_and(|usual| {
            size <= MAX_SIZE
                && [1, 2, size, boards * size].iter().any(|times| times * size == usual)
        })
    };
    sheet.marks.iter().find_map(|mark| {
        let word = || Quote::new(mark.text);
        let fault = match mark.kind {
            Kind::Typo(length)
                if inside(mark.offset) || usual.is_none_or(|usual| 2 * length >= usual) =>
            {
                Fault::NotACell { word: word() }
            }
            Kind::Size(size) if !fits(size) => Fault::NotTheSize { word: word() },
            Kind::Text
                if mark.text.contains(char::is_alphanumeric)
                    && splits_a_board(mark.offset, usual?, sheet) =>
            {
                Fault::TextInBoard { word: word() }
            }
            _ => return None,
        };
        Some(sheet.fault_at(fault, mark.text))
    })
}

/// Whether text after so many cells is well inside a board: not where one ends, nor a lost row before.
fn splits_a_board(offset: usize, usual: usize, sheet: &Sheet) -> bool {
    let rows_before = offset / usual;
    sheet.rows.len() > 2
        && offset < sheet.cells.len()
        && !(rows_before + 1).is_multiple_of(usual)
        && !rows_before.is_multiple_of(usual)
}

fn bad_rows(sheet: &Sheet, rows: &[Row], usual: usize, boards: usize) -> ReadError {
    let first = rows[0].length;
    let (upper, lower) = rows.split_at(first.min(rows.len()));
    let is_square =
        |rows: &[Row]| !rows.is_empty() && rows.iter().all(|row| row.length == rows.len());
    if boards == 2 && is_square(upper) && is_square(lower) {
        return sheet.fault_at(
            Fault::NoLock { cause: Error::new(crate::error::ErrorKind::NoLock, alloc::format!("the boards' sizes differ: {first} and {} cells a side; give two of one size", lower.len())) },
            lower[0].text,
        );
    }
    if let Some(odd) = rows.iter().find(|row| row.length != usual) {
        return sheet.fault_at(Fault::RowLength { found: odd.length, usual }, odd.text);
    }
    let cells = rows.len() * usual;
    let wanted = if boards == 1 { "one square board" } else { "two square boards of one size" };
    let fault = match side(cells, 1) {
        _ if rows.len() > 2 && usual.min(rows.len()) > MAX_SIZE => Fault::TooLarge,
        Some(size) if boards == 2 && (size == usual || rows.len() == 1) => Fault::OneBoard { size },
        _ if rows.len() <= boards && side(cells, boards).is_some() => Fault::UnevenLine,
        _ if boards == 2 && rows.len().is_multiple_of(2) => {
            Fault::NotSquare { rows: rows.len() / 2, columns: usual }
        }
        _ => Fault::Shape { rows: rows.len(), columns: usual, wanted },
    };
    sheet.fault_at(fault, rows[0].text)
}

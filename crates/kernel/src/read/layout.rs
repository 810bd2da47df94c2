//! Finds the boards. The count of cells gives their size, and each way to lay them out is held
//! against the rows and the text among them. Exactly one reading must remain.

use alloc::vec::Vec;

use super::fault::Fault;
use super::order::{self, Order};
use super::sheet::{Kind, Sheet, is_length_for};
use super::words::{cells, words};
use super::{LoneBoard, in_order};
use crate::board::{Board, MAX_SIZE};
use crate::checked::check_lock;
use crate::error::Error;
use crate::text::Quote;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// All of one board's cells come before the other's.
    Stacked,
    SideBySide,
}

/// A sheet whose count of cells is right for its boards.
struct Counted<'a> {
    sheet: &'a Sheet<'a>,
    cells: Vec<u8>,
    size: usize,
}

pub fn case(sheet: &Sheet) -> Result<([Board; 2], Order), Error> {
    let counted = Counted::new(sheet, 2)?;
    let [stacked, beside] = [Layout::Stacked, Layout::SideBySide].map(|layout| {
        counted.has_rows_of(layout).then(|| {
            counted.check_text(layout)?;
            let order = order::decide(sheet, layout, counted.size)?;
            in_order([0, 1].map(|index| counted.board(layout, index)), order)
        })
    });
    match (stacked, beside) {
        (Some(Ok(one)), Some(Ok(other))) if one.0 != other.0 => Err(Fault::TwoReadings.into()),
        (Some(Ok(case)), _) | (_, Some(Ok(case))) => Ok(case),
        (Some(refusal), _) | (_, Some(refusal)) => refusal,
        (None, None) => Err(diagnose(sheet, 2)),
    }
}

pub fn board(sheet: &Sheet) -> Result<LoneBoard, Error> {
    let counted = Counted::new(sheet, 1)?;
    if !counted.has_rows_of(Layout::Stacked) {
        return Err(diagnose(sheet, 1));
    }
    counted.check_text(Layout::Stacked)?;
    let label = order::label_of_lone(sheet, counted.size);
    Ok(LoneBoard { board: counted.board(Layout::Stacked, 0), label })
}

/// The side of these many boards that have so many cells together.
fn side(cells: usize, boards: usize) -> Option<usize> {
    let size = (cells / boards).isqrt();
    (cells == boards * size * size && (1..=MAX_SIZE).contains(&size)).then_some(size)
}

impl<'a> Counted<'a> {
    fn new(sheet: &'a Sheet<'a>, boards: usize) -> Result<Self, Error> {
        let cells = Vec::from_iter(sheet.rows().flat_map(|(cells, _)| cells).copied());
        let size = side(cells.len(), boards).ok_or_else(|| diagnose(sheet, boards))?;
        Ok(Self { sheet, cells, size })
    }

    fn has_rows_of(&self, layout: Layout) -> bool {
        let (size, rows) = (self.size, Vec::from_iter(self.sheet.rows()));
        let all_of = |wanted| rows.iter().all(|(row, _)| row.len() == wanted);
        // On one line, runs of digits must not suggest rows of another length.
        let is_even = |&(_, text): &(&[u8], &str)| {
            let mut runs = words(text).filter_map(cells).map(<[u8]>::len);
            let first = runs.next().unwrap_or(1);
            (size % first == 0 || first % (size * size) == 0) && runs.all(|run| run == first)
        };
        match layout {
            Layout::Stacked => {
                all_of(size) || (all_of(size * size) || rows.len() == 1) && rows.iter().all(is_even)
            }
            Layout::SideBySide => {
                let lines = rows.chunk_by(|one, next| {
                    self.sheet.is_one_line(one.1, next.1) && !one.1.is_empty()
                });
                let is_full = |line: &[(&[u8], &str)]| {
                    line.iter().map(|(row, _)| row.len()).eq([2 * size])
                        || line.iter().map(|(row, _)| row.len()).eq([size; 2])
                };
                lines.into_iter().all(is_full)
            }
        }
    }

    /// Only comments and blank lines may stand inside a board.
    fn check_text(&self, layout: Layout) -> Result<(), Error> {
        let (size, mut passed) = (self.size, 0);
        let whole = if layout == Layout::Stacked { size * size } else { self.cells.len() };
        let row_length = self.sheet.rows().next().map_or(0, |(row, _)| row.len());
        for item in &self.sheet.items {
            passed += item.row().map_or(0, <[u8]>::len);
            let (is_between, word) = (passed % whole == 0, || Quote::new(item.text));
            let fault = match item.kind {
                // A stray `#` in a long line may leave what looks like a tiny lock.
                Kind::Aside if words(item.text).filter_map(cells).count() > self.cells.len() => {
                    Fault::NotACell { word: word() }
                }
                Kind::Row(_) | Kind::Gap | Kind::Comment | Kind::Aside => continue,
                Kind::Key(_) if item.text.is_empty() => continue,
                Kind::Arrow if layout == Layout::SideBySide && passed % (2 * size) == size => {
                    continue;
                }
                Kind::Size(stated) if stated != size || !is_between => {
                    Fault::NotTheSize { word: word() }
                }
                Kind::Typo(length) if !is_between || length.abs_diff(row_length) <= 1 => {
                    Fault::NotACell { word: word() }
                }
                _ if is_between => continue,
                Kind::End => Fault::ShortList,
                _ => Fault::TextInBoard { word: word() },
            };
            return Err(self.sheet.fault(fault, item.text));
        }
        Ok(())
    }

    fn board(&self, layout: Layout, index: usize) -> Board {
        let size = self.size;
        let (first, stride) = match layout {
            Layout::Stacked => (index * size * size, size),
            Layout::SideBySide => (index * size, 2 * size),
        };
        Board::from_fn(size, |row, column| self.cells[first + row * stride + column] == b'1')
    }
}

/// Why the rows make no boards, with the likeliest cause first.
fn diagnose(sheet: &Sheet, boards: usize) -> Error {
    let rows = Vec::from_iter(sheet.rows().map(|(cells, text)| (cells.len(), text)));
    let mut lengths = Vec::from_iter(rows.iter().map(|row| row.0));
    lengths.sort_unstable();
    let usual = lengths.chunk_by(usize::eq).max_by_key(|same| same.len()).map_or(0, |same| same[0]);
    for item in &sheet.items {
        let word = Quote::new(item.text);
        match item.kind {
            Kind::Typo(length) if 2 * length >= usual => {
                return sheet.fault(Fault::NotACell { word }, item.text);
            }
            Kind::Size(size) if !is_length_for(usual, size) => {
                return sheet.fault(Fault::NotTheSize { word }, item.text);
            }
            _ => {}
        }
    }
    let Some(&(first, place)) = rows.first() else { return Fault::NoCells.into() };
    let (upper, lower) = rows.split_at(first.min(rows.len()));
    let is_square = |rows: &[(usize, &str)]| {
        (1..=MAX_SIZE).contains(&rows.len()) && rows.iter().all(|row| row.0 == rows.len())
    };
    if boards == 2
        && is_square(upper)
        && is_square(lower)
        && let Err(sizes_differ) = check_lock(&[first, lower.len()].map(Board::new))
    {
        return sizes_differ;
    } else if let Some(&(found, text)) = rows.iter().find(|row| row.0 != usual) {
        return sheet.fault(Fault::RowLength { found, usual }, text);
    }
    let (height, count) = (rows.len(), rows.len() * usual);
    let wanted = if boards == 1 { "one square board" } else { "two square boards of one size" };
    let fault = match side(count, 1) {
        _ if usual.min(height) > MAX_SIZE => Fault::TooLarge,
        Some(size) if boards == 2 && (size == usual || height == 1) => Fault::OneBoard { size },
        _ if height <= boards && side(count, boards).is_some() => Fault::UnevenLine,
        _ if boards == 2 && height % 2 == 0 => {
            Fault::NotSquare { rows: height / 2, columns: usual }
        }
        _ => Fault::Shape { rows: height, columns: usual, wanted },
    };
    sheet.fault(fault, place)
}

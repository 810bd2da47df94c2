//! Finds the boards. The count of cells gives their size, and each way to lay them out is held
//! against the rows and the text among them. Exactly one reading must remain.

use alloc::vec::Vec;

use super::clues::Clues;
use super::fault::Fault;
use super::nearby::{self, Rows};
use super::sheet::{Kind, Place, Sheet, is_length_for};
use super::words::{cells, words};
use crate::board::{Board, MAX_SIZE};
use crate::checked::check_lock;
use crate::error::Error;
use crate::text::Quote;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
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

/// Two boards as they are written, and what the text by each says.
pub fn two_boards(sheet: &Sheet) -> Result<([Board; 2], [Clues; 2]), Error> {
    let counted = Counted::new(sheet, 2)?;
    let layouts = [Layout::Stacked, Layout::SideBySide].into_iter();
    let fitting = Vec::from_iter(layouts.filter(|&layout| counted.has_rows_of(layout)));
    let readings = fitting.iter().map(|&layout| {
        counted.check_text(layout)?;
        Ok((layout, [0, 1].map(|index| counted.board(layout, index))))
    });
    // Of two readings, one that makes a lock comes first.
    let mut readings: Vec<Result<_, Error>> = readings.collect();
    let is_a_lock = |reading: &Result<(_, _), _>| {
        reading.as_ref().is_ok_and(|(_, boards)| check_lock(boards).is_ok())
    };
    readings.sort_by_key(|reading| !is_a_lock(reading));
    if let [Ok((_, one)), other @ Ok((_, boards))] = &readings[..]
        && is_a_lock(other)
        && one != boards
    {
        return Err(Fault::TwoReadings.into());
    }
    let (layout, boards) = readings.into_iter().next().ok_or_else(|| diagnose(sheet, 2))??;
    Ok((boards, counted.clues(layout)))
}

pub fn one_board(sheet: &Sheet) -> Result<(Board, Clues), Error> {
    let counted = Counted::new(sheet, 1)?;
    if !counted.has_rows_of(Layout::Stacked) {
        return Err(diagnose(sheet, 1));
    }
    counted.check_text(Layout::Stacked)?;
    let [clues] = nearby::stacked(sheet, [counted.rows(0)], counted.size);
    Ok((counted.board(Layout::Stacked, 0), clues))
}

/// The side of each board, if this number of `boards` can share the `cells` equally as squares.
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
                Kind::Row(_) | Kind::Gap | Kind::Comment | Kind::Aside => continue,
                Kind::Held { place: Place::Beside, .. } => continue,
                Kind::Arrow if layout == Layout::SideBySide && passed % (2 * size) == size => {
                    continue;
                }
                Kind::Size(stated) if stated != size || !is_between => {
                    Fault::NotTheSize { word: word() }
                }
                Kind::Typo(length) if !is_between || length.abs_diff(row_length) <= 1 => {
                    return Err(self.sheet.typo_in(item.text));
                }
                _ if is_between => continue,
                Kind::EmptyRow => Fault::EmptyCell,
                Kind::End => Fault::ShortList,
                _ => Fault::TextInBoard { word: word() },
            };
            return Err(self.sheet.fault(fault, item.text));
        }
        Ok(())
    }

    /// The range of items that holds board number `board`, when the boards are stacked.
    fn rows(&self, board: usize) -> Rows {
        let holding = |cell: usize| {
            let mut passed = 0;
            let before = self.sheet.items.iter().take_while(|item| {
                passed += item.row().map_or(0, <[u8]>::len);
                passed <= cell
            });
            before.count()
        };
        let area = self.size * self.size;
        holding(board * area)..holding((board + 1) * area - 1) + 1
    }

    fn clues(&self, layout: Layout) -> [Clues; 2] {
        let (sheet, [first, second]) = (self.sheet, [0, 1].map(|board| self.rows(board)));
        let between = sheet.items.get(first.end..second.start).unwrap_or_default();
        let [first_row, second_row] = [&first, &second].map(|rows| sheet.items[rows.start].text);
        let is_one_record = sheet.is_one_line(first_row, second_row)
            && !between.iter().any(|item| item.is_key() || item.is_note());
        if layout == Layout::SideBySide || is_one_record {
            nearby::side_by_side(sheet, first.start..second.end, self.size)
        } else {
            nearby::stacked(sheet, [first, second], self.size)
        }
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
            Kind::Typo(length) if 2 * length >= usual => return sheet.typo_in(item.text),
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

//! Finds the boards: holds each way to lay them out against the rows and marks of the text.

use super::diagnose::diagnose;
use super::order::{self, Order};
use super::rows::{Kind, Sheet, side};
use super::{Fault, LoneBoard, ReadError, in_order};
use crate::board::Board;
use crate::text::Quote;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// All of one board's cells come before the other's.
    Stacked,
    SideBySide,
}

/// A line of so many digits is no title, whatever the size of the boards.
const LONGER_THAN_A_DATE: usize = 32;

/// A sheet whose count of cells is right for its boards.
struct Counted<'a> {
    sheet: &'a Sheet<'a>,
    boards: usize,
    size: usize,
}

pub fn case(sheet: &Sheet) -> Result<([Board; 2], Order), ReadError> {
    let counted = Counted::new(sheet, 2).ok_or_else(|| diagnose(sheet, 2))?;
    let [stacked, beside] = [Layout::Stacked, Layout::SideBySide].map(|layout| {
        counted.has_rows_of(layout).then(|| {
            counted.check_marks(layout)?;
            counted.case(layout)
        })
    });
    match (stacked, beside) {
        (Some(Ok(one)), Some(Ok(other))) if one.0 != other.0 => Err(Fault::TwoReadings.into()),
        (Some(Ok(case)), _) | (_, Some(Ok(case))) => Ok(case),
        (Some(refusal), _) | (_, Some(refusal)) => refusal,
        (None, None) => Err(diagnose(sheet, 2)),
    }
}

pub fn board(sheet: &Sheet) -> Result<LoneBoard, ReadError> {
    let counted = Counted::new(sheet, 1).filter(|counted| counted.has_rows_of(Layout::Stacked));
    let counted = counted.ok_or_else(|| diagnose(sheet, 1))?;
    counted.check_marks(Layout::Stacked)?;
    let [before, _, after] = sheet.around(0);
    Ok(LoneBoard {
        board: counted.board(Layout::Stacked, 0),
        around: [before.into(), after.into()],
    })
}

impl<'a> Counted<'a> {
    fn new(sheet: &'a Sheet<'a>, boards: usize) -> Option<Self> {
        Some(Self { sheet, boards, size: side(sheet.cells.len(), boards)? })
    }

    fn has_rows_of(&self, layout: Layout) -> bool {
        let (size, rows) = (self.size, &self.sheet.rows);
        let all_of = |wanted| rows.iter().all(|row| row.length == wanted);
        match layout {
            Layout::Stacked => {
                let flat = all_of(size * size) || all_of(self.boards * size * size);
                all_of(size) || (flat && self.is_evenly_grouped())
            }
            Layout::SideBySide => {
                let same_line = rows.windows(2).map(|pair| pair[0].line == pair[1].line);
                let in_pairs = same_line.enumerate().all(|(index, same)| same == (index % 2 == 0));
                all_of(2 * size) || (all_of(size) && in_pairs)
            }
        }
    }

    /// Whether a board on one line has no groups of cells that suggest rows of another length.
    fn is_evenly_grouped(&self) -> bool {
        let size = self.size;
        self.sheet.breaks.iter().all(|breaks| {
            let ends = breaks.iter().map(|&end| end as usize).chain([self.sheet.cells.len()]);
            let mut start = 0;
            let mut lengths = ends
                .map(|end| end - core::mem::replace(&mut start, end))
                .filter(|&length| length > 0);
            let first = lengths.next().unwrap_or(size);
            (size.is_multiple_of(first) || first.is_multiple_of(size * size))
                && lengths.all(|length| length == first)
        })
    }

    fn check_marks(&self, layout: Layout) -> Result<(), ReadError> {
        let (size, all) = (self.size, self.boards * self.size * self.size);
        for mark in &self.sheet.marks {
            let offset = mark.offset;
            let between =
                offset.is_multiple_of(if layout == Layout::Stacked { size * size } else { all });
            let word = || Quote::new(mark.text);
            let fault = match mark.kind {
                Kind::Size(stated) if stated != size || !between => {
                    Fault::NotTheSize { word: word() }
                }
                Kind::Typo(length) if !between || self.is_like_a_row(length) => {
                    Fault::NotACell { word: word() }
                }
                Kind::Arrow if layout == Layout::SideBySide && offset % (2 * size) == size => {
                    continue;
                }
                _ if between => continue,
                _ => Fault::TextInBoard { word: word() },
            };
            return Err(self.sheet.fault_at(fault, mark.text));
        }
        Ok(())
    }

    fn is_like_a_row(&self, length: usize) -> bool {
        let last_row = self.sheet.rows.last().map_or(0, |row| row.length);
        length >= LONGER_THAN_A_DATE
            || length.abs_diff(self.size).min(length.abs_diff(last_row)) <= 1
    }

    fn case(&self, layout: Layout) -> Result<([Board; 2], Order), ReadError> {
        let are_beside = layout == Layout::SideBySide;
        let around = self.sheet.around(if are_beside { 0 } else { self.size * self.size });
        let order = order::decide(around, are_beside)
            .map_err(|(fault, text)| self.sheet.fault_at(fault, text))?;
        Ok(in_order([0, 1].map(|index| self.board(layout, index)), order)?)
    }

    fn board(&self, layout: Layout, index: usize) -> Board {
        let size = self.size;
        let (first, stride) = match layout {
            Layout::Stacked => (index * size * size, size),
            Layout::SideBySide => (index * size, 2 * size),
        };
        let cells = &self.sheet.cells[first..];
        Board::from_fn(size, |row, column| cells[row * stride + column] == b'1')
    }
}

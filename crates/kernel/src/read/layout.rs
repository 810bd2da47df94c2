//! Finds the boards: holds each way to lay them out against the rows and marks of the text.

use alloc::vec::Vec;

use super::cells::number;
use super::diagnose::diagnose;
use super::labels::{Label, Order, Role, Weight, in_order};
use super::lex::words;
use super::rows::{Kind, Mark, Sheet};
use super::{Fault, LoneBoard, ReadError};
use crate::board::{Board, MAX_SIZE};
use crate::case::Case;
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
    /// The leading cells that are really a size, such as `10`.
    skipped: usize,
}

pub fn case(sheet: &Sheet) -> Result<(Case, Order), ReadError> {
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
    Ok(LoneBoard {
        board: counted.board(Layout::Stacked, 0),
        label: counted.label_at(0).filter(|label| label.then.is_none()),
    })
}

/// The side of these many boards that have so many cells together.
pub fn side(cells: usize, boards: usize) -> Option<usize> {
    let size = (cells / boards).isqrt();
    (cells == boards * size * size && (1..=MAX_SIZE).contains(&size)).then_some(size)
}

/// The sizes that the first cells could be, as `10` or `10 10`: the digits used, and the value.
pub fn leading_sizes(sheet: &Sheet) -> impl Iterator<Item = (usize, usize)> {
    let mut leading = words(sheet.rows.first().map_or("", |row| sheet.text_from(row.first_word)));
    let first = leading.next().and_then(|word| Some((word, number(word)?)));
    // `1 1` is too much like a short row.
    let twice = first.filter(|&(word, size)| size > 1 && leading.next() == Some(word));
    let once = first.map(|(word, size)| (word.len(), size));
    once.into_iter().chain(twice.map(|(word, size)| (2 * word.len(), size)))
}

impl<'a> Counted<'a> {
    fn new(sheet: &'a Sheet<'a>, boards: usize) -> Option<Self> {
        let count = sheet.cells.len();
        let whole = side(count, boards).map(|size| (0, size));
        let sized = || {
            leading_sizes(sheet)
                .find(|&(digits, size)| side(count.saturating_sub(digits), boards) == Some(size))
        };
        let (skipped, size) = whole.or_else(sized)?;
        Some(Self { sheet, boards, size, skipped })
    }

    /// The length and line of each row, less any size that leads the first.
    fn rows(&self) -> Vec<(usize, usize)> {
        let mut skip = self.skipped;
        let mut rows = Vec::new();
        for row in &self.sheet.rows {
            let skipped = skip.min(row.length);
            skip -= skipped;
            rows.extend((skipped < row.length).then_some((row.length - skipped, row.line)));
        }
        rows
    }

    fn has_rows_of(&self, layout: Layout) -> bool {
        let (size, rows) = (self.size, self.rows());
        let all_of = |wanted| rows.iter().all(|&(length, _)| length == wanted);
        match layout {
            Layout::Stacked => {
                let flat = all_of(size * size) || all_of(self.boards * size * size);
                all_of(size) || (flat && self.is_evenly_grouped())
            }
            Layout::SideBySide => {
                let same_line = rows.windows(2).map(|pair| pair[0].1 == pair[1].1);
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
            let mut start = self.skipped;
            let mut lengths = ends
                .filter(|&end| end > self.skipped)
                .map(|end| end - core::mem::replace(&mut start, end))
                .filter(|&length| length > 0);
            let first = lengths.next().unwrap_or(size);
            (size.is_multiple_of(first) || first.is_multiple_of(size * size))
                && lengths.all(|length| length == first)
        })
    }

    fn offset(&self, mark: &Mark) -> usize {
        mark.offset.saturating_sub(self.skipped)
    }

    fn check_marks(&self, layout: Layout) -> Result<(), ReadError> {
        let (size, all) = (self.size, self.boards * self.size * self.size);
        for mark in &self.sheet.marks {
            let offset = self.offset(mark);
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
                kind if between || kind == Kind::Comment => continue,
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

    fn marks_at(&self, offset: usize) -> impl Iterator<Item = &Mark<'a>> {
        self.sheet.marks.iter().filter(move |mark| self.offset(mark) == offset)
    }

    /// The weightiest label before a cell, and of those the nearest.
    fn label_at(&self, offset: usize) -> Option<Label> {
        self.marks_at(offset).filter_map(Mark::label).max_by_key(|label| label.weight)
    }

    fn case(&self, layout: Layout) -> Result<(Case, Order), ReadError> {
        let (cells, is_stacked) = (self.size * self.size, layout == Layout::Stacked);
        let labels = match [self.label_at(0), self.label_at(cells).filter(|_| is_stacked)] {
            // One heading may name both boards in order, as in `Target -> Start`.
            [Some(both @ Label { then: Some(role), weight, .. }), None]
                if weight == Weight::Bare || !is_stacked =>
            {
                [Some(both), Some(Label { role, ..both })]
            }
            labels => labels.map(|label| label.filter(|label| label.then.is_none())),
        };
        // A label after the last board may be that board's, and the one before it the first's.
        let is_misleading = |mark: &&Mark| {
            mark.label().is_some_and(|label| {
                label.weight == Weight::Bare && (labels[1].is_some() || label.role == Role::Start)
            })
        };
        if let (None, Some(last)) = (labels[0], self.marks_at(2 * cells).find(is_misleading)) {
            return Err(self.sheet.fault_at(Fault::LabelAfterBoards, last.text));
        }
        let is_named =
            |offset| self.marks_at(offset).any(|mark| mark.text.contains(char::is_alphabetic));
        let boards = [0, 1].map(|index| self.board(layout, index));
        Ok(in_order(boards, labels, is_stacked && is_named(cells))?)
    }

    fn board(&self, layout: Layout, index: usize) -> Board {
        let size = self.size;
        let (first, stride) = match layout {
            Layout::Stacked => (index * size * size, size),
            Layout::SideBySide => (index * size, 2 * size),
        };
        let cells = &self.sheet.cells[self.skipped + first..];
        Board::from_fn(size, |row, column| cells[row * stride + column] == b'1')
    }
}

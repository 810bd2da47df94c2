//! A table's empty cells. They are margins round boards that have their 0s, or 0s in a sheet whose 1s
//! show its size. Any others are refused.

use alloc::vec;
use alloc::vec::Vec;

use super::fault::Fault;
use super::sheet::{EMPTY, Item, Kind, Sheet};
use crate::error::Error;

pub fn settle(sheet: &mut Sheet, boards: usize) -> Result<(), Error> {
    let Some((_, first)) = sheet.rows().find(|(cells, _)| cells.contains(&EMPTY)) else {
        return Ok(());
    };
    let has_zeros = sheet.rows().any(|(cells, _)| cells.contains(&b'0'));
    if has_zeros && drop_margins(&mut sheet.items) || fill_with_zeros(&mut sheet.items, boards) {
        return Ok(());
    }
    let damaged = sheet.items.iter().find(|item| matches!(item.kind, Kind::Typo(_)));
    Err(damaged.map_or(sheet.fault(Fault::EmptyCell, first), |row| sheet.typo_in(row.text)))
}

fn is_empty(cells: &[u8]) -> bool {
    cells.iter().all(|&cell| cell == EMPTY)
}

fn rows_of<'a>(items: &'a mut [Item]) -> impl Iterator<Item = &'a mut Vec<u8>> {
    items
        .iter_mut()
        .filter_map(|item| if let Kind::Row(cells) = &mut item.kind { Some(cells) } else { None })
}

/// Drops the empty cells if all of them lie round the boards, and says whether they did.
fn drop_margins(items: &mut [Item]) -> bool {
    let ends_a_table = |item: &Item| item.row().is_none_or(is_empty) && item.kind != Kind::Aside;
    if !items.split(ends_a_table).all(has_only_margins) {
        return false;
    }
    for item in items.iter_mut().filter(|item| item.row().is_some_and(is_empty)) {
        // A line that has only tabs looks blank, so it is taken for a blank line.
        item.kind = if item.text.is_empty() { Kind::Gap } else { Kind::EmptyRow };
    }
    rows_of(items).for_each(|row| row.retain(|&cell| cell != EMPTY));
    true
}

/// Whether a table's empty cells are whole columns, at its sides or between two boards.
fn has_only_margins(table: &[Item]) -> bool {
    let rows = || table.iter().filter_map(Item::row);
    let mut is_used = vec![false; rows().map(<[u8]>::len).max().unwrap_or(0)];
    for row in rows() {
        is_used.iter_mut().zip(row).for_each(|(used, &cell)| *used |= cell != EMPTY);
    }
    let has_a_hole =
        |row: &[u8]| row.iter().zip(&is_used).any(|(&cell, &used)| used && cell == EMPTY);
    let widths = is_used.split(|used| !used).map(<[bool]>::len).filter(|&width| width > 0);
    let are_boards = match Vec::from_iter(widths.take(3))[..] {
        [] | [_] => true,
        [left, right] => left == right && rows().count() <= left,
        _ => false,
    };
    are_boards && !rows().any(has_a_hole)
}

/// Makes each empty cell a 0 if the sheet is just its boards, with at most one empty line between
/// them, and the 1s of each reach all four of its sides. Says whether that is so.
fn fill_with_zeros(items: &mut [Item], boards: usize) -> bool {
    // A blank line between rows may be an empty row, so it is one of the sheet's lines.
    let is_row = |item: &Item| item.row().is_some();
    let (first, last) = (items.iter().position(is_row), items.iter().rposition(is_row));
    let items = &mut items[first.unwrap_or(0)..=last.unwrap_or(0)];
    let mut lines = Vec::from_iter(items.iter_mut().filter(|item| is_row(item) || item.is_blank()));
    let (height, width) = (lines.len(), lines[0].row().map_or(0, <[u8]>::len));
    let (side, is_stacked) = (height.min(width), height > width);
    let Some(gap) = height.max(width).checked_sub(boards * side).filter(|&gap| gap < boards) else {
        return false;
    };
    if lines.iter().filter_map(|line| line.row()).any(|row| row.len() != width) {
        return false;
    }

    // `along` runs through both boards, and `across` through one.
    let cell = |along: usize, across: usize| {
        let (row, column) = if is_stacked { (along, across) } else { (across, along) };
        lines[row].row().map_or(EMPTY, |cells| cells[column])
    };
    let reaches_its_sides = |start: usize| {
        let has_ones = |edge: usize| {
            (0..side).any(|at| cell(start + edge, at) == b'1')
                && (0..side).any(|at| cell(start + at, edge) == b'1')
        };
        has_ones(0) && has_ones(side - 1)
    };
    let is_gap_empty = gap == 0 || (0..side).all(|across| cell(side, across) == EMPTY);
    if !is_gap_empty || !(0..boards).all(|board| reaches_its_sides(board * (side + gap))) {
        return false;
    }

    for (number, line) in lines.iter_mut().enumerate() {
        let as_digit = |&cell: &u8| if cell == b'1' { b'1' } else { b'0' };
        let mut cells =
            line.row().map_or(vec![b'0'; width], |row| row.iter().map(as_digit).collect());
        if !is_stacked {
            cells.drain(side..side + gap);
        }
        line.kind =
            if is_stacked && gap == 1 && number == side { Kind::Gap } else { Kind::Row(cells) };
    }
    true
}

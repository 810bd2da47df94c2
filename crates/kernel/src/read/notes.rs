//! Finds a column of notes in a table that was refused, so that the refusal can name it.

use alloc::collections::BTreeSet;

use super::fault::{Fault, head};
use super::sheet::Sheet;
use super::words::{DELIMITERS, cells, is_one_name, is_separator, split_comment};
use crate::error::Error;
use crate::text::{Quote, lines};

pub fn refusal(sheet: &Sheet) -> Option<Error> {
    let is_a_table = !sheet.items.iter().any(|item| item.is_in_a_list);
    let mut delimiters = DELIMITERS.into_iter().filter(|_| is_a_table);
    let note = delimiters.find_map(|delimiter| first_note(head(sheet.text), delimiter))?;
    Some(sheet.fault(Fault::Notes { word: Quote::new(note) }, note))
}

/// The first text in a row that stands in a column without any cell.
fn first_note(text: &str, delimiter: char) -> Option<&str> {
    let is_a_row = |line: &&str| fields(line, delimiter).filter(is_a_cell).count() > 1;
    let in_rows = || lines(text).filter(is_a_row).flat_map(|line| fields(line, delimiter));
    let with_cells = BTreeSet::from_iter(in_rows().filter(is_a_cell).map(|(column, _)| column));
    let is_a_note = |&(column, field): &(usize, &str)| {
        let names_the_row = column == 0 && (is_one_name(field) || field.contains([':', '=']));
        field.contains(char::is_alphabetic) && !with_cells.contains(&column) && !names_the_row
    };
    in_rows().find(is_a_note).map(|(_, note)| note)
}

/// Each field of a line, after its column's number.
fn fields(line: &str, delimiter: char) -> impl Iterator<Item = (usize, &str)> {
    let fields = split_comment(line).0.split(delimiter);
    fields.map(|field| field.trim_matches(is_separator)).enumerate()
}

fn is_a_cell(&(_, field): &(usize, &str)) -> bool {
    cells(field).is_some_and(|run| run.len() == 1)
}

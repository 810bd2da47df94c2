//! All that a text says, in order, before any boards are chosen.

use alloc::vec::Vec;

use super::fault::Fault;
use super::words::{number, offset_in, words};
use crate::board::MAX_SIZE;
use crate::error::Error;

/// The cell of a table's field that has nothing in it. The others are the digits `0` and `1`.
pub const EMPTY: u8 = b' ';

/// Two of the largest boards, with room for a table's margins.
pub const MOST_CELLS: usize = 3 * MAX_SIZE * MAX_SIZE;
const MOST_ITEMS: usize = 1 << 16;

#[derive(PartialEq, Eq)]
pub enum Kind {
    /// The cells of a line, an innermost list or a string.
    Row(Vec<u8>),
    /// A line that may be a row of this length with a typo.
    Typo(usize),
    Size(usize),
    Arrow,
    /// A blank line.
    Gap,
    /// The end of a list of rows.
    End,
    /// A key or a variable, whose value has so many cells.
    Key(usize),
    /// A line of text, which may be a label.
    Line,
    /// A comment on a line of its own, which may be one too.
    Comment,
    /// A comment at the end of a line, or a string that is no row.
    Aside,
    /// A name whose value is no board, such as `seed: 101`.
    Property,
}

pub struct Item<'a> {
    pub kind: Kind,
    pub text: &'a str,
}

impl Item<'_> {
    pub fn row(&self) -> Option<&[u8]> {
        if let Kind::Row(cells) = &self.kind { Some(cells) } else { None }
    }
}

#[derive(Default)]
pub struct Sheet<'a> {
    pub text: &'a str,
    pub items: Vec<Item<'a>>,
    /// The cells that have been added.
    pub cell_count: usize,
}

impl<'a> Sheet<'a> {
    pub fn add(&mut self, kind: Kind, text: &'a str) -> Result<(), Error> {
        if self.items.len() == MOST_ITEMS {
            return Err(self.fault(Fault::TooMuchText, text));
        }
        if kind != Kind::Gap || self.items.last().is_some_and(|last| last.kind != Kind::Gap) {
            self.items.push(Item { kind, text });
        }
        Ok(())
    }

    pub fn add_row(&mut self, cells: Vec<u8>, text: &'a str) -> Result<(), Error> {
        self.count_cells(cells.len(), text)?;
        // A side such as `10` looks like cells, until a row shows that it was none.
        if let Some(last) = self.items.iter_mut().rev().find(|item| item.row().is_some())
            && let Some(side @ 10..=MAX_SIZE) = words(last.text).next().and_then(number)
            && words(last.text).all(|word| number(word) == Some(side))
            && last.row().is_some_and(|row| row.len() < side)
            && is_length_for(cells.len(), side)
        {
            last.kind = Kind::Size(side);
        }
        self.add(Kind::Row(cells), text)
    }

    pub fn count_cells(&mut self, more: usize, text: &str) -> Result<(), Error> {
        self.cell_count += more;
        if self.cell_count > MOST_CELLS { Err(self.fault(Fault::TooLarge, text)) } else { Ok(()) }
    }

    /// Each row's cells and text.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = (&[u8], &'a str)> {
        self.items.iter().filter_map(|item| Some((item.row()?, item.text)))
    }

    /// Whether no line ends between the starts of two pieces of the text.
    pub fn is_one_line(&self, from: &str, to: &str) -> bool {
        let [one, other] = [from, to].map(|piece| offset_in(self.text, piece));
        !self.text[one.min(other)..one.max(other)].contains(['\n', '\r'])
    }

    pub fn fault(&self, fault: Fault, piece: &str) -> Error {
        fault.at(self.text, piece)
    }
}

/// Whether so many cells are a row of one board or of two, or a whole board or two, of this side.
pub fn is_length_for(length: usize, side: usize) -> bool {
    side <= MAX_SIZE && [1, 2, side, 2 * side].iter().any(|times| times * side == length)
}

//! All that a text says, in order, before any boards are chosen.

use alloc::vec::Vec;
use core::ops::Range;

use super::fault::{Fault, Spot};
use super::words::{is_indent, is_line_end, number, offset_in, split_line, typo, words};
use crate::board::MAX_SIZE;
use crate::error::Error;
use crate::text::Quote;

/// The cell of a table's field that has nothing in it. The others are the digits `0` and `1`.
pub const EMPTY: u8 = b' ';

/// A sheet may have this many cells, which is two of the largest boards with room for a table's
/// margins.
pub const MOST_CELLS: usize = 3 * MAX_SIZE * MAX_SIZE;
const MOST_ITEMS: usize = 1 << 16;

/// Where a text stands by its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A key or a variable, or a line such as `Target:` above a board that has neither.
    Key,
    /// A column's heading, or any other text that leads up to the board.
    Above,
    /// A caption.
    Below,
    /// A comment on the board's rows, or a string in its object.
    Beside,
}

#[derive(PartialEq, Eq)]
pub enum Kind {
    /// The cells of a line, an innermost list or a string.
    Row(Vec<u8>),
    /// A table's line in which every field is empty.
    EmptyRow,
    /// A blank line.
    Gap,
    Size(usize),
    Arrow,
    /// The end of a list of rows.
    End,
    /// A line of text.
    Line,
    /// A line of text that may be a row with a typing error. It holds the length that the row would
    /// have.
    Typo(usize),
    /// A comment that comes before what it is about.
    Comment,
    /// A comment at the end of a line.
    Aside,
    /// A key or a variable, with the items of its value; or a string, with those of its object.
    Held {
        place: Place,
        items: Range<usize>,
    },
}

pub struct Item<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// True if the item stands in brackets, or after YAML's bullets.
    pub is_in_a_list: bool,
}

impl Item<'_> {
    pub fn row(&self) -> Option<&[u8]> {
        if let Kind::Row(cells) = &self.kind { Some(cells) } else { None }
    }

    /// The side of a board that a row such as `10` or `11 11` would state, if it were a size line and
    /// no row.
    fn as_a_side(&self) -> Option<usize> {
        let side = words(self.text).next().and_then(number)?;
        let has_no_other_number = words(self.text).all(|word| number(word) == Some(side));
        let is_shorter_than_a_row = self.row()?.len() < side;
        (has_no_other_number && is_shorter_than_a_row).then_some(side)
    }

    pub fn is_blank(&self) -> bool {
        matches!(self.kind, Kind::Gap | Kind::EmptyRow)
    }

    pub fn is_line(&self) -> bool {
        matches!(self.kind, Kind::Line | Kind::Typo(_))
    }

    /// True if the item is a line of text or a comment.
    pub fn is_note(&self) -> bool {
        self.is_line() || matches!(self.kind, Kind::Comment | Kind::Aside)
    }

    pub fn is_key(&self) -> bool {
        matches!(self.kind, Kind::Held { place: Place::Key | Place::Above, .. })
    }
}

pub struct Sheet<'a> {
    pub text: &'a str,
    pub items: Vec<Item<'a>>,
    /// The count of cells that have been added.
    pub cell_count: usize,
    /// True if the items that are added now stand in a list.
    pub is_in_a_list: bool,
    /// The keys of an object that has rows under just two keys.
    pub object_keys: Option<[&'a str; 2]>,
}

impl<'a> Sheet<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, items: Vec::new(), cell_count: 0, is_in_a_list: false, object_keys: None }
    }

    pub fn add(&mut self, kind: Kind, text: &'a str) -> Result<(), Error> {
        if self.items.len() == MOST_ITEMS {
            return Err(self.fault(Fault::TooMuchText, text));
        }
        self.items.push(Item { kind, text, is_in_a_list: self.is_in_a_list });
        Ok(())
    }

    /// Adds the comment that starts a slice of the text, and returns what follows it.
    pub fn add_comment(&mut self, comment: &'a str) -> Result<&'a str, Error> {
        let from = &self.text[offset_in(self.text, comment)..];
        let length = match from.strip_prefix("/*") {
            Some(inside) => {
                4 + inside.find("*/").ok_or_else(|| self.fault(Fault::OpenComment, from))?
            }
            None => split_line(from).0.len(),
        };
        let (comment, rest) = from.split_at(length);
        let ends_line = rest.trim_start_matches(is_indent).chars().next().is_none_or(is_line_end);
        let before = self.text[..offset_in(self.text, from)].trim_end_matches(is_indent);
        let starts_line = before.chars().next_back().is_none_or(is_line_end);
        self.add(if ends_line && !starts_line { Kind::Aside } else { Kind::Comment }, comment)?;
        Ok(rest)
    }

    /// Adds a key, a variable or a string. It holds nothing until [`Self::hold`] is called.
    pub fn add_held(&mut self, text: &'a str, place: Place) -> Result<(), Error> {
        self.add(Kind::Held { place, items: 0..0 }, text)
    }

    /// Ends a value or an object that began at item `first`. If it has rows, they belong to each key
    /// and string in it that has none yet. If it has no rows, its keys become mere strings of the
    /// object around it.
    pub fn hold(&mut self, first: usize) {
        let all = first..self.items.len();
        let has_rows = self.items[first..].iter().any(|item| item.row().is_some());
        for item in &mut self.items[first..] {
            match &mut item.kind {
                Kind::Held { items, .. } if has_rows && items.end == 0 => *items = all.clone(),
                Kind::Held { place, .. } if !has_rows => *place = Place::Beside,
                _ => {}
            }
        }
    }

    /// Adds a row of cells. It may show that the row before it was a side: `10` looks like two cells,
    /// until a row of ten follows it.
    pub fn add_row(&mut self, cells: Vec<u8>, text: &'a str) -> Result<(), Error> {
        self.count_cells(cells.len(), text)?;
        let last_row = self.items.iter_mut().rfind(|item| item.row().is_some());
        if let Some(last_row) = last_row
            && let Some(side) =
                last_row.as_a_side().filter(|&side| is_length_for(cells.len(), side))
        {
            last_row.kind = Kind::Size(side);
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
        !self.text[one.min(other)..one.max(other)].contains(is_line_end)
    }

    /// How far the line of a piece of the text is indented.
    pub fn indent(&self, piece: &str) -> usize {
        let before = &self.text[..offset_in(self.text, piece)];
        let line = &self.text[before.rfind(is_line_end).map_or(0, |end| end + 1)..];
        line.chars().take_while(|&c| is_indent(c)).count()
    }

    pub fn typo_in(&self, row: &str) -> Error {
        self.not_a_cell(typo(row))
    }

    /// The refusal of a word that stands among cells. An empty one is a string or a list with nothing in it.
    pub fn not_a_cell(&self, word: &str) -> Error {
        let is_empty = word.trim().is_empty();
        self.fault(
            if is_empty { Fault::NoValue } else { Fault::NotACell { word: Quote::new(word) } },
            word,
        )
    }

    pub fn fault(&self, fault: Fault, piece: &str) -> Error {
        fault.at(Spot::of(piece, self.text))
    }
}

/// True if `length` cells make a row of one board or of two, or one whole board or two, where a board
/// has this `side`.
pub fn is_length_for(length: usize, side: usize) -> bool {
    side <= MAX_SIZE && [1, 2, side, 2 * side].iter().any(|times| times * side == length)
}

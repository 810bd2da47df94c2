//! Which board is the start. This is the table in `docs/boards.md`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::fault::{Fault, Spot};
use super::roles::Role::{self, Start, Target};
use super::roles::role_words;
use super::sheet::Place;
use crate::error::Error;
use crate::text::Quote;

/// How the boards were put in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The start came first, and nothing suggested otherwise.
    Plain,
    /// The boards have names that do not say which is which.
    ByPosition,
    Swapped,
}

/// A role word in the text by a board.
#[derive(Debug)]
struct Clue {
    word: Quote,
    role: Role,
    place: Place,
    spot: Spot,
}

/// What the text by one board says. It keeps the first word of each role in each place.
#[derive(Debug, Default)]
pub struct Clues {
    found: Vec<Clue>,
    is_labelled: bool,
}

impl Clues {
    /// Takes the role words of a piece of the whole text.
    pub fn add(&mut self, piece: &str, place: Place, text: &str) {
        self.is_labelled |= place != Place::Beside;
        for (word, role) in role_words(piece) {
            if !self.has(role, place) {
                let spot = Spot::of(word, text);
                self.found.push(Clue { word: Quote::new(word), role, place, spot });
            }
        }
    }

    fn first(&self, role: Role) -> Option<&Clue> {
        self.found.iter().find(|clue| clue.role == role)
    }

    fn has(&self, role: Role, place: Place) -> bool {
        self.found.iter().any(|clue| clue.role == role && clue.place == place)
    }

    fn describe(&self) -> String {
        let describe = |(role, name)| {
            let Clue { word, spot, .. } = self.first(role)?;
            Some(format!("{word} (line {}) names the {name}", spot.line))
        };
        let words = [(Start, "start"), (Target, "target")].into_iter().filter_map(describe);
        let words = Vec::from_iter(words).join(" and ");
        if words.is_empty() { "nothing names a role".into() } else { words }
    }
}

pub fn decide([first, second]: &[Clues; 2]) -> Result<Order, Error> {
    let speaks_for_order = first.first(Start).or(second.first(Target)).is_some();
    let Some(against) = first.first(Target).or(second.first(Start)) else {
        let is_unsaid = first.is_labelled && second.is_labelled && !speaks_for_order;
        return Ok(if is_unsaid { Order::ByPosition } else { Order::Plain });
    };
    let both_say_so_above = first.has(Target, Place::Above) && second.has(Start, Place::Above);
    let a_name_says_so = first.has(Target, Place::Name) || second.has(Start, Place::Name);
    if (both_say_so_above || a_name_says_so) && !speaks_for_order {
        return Ok(Order::Swapped);
    }
    Err(Fault::UnclearOrder { first: first.describe(), second: second.describe() }.at(against.spot))
}

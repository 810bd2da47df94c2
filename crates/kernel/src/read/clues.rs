//! What the text by one board says of its role.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::fault::Spot;
use super::roles::Role::{self, Start, Target};
use super::roles::{is_a_role, role_words};
use super::sheet::Place;
use crate::text::Quote;

/// A role word in the text by a board.
#[derive(Debug)]
pub struct Clue {
    word: Quote,
    role: Role,
    pub spot: Spot,
}

/// The key under which a board stands, in an object that holds the other board too.
#[derive(Debug)]
pub struct ObjectKey {
    pub text: String,
    pub spot: Spot,
}

#[derive(Debug, Default)]
pub struct Clues {
    /// The first word of each role, in any text by the board.
    found: Vec<Clue>,
    /// The roles that the board's keys and its variable name.
    in_keys: Vec<Role>,
    /// The roles in the nearest line or heading above the board that names any.
    above: Vec<Role>,
    pub has_key: bool,
    pub has_label: bool,
    pub has_bare_role_word_below: bool,
    /// True if the board's rows stand in brackets, or after YAML's bullets.
    pub is_a_list: bool,
    pub object_key: Option<ObjectKey>,
}

impl Clues {
    /// Takes the role words of `piece`, which is a slice of `text`. Lines above the board must come
    /// nearest first.
    pub fn add(&mut self, piece: &str, place: Place, text: &str) {
        let is_nearest_above = place == Place::Above && self.above.is_empty();
        self.has_key |= place == Place::Key;
        self.has_label |= matches!(place, Place::Key | Place::Above);
        self.has_bare_role_word_below |= place == Place::Below && is_a_role(piece);
        for (word, role) in role_words(piece) {
            if self.naming(role).is_none() {
                self.found.push(Clue { word: Quote::new(word), role, spot: Spot::of(word, text) });
            }
            if place == Place::Key && !self.in_keys.contains(&role) {
                self.in_keys.push(role);
            } else if is_nearest_above && !self.above.contains(&role) {
                self.above.push(role);
            }
        }
    }

    /// The first word by the board that names this role.
    pub fn naming(&self, role: Role) -> Option<&Clue> {
        self.found.iter().find(|clue| clue.role == role)
    }

    pub fn has_role_in_a_key(&self) -> bool {
        !self.in_keys.is_empty()
    }

    /// The role that the board's label names, if it names just one. A key goes before a line above.
    pub fn role_of_label(&self) -> Option<Role> {
        let label = if self.has_role_in_a_key() { &self.in_keys } else { &self.above };
        if let [role] = label[..] { Some(role) } else { None }
    }

    /// The role words and their lines, for a refusal.
    pub fn describe(&self) -> String {
        let describe = |(role, name)| {
            let Clue { word, spot, .. } = self.naming(role)?;
            Some(format!("{word} (line {}) names the {name}", spot.line))
        };
        let words = [(Start, "start"), (Target, "target")].into_iter().filter_map(describe);
        let words = Vec::from_iter(words).join(" and ");
        if words.is_empty() { "nothing names a role".into() } else { words }
    }
}

//! Files that hold the same lock, however they are written.

use std::collections::HashMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};

use gridlock::Case;
use gridlock_kernel::text::printable;

use crate::hashes::Algorithm;
use crate::system::streams::note;

/// A note names at most this many copies.
const MOST_NAMED: usize = 20;

#[derive(Default)]
pub struct Copies {
    /// The name of the first file with each lock, by the lock's hash.
    originals: HashMap<String, String>,
    /// Words such as `b.txt (as a.txt)` for each later file.
    found: Vec<String>,
}

impl Copies {
    /// Takes note of a file, and tells whether it is the first with its lock.
    pub fn is_new(&mut self, name: &str, case: &Case) -> bool {
        match self.originals.entry(Algorithm::Sha256.hex(case.to_string())) {
            Vacant(place) => {
                place.insert(name.to_owned());
                true
            }
            Occupied(original) => {
                self.found.push(printable(&format!("{name} (as {})", original.get())));
                false
            }
        }
    }

    /// Names the copies, for a command that leaves them out.
    pub fn note_left_out(self) {
        self.note("each lock counts once");
    }

    /// Names the copies among these files, for a command that keeps every file.
    pub fn note_kept<'a>(files: impl IntoIterator<Item = (&'a str, &'a Case)>) {
        let mut copies = Self::default();
        files.into_iter().for_each(|(name, case)| _ = copies.is_new(name, case));
        copies.note("every file is kept, so that lock counts more than once");
    }

    fn note(mut self, consequence: &str) {
        if self.found.len() > MOST_NAMED {
            let rest = self.found.split_off(MOST_NAMED);
            self.found.push(format!("and {} more", rest.len()));
        }
        if !self.found.is_empty() {
            let names = self.found.join(", ");
            note(format!(
                "gridlock: these files are copies of another's lock; {consequence}: {names}"
            ));
        }
    }
}

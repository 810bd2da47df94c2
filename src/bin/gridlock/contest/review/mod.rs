//! Holds a stored result to the `cases`, replays its `runs`, and works out all else again.

mod cases;
mod runs;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use indexmap::IndexSet;
use serde_json::{Value, json};

use super::ranking::Ranking;
use super::stored::Stored;
pub use cases::AtHand;

/// Two releases may add the same figures in another order, which changes a mean by far less than this share.
const ROUNDING: f64 = 1e-9;

#[derive(Default)]
pub struct Review {
    /// Each claim of the result that is not true.
    pub faults: IndexSet<String>,
    /// Each part of the result that could not be checked.
    pub gaps: IndexSet<String>,
    /// The count of cases that have their hashes. `plans` counts the plans that open them.
    pub cases: usize,
    pub plans: usize,
}

impl Review {
    /// Checks a stored result against the files at hand. If a `manifest` is given, it is the one that
    /// counts.
    pub fn new(at_hand: &AtHand, stored: &Stored, manifest: Option<&Path>) -> Result<Self> {
        let (mut review, contest) = (Self::default(), &stored.contest);
        let cases = review.hold_to_files(at_hand, &contest.listing, manifest)?;
        review.cases = cases.len();
        review.check_schedule(contest);
        contest.entries.iter().for_each(|entry| review.check_entry(entry, contest, &cases));
        match &stored.stated {
            // Figures can be worked out only from runs that are sound.
            Some(_) if !review.faults.is_empty() => {}
            Some(stated) => {
                review.faults.extend(difference("result", stated, &json!(Ranking::of(contest))))
            }
            None => review.gap("its figures and ranks, as it holds no runs"),
        }
        Ok(review)
    }

    pub fn is_true(&self) -> bool {
        self.faults.is_empty() && self.gaps.is_empty()
    }

    fn fault(&mut self, text: impl Into<String>) {
        self.faults.insert(text.into());
    }

    fn gap(&mut self, text: impl Into<String>) {
        self.gaps.insert(text.into());
    }
}

/// The first place at which what is stated is not what was worked out, beyond rounding.
fn difference(place: &str, stated: &Value, right: &Value) -> Option<String> {
    match (stated, right) {
        (Value::Object(stated), Value::Object(right)) => {
            let keys = BTreeSet::from_iter(stated.keys().chain(right.keys()));
            keys.into_iter().find_map(|key| match (stated.get(key), right.get(key)) {
                (Some(stated), Some(right)) => difference(&format!("{place}.{key}"), stated, right),
                (None, _) => Some(format!("{place}.{key} is left out")),
                (_, None) => Some(format!("{place}.{key} is no part of a result")),
            })
        }
        (Value::Array(stated), Value::Array(right)) if stated.len() == right.len() => {
            (0..stated.len()).find_map(|index| {
                difference(&format!("{place}[{index}]"), &stated[index], &right[index])
            })
        }
        _ => {
            let numbers = stated.as_f64().zip(right.as_f64());
            let is_close = numbers
                .is_some_and(|(stated, right)| (stated - right).abs() <= ROUNDING * right.abs());
            (stated != right && !is_close)
                .then(|| format!("{place} is {stated}, but the runs give {right}"))
        }
    }
}

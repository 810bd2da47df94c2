//! The one summary: what a solver or a setting did on each of some cases.

use std::hash::Hash;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::figures::{Clock, Figures, Sample};
use super::statistics::{Estimate, mean};

/// The figures on each case, under a key `K` that tells the cases apart.
pub struct Summary<K>(pub IndexMap<K, Figures>);

impl<K: Hash + Eq> Summary<K> {
    /// A case without samples is left out.
    pub fn new<S: AsRef<[Sample]>>(cases: impl IntoIterator<Item = (K, S)>, clock: Clock) -> Self {
        let cases = cases.into_iter().filter(|(_, samples)| !samples.as_ref().is_empty());
        Self(
            cases
                .map(|(case, samples)| (case, Figures::of_case(samples.as_ref(), clock)))
                .collect(),
        )
    }

    /// The means over the cases, if there are any.
    pub fn figures(&self) -> Option<Figures> {
        let of = |figure: fn(&Figures) -> f64| mean(self.0.values().map(figure));
        Some(Figures {
            steps: of(|case| case.steps)?,
            seconds: of(|case| case.seconds)?,
            score: of(|case| case.score)?,
        })
    }

    /// One figure from this summary and from `theirs`, on each case that the two share.
    fn paired(&self, theirs: &Self, figure: fn(&Figures) -> f64) -> (Vec<f64>, Vec<f64>) {
        self.0
            .iter()
            .filter_map(|(case, ours)| Some((figure(ours), figure(theirs.0.get(case)?))))
            .unzip()
    }

    /// By how many per cent a figure of ours is higher than theirs.
    pub fn percent_over(&self, theirs: &Self, figure: fn(&Figures) -> f64) -> Option<Estimate> {
        let (ours, theirs) = self.paired(theirs, figure);
        Estimate::paired_percent(&ours, &theirs)
    }

    pub fn differences(&self, theirs: &Self) -> Differences {
        let steps = self.paired(theirs, |case| case.steps);
        Differences {
            steps: Estimate::paired(&steps.0, &steps.1),
            score_percent: self.percent_over(theirs, |case| case.score),
        }
    }
}

/// How a row differs from the row that it is compared with.
#[derive(Clone, Copy, Default)]
pub struct Differences {
    pub steps: Option<Estimate>,
    pub score_percent: Option<Estimate>,
}

impl Differences {
    /// Adds the keys of both differences to a row's object.
    pub fn add_to(self, mut row: Value) -> Value {
        for (key, difference) in
            [("steps_difference", self.steps), ("score_percent", self.score_percent)]
        {
            let [value, low, high] = Estimate::parts(difference);
            row[key] =
                json!(value.map(|value| json!({ "value": value, "low": low, "high": high })));
        }
        row
    }
}

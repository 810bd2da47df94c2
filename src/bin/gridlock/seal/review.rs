//! Holds a published result against the cases: its hashes, its plans and its arithmetic.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::{Result, ensure};
use gridlock::Case;
use serde_json::{Value, json};

use super::audit::Audit;
use super::hashes::Algorithm;
use crate::report::ranking::{CaseScore, Ranking, VERSION};
use crate::system::files;

#[derive(Default)]
pub struct Review {
    /// What is not true.
    pub faults: Vec<String>,
    /// What could not be checked.
    pub gaps: Vec<String>,
    pub plans: usize,
}

impl Review {
    pub fn new(folder: &Path, result: &Ranking, manifest: Option<&Path>) -> Result<Self> {
        ensure!(
            result.version == VERSION,
            "it has version {}, and this release reads version {VERSION}",
            result.version
        );
        let mut review = Self::default();
        let scored = result.ranking.iter().flat_map(|entry| &entry.cases).map(|case| &case.name);
        let names = BTreeSet::from_iter(result.hashes.keys().chain(scored));
        review.manifests(folder, result, manifest, &names)?;
        let cases = review.cases(folder, result, &names)?;
        for entry in &result.ranking {
            let opened = BTreeSet::from_iter(entry.cases.iter().map(|case| &case.name));
            let is_whole = opened.len() == result.cases
                && opened.len() == entry.cases.len()
                && entry.failures.is_empty();
            if is_whole != entry.rank.is_some() {
                review.faults.push(format!(
                    "{} opened {} of {} cases, which its rank does not agree with",
                    entry.solver,
                    opened.len(),
                    result.cases
                ));
            }
            for score in &entry.cases {
                if let Some(Err(fault)) =
                    cases.get(&score.name).map(|case| review.replay(case, score))
                {
                    review.faults.push(format!("{} on {}: {fault}", entry.solver, score.name));
                }
            }
        }
        let mut settled = result.clone();
        settled.settle();
        review.faults.extend(difference("result", &json!(result), &json!(settled)));
        if !result.has_runs() && !result.ranking.is_empty() {
            review.gaps.push("the medians and the notes on noise, as it holds no runs".to_owned());
        }
        Ok(review)
    }

    /// The given manifest, or else the folder's own, must list the very cases of the result.
    fn manifests(
        &mut self,
        folder: &Path,
        result: &Ranking,
        given: Option<&Path>,
        names: &BTreeSet<&String>,
    ) -> Result<()> {
        let own = Algorithm::ALL.map(|algorithm| folder.join(algorithm.manifest_name()));
        let at_hand = Vec::from_iter(
            own.iter().map(|path| &**path).filter(|path| path.exists()).chain(given),
        );
        for hex in &result.manifest_sha256 {
            let is_it = |path: &&&Path| {
                Algorithm::Sha256.hex_of_file(path).is_ok_and(|found| found == *hex)
            };
            let Some(path) = at_hand.iter().find(is_it) else {
                let absent = format!("the manifest with the SHA-256 {hex}");
                match given.is_some() || result.manifest_is_own && !at_hand.is_empty() {
                    true => self.faults.push(format!("{absent} is not the one here")),
                    false => self.gaps.push(format!("{absent}, which --manifest can name")),
                }
                continue;
            };
            let found = Audit::new(folder, Vec::new(), Some(path))?.examine()?;
            // `check` may have been given one file of the manifest.
            let is_short = found.hashes.len() > names.len() + result.cases_missing
                && (names.len() > 1 || result.manifest_is_own);
            let is_left_out = |name: &&String| is_short && !names.contains(name);
            let left_out = found
                .hashes
                .keys()
                .filter(is_left_out)
                .map(|name| format!("{name} is in the manifest, but not in the result"));
            let unlisted = names.iter().filter(|name| !found.hashes.contains_key(**name));
            self.faults.extend(left_out.chain(
                unlisted.map(|name| format!("{name} does not match {}", files::name(path))),
            ));
        }
        if result.hashes.is_empty() && result.manifest_sha256.is_empty() {
            self.gaps.push("the cases' hashes, as it holds none".to_owned());
        }
        Ok(())
    }

    /// Those of the result's cases that are in the folder, and have their hashes.
    fn cases(
        &mut self,
        folder: &Path,
        result: &Ranking,
        names: &BTreeSet<&String>,
    ) -> Result<HashMap<String, Case>> {
        if !result.hashes.is_empty()
            && (result.hashes.len(), names.len()) != (result.cases, result.cases)
        {
            self.faults.push(format!(
                "it counts {} cases, but names {} and has the hashes of {}",
                result.cases,
                names.len(),
                result.hashes.len()
            ));
        }
        let (all, mut cases) = (files::all_in(folder)?, HashMap::new());
        let by_name =
            HashMap::<_, _>::from_iter(all.iter().map(|path| (files::name_in(folder, path), path)));
        for &name in names {
            // A stored result may name a case without its subfolder.
            let Some(path) =
                by_name.get(name).copied().or_else(|| all.iter().find(|path| path.ends_with(name)))
            else {
                self.faults.push(format!("{name} is not in the folder"));
                continue;
            };
            let text = files::read(path, "a case")?;
            let claimed = |algorithm: &Algorithm| {
                Some(algorithm.parse(result.hashes.get(name)?.get(algorithm.name())?))
            };
            if !result.hashes.is_empty() && !Algorithm::ALL.iter().any(|it| claimed(it).is_some()) {
                self.faults.push(format!("{name} has no hash"));
            }
            let matches =
                Algorithm::ALL.iter().filter_map(claimed).try_for_each(|hash| hash?.check(&text));
            match matches.and_then(|()| Case::read(&text).map_err(|error| error.to_string())) {
                Ok(case) => drop(cases.insert(name.clone(), case)),
                Err(fault) => self.faults.push(format!("{name}: {fault}")),
            }
        }
        Ok(cases)
    }

    /// Every plan must open the lock, and every run must have the steps of one of them.
    fn replay(&mut self, case: &Case, score: &CaseScore) -> Result<()> {
        let plans = score.plan.iter().chain(&score.other_plans);
        let steps =
            plans.map(|plan| case.verify(plan.join("\n"))).collect::<Result<Vec<_>, _>>()?;
        self.plans += steps.len();
        ensure!(!steps.is_empty(), "it has no plan");
        let claimed = if score.run_steps.is_empty() {
            &[score.steps.round() as usize][..]
        } else {
            &score.run_steps
        };
        ensure!(
            claimed.iter().all(|count| steps.contains(count)),
            "no plan has the steps that are counted"
        );
        Ok(())
    }
}

/// The first place at which what is stated is not what was worked out, beyond rounding.
fn difference(place: &str, stated: &Value, right: &Value) -> Option<String> {
    match (stated, right, stated.as_f64().zip(right.as_f64())) {
        (Value::Object(stated), ..) => stated
            .iter()
            .find_map(|(key, value)| difference(&format!("{place}.{key}"), value, &right[key])),
        (Value::Array(stated), ..) => (0..stated.len()).find_map(|index| {
            difference(&format!("{place}[{index}]"), &stated[index], &right[index])
        }),
        (.., Some((stated, right))) if (stated - right).abs() <= 1e-9 * right.abs() => None,
        _ => (stated != right).then(|| format!("{place} is {stated}, but the runs give {right}")),
    }
}

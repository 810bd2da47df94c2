//! Turns the runs of version 1 into today's.

use std::collections::HashSet;

use gridlock::Family;
use serde_json::{Map, Value};

use crate::hashes::Algorithm;

type Run = Map<String, Value>;

pub fn migrate(runs: &mut [Run]) {
    name_the_invocations(runs);
    for run in runs.iter_mut().filter(|run| run["version"] == 1) {
        let absent: [(&str, Value); 5] = [
            ("family", Family::Random.name().into()),
            ("overhead_seconds", 0.into()),
            ("peak_bytes", 0.into()),
            ("peak_is_a_bound", false.into()),
            ("detail", "".into()),
        ];
        for (key, value) in absent {
            run.entry(key).or_insert(value);
        }
        // A drawn case's recipe was only in its name.
        let recipe = text(run, "case").rsplit_once(" seed ").map(|(recipe, _)| recipe.to_owned());
        run.insert("recipe".into(), recipe.filter(|recipe| recipe.starts_with("size ")).into());
        // Two verdicts were kinds of `wrong-plan`.
        if text(run, "verdict") == "wrong-plan" {
            if text(run, "detail").starts_with("the translator timed-out") {
                run["verdict"] = "timed-out".into();
            } else if run.get("unreadable") == Some(&true.into()) {
                run["verdict"] = "unreadable-plan".into();
            }
        }
    }
}

fn text<'a>(run: &'a Run, key: &str) -> &'a str {
    run.get(key).and_then(Value::as_str).unwrap_or_default()
}

/// The first release did not record which runs were interleaved. It wrote those together for each case,
/// round by round, so their order tells.
fn name_the_invocations(runs: &mut [Run]) {
    let same = |one: &Run, other: &Run, keys: &[&str]| {
        keys.iter().all(|&key| one.get(key) == other.get(key))
    };
    let round = |run: &Run| run.get("round").and_then(Value::as_u64);
    let follows = |one: &Run, next: &Run| {
        same(one, next, &["sitting", "machine", "case", "case_md5"]) && round(one) <= round(next)
    };
    let mut named = Vec::new();
    for together in runs.chunk_by_mut(follows).filter(|runs| !runs[0].contains_key("sitting")) {
        let name = Algorithm::Md5.hex(Value::from(together[0].clone()).to_string());
        for run in together {
            run.insert("sitting".into(), name.clone().into());
            named.push(run.clone());
        }
    }
    // A later run may replace one of those runs, and names its invocation in another way.
    let known = HashSet::<_>::from_iter(runs.iter().map(|run| text(run, "sitting").to_owned()));
    for run in runs
        .iter_mut()
        .filter(|run| run.contains_key("replaces") && !known.contains(text(run, "replaces")))
    {
        if let Some(replaced) =
            named.iter().find(|old| same(old, run, &["place", "case_md5", "round"]))
        {
            run["replaces"] = replaced["sitting"].clone();
        }
    }
}

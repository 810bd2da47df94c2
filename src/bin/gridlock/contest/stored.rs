//! Reads a result of any release in today's format. The first results had no runs and no hashes of
//! cases, and the `review` reports those as gaps.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use gridlock::search::LONGEST_TIME;
use gridlock_kernel::text::decode;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::facts::Contest;
use super::ranking::VERSION;
use crate::system::json;

type Object = Map<String, Value>;

pub struct Stored {
    pub contest: Contest,
    /// The whole result, with its figures and ranks. It is `None` for a result that holds no runs.
    pub stated: Option<Value>,
}

/// Reads a result. `files` are the paths within the folder of cases, by which the first results' names
/// are completed.
pub fn read(bytes: &[u8], files: &[String]) -> Result<Stored> {
    let mut result: Object = json::parse(&decode(bytes)?)?;
    let version = result.get("version").and_then(Value::as_u64).context("it has no version")?;
    let has_runs = version > 1 || result.contains_key("hashes");
    match version {
        1 if has_runs => from_version_1(&mut result)?,
        1 => {
            stand_in_for_runs(&mut result, files)?;
            from_version_1(&mut result)?;
        }
        _ if version == u64::from(VERSION) => {}
        _ => bail!("it has version {version}, and this release reads up to version {VERSION}"),
    }
    let result = Value::from(result);
    Ok(Stored { contest: Contest::deserialize(&result)?, stated: has_runs.then_some(result) })
}

/// The objects in the list under a key.
fn objects<'a>(
    holder: &'a mut Object,
    key: &str,
) -> Result<impl Iterator<Item = &'a mut Object> + use<'a>> {
    let list = holder.get_mut(key).and_then(Value::as_array_mut);
    Ok(list
        .with_context(|| format!("it has no `{key}`"))?
        .iter_mut()
        .filter_map(Value::as_object_mut))
}

fn text(holder: &Object, key: &str) -> String {
    holder.get(key).and_then(Value::as_str).unwrap_or_default().to_owned()
}

fn length(holder: &Object, key: &str) -> usize {
    holder.get(key).and_then(Value::as_array).map_or(0, Vec::len)
}

/// Adds keys that an earlier version did not have.
fn add(holder: &mut Object, keys: Value) -> Result<()> {
    for (key, value) in keys.as_object().into_iter().flatten() {
        ensure!(
            holder.insert(key.clone(), value.clone()).is_none(),
            "its version does not have `{key}`"
        );
    }
    Ok(())
}

/// Version 1 said neither what was checked nor how many rounds were asked for, and gave all entries
/// the same rights. A failure's verdict began its detail.
fn from_version_1(result: &mut Object) -> Result<()> {
    /// At most this many missing cases are listed one by one. A higher count then shows as false.
    const MOST_MISSING: u64 = 1 << 20;
    let confined = result.get("confined").cloned();
    let mut opened = BTreeMap::new();
    for entry in objects(result, "ranking")? {
        add(
            entry,
            json!({ "confined": confined, "allowed": [], "variables": [], "folders_sha256": {} }),
        )?;
        for case in objects(entry, "cases")? {
            opened.entry(text(case, "name")).or_insert(length(case, "run_steps"));
        }
        for failure in objects(entry, "failures")? {
            let whole = text(failure, "detail");
            let (verdict, detail) = whole.split_once(": ").unwrap_or((&whole, ""));
            failure.insert("detail".into(), detail.into());
            add(failure, json!({ "verdict": verdict }))?;
        }
    }
    let has_entries = length(result, "ranking") > 0;
    let usual = opened.values().next().copied().unwrap_or(has_entries.into());
    let asked = Some(usual).filter(|usual| opened.values().all(|rounds| rounds == usual));
    let names = result.get("hashes").and_then(Value::as_object).into_iter().flat_map(Map::keys);
    let rounds = names
        .filter(|_| has_entries)
        .map(|name| (name.clone(), json!(opened.get(name).unwrap_or(&usual))));

    let missing =
        result.get("cases_missing").and_then(Value::as_u64).unwrap_or(0).min(MOST_MISSING);
    let missing = (1..=missing)
        .map(|number| (format!("unnamed case {number}"), json!({ "found": "missing" })));
    let keys = json!({
        "scope": if length(result, "manifest_sha256") > 0 { "folder" } else { "file" },
        "other_files": Object::from_iter(missing),
        "rounds": Object::from_iter(rounds),
        "rounds_asked": asked,
        "cut_short": false,
    });
    add(result, keys)?;
    let clock = text(result, "clock").replace(", plus 0ns of overhead", "");
    result.extend([("version".into(), VERSION.into()), ("clock".into(), clock.into())]);
    Ok(())
}

/// The first results had one plan and a median for each case, which stand in for one run. They had no
/// hashes of cases and no limits, and named a case without its subfolder.
fn stand_in_for_runs(result: &mut Object, files: &[String]) -> Result<()> {
    let with_subfolder = |name: String| {
        let below =
            files.iter().find(|file| !files.contains(&name) && file.ends_with(&format!("/{name}")));
        below.cloned().unwrap_or(name)
    };
    let mut hashes = Object::new();
    for entry in objects(result, "ranking")? {
        for case in objects(entry, "cases")? {
            let name = with_subfolder(text(case, "name"));
            let run = json!({ "other_plans": [], "run_steps": [length(case, "plan")], "run_seconds": [case.get("wall_seconds")] });
            add(case, run)?;
            case.insert("name".into(), name.clone().into());
            hashes.insert(name, json!({}));
        }
    }
    for entry in objects(result, "ranking")? {
        let opened = Vec::from_iter(objects(entry, "cases")?.map(|case| text(case, "name")));
        let failure = |name| json!({ "case": name, "detail": text(entry, "verdict"), "wall_seconds": 0, "output": "" });
        let failures =
            Vec::from_iter(hashes.keys().filter(|name| !opened.contains(name)).map(failure));
        add(entry, json!({ "failures": failures, "commands": {} }))?;
    }
    let keys = json!({
        "gridlock": "", "date": "", "hashes": hashes, "manifest_is_own": false, "confined": false,
        "overhead_seconds": 0, "timeout_seconds": LONGEST_TIME.as_secs_f64(),
    });
    add(result, keys)
}

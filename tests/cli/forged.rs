//! `verify` accepts no false result.

use gridlock::generate::Generator;
use serde_json::{Value, json};

use crate::Desk;

const VERIFY: &str = "gridlock verify set forged --manifest published";

/// A true result of two ranked entries and one that fails. With two runs, no note on noise rests on the times.
fn true_result(desk: &Desk) -> Value {
    // The overhead leaves only the steps to count, so no edit of a time changes the ranks.
    let entries = "--solver 'gridlock-judge --overhead 2ms' --solver 'gridlock solve --beam 1' --solver false";
    let check = format!(
        "gridlock check set --manifest published --trust --runs 2 --overhead 1000s {entries} --json"
    );
    let result = desk.json(&format!("cp set/SHA256SUMS published; {check} || true"));
    desk.write("forged", result.to_string());
    assert_eq!(desk.out(VERIFY), "forged is true to 2 cases, with 4 plans\n");
    result
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().into_iter().flatten().filter_map(Value::as_f64).collect()
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

fn items<'a>(holder: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    holder
        .get_mut(key)
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
        .filter(|item| item.is_object())
}

/// Works the counts, the means and the ranks out again, as a forger would.
fn mend(result: &mut Value) {
    let overhead = result["overhead_seconds"].as_f64().unwrap_or(0.0);
    result["cases"] = json!(result["hashes"].as_object().map(|hashes| hashes.len()));
    let mut ranks = 1..;
    for entry in items(result, "ranking").filter(|entry| !entry["rank"].is_null()) {
        for case in items(entry, "cases") {
            let mut times = numbers(&case["run_seconds"]);
            times.sort_by(f64::total_cmp);
            let Some(last) = times.len().checked_sub(1) else { continue };
            let steps = mean(&numbers(&case["run_steps"]));
            let seconds = (times[last / 2] + times[last.div_ceil(2)]) / 2.0 + overhead;
            for (key, value) in
                [("steps", steps), ("wall_seconds", seconds), ("score", steps * seconds)]
            {
                case[key] = json!(value);
            }
            case["runs"] = json!(times.len());
        }
        for key in ["steps", "wall_seconds", "score"] {
            entry[key] = json!(mean(&Vec::from_iter(
                items(entry, "cases").filter_map(|case| case[key].as_f64())
            )));
        }
        entry["runs"] = json!(items(entry, "cases").filter_map(|case| case["runs"].as_u64()).min());
        entry["rank"] = json!(ranks.next());
    }
}

#[test]
fn a_false_part_is_named() {
    let desk = Desk::sealed();
    let result = true_result(&desk);
    for (place, value, is_mended, cause) in [
        ("/ranking/0/score", json!(1e-9), false, "ranking[0].score"),
        ("/ranking/1/rank", json!(1), false, "ranking[1].rank"),
        ("/ranking/2/rank", json!(3), false, "ranking[2].rank"),
        ("/ranking/2/verdict", json!("opened"), false, "ranking[2].verdict"),
        ("/ranking/0/cases/0/run_seconds", json!([9, 9]), false, "the runs give"),
        ("/overhead_seconds", json!(0), false, "the runs give"),
        ("/ranking/0/cases/0/run_seconds/0", json!(-1), true, "must be positive"),
        ("/ranking/0/cases/0/run_seconds/0", json!(0), true, "must be positive"),
        ("/ranking/0/cases/0/run_seconds/0", json!(61), true, "over the limit"),
        ("/ranking/0/cases/1/run_steps/0", json!(1), true, "no plan has the steps"),
        (
            "/ranking/1/cases/0/plan",
            json!(["rotate-180 0 0 1 1"]),
            true,
            "case-001.txt: after 1 step",
        ),
        ("/ranking/0/cases", json!([]), true, "opened 0 of 2"),
        ("/rounds_asked", json!(3), true, "does not give 2 rounds"),
        ("/hashes/case-002.txt/SHA256", json!("0".repeat(64)), true, "its SHA256 is"),
        ("/manifest_sha256/0", json!("0".repeat(64)), true, "is not the one here"),
    ] {
        let mut forged = result.clone();
        *forged.pointer_mut(place).unwrap() = value;
        if is_mended {
            mend(&mut forged);
        }
        desk.write("forged", forged.to_string());
        desk.fails(1, VERIFY, cause);
    }
    desk.write("forged", r#"{"version":1,"matches":true,"cases":1000}"#);
    desk.fails(2, VERIFY, "no result");
    desk.fails(2, "gridlock verify set case.txt", "no result");
    desk.write("forged", result.to_string());
    desk.fails(2, "gridlock verify case.txt forged", "folder");
    desk.fails(1, &format!("cp case.txt set/case-002.txt; {VERIFY}"), "case-002.txt");
}

#[test]
fn the_given_manifest_is_the_one_that_counts() {
    let desk = Desk::sealed();
    desk.out("gridlock seal other --count 2; gridlock check other --runs 1 --output result; gridlock verify other result");
    desk.fails(
        1,
        "gridlock verify other result --manifest set/SHA256SUMS",
        "case-001.txt: changed",
    );
    desk.fails(2, "gridlock verify other result --manifest absent", "cannot read absent");
    desk.out("gridlock verify other result --manifest <(cat other/MD5SUMS)");
    desk.fails(1, "rm other/*SUMS; gridlock verify other result", "--manifest can name it");
}

#[test]
fn no_case_and_no_run_can_be_left_out() {
    let desk = Desk::sealed();
    let result = true_result(&desk);
    let mut of_one_case = result.clone();
    for key in ["hashes", "rounds"] {
        of_one_case[key].as_object_mut().unwrap().remove("case-002.txt");
    }
    for entry in items(&mut of_one_case, "ranking") {
        for key in ["cases", "failures"] {
            entry[key].as_array_mut().unwrap().pop();
        }
    }
    mend(&mut of_one_case);
    desk.write("forged", of_one_case.to_string());
    desk.fails(1, VERIFY, "case-002.txt is in published, but not in the result");
    desk.out("gridlock check set/case-001.txt --manifest published --runs 1 --output forged");
    assert!(desk.out(VERIFY).contains("it is a check of one file"));

    for (kept, cause) in [(0, "it has no runs"), (1, "it has 1 run, and the schedule gives 2")] {
        let mut forged = result.clone();
        for case in items(&mut forged["ranking"][0], "cases") {
            for key in ["run_steps", "run_seconds"] {
                case[key].as_array_mut().unwrap().truncate(kept);
            }
            case["wall_seconds"] = json!(1e-6);
        }
        mend(&mut forged);
        desk.write("forged", forged.to_string());
        desk.fails(1, VERIFY, cause);
    }
    desk.fails(
        1,
        &format!(
            "rm set/case-002.txt; gridlock check set --runs 1 --output forged >&2 || {VERIFY}"
        ),
        "incomplete",
    );
}

/// The JSON pointer of every part of a value, but only of the first and the last line of a plan.
fn parts(value: &Value, place: &str) -> Vec<String> {
    let inside: Vec<(String, &Value)> = match value {
        Value::Object(keys) => keys.iter().map(|(key, part)| (key.clone(), part)).collect(),
        Value::Array(list) => {
            let is_taken = |&(index, _): &(usize, _)| {
                !place.ends_with("plan") || index == 0 || index + 1 == list.len()
            };
            list.iter()
                .enumerate()
                .filter(is_taken)
                .map(|(index, part)| (index.to_string(), part))
                .collect()
        }
        _ => Vec::new(),
    };
    let below = |(key, part): (String, &Value)| {
        let place = format!("{place}/{key}");
        [parts(part, &place), vec![place]].concat()
    };
    inside.into_iter().flat_map(below).collect()
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Edit {
    Change,
    Drop,
    Repeat,
}

fn apply(edit: Edit, result: &mut Value, place: &str, random: &mut Generator) {
    let (holder, key) = place.rsplit_once('/').unwrap();
    let part = result.pointer(place).unwrap().clone();
    match (edit, result.pointer_mut(holder).unwrap()) {
        (Edit::Drop, Value::Array(list)) => drop(list.remove(key.parse().unwrap())),
        (Edit::Drop, holder) => drop(holder.as_object_mut().unwrap().remove(key)),
        (Edit::Repeat, Value::Array(list)) => list.push(part),
        (Edit::Repeat, holder) => holder[format!("{key}-again")] = part,
        (Edit::Change, _) => {
            let step = [-1, 1][random.below(2)];
            *result.pointer_mut(place).unwrap() = match part {
                Value::Null => json!(1),
                Value::Bool(is_so) => json!(!is_so),
                Value::Number(number) if number.is_f64() => {
                    json!(number.as_f64().unwrap() * 2.0 * step as f64 + 1e-3)
                }
                Value::Number(number) => json!(number.as_i64().unwrap() + step),
                Value::String(text) => json!(text + "x"),
                Value::Array(_) => json!([]),
                Value::Object(_) => json!({}),
            }
        }
    }
}

/// What `docs/hidden-cases.md` says that `verify` cannot check.
fn cannot_be_checked(edit: Edit, place: &str) -> bool {
    let keys = Vec::from_iter(place.split('/').skip(1));
    let is_changed = edit == Edit::Change;
    match keys[..] {
        ["ranking", _] => edit == Edit::Drop,
        ["ranking", _, "cases", _, "run_seconds", _] => is_changed,
        ["ranking", _, "failures", _, "verdict" | "detail" | "wall_seconds" | "output"] => {
            is_changed
        }
        ["ranking", _, "solver" | "confined" | "peak_bytes" | "peak_is_a_bound"] => is_changed,
        ["ranking", _, "commands" | "folders_sha256" | "allowed" | "variables", ..] => true,
        [
            "gridlock" | "date" | "machine" | "timeout_seconds" | "memory_bytes"
            | "manifest_is_own",
        ] => is_changed,
        _ => false,
    }
}

#[test]
fn any_edit_is_found_unless_it_is_of_what_cannot_be_checked() {
    let desk = Desk::sealed();
    let result = true_result(&desk);
    let (places, mut random) = (parts(&result, ""), Generator::from_seed(1));
    let mut expected = result.clone();
    mend(&mut expected);
    let (mut refused, mut passed) = (0, 0);
    for _ in 0..400 {
        let (place, mut forged) = (&places[random.below(places.len())], result.clone());
        let edit = [Edit::Change, Edit::Drop, Edit::Repeat][random.below(3)];
        apply(edit, &mut forged, place, &mut random);
        let mut mended = forged.clone();
        mend(&mut mended);
        // Mending undoes an edit of a figure, which is then tried as it is.
        let forged = if mended == expected { forged } else { mended };
        desk.write("forged", forged.to_string());
        match desk.command(VERIFY).output().unwrap().status.code() {
            Some(1 | 2) => refused += 1,
            Some(0) if forged == result => {}
            Some(0) if cannot_be_checked(edit, place) => passed += 1,
            code => panic!("{edit:?} of {place} gives {code:?}"),
        }
    }
    assert!(refused > 200 && passed > 10, "{refused} were refused, and {passed} passed");
}

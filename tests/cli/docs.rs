//! Runs the manual: each page's `sh` blocks, in order, as one script. A `text` block after
//! one shows its output. Blocks marked `bash` build
//! or measure the project, and `.ci/run` or a script in `scripts/` covers them.

use std::fs;
use std::path::Path;

use crate::{Desk, ROOT};

/// Searches and rankings take as long as they are told to, so they are told less.
const LESS: [[&str; 2]; 5] = [
    ["--time 2m", "--time 4s"],
    ["--time 1s", "--time 100ms"],
    ["--overhead 200ms", "--overhead 20ms"],
    ["--runs 20", "--runs 3"],
    ["--seeds 1..200", "--seeds 1..20"],
];

const END_OF_BLOCK: &str = "END-OF-BLOCK";

/// A table's column is of times, or follows from them, if its heading has one of these.
const TIMED_HEADINGS: [&str; 4] = [" ms", "× s", "score", "MiB"];

/// The cells of a line of a plain table, which two blanks or more part. A sentence is one cell.
fn cells(line: &str) -> impl Iterator<Item = &str> {
    line.split("  ").map(str::trim).filter(|cell| !cell.is_empty())
}

/// A line's words, with `#` for each that may differ between runs. Those are the cells under a timed
/// heading of the `header`, and in a sentence a number of seconds, a score, an interval's end, a date
/// and the count of runs that fitted in the time.
fn without_times<'a>(line: &'a str, header: &str) -> Vec<&'a str> {
    let (mut headings, mut kept) = (cells(header), Vec::new());
    for cell in cells(line) {
        let is_timed = |heading: &str| TIMED_HEADINGS.iter().any(|part| heading.contains(part));
        if headings.next().is_some_and(is_timed) && cell != line && cell.contains(char::is_numeric)
        {
            kept.push("#");
            continue;
        }
        let words = Vec::from_iter(cell.split(' '));
        for (place, &word) in words.iter().enumerate() {
            let follows_a_name = words[..place]
                .last()
                .is_some_and(|before| ["score", "interval", "at"].contains(before));
            let next = words.get(place + 1).copied().unwrap_or_default();
            let looks_like_a_time = word.contains(['.', ':']) && word.starts_with(char::is_numeric);
            let is_a_time = looks_like_a_time && (follows_a_name || ["s", "s)"].contains(&next));
            kept.push(if is_a_time || next == "verified" { "#" } else { word });
        }
    }
    kept
}

/// True if a line that was `printed` is the one that a sample has `shown`. `...` stands for the rest of a line.
fn fits(shown: &str, printed: &str, header: &str) -> bool {
    let printed = without_times(printed, header);
    match shown.strip_suffix("...") {
        Some(start) => printed.starts_with(&without_times(start.trim_end(), header)),
        None => printed == without_times(shown, header),
    }
}

#[test]
fn only_times_may_differ_from_a_sample() {
    let (header, row) = ("solver  steps  wall ms", "judge  19.63  0.372");
    assert!(fits(row, "judge   19.63   0.5", header) && !fits(row, "judge  19.64  0.372", header));
    let line = "19 steps × 0.0003 s wall time = score 0.007 by gridlock 0.1.1";
    assert!(fits(line, &line.replace("0.00", "0.11"), line));
    assert!(
        !fits(line, &line.replace("19", "20"), line)
            && !fits(line, &line.replace(".1.1", ".1.0"), line)
    );
}

#[test]
fn the_commands_in_the_manual_work_and_print_what_it_shows() {
    let pages =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.chain([Path::new(ROOT).join("README.md")]);
    let (mut blocks, mut lines, mut faults) = (0, 0, Vec::new());
    for page in pages.filter(|path| path.extension().is_some_and(|end| end == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        let parts = Vec::from_iter(
            text.split("```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap()),
        );
        let script =
            String::from_iter(parts.iter().map(|(code, _)| format!("{code}echo {END_OF_BLOCK}\n")));
        let script = LESS.iter().fold(script, |all, [much, less]| all.replace(much, less));
        let printed = Desk::new()
            .out(&format!("exec 2>&1; rm ./*.txt; cp -R '{ROOT}/bench-inputs' .\n{script}"));
        blocks += parts.len();
        for ((_, after), printed) in parts.iter().zip(printed.split(END_OF_BLOCK)) {
            let shown = after
                .strip_prefix("\n\n```text\n")
                .map_or("", |rest| rest.split("```").next().unwrap());
            let header = shown.lines().find(|line| line.contains("  ")).unwrap_or_default();
            for line in shown.lines() {
                if !printed.lines().any(|found| fits(line, found, header)) {
                    faults.push(format!("{page:?} shows\n{line}\nbut gets\n{printed}"));
                }
                lines += 1;
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(blocks >= 10 && lines >= 20, "only {blocks} blocks and {lines} lines were found");
}

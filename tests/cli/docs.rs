//! Runs the manual: each page's `sh` blocks, in order, as one script. A `text` block after
//! one shows its output. Blocks marked `bash` build
//! or measure the project, and `.ci/run` or a script in `scripts/` covers them.

use std::fs;
use std::path::Path;

use crate::{Desk, ROOT};

/// Searches and rankings take as long as they are told to, so they are told less.
const LESS: [[&str; 2]; 6] = [
    ["--time 2m", "--time 4s"],
    ["--time 1s", "--time 100ms"],
    ["--overhead 200ms", "--overhead 20ms"],
    ["--runs 20", "--runs 3"],
    ["--seeds 1..200", "--seeds 1..20"],
    ["--seeds 1..300", "--seeds 1..30"],
];

const END_OF_BLOCK: &str = "END-OF-BLOCK";

/// A line's words, with `#` for any that has a digit, and without a remark on noise or an interval.
fn shape(line: &str) -> Vec<&str> {
    let line =
        line.split(" (within").next().and_then(|line| line.split(" (median").next()).unwrap();
    line.split_whitespace()
        .map(|word| if word.contains(char::is_numeric) { "#" } else { word })
        .collect()
}

#[test]
fn the_commands_in_the_manual_work_and_print_what_it_shows() {
    let pages =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.chain([Path::new(ROOT).join("README.md")]);
    let (mut blocks, mut lines) = (0, 0);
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
            for line in shown.lines() {
                // `...` stands for the rest of a line.
                let (start, is_cut) =
                    line.strip_suffix("...").map_or((line, false), |start| (start, true));
                let fits = |found: &str| {
                    shape(found) == shape(start)
                        || is_cut && shape(found).starts_with(&shape(start))
                };
                assert!(printed.lines().any(fits), "{page:?} shows\n{line}\nbut gets\n{printed}");
                lines += 1;
            }
        }
    }
    assert!(blocks >= 10 && lines >= 20, "only {blocks} blocks and {lines} lines were found");
}

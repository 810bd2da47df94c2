//! Runs the manual: each page's `sh` blocks, in order, as one script. Blocks marked `bash` build
//! or measure the project, and `.ci/run` or a script in `scripts/` covers them.

use std::fs;
use std::path::Path;

use crate::{Desk, ROOT};

/// Searches and rankings take as long as they are told to, so they are told less.
const LESS: [[&str; 2]; 6] = [
    ["--time 2m", "--time 300ms"],
    ["--time 1s", "--time 100ms"],
    ["--overhead 200ms", "--overhead 20ms"],
    ["--runs 20", "--runs 3"],
    ["--seeds 1..200", "--seeds 1..20"],
    ["--seeds 1..300", "--seeds 1..30"],
];

#[test]
fn the_commands_in_the_manual_work() {
    let pages =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut blocks = 0;
    for page in pages
        .chain([Path::new(ROOT).join("README.md")])
        .filter(|path| path.extension().is_some_and(|end| end == "md"))
    {
        let text = fs::read_to_string(&page).unwrap();
        let script: Vec<_> =
            text.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap()).collect();
        blocks += script.len();
        let script = LESS.iter().fold(script.concat(), |all, [much, less]| all.replace(much, less));
        Desk::new().out(&format!(
            "rm ./*.txt; cp -R '{ROOT}/bench-inputs' '{ROOT}/judge.toml' .\n{script}"
        ));
    }
    assert!(blocks >= 10, "only {blocks} blocks were found");
}

//! The program's imports go down, in the order that `docs/architecture.md` states.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::ROOT;

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(items) => items.flat_map(|item| sources(&item.unwrap().path())).collect(),
        Err(_) => {
            Vec::from_iter(path.extension().is_some_and(|end| end == "rs").then(|| path.to_owned()))
        }
    }
}

/// The modules that a file names after a prefix such as `crate::`, alone or in braces.
fn named_after(prefix: &str, file: &Path) -> BTreeSet<String> {
    let first_word =
        |path: &str| path.trim().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    let text = fs::read_to_string(file).unwrap();
    let paths = text.split(prefix).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(first_word).collect()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap().to_string_lossy().into_owned()
}

#[test]
fn each_part_imports_only_those_below_it() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let section =
        page.split("## The program's layers").nth(1).unwrap().split("\n## ").next().unwrap();
    let listed = section.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let order = Vec::from_iter(listed.map(|part| stem(part.as_ref())));
    let parts = fs::read_dir(Path::new(ROOT).join("src/bin/gridlock"))
        .unwrap()
        .map(|item| item.unwrap().path());
    let parts = Vec::from_iter(parts.filter(|part| stem(part) != "main"));
    assert_eq!(
        BTreeSet::from_iter(parts.iter().map(|part| stem(part))),
        order.iter().cloned().collect()
    );
    for part in &parts {
        let place = order.iter().position(|name| *name == stem(part)).unwrap();
        for file in sources(part) {
            for imported in named_after("crate::", &file) {
                assert!(
                    order[..=place].contains(&imported),
                    "{file:?} imports `{imported}`, which is above it"
                );
            }
        }
    }
}

#[test]
fn no_files_of_one_folder_import_each_other_in_a_circle() {
    let files = ["src/bin/gridlock", "src/search", "crates/kernel/src/read"]
        .map(|folder| sources(&Path::new(ROOT).join(folder)));
    let siblings = |file: &PathBuf| {
        Vec::from_iter(
            named_after("super::", file)
                .iter()
                .map(|name| file.with_file_name(format!("{name}.rs"))),
        )
    };
    let mut left = BTreeMap::from_iter(
        files
            .concat()
            .into_iter()
            .filter(|file| stem(file) != "mod")
            .map(|file| (file.clone(), siblings(&file))),
    );
    assert!(left.len() > 80);
    while let Some(lowest) =
        left.keys().find(|file| left[*file].iter().all(|other| !left.contains_key(other))).cloned()
    {
        left.remove(&lowest);
    }
    assert!(left.is_empty(), "these are in a circle, or import from one: {:?}", left.keys());
}

#[test]
fn the_referee_needs_nothing_else_of_the_library() {
    assert_eq!(named_after("crate::", &Path::new(ROOT).join("src/referee.rs")), BTreeSet::new());
}

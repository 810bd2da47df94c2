//! The long hand-in: the timed program's source as it stands, with each module's file in its place.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::{Tuning, project, source};

const BUILD: &str = "rustc --edition=2024 -O -Cpanic=abort -Clto -Ccodegen-units=1 \
    -Crelocation-model=static -Crelro-level=off -Clink-arg=-nostdlib -Clink-arg=-static \
    -Clink-arg=-Wl,-N entry.rs -o entry";

pub fn entry(tuning: &Tuning) -> Result<String> {
    let kernel = source("crates/kernel/src/lib.rs")?;
    let is_needed = |line: &&str| module(line).is_some_and(|name| name != "exact");
    let kernel: Vec<_> = kernel.lines().filter(is_needed).collect();
    let judge = source("src/bin/judge/main.rs")?;
    let judge = &judge[judge.find("\nmod ").unwrap_or_default()..];

    let mut code = format!("// {BUILD}\n");
    code += &source("tools/entry/parts/long.rs")?;
    code += &inline(&kernel.join("\n"), "crates/kernel/src".as_ref())?;
    code += &inline(judge, "src/bin/judge".as_ref())?;
    let Tuning { values, overhead } = tuning;
    for (old, new) in [
        ("gridlock_kernel::", "crate::".into()),
        ("encoding_rs::UTF_8.decode(bytes).0", "String::from_utf8_lossy(bytes)".into()),
        ("#[cfg_attr(not(freestanding), path = \"hosted.rs\")]\n", String::new()),
        ("not(freestanding)", "false".into()),
        (r#"include!(concat!(env!("OUT_DIR"), "/narrow.rs"))"#, format!("{values:?}")),
        (r#"env!("CARGO_PKG_VERSION")"#, "\"entry\"".into()),
        (
            "OVERHEAD: Duration = Duration::from_millis(2)",
            format!("OVERHEAD: Duration = Duration::from_nanos({})", overhead.as_nanos()),
        ),
    ] {
        ensure!(code.contains(old), "the source no longer has `{old}`");
        code = code.replace(old, &new);
    }
    Ok(code)
}

/// The name of the module that a line declares.
fn module(line: &str) -> Option<&str> {
    line.trim().trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';')
}

/// The text, with the files of the modules that it declares in their places.
fn inline(text: &str, folder: &Path) -> Result<String> {
    let (mut code, mut choices) = (String::new(), Vec::new());
    for line in text.lines() {
        // `#[cfg_attr(CONDITION, path = "FILE")]` gives a module a file for each processor.
        let choice =
            line.strip_prefix("#[cfg_attr(").and_then(|rest| rest.split_once(", path = \""));
        match (module(line), choice) {
            (_, Some((condition, file))) if condition.starts_with("target_arch") => {
                choices.push((
                    format!("#[cfg({condition})]\n"),
                    folder.join(file.trim_end_matches("\")]")),
                ));
            }
            (None, _) => code += &format!("{line}\n"),
            (Some(name), _) => {
                let is_a_folder = project(folder.join(name)).is_dir();
                let file = folder.join(if is_a_folder {
                    format!("{name}/mod.rs")
                } else {
                    format!("{name}.rs")
                });
                if choices.is_empty() {
                    choices.push((String::new(), file));
                }
                for (condition, file) in choices.drain(..) {
                    let body = inline(&source(file)?, &folder.join(name))?;
                    code += &format!("{condition}{} {{\n{body}}}\n\n", line.trim_end_matches(';'));
                }
            }
        }
    }
    Ok(code)
}

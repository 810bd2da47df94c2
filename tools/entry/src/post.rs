//! The whole answer in Markdown. Its plans and figures come from building the short entry and running it.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use gridlock::{Case, Family};

use crate::{Recipe, short, source};

/// The characters that most Stack Exchange sites take in a post.
pub const LONGEST: usize = 30_000;

/// The stand-ins of each family. No seed from 5001 up was tuned on.
const SEEDS: std::ops::Range<u64> = 5001..5201;

pub fn post(recipe: &Recipe) -> Result<String> {
    let (code, folder) = (short::entry(recipe)?, tempfile::tempdir()?);
    let folder = folder.path();
    fs::write(folder.join("entry.rs"), &code)?;
    let mut build = Command::new("rustc");
    let built = build.args(short::BUILD.split(' ').skip(1)).current_dir(folder).status();
    ensure!(built.context("cannot run rustc")?.success(), "the entry does not build here");

    let mut examples = String::new();
    for number in 1..=2 {
        let case = Case::read(source(format!("bench-inputs/examples/example-{number}.txt"))?)?;
        examples += &format!("```\n{}```\n", plan(folder, &case)?);
    }
    let mean_steps = |family| {
        let steps =
            |seed| Ok(plan(folder, &Case::of_family(family, 16, 64, seed)?)?.lines().count());
        let total = SEEDS.map(steps).sum::<Result<usize>>()?;
        anyhow::Ok(format!("{:.1}", total as f64 / SEEDS.count() as f64))
    };
    let post = source("tools/entry/parts/post.md")?
        .replace("{steps}", &mean_steps(Family::Random)?)
        .replace("{designed}", &mean_steps(Family::Designed)?)
        .replace("{cases}", &SEEDS.count().to_string())
        .replace("{width}", &short::width(recipe, 16).max(1).to_string())
        .replace("{examples}", &examples)
        .replace("{code}", &code);
    let length = post.chars().count();
    ensure!(length <= LONGEST, "the post has {length} characters, and {LONGEST} is the limit");
    Ok(post)
}

/// The entry's plan, once the referee has passed it.
fn plan(folder: &Path, case: &Case) -> Result<String> {
    fs::write(folder.join("case"), case.to_string())?;
    let output = Command::new(folder.join("entry")).arg(folder.join("case")).output()?;
    ensure!(
        output.status.success(),
        "the entry failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    case.verify(&output.stdout)?;
    Ok(String::from_utf8(output.stdout)?)
}

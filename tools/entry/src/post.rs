//! The whole answer in Markdown. Its plans and figures come from building the short entry and running it.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use gridlock::{Case, Family};

use crate::{Tuning, short, source};

/// Most Stack Exchange sites take 30,000 characters in a post. The rest is to spare.
const LONGEST: usize = 29_700;

/// What the post's text leaves for the code.
pub const ROOM: usize = LONGEST - 1410;

const TIMED_RUNS: usize = 501;

/// The stand-ins of each family. No seed from 5001 up was tuned on.
const SEEDS: std::ops::Range<u64> = 5001..5201;

pub fn post(tuning: &Tuning) -> Result<String> {
    let (code, folder) = (short::entry(tuning, ROOM)?, tempfile::tempdir()?);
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
    let stand_in = Case::read(source("bench-inputs/stand-in.txt")?)?;
    let (steps, seconds) = (plan(folder, &stand_in)?.lines().count(), median_seconds(folder)?);
    let post = source("tools/entry/parts/post.md")?
        .replace("{steps}", &mean_steps(Family::Random)?)
        .replace("{designed}", &mean_steps(Family::Designed)?)
        .replace("{one}", &steps.to_string())
        .replace("{ms}", &format!("{:.2}", seconds * 1e3))
        .replace("{cases}", &SEEDS.count().to_string())
        .replace("{width}", &short::width(tuning, 16).max(1).to_string())
        .replace("{examples}", &examples)
        .replace("{code}", &code);
    let length = short::length(&post);
    ensure!(length <= LONGEST, "the post has {length} characters, and {LONGEST} is the limit");
    Ok(post)
}

/// Of the whole process, on the case that was planned last.
fn median_seconds(folder: &Path) -> Result<f64> {
    let mut entry = Command::new(folder.join("entry"));
    entry.arg(folder.join("case")).stdout(Stdio::null());
    let time = |_| {
        let began = Instant::now();
        entry.status().map(|_| began.elapsed())
    };
    let mut times = (0..TIMED_RUNS).map(time).collect::<Result<Vec<_>, _>>()?;
    Ok(times.select_nth_unstable(TIMED_RUNS / 2).1.as_secs_f64())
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

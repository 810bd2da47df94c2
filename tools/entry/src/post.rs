//! The whole answer in Markdown. Its plans and figures come from building the short hand-in and running it.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use gridlock::{Board, Case, Family};

use crate::{Tuning, short, source};

/// The most characters that a post may have on most Stack Exchange sites.
const LONGEST: usize = 30_000;

/// The longest link to the source, and the longest name of a processor, that the post has room for.
const LONGEST_LINK: usize = 100;
const LONGEST_PROCESSOR: usize = 40;

/// What the post's text leaves for the code, with a link and a name of those lengths.
pub const ROOM: usize = LONGEST - 2657;

const TIMED_RUNS: usize = 501;

/// The stand-ins of each family. No seed from 5001 up was tuned on.
const SEEDS: std::ops::Range<u64> = 5001..5201;

/// `link` leads to the readable source.
pub fn post(tuning: &Tuning, link: Option<&str>) -> Result<String> {
    let origin = link
        .map_or(Ok("gridlock".to_owned()), |link| check_link(link).map(|()| format!("<{link}>")))?;
    let (code, folder) = (short::entry(tuning, ROOM)?, tempfile::tempdir()?);
    let folder = folder.path();
    fs::write(folder.join("entry.rs"), &code)?;
    let mut build = Command::new("rustc");
    let built = build.args(short::BUILD.split(' ').skip(1)).current_dir(folder).status();
    ensure!(built.context("cannot run rustc")?.success(), "the hand-in does not build here");

    let mut examples = Vec::new();
    for number in 1..=2 {
        let case = Case::read(source(format!("bench-inputs/examples/example-{number}.txt"))?)?;
        examples.push(beside_its_boards(&plan(folder, &case)?, &case));
    }
    let mean_steps = |family| {
        let steps =
            |seed| Ok(plan(folder, &Case::of_family(family, 16, 64, seed)?)?.lines().count());
        let total = SEEDS.map(steps).sum::<Result<usize>>()?;
        anyhow::Ok(format!("{:.1}", total as f64 / SEEDS.count() as f64))
    };
    let stand_in = Case::read(source("bench-inputs/stand-in.txt")?)?;
    let steps = plan(folder, &stand_in)?.lines().count();
    // The product is that of the figures as they are shown.
    let milliseconds = (median_seconds(folder)? * 1e5).round() / 100.0;
    let post = source("tools/entry/parts/post.md")?
        .replace("{steps}", &steps.to_string())
        .replace("{ms}", &format!("{milliseconds:.2}"))
        .replace("{score}", &format!("{:.2}", steps as f64 * milliseconds))
        .replace("{processor}", &processor()?)
        .replace("{random}", &mean_steps(Family::Random)?)
        .replace("{designed}", &mean_steps(Family::Designed)?)
        .replace("{cases}", &SEEDS.count().to_string())
        .replace("{width}", &short::width(tuning, 16).max(1).to_string())
        .replace("{runs}", &TIMED_RUNS.to_string())
        .replace("{examples}", &examples.join("\n"))
        .replace("{checker}", &source("tools/entry/parts/check.py")?)
        .replace("{origin}", &origin)
        .replace("{code}", &code);
    let length = short::length(&post);
    ensure!(length <= LONGEST, "the post has {length} characters, and {LONGEST} is the limit");
    Ok(post)
}

/// The start, an arrow and the target, with a step of the plan to the right of each row.
fn beside_its_boards(plan: &str, case: &Case) -> String {
    let [start, target] = case.boards().each_ref().map(Board::to_string);
    let rows =
        start.lines().zip(target.lines()).map(|(start, target)| format!("{start} -> {target}"));
    let (rows, steps) = (Vec::from_iter(rows), Vec::from_iter(plan.lines()));
    let line = |number: usize| {
        let (row, step) =
            (rows.get(number).map_or("", String::as_str), steps.get(number).unwrap_or(&""));
        format!("{row:width$}   {step}", width = rows[0].len()).trim_end().to_owned() + "\n"
    };
    (0..rows.len().max(steps.len())).map(line).collect()
}

/// Between `<` and `>`, Markdown takes a link as it is, if it has none of a few characters.
fn check_link(link: &str) -> Result<()> {
    let is_plain = link.chars().all(|c| c.is_ascii_graphic() && !"<>\"`{}".contains(c));
    let has_scheme = link.starts_with("https://") || link.starts_with("http://");
    ensure!(
        is_plain && has_scheme,
        "--source takes a link that starts with https://, without blanks, quotes or brackets"
    );
    ensure!(
        link.len() <= LONGEST_LINK,
        "--source takes at most {LONGEST_LINK} characters; the post has no room for more"
    );
    Ok(())
}

fn processor() -> Result<String> {
    let about = fs::read_to_string("/proc/cpuinfo").context("cannot find the processor's name")?;
    let name = about.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let words = Vec::from_iter(name.context("the processor has no name")?.1.split_whitespace());
    Ok(words.join(" ").chars().take(LONGEST_PROCESSOR).collect())
}

/// The median wall time of the whole process, on the case that was planned last.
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

/// The hand-in's plan, once the referee has passed it.
fn plan(folder: &Path, case: &Case) -> Result<String> {
    fs::write(folder.join("case"), case.to_string())?;
    let output = Command::new(folder.join("entry")).arg(folder.join("case")).output()?;
    ensure!(
        output.status.success(),
        "the hand-in failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    case.verify(&output.stdout)?;
    Ok(String::from_utf8(output.stdout)?)
}

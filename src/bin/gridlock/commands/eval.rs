use std::collections::HashMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Error, Result, ensure};
use gridlock::Heuristics;
use gridlock::config;
use indexmap::IndexSet;
use serde_json::{Value, json};

use super::{Ending, Exit};
use crate::eval::{self, Evaluation, Setting};
use crate::flags::search::{HeuristicFlags, SearchFlags};
use crate::flags::{self, CasesFlags, FormatFlags, RecipeFlags};
use crate::measure::figures::Clock;
use crate::picture::plot;
use crate::report::export::export;
use crate::system::files;
use crate::system::output::Output;
use crate::system::streams::{note, print};

/// Plan many cases in one process, for each of some settings, and compare the steps
#[derive(clap::Args)]
#[command(
    after_help = "Every plan is verified. The score is steps × (the CPU time of planning + 600 µs for starting a process + --overhead). Each row is compared with the first that has the same cases and clock.\n\nExamples:\n  gridlock eval --seeds 1..10000 --beam 1 --sweep anchors=2,4,8\n  gridlock eval --cases suite --sweep beam=1,10,100 --sweep squares=0,1 --plot sweep.svg"
)]
pub struct Eval {
    #[command(flatten)]
    cases: CasesFlags,
    /// A row for each value of a heuristic, or of config, family, target, beam, restarts, seed, time or overhead; several sweeps give their product
    #[arg(long, value_name = "KEY=V,V,...")]
    sweep: Vec<String>,
    #[command(flatten)]
    search: SearchFlags,
    /// List the N longest plans of each row
    #[arg(long, value_name = "N", num_args = 0..=1, default_value_t = 0, default_missing_value = "5")]
    worst: usize,
    /// Also draw steps against planning time, as an SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    export: FormatFlags,
    #[command(flatten)]
    heuristics: HeuristicFlags,
}

/// The flags of one row.
#[derive(Clone)]
struct RowFlags {
    cases: CasesFlags,
    search: SearchFlags,
    /// The settings that the row's config holds.
    config: Heuristics,
    heuristics: HeuristicFlags,
}

/// Gives a swept key one of its values.
fn set(row: &mut RowFlags, key: &str, text: &str) -> Result<Value> {
    let (search, source) = (&mut row.search, &mut row.cases.source);
    let duration = || flags::duration(text).map(Some).map_err(Error::msg);
    if ["family", "target"].contains(&key) {
        let is_free = source.cases.is_none() && source.recipe.is_plain();
        ensure!(
            is_free,
            "the targets are chosen already, by --cases, --family, --target, --scramble or another sweep"
        );
    }
    match key {
        "family" => source.recipe.family = Some(flags::family(text).map_err(Error::msg)?),
        "target" => source.recipe.target = Some(text.into()),
        "beam" => search.beam = Some(flags::positive(text).map_err(Error::msg)?),
        "restarts" => search.restarts = Some(text.parse()?),
        "config" => row.config = files::read_config(Some(search.config.insert(text.into())))?,
        "seed" => search.seed = text.parse()?,
        "time" => search.time = duration()?,
        "overhead" => search.judge.overhead = duration()?,
        _ => {
            let place = config::find(key)?;
            return Ok(json!(row.heuristics.0.given[place].insert(config::value(place, text)?)));
        }
    }
    let is_a_count = ["beam", "restarts", "seed"].contains(&key);
    Ok(if is_a_count { json!(text.parse::<u64>()?) } else { json!(text) })
}

impl Eval {
    pub fn run(self) -> Ending {
        let (config, trials) =
            (files::read_config(self.search.config.as_deref())?, self.search.resources.trials()?);
        let first = RowFlags {
            cases: self.cases,
            search: self.search,
            config,
            heuristics: self.heuristics,
        };
        // A file is read once, whichever rows name it.
        let (mut sources, mut inputs, mut settings) = (HashMap::new(), Vec::new(), Vec::new());
        for (swept, row) in eval::product(first, &self.sweep, set)? {
            let RecipeFlags { family, target, .. } = row.cases.source.recipe.clone();
            inputs.extend(row.search.config.iter().chain(&target).cloned());
            let cases = match sources.entry((family, target)) {
                Occupied(known) => known.into_mut(),
                Vacant(new) => new.insert(Arc::new(row.cases.list()?)),
            };
            let clock = Clock::Planning { overhead: row.search.judge.assumed() };
            let search = row.search.search(row.heuristics.over(row.config));
            settings.push(Setting { swept, search, cases: cases.clone(), clock });
        }
        let (cases, count) = (settings[0].cases.inputs(), settings[0].cases.count());
        let plot = Output::beside_stdout(self.plot.as_deref(), inputs.iter().chain(&cases))?;
        let caveats =
            IndexSet::<_>::from_iter(settings.iter().filter_map(|row| row.cases.caveat()));

        let rows = eval::run(settings, &trials)?;
        if let Some(output) = plot {
            let points: Vec<_> = rows.iter().map(|row| (row.setting.name(), row.figures)).collect();
            output.write(plot::draw(
                "Steps against planning time",
                "planning time, ms",
                &points,
            )?)?;
        }
        let finished = rows[0].summary.0.len();
        print(export(&Evaluation { rows, worst: self.worst }, self.export.format()))?;
        caveats.iter().for_each(note);
        ensure!(
            finished == count,
            "interrupted; the rows are of the {finished} cases that were finished"
        );
        Ok(Exit::Answered)
    }
}

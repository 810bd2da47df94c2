use std::path::PathBuf;

use anyhow::{Error, Result, ensure};
use gridlock::Heuristics;
use gridlock_config as config;
use gridlock_kernel::heuristics::SETTINGS;
use gridlock_workbench::picture::plot;
use gridlock_workbench::report::figures::Clock;
use gridlock_workbench::report::table::Format;
use gridlock_workbench::system::files;
use gridlock_workbench::system::output::Output;
use gridlock_workbench::system::streams::{note, print};
use gridlock_workbench::tune::sweep;
use serde_json::{Value, json};

use crate::flags::{self, CasesFlags};
use crate::search_flags::{HeuristicFlags, SearchFlags};
use crate::{Ending, Exit};

/// Plan many cases in one process, for each of some settings, and compare the steps
///
/// Each worker plans one case at a time, and every plan is verified. The score is steps ×
/// (planning time + 600 µs for starting a process + --overhead). Differences are paired with the first row.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock eval --seeds 1..10000 --beam 1 --sweep anchors=2,4,8\n  gridlock eval --cases suite --sweep beam=1,10,100 --sweep squares=0,1 --plot sweep.svg"
)]
pub struct Eval {
    #[command(flatten)]
    cases: CasesFlags,
    /// A row for each value of a heuristic, or of config, beam, restarts, seed, time or overhead; several sweeps give their product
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
    /// How to print the table
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print one JSON object, with the steps of every case
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    heuristics: HeuristicFlags,
}

/// A row's flags, the settings of its config, and those that override them.
type Setting = (SearchFlags, Heuristics, HeuristicFlags);

/// Gives a swept key one of its values.
fn set((flags, base, given): &mut Setting, key: &str, text: &str) -> Result<Value> {
    let duration = || flags::duration(text).map(Some).map_err(Error::msg);
    match key {
        "beam" => flags.beam = Some(flags::positive(text).map_err(Error::msg)?),
        "restarts" => flags.restarts = Some(text.parse()?),
        "config" => *base = files::read_config(Some(flags.config.insert(text.into())))?,
        "seed" => flags.seed = text.parse()?,
        "time" => flags.time = duration()?,
        "overhead" => flags.judge.overhead = duration()?,
        _ => {
            let index = config::find(key)?;
            return Ok(json!(given.0[index].insert(config::value(&SETTINGS[index], text)?)));
        }
    }
    let is_a_count = ["beam", "restarts", "seed"].contains(&key);
    Ok(if is_a_count { json!(text.parse::<u64>()?) } else { json!(text) })
}

impl Eval {
    pub fn run(self) -> Ending {
        let base = files::read_config(self.search.config.as_deref())?;
        let settings =
            sweep::product((self.search.clone(), base, self.heuristics), &self.sweep, set)?;
        let configs = Vec::from_iter(settings.iter().filter_map(|(_, row)| row.0.config.clone()));
        let settings = settings.into_iter().map(|(swept, (flags, base, given))| {
            (swept, flags.search(given.over(base)), Clock::Planning { overhead: flags.overhead() })
        });
        let (cases, target) = (self.cases.list()?, &self.cases.source.recipe.target);
        let inputs = cases.paths().iter().chain(&self.search.config).chain(&configs).chain(target);
        let plot = Output::beside_stdout(self.plot.as_deref(), inputs)?;

        let rows =
            sweep::run(settings.collect(), &cases, &self.search.resources.trials(usize::MAX)?)?;
        if let Some(output) = plot {
            let points: Vec<_> = rows.iter().map(|row| (row.name(), row.figures)).collect();
            output.write(plot::draw(
                "Steps against planning time",
                "planning time, ms",
                &points,
            )?)?;
        }
        if self.json {
            let rows: Value = rows.iter().map(|row| row.json(&cases, self.worst)).collect();
            print(format!("{}\n", json!({ "version": 1, "rows": rows })))?;
        } else {
            print(sweep::table(&rows, &cases, self.worst, self.format))?;
        }
        cases.caveat().inspect(|caveat| note(caveat));
        let finished = rows[0].cases.len();
        ensure!(
            finished == cases.count(),
            "interrupted; the rows are of the {finished} cases that were finished"
        );
        Ok(Exit::Answered)
    }
}

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use gridlock_kernel::heuristics::SETTINGS;
use gridlock_kernel::text::printable;
use serde_json::{Value, json};

use super::cases::{Cases, CasesFlags};
use super::output::Output;
use super::search_flags::{HeuristicFlags, SearchFlags};
use super::streams::{note, print};
use super::{Ending, Exit, flags, progress, signals};
use crate::Heuristics;
use crate::contest::statistics::{Estimate, mean};
use crate::contest::table::{Column, Format, Table, or_blank, rounded};
use crate::contest::trials::{Trial, Tried};
use crate::picture::plot::{self, Point};
use crate::search::config;

const MOST_ROWS: usize = 10_000;
/// Each is kept until the end.
const MOST_TRIALS: usize = 10_000_000;

/// Plan many cases in one process, for each of some settings, and compare the steps
///
/// Each worker plans one case at a time, and every plan is verified. The score is steps ×
/// (planning time + --overhead). Differences are paired with the first row.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock eval --seeds 1..10000 --beam 1 --sweep anchors=2,4,8\n  gridlock eval --cases suite --sweep beam=1,10,100 --sweep squares=0,1 --plot sweep.svg"
)]
pub struct Eval {
    #[command(flatten)]
    cases: CasesFlags,
    /// A row for each value of a heuristic, or of beam, restarts, seed, time or overhead; several sweeps give their product
    #[arg(long, value_name = "KEY=V,V,...")]
    sweep: Vec<String>,
    #[command(flatten)]
    search: SearchFlags,
    /// List so many of each row's longest plans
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

/// One point of the sweeps.
#[derive(Clone)]
struct Setting {
    /// Each swept key as it was given, with its value.
    swept: Vec<(String, Value)>,
    flags: SearchFlags,
    heuristics: Heuristics,
}

impl Setting {
    fn with(&self, key: &str, text: &str) -> Result<Self> {
        let (mut next, text) = (self.clone(), text.trim());
        let (flags, duration) =
            (&mut next.flags, || flags::duration(text).map_err(|cause| anyhow!(cause)));
        let value = match key {
            "beam" => {
                json!(flags.beam.insert(flags::positive(text).map_err(|cause| anyhow!(cause))?))
            }
            "restarts" => json!(flags.restarts.insert(text.parse()?)),
            "seed" => {
                flags.seed = text.parse()?;
                json!(flags.seed)
            }
            "time" | "overhead" => {
                *if key == "time" { &mut flags.time } else { &mut flags.overhead } =
                    Some(duration()?);
                json!(text)
            }
            _ => {
                let value = config::value(&SETTINGS[config::find(key)?], text)?;
                next.heuristics.set(key, value)?;
                json!(value)
            }
        };
        next.swept.push((key.to_owned(), value));
        Ok(next)
    }

    fn values(&self) -> impl Iterator<Item = String> {
        self.swept
            .iter()
            .map(|(_, value)| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    }

    fn name(&self) -> String {
        self.swept
            .iter()
            .zip(self.values())
            .map(|((key, _), value)| format!("{key}={value}"))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// A setting's figures over the cases that were finished.
struct Row<'a> {
    setting: &'a Setting,
    /// Each case's number, and the trial on it.
    trials: Vec<(usize, Trial)>,
    steps: f64,
    seconds: f64,
    score: f64,
    /// From the first row: in steps, and in per cent of the score.
    differences: [Option<Estimate>; 2],
}

fn rows<'a>(settings: &'a [Setting], tried: &[Tried]) -> Vec<Row<'a>> {
    let samples = |index: usize| -> (Vec<_>, Vec<_>) {
        let overhead = settings[index].flags.overhead().as_secs_f64();
        let figures =
            |Trial { steps, seconds }| (steps as f64, steps as f64 * (seconds + overhead));
        tried.iter().map(|(_, trials)| figures(trials[index])).unzip()
    };
    let (first_steps, first_scores) = samples(0);
    let row = |(index, setting)| {
        let (steps, scores) = samples(index);
        let differences = [
            Estimate::paired(&steps, &first_steps),
            Estimate::paired_percent(&scores, &first_scores),
        ];
        Some(Row {
            setting,
            trials: tried.iter().map(|(number, trials)| (*number, trials[index])).collect(),
            steps: mean(steps)?,
            seconds: mean(tried.iter().map(|(_, trials)| trials[index].seconds))?,
            score: mean(scores)?,
            differences: differences.map(|difference| difference.filter(|_| index > 0)),
        })
    };
    settings.iter().enumerate().filter_map(row).collect()
}

impl Row<'_> {
    fn worst(&self, count: usize) -> Vec<(usize, Trial)> {
        let mut trials = self.trials.clone();
        trials.sort_by_key(|(_, trial)| std::cmp::Reverse(trial.steps));
        trials.truncate(count);
        trials
    }

    fn json(&self, cases: &Cases, worst: usize) -> Value {
        let list = |trials: &[(usize, Trial)]| -> Value {
            trials
                .iter()
                .map(|&(number, trial)| json!({ "name": cases.name(number), "steps": trial.steps }))
                .collect()
        };
        let [steps, score] = self.differences.map(|difference| {
            let [value, low, high] = Estimate::parts(difference);
            value.map(|value| json!({ "value": value, "low": low, "high": high }))
        });
        json!({
            "settings": Value::from_iter(self.setting.swept.clone()), "steps": self.steps, "plan_seconds": self.seconds,
            "score": self.score, "steps_difference": steps, "score_percent": score,
            "worst": list(&self.worst(worst)), "cases": list(&self.trials),
        })
    }
}

impl Eval {
    pub fn run(self) -> Ending {
        let (settings, cases) = (self.settings()?, self.cases.list()?);
        ensure!(
            cases.count().saturating_mul(settings.len()) <= MOST_TRIALS,
            "{} cases for each of {} rows are over the limit of {MOST_TRIALS} plans",
            cases.count(),
            settings.len()
        );
        let inputs =
            cases.paths().iter().chain(&self.search.config).chain(&self.cases.recipe.target);
        let plot =
            self.plot.as_deref().map(|path| Output::beside_stdout(path, inputs)).transpose()?;
        let searches: Vec<_> =
            settings.iter().map(|setting| setting.flags.search(setting.heuristics)).collect();
        let files = (0..cases.paths().len())
            .map(|number| cases.case(number))
            .collect::<Result<Vec<_>>>()?;
        let case = |number: usize| {
            files.get(number).map_or_else(|| cases.case(number), |case| Ok(case.clone()))
        };

        let (monitor, began, bar) =
            (signals::monitor(), Instant::now(), progress::bar(Some(cases.count() as u64)));
        let tried = self.search.resources.trials(usize::MAX)?.run(
            &searches,
            (cases.count(), case),
            |done| {
                if began.elapsed() > progress::QUIET_START {
                    bar.set_position(done as u64);
                }
                monitor.is_cancelled()
            },
        )?;
        bar.finish_and_clear();
        ensure!(!tried.is_empty(), "interrupted before any case was finished");

        let rows = rows(&settings, &tried);
        if let Some(output) = plot {
            output.write(draw(&rows)?)?;
        }
        if self.json {
            let rows: Value = rows.iter().map(|row| row.json(&cases, self.worst)).collect();
            print(format!("{}\n", json!({ "version": 1, "rows": rows })))?;
        } else {
            print(self.table(&rows, &cases).render(self.format))?;
        }
        cases.caveat().inspect(|caveat| note(caveat));
        ensure!(
            tried.len() == cases.count(),
            "interrupted; the rows are of the {} cases that were finished",
            tried.len()
        );
        Ok(Exit::Answered)
    }

    /// The product of the sweeps, with the last changing fastest.
    fn settings(&self) -> Result<Vec<Setting>> {
        let heuristics = self.heuristics.over(flags::read_config(self.search.config.as_deref())?);
        let mut settings =
            vec![Setting { swept: Vec::new(), flags: self.search.clone(), heuristics }];
        for sweep in &self.sweep {
            let context = || format!("--sweep {}", printable(sweep));
            let (key, values) = sweep
                .split_once('=')
                .context("give KEY=V,V,..., such as anchors=2,4,8")
                .with_context(context)?;
            let key = key.trim().trim_start_matches("--");
            let is_same = |(other, _): &(String, _)| {
                other == key
                    || config::find(other).is_ok_and(|index| config::find(key).ok() == Some(index))
            };
            ensure!(
                !settings[0].swept.iter().any(is_same),
                "{}: that key is swept already",
                context()
            );
            ensure!(
                settings.len() * values.split(',').count() <= MOST_ROWS,
                "the sweeps give over {MOST_ROWS} rows"
            );
            let product = settings
                .iter()
                .flat_map(|setting| values.split(',').map(|value| setting.with(key, value)));
            settings = product.collect::<Result<_>>().with_context(context)?;
        }
        Ok(settings)
    }

    fn table(&self, rows: &[Row], cases: &Cases) -> Table {
        let is_exact = self.format == Format::Csv;
        let keys = rows[0].setting.swept.iter().map(|(key, _)| (Column::Number, &key[..]));
        let figures = if is_exact {
            [
                (Column::Number, "cases|steps|plan_seconds|score"),
                (
                    Column::Number,
                    "steps_difference|steps_low|steps_high|score_percent|score_low|score_high",
                ),
            ]
        } else {
            [
                (Column::Number, "cases|steps|plan ms|steps × s"),
                (Column::OurText, "steps vs first|score vs first, %"),
            ]
        };
        let mut table = Table::new(
            keys.chain(figures).chain((self.worst > 0).then_some((Column::UsersText, "worst"))),
        );
        for row in rows {
            let mut cells: Vec<_> =
                row.setting.values().chain([row.trials.len().to_string()]).collect();
            if is_exact {
                cells.extend([row.steps, row.seconds, row.score].map(|figure| figure.to_string()));
                cells.extend(row.differences.into_iter().flat_map(Estimate::parts).map(or_blank));
            } else {
                cells.extend(
                    [(row.steps, 2), (row.seconds * 1e3, 3), (row.score, 5)]
                        .map(|(figure, places)| rounded(Some(figure), places)),
                );
                cells.extend(row.differences.map(or_blank));
            }
            let worst = row
                .worst(self.worst)
                .into_iter()
                .map(|(number, trial)| format!("{} ({})", cases.name(number), trial.steps));
            cells.extend((self.worst > 0).then(|| worst.collect::<Vec<_>>().join(", ")));
            table.rows.push(cells);
        }
        table
    }
}

fn draw(rows: &[Row]) -> Result<String> {
    let names: Vec<_> = rows.iter().map(|row| row.setting.name()).collect();
    let points: Vec<_> = rows
        .iter()
        .zip(&names)
        .map(|(row, name)| Point { name, seconds: row.seconds, steps: row.steps })
        .collect();
    plot::draw("Steps against planning time", "planning time, ms", &points)
        .map_err(|error| anyhow!(error))
}

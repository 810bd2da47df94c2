//! Plans the same cases with each of some settings, and compares each with the first on the same cases and clock.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use gridlock::Search;
use gridlock::config;
use gridlock_kernel::text::printable;
use serde::Serialize;
use serde_json::{Value, json};

use crate::cases::Cases;
use crate::measure::figures::{Clock, Figures};
use crate::measure::summary::{Differences, Summary};
use crate::report::table::{Audience, Columns, Figure, Table};
use crate::report::{Block, Medium, Report};
use crate::system::{progress, signals};
use crate::trials::{Trials, summary};

const MOST_ROWS: usize = 10_000;
/// There may be at most this many trials, since each is kept until the end.
const MOST_TRIALS: usize = 10_000_000;

/// Each swept key as it was given, with its value.
pub type Swept = Vec<(String, Value)>;

/// Every combination of the sweeps' values, with the last changing fastest. `set` changes one key.
pub fn product<T: Clone>(
    base: T,
    sweeps: &[String],
    set: impl Fn(&mut T, &str, &str) -> Result<Value>,
) -> Result<Vec<(Swept, T)>> {
    let extend = |settings: Vec<(Swept, T)>, sweep: &String| {
        let (key, values) =
            sweep.split_once('=').context("give KEY=V,V,..., such as anchors=2,4,8")?;
        let (key, mut product) = (key.trim().trim_start_matches("--"), Vec::new());
        let setting = config::find(key).ok();
        let is_same = |(other, _): &(String, _)| {
            other == key || (setting.is_some() && config::find(other).ok() == setting)
        };
        ensure!(!settings[0].0.iter().any(is_same), "that key is swept already");
        for setting in &settings {
            for text in values.split(',') {
                let (mut swept, mut options) = setting.clone();
                swept.push((key.to_owned(), set(&mut options, key, text.trim())?));
                product.push((swept, options));
                ensure!(product.len() <= MOST_ROWS, "the sweeps give over {MOST_ROWS} rows");
            }
        }
        Ok(product)
    };
    sweeps.iter().try_fold(vec![(Vec::new(), base)], |settings, sweep| {
        extend(settings, sweep).with_context(|| format!("--sweep {}", printable(sweep)))
    })
}

/// What one row plans.
pub struct Setting {
    pub swept: Swept,
    pub search: Search,
    /// Settings with the same cases share them.
    pub cases: Arc<Cases>,
    pub clock: Clock,
}

impl Setting {
    pub fn name(&self) -> String {
        let pairs = self.swept.iter().map(|(key, value)| format!("{key}={}", as_text(value)));
        pairs.collect::<Vec<_>>().join(" ")
    }
}

/// A setting's figures over the cases that were finished.
pub struct SettingRow {
    pub setting: Setting,
    /// The figures on each case, by the case's number.
    pub summary: Summary<usize>,
    pub figures: Figures,
    /// The place of the first row with the same cases and clock, unless it is this one.
    compared_with: Option<usize>,
    differences: Differences,
}

pub struct Evaluation {
    pub rows: Vec<SettingRow>,
    /// How many of each row's longest plans are listed.
    pub worst: usize,
}

/// A row for each setting. An interrupt leaves out the cases that were not finished.
pub fn run(settings: Vec<Setting>, trials: &Trials) -> Result<Vec<SettingRow>> {
    let (count, rows) = (settings[0].cases.count(), settings.len());
    ensure!(
        count.saturating_mul(rows) <= MOST_TRIALS,
        "{count} cases for each of {rows} rows are over the limit of {MOST_TRIALS} plans"
    );
    let folder = &settings[0].cases;
    let files =
        (0..folder.paths().len()).map(|file| folder.case(file)).collect::<Result<Vec<_>>>()?;
    let heat = |number| {
        let case =
            |cases: &Cases| files.get(number).cloned().map_or_else(|| cases.case(number), Ok);
        settings
            .iter()
            .map(|Setting { search, cases, .. }| Ok((search.clone(), case(cases)?)))
            .collect()
    };
    let (monitor, began, bar) =
        (signals::monitor(), Instant::now(), progress::bar(Some(count as u64)));
    let tried = trials.run(count, heat, |done| {
        if began.elapsed() > progress::QUIET_START {
            bar.set_position(done as u64);
        }
        monitor.is_cancelled()
    })?;
    bar.finish_and_clear();

    let mut table = Vec::<SettingRow>::new();
    for (place, setting) in settings.into_iter().enumerate() {
        let summary = summary(&tried, place, setting.clock);
        let figures = summary.figures().context("interrupted before any case was finished")?;
        let is_alike = |row: &SettingRow| {
            Arc::ptr_eq(&row.setting.cases, &setting.cases) && row.setting.clock == setting.clock
        };
        let compared_with = table.iter().position(is_alike);
        let differences = compared_with.map(|first| summary.differences(&table[first].summary));
        table.push(SettingRow {
            setting,
            summary,
            figures,
            compared_with,
            differences: differences.unwrap_or_default(),
        });
    }
    Ok(table)
}

fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl SettingRow {
    /// Each case's number and steps.
    fn cases(&self) -> Vec<(usize, usize)> {
        self.summary.0.iter().map(|(&number, case)| (number, case.steps as usize)).collect()
    }

    fn worst(&self, count: usize) -> Vec<(usize, usize)> {
        let mut cases = self.cases();
        cases.sort_by_key(|&(_, steps)| std::cmp::Reverse(steps));
        cases.into_iter().take(count).collect()
    }

    fn json(&self, worst: usize) -> Value {
        let case = |(number, steps): (_, usize)| json!({ "name": self.setting.cases.name(number), "steps": steps });
        let [worst, cases] = [self.worst(worst), self.cases()]
            .map(|cases| Value::from_iter(cases.into_iter().map(case)));
        let Figures { steps, seconds, score } = self.figures;
        self.differences.add_to(json!({
            "settings": Value::from_iter(self.setting.swept.clone()), "steps": steps, "plan_seconds": seconds,
            "score": score, "worst": worst, "cases": cases, "compared_with": self.compared_with,
        }))
    }
}

impl Evaluation {
    fn table(&self, audience: Audience) -> Table {
        let mut columns = Columns::new(&self.rows, audience);
        for (index, (key, _)) in self.rows[0].setting.swept.iter().enumerate() {
            let value = |row: &SettingRow| as_text(&row.setting.swept[index].1);
            columns = match &**key {
                "config" | "target" => columns.users_text(key, value),
                _ => columns.number(key, |row| Some(value(row))),
            };
        }
        columns = columns.number("cases", |row| Some(row.summary.0.len()));
        for figure in [Figure::Steps, Figure::Planning, Figure::Score] {
            columns = columns.figure(figure, |row| Some(row.figures));
        }
        columns = columns.differences(|row| row.differences, |_| "");
        if self.worst > 0 {
            columns = columns.users_text("worst", |row| {
                let case =
                    |(number, steps)| format!("{} ({steps})", row.setting.cases.name(number));
                Vec::from_iter(row.worst(self.worst).into_iter().map(case)).join(", ")
            });
        }
        // Where all rows have the same cases and clock, the first row goes without saying.
        if self.rows[1..].iter().any(|row| row.compared_with != Some(0)) {
            let heading =
                if audience == Audience::People { "compared with" } else { "compared_with" };
            columns = columns.users_text(heading, |row| {
                row.compared_with.map(|first| self.rows[first].setting.name()).unwrap_or_default()
            });
        }
        columns.table()
    }
}

impl Report for Evaluation {
    fn data(&self) -> impl Serialize {
        json!({ "version": 1, "rows": Value::from_iter(self.rows.iter().map(|row| row.json(self.worst))) })
    }

    fn sheet(&self) -> Table {
        self.table(Audience::Programs)
    }

    fn page(&self, _: Medium) -> Vec<Block> {
        vec![Block::Table(self.table(Audience::People))]
    }
}

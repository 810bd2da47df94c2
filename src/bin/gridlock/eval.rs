//! Plans the same cases with each of some settings, and compares every setting with the first.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use gridlock::Search;
use gridlock::config;
use gridlock_kernel::text::printable;
use serde_json::{Value, json};

use crate::cases::Cases;
use crate::report::figures::{Clock, Figures};
use crate::report::summary::{Differences, Summary};
use crate::report::table::{Figure, Format, Table};
use crate::system::{progress, signals};
use crate::trials::{Trials, summary};

const MOST_ROWS: usize = 10_000;
/// Each is kept until the end.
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

/// A setting's figures over the cases that were finished.
pub struct SettingRow {
    swept: Swept,
    source: Cases,
    /// By the cases' numbers.
    pub summary: Summary<usize>,
    pub figures: Figures,
    differences: Differences,
}

/// A row for each setting. An interrupt leaves out the cases that were not finished.
pub fn run(
    settings: Vec<(Swept, Search, Cases, Clock)>,
    trials: &Trials,
) -> Result<Vec<SettingRow>> {
    let (count, rows) = (settings[0].2.count(), settings.len());
    ensure!(
        count.saturating_mul(rows) <= MOST_TRIALS,
        "{count} cases for each of {rows} rows are over the limit of {MOST_TRIALS} plans"
    );
    let folder = &settings[0].2;
    let files =
        (0..folder.paths().len()).map(|file| folder.case(file)).collect::<Result<Vec<_>>>()?;
    let heat = |number| {
        let case =
            |cases: &Cases| files.get(number).cloned().map_or_else(|| cases.case(number), Ok);
        settings.iter().map(|(_, search, cases, _)| Ok((search.clone(), case(cases)?))).collect()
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
    for (place, (swept, _, source, clock)) in settings.into_iter().enumerate() {
        let summary = summary(&tried, place, clock);
        let figures = summary.figures().context("interrupted before any case was finished")?;
        let differences =
            table.first().map(|first| summary.differences(&first.summary)).unwrap_or_default();
        table.push(SettingRow { swept, source, summary, figures, differences });
    }
    Ok(table)
}

fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl SettingRow {
    pub fn name(&self) -> String {
        let pairs = self.swept.iter().map(|(key, value)| format!("{key}={}", as_text(value)));
        pairs.collect::<Vec<_>>().join(" ")
    }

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
        let case = |(number, steps): (_, usize)| json!({ "name": self.source.name(number), "steps": steps });
        let [worst, cases] = [self.worst(worst), self.cases()]
            .map(|cases| Value::from_iter(cases.into_iter().map(case)));
        let Figures { steps, seconds, score } = self.figures;
        self.differences.add_to(json!({
            "settings": Value::from_iter(self.swept.clone()), "steps": steps, "plan_seconds": seconds,
            "score": score, "worst": worst, "cases": cases,
        }))
    }
}

pub fn export(rows: &[SettingRow], worst: usize, format: Format) -> String {
    if format == Format::Json {
        let rows = Value::from_iter(rows.iter().map(|row| row.json(worst)));
        return format!("{}\n", json!({ "version": 1, "rows": rows }));
    }
    let mut table = Table::new(rows, format);
    for (index, (key, _)) in rows[0].swept.iter().enumerate() {
        let value = |row: &SettingRow| as_text(&row.swept[index].1);
        table = match &**key {
            "config" | "target" => table.users_text(key, value),
            _ => table.number(key, |row| Some(value(row))),
        };
    }
    table = table.number("cases", |row| Some(row.summary.0.len()));
    for figure in [Figure::Steps, Figure::Planning, Figure::Score] {
        table = table.figure(figure, |row| Some(row.figures));
    }
    table = table.differences(|row| row.differences, |_| "");
    if worst > 0 {
        table = table.users_text("worst", |row| {
            let case = |(number, steps)| format!("{} ({steps})", row.source.name(number));
            Vec::from_iter(row.worst(worst).into_iter().map(case)).join(", ")
        });
    }
    table.render()
}

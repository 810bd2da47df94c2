//! The table of `bench`: a row for each solver, paired with the first on the same cases.

use std::collections::{BTreeMap, HashSet};
use std::hash::Hash;
use std::time::Duration;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::figures::{Clock, Figures};
use super::summary::{Differences, Summary};
use super::table::{Figure, Format, Table};
use crate::run::record::{Entrant, Run, current};

/// A solver on one machine. One that failed on any case has no figures, as the rest would flatter it.
#[derive(Default)]
pub struct SolverRow {
    /// The machine, and the set of cases and the overhead if there are several.
    pub title: String,
    /// `None` for the steps of all machines together, which have no time.
    pub overhead: Option<Duration>,
    pub name: String,
    /// The cases that it opened in every round.
    cases: usize,
    pub figures: Option<Figures>,
    worst: Option<usize>,
    /// The score's is over the runs that were interleaved with those of the first solver.
    differences: Differences,
    /// The runs with each verdict other than `opened`, and the first of them in words.
    failures: BTreeMap<&'static str, usize>,
    pub first_failure: Option<String>,
}

fn group_by<'a, K: Hash + Eq>(
    runs: &[&'a Run],
    key: impl Fn(&'a Run) -> K,
) -> IndexMap<K, Vec<&'a Run>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    runs.iter().for_each(|&run| groups.entry(key(run)).or_default().push(run));
    groups
}

/// Rows for each set of cases, machine and overhead, since none of those are ever pooled; and for
/// several machines, rows of steps alone. A `given` overhead takes the place of the runs' own.
pub fn compare(runs: &[Run], given: Option<Duration>) -> Vec<SolverRow> {
    let (all, mut table) = (current(runs), Vec::new());
    let by_name = group_by(&all, |run| &run.case.name);
    let sets = group_by(&all, |run| match run.case.name.rsplit_once(" seed ") {
        Some((recipe, _)) if recipe.starts_with("size ") => recipe,
        _ if by_name[&run.case.name][0].case == run.case => "cases from files",
        _ => "edited cases",
    });
    let overhead = |run: &Run| given.unwrap_or(run.sitting.overhead());
    let has_one_clock = group_by(&all, overhead).len() == 1;
    for (set, all) in &sets {
        let set = if sets.len() > 1 { format!("; {set}") } else { String::new() };
        for ((machine, overhead), runs) in
            group_by(all, |run| (&run.sitting.machine, overhead(run)))
        {
            let clock =
                if has_one_clock { String::new() } else { format!("; overhead {overhead:?}") };
            table.extend(rows(&runs, &format!("{machine}{set}{clock}"), Some(overhead)));
        }
        if group_by(all, |run| &run.sitting.machine).len() > 1 {
            table.extend(rows(all, &format!("all machines, steps only{set}"), None));
        }
    }
    table
}

fn rows(runs: &[&Run], title: &str, overhead: Option<Duration>) -> Vec<SolverRow> {
    // A run that does not know its files joins the first entrant that it may be of.
    let known: Vec<&Entrant> = group_by(runs, |run| &*run.entrant).into_keys().collect();
    let pooled = |entrant| {
        known.iter().find(|other| other.files.is_some() && other.may_be(entrant)).copied()
    };
    let mut entrants = group_by(runs, |run| pooled(&run.entrant).unwrap_or(&run.entrant));
    entrants.sort_by_key(|_, runs| runs[0].place);

    let clock = Clock::Process { overhead: overhead.unwrap_or_default() };
    let first = Some(&entrants[0]).filter(|runs| runs.iter().all(|run| run.sample().is_some()));
    let row = |(index, runs): (usize, &Vec<&Run>)| {
        let failed = Vec::from_iter(runs.iter().filter(|run| run.sample().is_none()));
        let mut row = SolverRow {
            title: title.to_owned(),
            overhead,
            name: runs[0].entrant.name.clone(),
            cases: group_by(runs, |run| &run.case.md5).len()
                - HashSet::<_>::from_iter(failed.iter().map(|run| &run.case.md5)).len(),
            first_failure: failed.first().map(|run| format!("{}: {}", run.case.name, run.verdict)),
            ..SolverRow::default()
        };
        failed.iter().for_each(|run| *row.failures.entry(run.verdict.name()).or_default() += 1);
        if failed.is_empty() {
            row.figures = summary(runs, clock).figures();
            row.worst = runs.iter().filter_map(|run| run.verdict.steps()).max();
        }
        if let Some(first) = first.filter(|_| index > 0 && failed.is_empty()) {
            let [ours, theirs] =
                [beside(runs, first), beside(first, runs)].map(|runs| summary(&runs, clock));
            row.differences = Differences {
                score_percent: overhead.and(ours.differences(&theirs).score_percent),
                ..summary(runs, clock).differences(&summary(first, clock))
            };
        }
        row
    };
    entrants.values().enumerate().map(row).collect()
}

fn summary<'a>(runs: &[&'a Run], clock: Clock) -> Summary<&'a str> {
    let samples = |(case, runs): (_, Vec<&Run>)| {
        (case, Vec::from_iter(runs.into_iter().filter_map(Run::sample)))
    };
    Summary::new(group_by(runs, |run| &*run.case.md5).into_iter().map(samples), clock)
}

/// Those of our runs that were interleaved with theirs.
fn beside<'a>(ours: &[&'a Run], theirs: &[&Run]) -> Vec<&'a Run> {
    let shared =
        HashSet::<_>::from_iter(theirs.iter().map(|run| (&run.sitting.name, &run.case.md5)));
    ours.iter()
        .copied()
        .filter(|run| shared.contains(&(&run.sitting.name, &run.case.md5)))
        .collect()
}

impl SolverRow {
    fn timed(&self) -> Option<Figures> {
        self.overhead.and(self.figures)
    }

    fn why_no_score(&self) -> &'static str {
        let is_apart =
            self.differences.steps.is_some() && self.timed().is_some_and(|all| all.score > 0.0);
        if is_apart { "not interleaved" } else { "" }
    }

    fn json(&self) -> Value {
        self.differences.add_to(json!({
            "machine": self.title, "solver": self.name, "cases": self.cases, "worst": self.worst,
            "steps": self.figures.map(|all| all.steps), "wall_seconds": self.timed().map(|all| all.seconds),
            "score": self.timed().map(|all| all.score), "failures": self.failures,
            "overhead_seconds": self.overhead.map(|overhead| overhead.as_secs_f64()),
        }))
    }
}

/// For people, a table under each title. For programs, one of all.
pub fn export(rows: &[SolverRow], format: Format) -> String {
    let failures = |row: &SolverRow| {
        Vec::from_iter(row.failures.iter().map(|(verdict, runs)| format!("{runs} {verdict}")))
            .join(", ")
    };
    let fill = |table: Table<SolverRow>| {
        table
            .users_text("solver", |row| row.name.clone())
            .number("cases", |row| Some(row.cases))
            .figure(Figure::Steps, |row| row.figures)
            .number("worst", |row| row.worst)
            .figure(Figure::Wall, SolverRow::timed)
            .figure(Figure::Score, SolverRow::timed)
            .differences(|row| row.differences, SolverRow::why_no_score)
            .our_text("failures", failures)
            .render()
    };
    let gap = if format == Format::Markdown { "\n\n" } else { "\n" };
    let titled =
        |rows: &[SolverRow]| format.text(&rows[0].title) + gap + &fill(Table::new(rows, format));
    match format {
        Format::Json => format!(
            "{}\n",
            json!({ "version": 1, "rows": Value::from_iter(rows.iter().map(SolverRow::json)) })
        ),
        Format::Csv => {
            fill(Table::new(rows, format).users_text("machine", |row| row.title.clone()))
        }
        _ => Vec::from_iter(rows.chunk_by(|one, next| one.title == next.title).map(titled))
            .join("\n"),
    }
}

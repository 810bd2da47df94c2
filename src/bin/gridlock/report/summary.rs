//! Sums kept runs up: a row for each solver, paired with the first on the same cases.

use std::collections::BTreeMap;

use gridlock_kernel::text::printable;
use indexmap::IndexMap;

use super::figures::{Clock, Figures, Run};
use super::statistics::Estimate;
use super::table::{Figure, Format, Table, markdown_text};
use crate::run::record::{Entrant, Record, current};

/// A solver on one machine. One that failed on any case has no figures, as the rest would flatter it.
#[derive(Default)]
pub struct Row {
    /// The machine, and the set of cases if there are several.
    pub title: String,
    /// False for the steps of all machines together.
    pub is_timed: bool,
    pub name: String,
    /// The cases that it opened in every round.
    pub cases: usize,
    pub figures: Option<Figures>,
    pub worst: Option<usize>,
    pub steps_difference: Option<Estimate>,
    /// Over the runs that were interleaved with those of the first solver.
    pub score_difference: Option<Estimate>,
    /// Whether it shares cases with the first solver, but no batch.
    pub is_apart: bool,
    /// The runs with each verdict other than `opened`, and the first of them in words.
    pub failures: BTreeMap<&'static str, usize>,
    pub first_failure: Option<String>,
}

/// One solver's runs, by the case's hash.
type ByCase<'a> = IndexMap<&'a String, Vec<&'a Record>>;

fn group_by<'a, K: std::hash::Hash + Eq>(
    records: &[&'a Record],
    key: impl Fn(&'a Record) -> K,
) -> IndexMap<K, Vec<&'a Record>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    records.iter().for_each(|&record| groups.entry(key(record)).or_default().push(record));
    groups
}

/// Rows for each set of cases and each machine, since neither are ever pooled; and for several
/// machines, rows of steps alone.
pub fn summarise(records: &[Record], clock: Clock) -> Vec<Row> {
    let (all, mut summary) = (current(records), Vec::new());
    let by_name = group_by(&all, |record| &record.case);
    let sets = group_by(&all, |record| match record.case.rsplit_once(" seed ") {
        Some((recipe, _)) if recipe.starts_with("size ") => recipe,
        _ if by_name[&record.case][0].case_md5 == record.case_md5 => "cases from files",
        _ => "edited cases",
    });
    for (set, all) in &sets {
        let set = if sets.len() > 1 { format!("; {set}") } else { String::new() };
        let by_machine = group_by(all, |record| &record.machine);
        for (machine, runs) in &by_machine {
            let titled = |row| Row { title: format!("{machine}{set}"), is_timed: true, ..row };
            summary.extend(rows(runs, clock).into_iter().map(titled));
        }
        if by_machine.len() > 1 {
            let title = format!("all machines, steps only{set}");
            let untimed =
                |row| Row { title: title.clone(), score_difference: None, is_apart: false, ..row };
            summary.extend(rows(all, clock).into_iter().map(untimed));
        }
    }
    summary
}

fn rows(records: &[&Record], clock: Clock) -> Vec<Row> {
    // A run that does not know its files joins the first entrant that it may be of.
    let known: Vec<&Entrant> = group_by(records, |record| &record.entrant).into_keys().collect();
    let pooled = |entrant| {
        known.iter().find(|other| other.files.is_some() && other.may_be(entrant)).copied()
    };
    let mut entrants =
        group_by(records, |record| pooled(&record.entrant).unwrap_or(&record.entrant));
    entrants.sort_by_key(|_, runs| runs[0].place);
    let mut first = None;
    let row = |(index, runs): (usize, &Vec<_>)| {
        let cases = group_by(runs, |record| &record.case_md5);
        let row = failed(runs, &cases).unwrap_or_else(|| opened(&cases, first.as_ref(), clock));
        if index == 0 && row.failures.is_empty() {
            first = Some(cases);
        }
        Row { name: runs[0].entrant.name.clone(), ..row }
    };
    entrants.values().enumerate().map(row).collect()
}

fn failed(runs: &[&Record], cases: &ByCase) -> Option<Row> {
    let has_failed = |run: &&&Record| run.verdict.steps().is_none();
    let first = runs.iter().find(has_failed)?;
    let mut failures = BTreeMap::new();
    for run in runs.iter().filter(has_failed) {
        *failures.entry(run.verdict.name()).or_default() += 1;
    }
    Some(Row {
        cases: cases.values().filter(|runs| runs.iter().find(has_failed).is_none()).count(),
        failures,
        first_failure: Some(format!("{}: {}", first.case, first.verdict)),
        ..Row::default()
    })
}

fn opened(cases: &ByCase, first: Option<&ByCase>, clock: Clock) -> Row {
    let figures = |records: &[&Record]| {
        let run =
            |run: &&Record| Some(Run { steps: run.verdict.steps()?, seconds: run.wall_seconds });
        let runs: Vec<_> = records.iter().filter_map(run).collect();
        (!runs.is_empty()).then(|| Figures::of_case(&runs, clock))
    };
    let beside = |ours: &[&Record], theirs: &[&Record]| {
        let is_beside = |run: &&Record| theirs.iter().any(|other| other.batch == run.batch);
        figures(&ours.iter().copied().filter(is_beside).collect::<Vec<_>>())
    };
    let shared = || cases.iter().filter_map(|(case, ours)| Some((ours, first?.get(case)?)));
    let interleaved =
        || shared().filter_map(|(ours, theirs)| beside(ours, theirs).zip(beside(theirs, ours)));
    Row {
        cases: cases.len(),
        figures: Figures::mean(
            &cases.values().filter_map(|runs| figures(runs)).collect::<Vec<_>>(),
        ),
        worst: cases.values().flatten().filter_map(|run| run.verdict.steps()).max(),
        steps_difference: Figures::steps_difference(
            shared().filter_map(|(ours, theirs)| figures(ours).zip(figures(theirs))),
        ),
        score_difference: Figures::score_difference(interleaved()),
        is_apart: shared().next().is_some() && interleaved().next().is_none(),
        ..Row::default()
    }
}

/// For people, a table for each machine. For programs, one of all.
pub fn render(rows: &[Row], format: Format) -> String {
    let title = |row: &Row| row.title.clone();
    let timed = |row: &Row| row.figures.filter(|_| row.is_timed);
    let failures = |row: &Row| {
        let counts = row.failures.iter().map(|(verdict, runs)| format!("{runs} {verdict}"));
        counts.collect::<Vec<_>>().join(", ")
    };
    let fill = |table: Table<Row>| {
        table
            .users_text("solver", |row| row.name.clone())
            .number("cases", |row| Some(row.cases))
            .figure(Figure::Steps, |row| row.figures)
            .number("worst", |row| row.worst)
            .figure(Figure::Wall, timed)
            .figure(Figure::Score, timed)
            .differences(
                |row| [row.steps_difference, row.score_difference],
                |row| if row.is_apart { "not interleaved" } else { "" },
            )
            .our_text("failures", failures)
            .render()
    };
    let titled = |rows: &[Row]| match (title(&rows[0]), fill(Table::new(rows, format))) {
        (title, table) if format == Format::Markdown => {
            format!("{}\n\n{table}", markdown_text(&title))
        }
        (title, table) => format!("{}\n{table}", printable(&title)),
    };
    match format {
        Format::Csv => fill(Table::new(rows, format).users_text("machine", title)),
        _ => rows
            .chunk_by(|one, next| one.title == next.title)
            .map(titled)
            .collect::<Vec<_>>()
            .join("\n"),
    }
}

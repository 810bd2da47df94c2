//! Sums kept runs up: a row for each solver, paired with the first on the same cases.

use std::collections::BTreeMap;
use std::time::Duration;

use gridlock_kernel::text::printable;
use indexmap::IndexMap;

use super::record::{Entrant, Machine, Record, current};
use super::statistics::{Estimate, mean};
use super::table::{Column, Format, Table, markdown_text, or_blank, rounded};

pub struct Group {
    /// `None` for the steps of all machines together, which has no times.
    pub machine: Option<Machine>,
    pub rows: Vec<Row>,
}

/// Figures are means over the cases. A solver that failed on any has none, as the rest would flatter it.
#[derive(Default)]
pub struct Row {
    pub name: String,
    /// The cases that it opened in every round.
    pub cases: usize,
    pub steps: Option<f64>,
    pub worst: Option<usize>,
    pub seconds: Option<f64>,
    pub score: Option<f64>,
    pub steps_difference: Option<Estimate>,
    /// In per cent of the first solver's score, over the runs that were interleaved with its runs.
    pub score_difference: Option<Estimate>,
    /// Whether it shares cases with the first solver, but no sitting.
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

/// A group for each machine, since their times are never pooled; and for several, one of steps alone.
pub fn summarise(records: &[Record], overhead: Duration) -> Vec<Group> {
    let all = current(records);
    let by_machine = group_by(&all, |record| &record.machine);
    let mut groups: Vec<_> = by_machine
        .iter()
        .map(|(&machine, runs)| Group {
            machine: Some(machine.clone()),
            rows: rows(runs, overhead),
        })
        .collect();
    if groups.len() > 1 {
        let untimed = |row| Row {
            seconds: None,
            score: None,
            score_difference: None,
            is_apart: false,
            ..row
        };
        groups.push(Group {
            machine: None,
            rows: rows(&all, overhead).into_iter().map(untimed).collect(),
        });
    }
    groups
}

fn rows(records: &[&Record], overhead: Duration) -> Vec<Row> {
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
        let row = failed(runs, &cases).unwrap_or_else(|| opened(&cases, first.as_ref(), overhead));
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
    runs.iter()
        .filter(has_failed)
        .for_each(|run| *failures.entry(run.verdict.name()).or_default() += 1);
    Some(Row {
        cases: cases.values().filter(|runs| runs.iter().find(has_failed).is_none()).count(),
        failures,
        first_failure: Some(format!("{}: {}", first.case, first.verdict)),
        ..Row::default()
    })
}

fn opened(cases: &ByCase, first: Option<&ByCase>, overhead: Duration) -> Row {
    let steps =
        |runs: &[&Record]| mean(runs.iter().filter_map(|run| Some(run.verdict.steps()? as f64)));
    let seconds = |runs: &[&Record]| {
        let walls: Vec<_> = runs.iter().map(|run| run.wall_seconds).collect();
        Some(Estimate::median(&walls)?.value + overhead.as_secs_f64())
    };
    let score = |runs: &[&Record]| Some(steps(runs)? * seconds(runs)?);
    let score_beside = |ours: &[&Record], theirs: &[&Record]| {
        let is_beside = |run: &&Record| theirs.iter().any(|other| other.sitting == run.sitting);
        score(&ours.iter().copied().filter(is_beside).collect::<Vec<_>>())
    };
    let shared = || cases.iter().filter_map(|(case, ours)| Some((ours, first?.get(case)?)));
    let (our_steps, their_steps): (Vec<_>, Vec<_>) =
        shared().filter_map(|(ours, theirs)| steps(ours).zip(steps(theirs))).unzip();
    let (our_scores, their_scores): (Vec<_>, Vec<_>) = shared()
        .filter_map(|(ours, theirs)| score_beside(ours, theirs).zip(score_beside(theirs, ours)))
        .unzip();
    Row {
        cases: cases.len(),
        steps: mean(cases.values().filter_map(|runs| steps(runs))),
        worst: cases.values().flatten().filter_map(|run| run.verdict.steps()).max(),
        seconds: mean(cases.values().filter_map(|runs| seconds(runs))),
        score: mean(cases.values().filter_map(|runs| score(runs))),
        steps_difference: Estimate::paired(&our_steps, &their_steps),
        score_difference: Estimate::paired_percent(&our_scores, &their_scores),
        is_apart: our_scores.is_empty() && !our_steps.is_empty(),
        ..Row::default()
    }
}

impl Row {
    fn failure_counts(&self) -> String {
        self.failures
            .iter()
            .map(|(verdict, runs)| format!("{runs} {verdict}"))
            .collect::<Vec<_>>()
            .join(", ")
    }
}

impl Group {
    fn title(&self) -> String {
        self.machine.as_ref().map_or("all machines, steps only".to_owned(), ToString::to_string)
    }

    fn table(&self) -> Table {
        let mut table = Table::new([
            (Column::UsersText, "solver"),
            (Column::Number, "cases|steps|worst|wall ms|steps × s"),
            (Column::OurText, "steps vs first|score vs first, %|failures"),
        ]);
        table.rows.extend(self.rows.iter().map(|row| {
            vec![
                row.name.clone(),
                row.cases.to_string(),
                rounded(row.steps, 2),
                or_blank(row.worst),
                rounded(row.seconds.map(|seconds| seconds * 1e3), 3),
                rounded(row.score, 5),
                or_blank(row.steps_difference),
                if row.is_apart {
                    "not interleaved".to_owned()
                } else {
                    or_blank(row.score_difference)
                },
                row.failure_counts(),
            ]
        }));
        table
    }
}

pub fn render(groups: &[Group], format: Format) -> String {
    let titled = |title: fn(&str) -> String, gap| {
        let each = |group: &Group| {
            format!("{}{gap}{}", title(&group.title()), group.table().render(format))
        };
        groups.iter().map(each).collect::<Vec<_>>().join("\n")
    };
    match format {
        Format::Table => titled(printable, "\n"),
        Format::Markdown => titled(markdown_text, "\n\n"),
        Format::Csv => exact(groups).render(format),
    }
}

/// One table of all the groups, with nothing rounded.
fn exact(groups: &[Group]) -> Table {
    let mut table = Table::new([
        (Column::UsersText, "machine|solver"),
        (Column::Number, "cases|steps|worst|wall_seconds|score"),
        (
            Column::Number,
            "steps_difference|steps_low|steps_high|score_percent|score_low|score_high",
        ),
        (Column::OurText, "failures"),
    ]);
    for (group, row) in
        groups.iter().flat_map(|group| group.rows.iter().map(move |row| (group, row)))
    {
        let mut fields = vec![group.title(), row.name.clone(), row.cases.to_string()];
        fields.extend([
            or_blank(row.steps),
            or_blank(row.worst),
            or_blank(row.seconds),
            or_blank(row.score),
        ]);
        fields.extend(
            [row.steps_difference, row.score_difference]
                .into_iter()
                .flat_map(Estimate::parts)
                .map(or_blank),
        );
        fields.push(row.failure_counts());
        table.rows.push(fields);
    }
    table
}

//! The table of `bench`: a row for each solver, paired with the first on the same cases.

use std::collections::{BTreeMap, HashSet};
use std::hash::Hash;
use std::time::Duration;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::fingerprint::Fingerprint;
use super::run::{Run, current};
use crate::measure::figures::{Clock, Figures};
use crate::measure::summary::{Differences, Summary};
use crate::report::table::{Audience, Columns, Figure, Table};
use crate::report::{Block, Medium, Report, Text};
use crate::run::verdict::{Failure, Verdict};

pub struct Comparison {
    pub rows: Vec<SolverRow>,
}

/// Cases whose figures may be pooled.
#[derive(PartialEq, Eq, Hash)]
enum CaseSet<'a> {
    Drawn {
        recipe: &'a str,
    },
    Files,
    /// Files that have the name of an earlier one, and other bytes.
    Edited,
}

impl CaseSet<'_> {
    fn name(&self) -> &str {
        match self {
            Self::Drawn { recipe } => recipe,
            Self::Files => "cases from files",
            Self::Edited => "edited cases",
        }
    }
}

/// A solver on one machine. One that failed on any case has no figures, as the rest would flatter it.
#[derive(Default)]
pub struct SolverRow {
    /// The machine, and the set of cases and the overhead if there are several.
    pub title: String,
    /// The overhead in the row's times. It is `None` for a row of the steps on all machines together,
    /// which has no time.
    pub overhead: Option<Duration>,
    pub name: String,
    /// The count of cases that the solver opened in every round.
    cases: usize,
    pub figures: Option<Figures>,
    worst: Option<usize>,
    /// The differences from the first solver. The difference in score counts only the runs that were
    /// interleaved with that solver's.
    differences: Differences,
    /// The count of runs with each verdict other than `opened`, and then the first such run with its
    /// case.
    failures: BTreeMap<Verdict, usize>,
    pub first_failure: Option<(String, Failure)>,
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
pub fn compare(runs: &[Run], given: Option<Duration>) -> Comparison {
    let (all, mut table) = (current(runs), Vec::new());
    let by_name = group_by(&all, |run| &run.case.name);
    let sets = group_by(&all, |run| match &run.case.recipe {
        Some(recipe) => CaseSet::Drawn { recipe },
        None if by_name[&run.case.name][0].case == run.case => CaseSet::Files,
        None => CaseSet::Edited,
    });
    let overhead = |run: &Run| given.unwrap_or(run.invocation.setup.overhead());
    let has_one_clock = group_by(&all, overhead).len() == 1;
    for (set, all) in &sets {
        let set = if sets.len() > 1 { format!("; {}", set.name()) } else { String::new() };
        for ((machine, overhead), runs) in
            group_by(all, |run| (&run.invocation.setup.machine, overhead(run)))
        {
            let clock =
                if has_one_clock { String::new() } else { format!("; overhead {overhead:?}") };
            table.extend(rows(&runs, &format!("{machine}{set}{clock}"), Some(overhead)));
        }
        if group_by(all, |run| &run.invocation.setup.machine).len() > 1 {
            table.extend(rows(all, &format!("all machines, steps only{set}"), None));
        }
    }
    Comparison { rows: table }
}

fn rows(runs: &[&Run], title: &str, overhead: Option<Duration>) -> Vec<SolverRow> {
    // A stored run that has no hashes of files joins the first entry that it may belong to.
    let known: Vec<&Fingerprint> = group_by(runs, |run| &*run.entry).into_keys().collect();
    let pooled =
        |entry| known.iter().find(|other| other.files.is_some() && other.may_be(entry)).copied();
    let mut entries = group_by(runs, |run| pooled(&run.entry).unwrap_or(&run.entry));
    entries.sort_by_key(|_, runs| runs[0].place);

    let clock = Clock::Process { overhead: overhead.unwrap_or_default() };
    let first = Some(&entries[0]).filter(|runs| runs.iter().all(|run| run.sample().is_some()));
    let row = |(index, runs): (usize, &Vec<&Run>)| {
        let failed = Vec::from_iter(
            runs.iter().filter_map(|run| Some((&run.case, run.timing.outcome.failure()?))),
        );
        let failed_cases = HashSet::<_>::from_iter(failed.iter().map(|(case, _)| &case.md5));
        let mut row = SolverRow {
            title: title.to_owned(),
            overhead,
            name: runs[0].entry.name.clone(),
            cases: group_by(runs, |run| &run.case.md5).len() - failed_cases.len(),
            first_failure: failed
                .first()
                .map(|&(case, failure)| (case.name.clone(), failure.clone())),
            ..SolverRow::default()
        };
        failed
            .iter()
            .for_each(|(_, failure)| *row.failures.entry(failure.verdict).or_default() += 1);
        if failed.is_empty() {
            row.figures = summary(runs, clock).figures();
            row.worst = runs.iter().filter_map(|run| run.timing.outcome.steps()).max();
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
    entries.values().enumerate().map(row).collect()
}

fn summary<'a>(runs: &[&'a Run], clock: Clock) -> Summary<&'a str> {
    let samples = |(case, runs): (_, Vec<&Run>)| {
        (case, Vec::from_iter(runs.into_iter().filter_map(Run::sample)))
    };
    Summary::new(group_by(runs, |run| &*run.case.md5).into_iter().map(samples), clock)
}

/// The runs among `ours` that were interleaved with some of `theirs`.
fn beside<'a>(ours: &[&'a Run], theirs: &[&Run]) -> Vec<&'a Run> {
    let shared =
        HashSet::<_>::from_iter(theirs.iter().map(|run| (&run.invocation.name, &run.case.md5)));
    ours.iter()
        .copied()
        .filter(|run| shared.contains(&(&run.invocation.name, &run.case.md5)))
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

fn with_figures(columns: Columns<SolverRow>) -> Table {
    let failures = |row: &SolverRow| {
        Vec::from_iter(row.failures.iter().map(|(verdict, runs)| format!("{runs} {verdict}")))
            .join(", ")
    };
    columns
        .users_text("solver", |row| row.name.clone())
        .number("cases", |row| Some(row.cases))
        .figure(Figure::Steps, |row| row.figures)
        .number("worst", |row| row.worst)
        .figure(Figure::Wall, SolverRow::timed)
        .figure(Figure::Score, SolverRow::timed)
        .differences(|row| row.differences, SolverRow::why_no_score)
        .our_text("failures", failures)
        .table()
}

impl Report for Comparison {
    fn data(&self) -> impl Serialize {
        json!({ "version": 1, "rows": Value::from_iter(self.rows.iter().map(SolverRow::json)) })
    }

    fn sheet(&self) -> Table {
        with_figures(
            Columns::new(&self.rows, Audience::Programs)
                .users_text("machine", |row| row.title.clone()),
        )
    }

    /// A page has a table under each title.
    fn page(&self, _: Medium) -> Vec<Block> {
        let titled = |rows: &[SolverRow]| {
            Block::Titled(
                Text::Users(rows[0].title.clone()),
                with_figures(Columns::new(rows, Audience::People)),
            )
        };
        self.rows.chunk_by(|one, next| one.title == next.title).map(titled).collect()
    }
}

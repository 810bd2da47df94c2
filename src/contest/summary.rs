//! Sums kept runs up: a row for each solver, paired with the first on the same cases.

use std::collections::BTreeMap;
use std::time::Duration;

use indexmap::IndexMap;

use super::record::{Machine, Record};
use super::solver::Verdict;
use super::statistics::Estimate;

pub struct Group {
    /// `None` for the steps of all machines together, which has no times.
    pub machine: Option<Machine>,
    pub rows: Vec<Row>,
}

/// Figures are means over the cases that the solver opened in every round.
pub struct Row {
    pub name: String,
    pub cases: usize,
    pub steps: Option<f64>,
    pub worst: Option<usize>,
    pub seconds: Option<f64>,
    pub score: Option<f64>,
    pub steps_difference: Option<Estimate>,
    /// In per cent of the first solver's score.
    pub score_difference: Option<Estimate>,
    /// The runs with each verdict other than `opened`.
    pub failures: BTreeMap<&'static str, usize>,
}

/// One solver on one case: its mean and most steps, and its median time.
#[derive(Clone, Copy)]
struct Figures {
    steps: f64,
    worst: usize,
    seconds: f64,
}

impl Figures {
    fn of(runs: &[&Record], overhead: Duration) -> Option<Self> {
        let steps = runs.iter().map(|run| {
            if let Verdict::Opened { steps } = run.verdict { Some(steps) } else { None }
        });
        let steps: Vec<_> = steps.collect::<Option<_>>()?;
        let walls: Vec<_> = runs.iter().map(|run| run.wall_seconds).collect();
        Some(Self {
            steps: steps.iter().sum::<usize>() as f64 / steps.len() as f64,
            worst: *steps.iter().max()?,
            seconds: Estimate::median(&walls)?.value + overhead.as_secs_f64(),
        })
    }

    fn score(self) -> f64 {
        self.steps * self.seconds
    }
}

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
    let all: Vec<_> = records.iter().collect();
    let by_machine = group_by(&all, |record| &record.machine);
    let mut groups: Vec<_> = by_machine
        .iter()
        .map(|(&machine, runs)| Group {
            machine: Some(machine.clone()),
            rows: rows(runs, overhead),
        })
        .collect();
    if groups.len() > 1 {
        let untimed = |row| Row { seconds: None, score: None, score_difference: None, ..row };
        groups.push(Group {
            machine: None,
            rows: rows(&all, overhead).into_iter().map(untimed).collect(),
        });
    }
    groups
}

fn rows(records: &[&Record], overhead: Duration) -> Vec<Row> {
    let mut entrants = group_by(records, |record| &record.entrant);
    entrants.sort_by_key(|_, runs| runs[0].place);
    let by_case = |runs: &Vec<&'_ Record>| -> IndexMap<String, Figures> {
        let cases = group_by(runs, |record| &record.case_md5).into_iter();
        cases
            .filter_map(|(case, runs)| Some((case.clone(), Figures::of(&runs, overhead)?)))
            .collect()
    };
    let first = entrants.values().next().map(by_case).unwrap_or_default();
    let row = |(index, runs): (usize, &Vec<&Record>)| {
        let cases = by_case(runs);
        let mean = |of: fn(Figures) -> f64| {
            Estimate::mean(&cases.values().copied().map(of).collect::<Vec<_>>())
                .map(|mean| mean.value)
        };
        let paired = |of: fn(Figures) -> f64| -> (Vec<_>, Vec<_>) {
            let shared = cases
                .iter()
                .filter(|_| index > 0)
                .filter_map(|(case, &ours)| Some((of(ours), of(*first.get(case)?))));
            shared.unzip()
        };
        let ((steps, first_steps), (scores, first_scores)) =
            (paired(|case| case.steps), paired(Figures::score));
        let base = Estimate::mean(&first_scores).filter(|base| base.value > 0.0);
        let mut failures = BTreeMap::new();
        for run in runs.iter().filter(|run| !matches!(run.verdict, Verdict::Opened { .. })) {
            *failures.entry(run.verdict.name()).or_default() += 1;
        }
        Row {
            name: runs[0].entrant.name.clone(),
            cases: cases.len(),
            steps: mean(|case| case.steps),
            worst: cases.values().map(|case| case.worst).max(),
            seconds: mean(|case| case.seconds),
            score: mean(Figures::score),
            steps_difference: Estimate::paired(&steps, &first_steps),
            score_difference: Estimate::paired(&scores, &first_scores)
                .zip(base)
                .map(|(change, base)| change.scaled(100.0 / base.value)),
            failures,
        }
    };
    entrants.values().enumerate().map(row).collect()
}

//! Ranks entries by their mean score over the same cases, in a form that can be published.

use gridlock::generate::Generator;
use gridlock_kernel::text::lines;
use serde_json::{Value, json};

use super::figures::Figures;
use super::statistics::{Estimate, TAIL, student, variance};
use super::table::{Figure, Format, Table, markdown_text};
use crate::run::score::{Entry, Score};

/// The runs on each case that it takes to know the noise of its median.
const FEWEST_RUNS: usize = 3;
const RESAMPLINGS: usize = 200;

/// How an entry compares with the one that ranks before it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Gap {
    Clear,
    Noise,
    TooFewRuns,
}

/// An entry that failed on any case has no rank and no figures.
struct Standing<'a> {
    entry: &'a Entry,
    rank: Option<usize>,
    figures: Option<Figures>,
    peak_bytes: Option<u64>,
    /// Whether the entry held no more memory than we did, which is as low as the system reports.
    peak_is_a_bound: bool,
    gap: Gap,
}

/// What a reader needs to trust a ranking, or to make it again.
pub struct Conditions {
    /// The cases that were scored, and those that were missing or changed.
    pub cases: usize,
    pub missing: usize,
    pub manifest_sha256: Vec<String>,
    pub clock: String,
    pub machine: String,
}

pub struct Ranking<'a> {
    /// Best first.
    standings: Vec<Standing<'a>>,
    conditions: Conditions,
}

/// Tests the very figure that is ranked. Its noise is found by drawing each case's rounds afresh.
fn gap(ahead: &[Score], behind: &[Score]) -> Gap {
    let pairs = || ahead.iter().zip(behind);
    let rounds = |(ours, theirs): (&Score, &Score)| ours.runs.len().min(theirs.runs.len());
    let by_case = |all: &[Score]| Vec::from_iter(all.iter().map(|case| case.figures().score));
    let Some(lead) = Estimate::paired(&by_case(ahead), &by_case(behind)) else { return Gap::Clear };
    if pairs().any(|pair| rounds(pair) < FEWEST_RUNS) {
        return if lead.is_noise() { Gap::TooFewRuns } else { Gap::Clear };
    }
    let mut random = Generator::from_seed(0);
    let noise = pairs().map(|pair @ (ours, theirs)| {
        let resampled = |_| {
            let drawn = Vec::from_iter((0..rounds(pair)).map(|_| random.below(rounds(pair))));
            let score = |of: &Score| {
                Figures::of_case(
                    &Vec::from_iter(drawn.iter().map(|&round| of.runs[round])),
                    of.clock,
                )
                .score
            };
            score(ours) - score(theirs)
        };
        variance(&Vec::from_iter((0..RESAMPLINGS).map(resampled)))
    });
    let error = noise.sum::<f64>().sqrt() / ahead.len() as f64;
    let freedom = pairs().map(|pair| rounds(pair) - 1).sum::<usize>() as f64;
    let is_clear = student(freedom, TAIL).is_some_and(|errors| -lead.value > errors * error);
    if is_clear { Gap::Clear } else { Gap::Noise }
}

/// The most memory that this process has held, and a little for the slack in Linux's count.
fn own_peak() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some((kibibytes.trim().parse::<u64>().ok()? + 512) << 10)
}

impl Standing<'_> {
    fn verdict(&self) -> &'static str {
        self.entry.failure.as_ref().map_or("opened", |(_, verdict)| verdict.name())
    }

    /// Without the verdict's detail, which may hold a traceback and local paths.
    fn reason(&self) -> Option<String> {
        self.entry.failure.as_ref().map(|(case, verdict)| format!("{case}: {}", verdict.name()))
    }

    fn within_noise_of(&self) -> Option<usize> {
        self.rank.filter(|_| self.gap == Gap::Noise).map(|rank| rank - 1)
    }

    fn note(&self) -> String {
        match (self.reason(), self.gap, self.rank.unwrap_or(1) - 1) {
            (Some(reason), ..) => format!("unranked; {reason}"),
            (_, Gap::Noise, before) => format!("within the noise of rank {before}"),
            (_, Gap::TooFewRuns, before) => format!("too few runs to tell it from rank {before}"),
            (_, Gap::Clear, _) => String::new(),
        }
    }

    /// The fewest on any case.
    fn runs(&self) -> Option<usize> {
        self.entry.scores.iter().map(|score| score.runs.len()).min()
    }

    fn on_case(&self, case: usize) -> Option<Figures> {
        self.figures.and(self.entry.scores.get(case)).map(Score::figures)
    }

    fn json(&self) -> Value {
        let figure = |of: fn(Figures) -> f64| self.figures.map(of);
        let cases = self.entry.scores.iter().map(|case| {
            let Figures { steps, seconds, score } = case.figures();
            let plan = case.plan.as_deref().map(String::from_utf8_lossy);
            let plan = plan.as_ref().map(|plan| Vec::from_iter(lines(plan.trim()).filter(|line| !line.is_empty())));
            json!({ "name": case.case, "runs": case.runs.len(), "steps": steps, "wall_seconds": seconds, "score": score, "plan": plan })
        });
        json!({
            "solver": self.entry.name, "rank": self.rank, "score": figure(|all| all.score), "steps": figure(|all| all.steps),
            "wall_seconds": figure(|all| all.seconds), "peak_bytes": self.peak_bytes, "peak_is_a_bound": self.peak_is_a_bound,
            "within_noise_of": self.within_noise_of(), "too_few_runs": self.gap == Gap::TooFewRuns, "verdict": self.verdict(),
            "reason": self.reason(), "runs": self.runs(), "cases": Value::from_iter(cases),
        })
    }
}

impl<'a> Ranking<'a> {
    pub fn new(entries: &'a [Entry], conditions: Conditions) -> Self {
        let score = |entry: &Entry| entry.figures().map_or(f64::INFINITY, |figures| figures.score);
        let mut order = Vec::from_iter(entries.iter().filter(|_| conditions.cases > 0));
        order.sort_by(|one, other| score(one).total_cmp(&score(other)));
        let own_peak = own_peak();
        let standing = |(index, &entry): (usize, &&'a Entry)| {
            let figures = entry.figures();
            let peak_bytes = figures.and(entry.scores.iter().map(|score| score.peak).max());
            let before = figures.and(order[..index].last());
            Standing {
                entry,
                rank: figures.and(Some(index + 1)),
                figures,
                peak_bytes,
                peak_is_a_bound: figures.is_some() && peak_bytes <= own_peak,
                gap: before.map_or(Gap::Clear, |before| gap(&before.scores, &entry.scores)),
            }
        };
        Self { standings: order.iter().enumerate().map(standing).collect(), conditions }
    }

    pub fn json(&self) -> Value {
        let Conditions { cases, missing, manifest_sha256, clock, machine } = &self.conditions;
        json!({
            "version": 1, "matches": *missing == 0, "cases": cases, "cases_missing": missing, "manifest_sha256": manifest_sha256,
            "clock": clock, "machine": machine, "ranking": Value::from_iter(self.standings.iter().map(Standing::json)),
        })
    }

    /// For people: the ranks, the conditions, and each case's scores. CSV has all that in its columns.
    pub fn render(&self, format: Format) -> String {
        let Conditions { cases, missing, manifest_sha256, clock, machine } = &self.conditions;
        let (manifests, ranked) =
            (manifest_sha256.join(" "), self.standings.iter().filter(|row| row.rank.is_some()));
        let names =
            ranked.clone().take(1).flat_map(|row| &row.entry.scores).map(|score| &score.case);
        let names = Vec::from_iter(names.enumerate());
        let table = Table::new(&self.standings, format)
            .number("rank", |row| row.rank)
            .users_text("solver", |row| row.entry.name.clone())
            .figure(Figure::Score, |row| row.figures)
            .figure(Figure::Steps, |row| row.figures)
            .figure(Figure::Wall, |row| row.figures);
        if format == Format::Csv {
            let table = table
                .number("peak_bytes", |row| row.peak_bytes)
                .number("peak_is_a_bound", |row| Some(row.peak_is_a_bound))
                .number("within_noise_of", Standing::within_noise_of)
                .our_text("verdict", |row| row.verdict().to_owned())
                .users_text("reason", |row| row.reason().unwrap_or_default())
                .number("too_few_runs", |row| Some(row.gap == Gap::TooFewRuns))
                .number("runs", Standing::runs)
                .number("cases", |_| Some(cases))
                .number("cases_missing", |_| Some(missing))
                .users_text("manifest_sha256", |_| manifests.clone())
                .our_text("clock", |_| clock.clone())
                .users_text("machine", |_| machine.clone());
            let table = names.iter().fold(table, |table, &(case, name)| {
                table.number(&format!("score on {name}"), |row| Some(row.on_case(case)?.score))
            });
            return table.render();
        }
        let peak = |row: &Standing| {
            let bound = if row.peak_is_a_bound { "≤ " } else { "" };
            Some(format!("{bound}{:.1}", row.peak_bytes? as f64 / f64::from(1 << 20)))
        };
        let mut text = table
            .number("peak MiB", peak)
            .number("runs", Standing::runs)
            .users_text("note", Standing::note)
            .render();
        let machine =
            if format == Format::Markdown { markdown_text(machine) } else { machine.clone() };
        text += &match missing {
            0 => format!("\n- cases: {cases}\n"),
            _ => format!(
                "\n- INCOMPLETE: {missing} of {} cases are missing or changed\n",
                cases + missing
            ),
        };
        text.extend(
            manifest_sha256.iter().map(|hex| format!("- SHA-256 of the manifest: {hex}\n")),
        );
        text += &format!("- clock: {clock}\n- machine: {machine}\n");
        let by_case = ranked.fold(
            Table::new(&names, format).users_text("case", |row| row.1.clone()),
            |table, row| {
                let heading = format!("score of rank {}", row.rank.unwrap_or_default());
                table
                    .number(&heading, |&(case, _)| Some(format!("{:.6}", row.on_case(case)?.score)))
            },
        );
        if names.is_empty() { text } else { format!("{text}\n{}", by_case.render()) }
    }
}

#[cfg(test)]
mod tests;

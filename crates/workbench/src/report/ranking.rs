//! Ranks entries by their mean score over the same cases.

use serde_json::{Value, json};

use super::figures::Figures;
use super::statistics::Estimate;
use super::table::{Figure, Format, Table, or_blank};
use crate::run::score::{Entry, Score};

/// An entry that failed on any case has no rank and no figures.
pub struct Standing<'a> {
    entry: &'a Entry,
    rank: Option<usize>,
    figures: Option<Figures>,
    peak_bytes: Option<u64>,
    /// Whether the entry held no more memory than we did, which is as low as the system reports.
    peak_is_a_bound: bool,
    /// The rank before it, if their runs do not tell the two apart.
    within_noise_of: Option<usize>,
}

/// Best first.
pub fn rank(entries: &[Entry]) -> Vec<Standing<'_>> {
    let score = |entry: &Entry| entry.figures().map_or(f64::INFINITY, |figures| figures.score);
    let (mut order, own_peak) = (Vec::from_iter(entries), own_peak());
    order.sort_by(|one, other| score(one).total_cmp(&score(other)));
    let standing = |index: usize| {
        let (entry, figures) = (order[index], order[index].figures());
        let peak_bytes = figures.and(entry.scores.iter().map(|score| score.peak).max());
        let is_tied =
            |_: &_| index > 0 && !is_clearly_ahead(&order[index - 1].scores, &entry.scores);
        Standing {
            entry,
            rank: figures.and(Some(index + 1)),
            figures,
            peak_bytes,
            peak_is_a_bound: figures.is_some() && peak_bytes <= own_peak,
            within_noise_of: figures.filter(is_tied).and(Some(index)),
        }
    };
    (0..order.len()).map(standing).collect()
}

/// A sign test on the runs of the same case and round.
fn is_clearly_ahead(ours: &[Score], theirs: &[Score]) -> bool {
    let scores = |all: &[Score]| -> Vec<_> {
        all.iter()
            .flat_map(|case| {
                case.runs.iter().map(|&run| Figures::of_case(&[run], case.clock).score)
            })
            .collect()
    };
    Estimate::median(&super::statistics::differences(&scores(ours), &scores(theirs)))
        .is_some_and(Estimate::is_clearly_negative)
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

    fn reason(&self) -> Option<String> {
        self.entry.failure.as_ref().map(|(case, verdict)| format!("{case}: {verdict}"))
    }

    fn note(&self) -> String {
        let tie = self.within_noise_of.map(|rank| format!("within the noise of rank {rank}"));
        or_blank(self.reason().map(|reason| format!("unranked; {reason}")).or(tie))
    }

    fn peak_in_words(&self) -> Option<String> {
        let bound = if self.peak_is_a_bound { "≤ " } else { "" };
        Some(format!("{bound}{:.1}", self.peak_bytes? as f64 / f64::from(1 << 20)))
    }

    pub fn json(&self) -> Value {
        let figure = |of: fn(Figures) -> f64| self.figures.map(of);
        json!({
            "solver": self.entry.name, "rank": self.rank, "score": figure(|all| all.score), "steps": figure(|all| all.steps),
            "wall_seconds": figure(|all| all.seconds), "peak_bytes": self.peak_bytes, "peak_is_a_bound": self.peak_is_a_bound,
            "within_noise_of": self.within_noise_of, "verdict": self.verdict(), "reason": self.reason(),
        })
    }
}

pub fn table<'a, 'b>(ranking: &'a [Standing<'b>], format: Format) -> Table<'a, Standing<'b>> {
    let table = Table::new(ranking, format)
        .number("rank", |row| row.rank)
        .users_text("solver", |row| row.entry.name.clone())
        .figure(Figure::Score, |row| row.figures)
        .figure(Figure::Steps, |row| row.figures)
        .figure(Figure::Wall, |row| row.figures);
    if format != Format::Csv {
        return table
            .number("peak MiB", Standing::peak_in_words)
            .users_text("note", Standing::note);
    }
    table
        .number("peak_bytes", |row| row.peak_bytes)
        .number("peak_is_a_bound", |row| Some(row.peak_is_a_bound))
        .number("within_noise_of", |row| row.within_noise_of)
        .our_text("verdict", |row| row.verdict().to_owned())
        .users_text("reason", |row| or_blank(row.reason()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::figures::{Clock, Run};
    use crate::run::solver::Verdict;

    #[test]
    fn a_failure_stands_last_and_a_near_tie_is_marked() {
        let mut entries =
            [("failed", [1.0; 2]), ("slow", [9.0; 2]), ("near", [1.0, 3.5]), ("best", [2.0; 2])]
                .map(|(name, seconds)| {
                    let runs = seconds
                        .repeat(10)
                        .iter()
                        .map(|&seconds| Run { steps: 20, seconds })
                        .collect();
                    let clock = Clock::Process { overhead: Default::default() };
                    Entry {
                        name: name.into(),
                        scores: vec![Score { runs, clock, peak: 1 }],
                        failure: None,
                    }
                });
        entries[0].failure = Some(("case".into(), Verdict::Crashed { detail: String::new() }));
        let outline = rank(&entries)
            .iter()
            .map(|row| format!("{} {:?} {:?}", row.entry.name, row.rank, row.within_noise_of))
            .collect::<Vec<_>>();
        assert_eq!(
            outline,
            ["best Some(1) None", "near Some(2) Some(1)", "slow Some(3) None", "failed None None"]
        );
    }
}

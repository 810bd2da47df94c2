//! Ranks entries by their mean score over the same cases.

use serde::Serialize;

use super::score::Score;
use super::solver::Verdict;
use super::statistics::{Estimate, mean};
use super::table::{Column, Table, or_blank, rounded};

/// An entry's scores so far, case by case, or the case on which it first failed.
pub type Results = Result<Vec<Score>, (String, Verdict)>;

/// An entry that failed on any case has no rank and no figures.
#[derive(Default, Serialize)]
pub struct Standing {
    pub solver: String,
    pub rank: Option<usize>,
    pub score: Option<f64>,
    pub steps: Option<f64>,
    pub wall_seconds: Option<f64>,
    pub peak_bytes: Option<u64>,
    /// Whether the entry held no more memory than we did, which is as low as the system reports.
    pub peak_is_a_bound: bool,
    /// The rank before it, if their runs do not tell the two apart.
    pub within_noise_of: Option<usize>,
    pub verdict: &'static str,
    pub reason: Option<String>,
}

/// Best first.
pub fn rank(mut entries: Vec<(String, Results)>) -> Vec<Standing> {
    let figure = |scores: &[Score], of: fn(&Score) -> f64| mean(scores.iter().map(of));
    let key = |results: &Results| {
        results
            .as_ref()
            .ok()
            .and_then(|scores| figure(scores, Score::score))
            .unwrap_or(f64::INFINITY)
    };
    entries.sort_by(|(_, one), (_, other)| key(one).total_cmp(&key(other)));
    let own_peak = own_peak();
    let standing = |(index, (name, results)): (usize, &(String, Results))| match results {
        Ok(scores) => {
            let peak = scores.iter().map(|score| score.peak).max();
            let before = index.checked_sub(1).and_then(|before| entries[before].1.as_ref().ok());
            Standing {
                solver: name.clone(),
                rank: Some(index + 1),
                score: figure(scores, Score::score),
                steps: figure(scores, Score::steps),
                wall_seconds: figure(scores, |score| score.wall_seconds().value),
                peak_bytes: peak,
                peak_is_a_bound: peak <= own_peak,
                within_noise_of: before
                    .filter(|before| !is_clearly_ahead(before, scores))
                    .map(|_| index),
                verdict: "opened",
                reason: None,
            }
        }
        Err((case, verdict)) => Standing {
            solver: name.clone(),
            verdict: verdict.name(),
            reason: Some(format!("{case}: {verdict}")),
            ..Standing::default()
        },
    };
    entries.iter().enumerate().map(standing).collect()
}

/// A sign test on the runs of the same case and round.
fn is_clearly_ahead(ours: &[Score], theirs: &[Score]) -> bool {
    let pairs =
        ours.iter().zip(theirs).flat_map(|(ours, theirs)| ours.runs.iter().zip(&theirs.runs));
    let differences: Vec<_> =
        pairs.map(|(ours, theirs)| ours.0 * ours.1 - theirs.0 * theirs.1).collect();
    Estimate::median(&differences).is_some_and(Estimate::is_clearly_negative)
}

/// The most memory that this process has held, and a little for the slack in Linux's count.
fn own_peak() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some((kibibytes.trim().parse::<u64>().ok()? + 512) << 10)
}

/// For people to read, or with `is_exact` for programs.
pub fn table(ranking: &[Standing], is_exact: bool) -> Table {
    let mut table = Table::new([
        (Column::Number, "rank"),
        (Column::UsersText, "solver"),
        (
            Column::Number,
            if is_exact {
                "score|steps|wall_seconds|peak_bytes|peak_is_a_bound|within_noise_of"
            } else {
                "steps × s|steps|wall ms|peak MiB"
            },
        ),
        (Column::UsersText, if is_exact { "verdict|reason" } else { "note" }),
    ]);
    for entry in ranking {
        let mut row = vec![or_blank(entry.rank), entry.solver.clone()];
        if is_exact {
            row.extend([entry.score, entry.steps, entry.wall_seconds].map(or_blank));
            row.extend([
                or_blank(entry.peak_bytes),
                entry.peak_is_a_bound.to_string(),
                or_blank(entry.within_noise_of),
            ]);
            row.extend([entry.verdict.to_owned(), or_blank(entry.reason.as_ref())]);
        } else {
            let peak = rounded(entry.peak_bytes.map(|bytes| bytes as f64 / f64::from(1 << 20)), 1);
            let unranked = entry.reason.as_ref().map(|reason| format!("unranked; {reason}"));
            row.extend([
                rounded(entry.score, 6),
                rounded(entry.steps, 2),
                rounded(entry.wall_seconds.map(|seconds| seconds * 1e3), 3),
                if entry.peak_is_a_bound { format!("≤ {peak}") } else { peak },
                or_blank(unranked.or(
                    entry.within_noise_of.map(|rank| format!("within the noise of rank {rank}")),
                )),
            ]);
        }
        table.rows.push(row);
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_stands_last_and_a_near_tie_is_marked() {
        let timed = |seconds: [f64; 2]| {
            Ok(vec![Score {
                runs: seconds.repeat(10).iter().map(|&seconds| (20.0, seconds)).collect(),
                peak: 1,
            }])
        };
        let failed = Err(("case".into(), Verdict::Crashed { detail: String::new() }));
        let entries = [
            ("failed", failed),
            ("slow", timed([9.0, 9.0])),
            ("near", timed([1.0, 3.5])),
            ("best", timed([2.0, 2.0])),
        ];
        let ranking = rank(entries.map(|(name, results)| (name.into(), results)).into());
        let outline: Vec<_> = ranking
            .iter()
            .map(|entry| (&entry.solver[..], entry.rank, entry.score, entry.within_noise_of))
            .collect();
        assert_eq!(
            outline,
            [
                ("best", Some(1), Some(40.0), None),
                ("near", Some(2), Some(45.0), Some(1)),
                ("slow", Some(3), Some(180.0), None),
                ("failed", None, None, None)
            ]
        );
    }
}

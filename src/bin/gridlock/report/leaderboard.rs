//! A ranking in each format, ready to be published.

use super::figures::{Clock, Figures};
use super::ranking::{CaseScore, Ranking, Standing};
use super::statistics::Estimate;
use super::table::{Figure, Format, Table};

const MEBIBYTE: f64 = (1 << 20) as f64;

impl CaseScore {
    /// The 95% interval of the median time, if there are runs enough.
    pub fn interval(&self, clock: Clock) -> Option<(f64, f64)> {
        let seconds = self.samples().map(|run| Figures::of_case(&[run], clock).seconds);
        Estimate::median(&Vec::from_iter(seconds))?.interval
    }

    pub fn in_words(&self, clock: Clock) -> String {
        let Self { steps, wall_seconds, score, runs, .. } = self;
        let interval =
            self.interval(clock).map_or("too few for an interval".to_owned(), |(low, high)| {
                format!("95% interval {low:.6} to {high:.6} s")
            });
        let steps = (steps * 100.0).round() / 100.0;
        format!(
            "{steps} steps × {wall_seconds:.6} s wall time = score {score:.6} (median of {runs} verified runs; {interval})"
        )
    }
}

impl Standing {
    fn score_on(&self, name: &str) -> Option<f64> {
        self.rank.and(self.cases.iter().find(|case| case.name == name)).map(|case| case.score)
    }

    /// Without a failure's detail, which may hold a traceback and local paths.
    fn note(&self, cases: usize) -> String {
        match (&self.reason, self.within_noise_of, self.rank) {
            (Some(reason), ..) => {
                format!("unranked; passed {} of {cases} cases; {reason}", self.cases.len())
            }
            (_, Some(ahead), _) => format!("within the noise of rank {ahead}"),
            (.., Some(rank)) if self.too_few_runs => {
                format!("too few runs to tell it from rank {}", rank - 1)
            }
            _ => String::new(),
        }
    }
}

impl Ranking {
    pub fn export(&self, format: Format) -> String {
        let ranks = Table::new(&self.ranking, format)
            .number("rank", |row| row.rank)
            .users_text("solver", |row| row.solver.clone())
            .figure(Figure::Score, Standing::figures)
            .figure(Figure::Steps, Standing::figures)
            .figure(Figure::Wall, Standing::figures);
        match format {
            Format::Json => serde_json::to_string(self).expect("plain data") + "\n",
            Format::Csv => self.spreadsheet(ranks),
            _ => self.page(ranks, format),
        }
    }

    /// The cases that the ranks rest on.
    fn scored(&self) -> &[CaseScore] {
        self.ranking.first().filter(|best| best.rank.is_some()).map_or(&[], |best| &best.cases)
    }

    /// The conditions and each case's score are columns.
    fn spreadsheet(&self, ranks: Table<Standing>) -> String {
        let table = ranks
            .number("peak_bytes", |row| row.peak_bytes)
            .number("peak_is_a_bound", |row| Some(row.peak_is_a_bound))
            .number("within_noise_of", |row| row.within_noise_of)
            .our_text("verdict", |row| row.verdict.clone())
            .users_text("reason", |row| row.reason.clone().unwrap_or_default())
            .number("too_few_runs", |row| Some(row.too_few_runs))
            .number("runs", |row| row.runs)
            .number("cases", |_| Some(self.cases))
            .number("cases_missing", |_| Some(self.cases_missing))
            .users_text("manifest_sha256", |_| self.manifest_sha256.join(" "))
            .our_text("clock", |_| self.clock.clone())
            .users_text("machine", |_| self.machine.clone())
            .number("cases_passed", |row| Some(row.cases.len()))
            .number("confined", |_| Some(self.confined));
        let table = self.scored().iter().fold(table, |table, case| {
            table.number(&format!("score on {}", case.name), |row| row.score_on(&case.name))
        });
        table.render()
    }

    /// The ranks, the conditions, and each case's scores.
    fn page(&self, ranks: Table<Standing>, format: Format) -> String {
        let peak = |row: &Standing| {
            let bound = if row.peak_is_a_bound { "≤ " } else { "" };
            Some(format!("{bound}{:.1}", row.peak_bytes? as f64 / MEBIBYTE))
        };
        let ranks = ranks
            .number("peak MiB", peak)
            .number("runs", |row| row.runs)
            .users_text("note", |row| row.note(self.cases));
        let mut parts = vec![
            ranks.render(),
            self.conditions(format).iter().map(|line| format!("- {line}\n")).collect(),
        ];
        if !self.scored().is_empty() {
            let cases =
                Table::new(self.scored(), format).users_text("case", |case| case.name.clone());
            let cases =
                self.ranking.iter().filter(|row| row.rank.is_some()).fold(cases, |table, row| {
                    table.number(&row.solver, |case| {
                        Some(format!("{:.6}", row.score_on(&case.name)?))
                    })
                });
            parts.push(cases.render());
        }
        parts.join("\n")
    }

    fn conditions(&self, format: Format) -> Vec<String> {
        let Self { cases, cases_missing: missing, .. } = self;
        let mut lines = vec![match missing {
            0 => format!("cases: {cases}"),
            _ => format!(
                "INCOMPLETE: {missing} of {} cases are missing, changed or on a damaged line of the manifest",
                cases + missing
            ),
        }];
        let whose = if self.manifest_is_own { "folder's own manifest" } else { "manifest" };
        lines.extend(
            self.manifest_sha256.iter().map(|hex| format!("SHA-256 of the {whose}: {hex}")),
        );
        for (name, hashes) in self.hashes.iter().filter(|_| self.hashes.len() == 1) {
            lines.extend(
                hashes
                    .iter()
                    .map(|(algorithm, hex)| format!("{algorithm} of {}: {hex}", format.text(name))),
            );
        }
        let rights = if self.confined { "confined" } else { "trusted, and not confined" };
        let memory = self
            .memory_bytes
            .map_or(String::new(), |bytes| format!(" and {:.1} MiB", bytes as f64 / MEBIBYTE));
        lines.extend([
            format!("entries: {rights}; a run may take {} s{memory}", self.timeout_seconds),
            format!("clock: {}", self.clock),
            format!("machine: {}", format.text(&self.machine)),
            format!("run by gridlock {} at {}", self.gridlock, self.date),
        ]);
        lines
    }
}

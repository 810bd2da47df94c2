//! A ranking as a report, ready to be published.

use std::collections::BTreeMap;

use gridlock_kernel::text::counted;
use serde::Serialize;

use super::facts::About;
use super::ranking::{CaseScore, RankedEntry, Ranking};
use crate::measure::figures::Figures;
use crate::report::Text::{Ours, Users};
use crate::report::table::{Audience, Columns, Figure, Table};
use crate::report::{Block, Line, Medium, Report};
use crate::run::record::Setup;
use crate::seal::audit::{Scope, matched};

const MEBIBYTE: f64 = (1 << 20) as f64;

/// In a terminal, the table of cases is split into blocks of this many entries. If a name is longer than
/// `LONGEST_HEADING`, the ranks head the columns. With a case's name, a line has about 80 characters.
const ENTRIES_IN_A_BLOCK: usize = 6;
const LONGEST_HEADING: usize = 9;

impl CaseScore<'_> {
    pub fn in_words(&self) -> String {
        let Figures { steps, seconds, score } = self.figures;
        let interval = self.interval.map_or("too few for an interval".to_owned(), |(low, high)| {
            format!("95% interval {low:.6} to {high:.6} s")
        });
        let steps = match (steps * 100.0).round() / 100.0 {
            1.0 => "1 step".to_owned(),
            mean => format!("{mean} steps"),
        };
        let runs = counted(self.runs, "verified run");
        format!(
            "{steps} × {seconds:.6} s wall time = score {score:.6} (median of {runs}; {interval})"
        )
    }
}

impl RankedEntry<'_> {
    fn score_on(&self, name: &str) -> Option<f64> {
        let case = self.cases.iter().find(|case| case.facts.name == name);
        self.rank.and(case).map(|case| case.figures.score)
    }

    /// The entry's note in the ranking. It leaves out a failure's detail, which may hold a traceback
    /// and local paths.
    fn note(&self, cases: usize) -> String {
        match (&self.reason, self.within_noise_of, self.rank) {
            (Some(reason), ..) => {
                format!(
                    "unranked; passed {} of {}; {reason}",
                    self.cases.len(),
                    counted(cases, "case")
                )
            }
            (_, Some(ahead), _) => format!("within the noise of rank {ahead}"),
            (.., Some(rank)) if self.too_few_runs => {
                format!("too few runs to tell it from rank {}", rank - 1)
            }
            _ => String::new(),
        }
    }

    /// A line that gives the entry's rights and the hashes of its folders.
    fn terms(&self) -> Line {
        let About { solver, confined, allowed, folders_sha256, .. } = self.about;
        let rights = if *confined { "confined" } else { "trusted, and not confined" };
        let mut line =
            vec![Ours("entry ".into()), Users(solver.clone()), Ours(format!(": {rights}"))];
        if *confined && !allowed.is_empty() {
            line.extend([Ours("; allowed ".into()), Users(allowed.join(", "))]);
        }
        for (folder, hex) in folders_sha256 {
            line.extend([Ours("; SHA-256 of its folder ".into()), Users(folder.clone())]);
            line.extend([Ours(": ".into()), Users(hex.clone())]);
        }
        line
    }
}

impl Report for Ranking<'_> {
    fn data(&self) -> impl Serialize {
        self
    }

    /// The conditions and each case's score are columns.
    fn sheet(&self) -> Table {
        let mut columns = self
            .ranks(Audience::Programs)
            .number("peak_bytes", |row| row.peak_bytes)
            .number("peak_is_a_bound", |row| Some(row.peak_is_a_bound))
            .number("within_noise_of", |row| row.within_noise_of)
            .our_text("verdict", |row| row.verdict.to_string())
            .users_text("reason", |row| row.reason.clone().unwrap_or_default())
            .number("too_few_runs", |row| Some(row.too_few_runs))
            .number("runs", |row| row.runs)
            .number("cases", |_| Some(self.cases))
            .number("cases_missing", |_| Some(self.cases_missing))
            .users_text("manifest_sha256", |_| self.listing.manifest_sha256.join(" "))
            .our_text("clock", |_| self.clock.clone())
            .users_text("machine", |_| self.conditions.setup.machine.clone())
            .number("cases_passed", |row| Some(row.cases.len()))
            .number("confined", |row| Some(row.about.confined));
        for name in self.scored_cases() {
            columns = columns.number(&format!("score on {name}"), |row| row.score_on(name));
        }
        let hashes = |row: &RankedEntry| Vec::from_iter(row.about.folders_sha256.values().cloned());
        columns
            .users_text("allowed", |row| row.about.allowed.join(", "))
            .users_text("folders_sha256", |row| hashes(row).join(" "))
            .table()
    }

    /// A terminal shows what was found of each file first. For one solver on one file, that is all.
    fn page(&self, medium: Medium) -> Vec<Block> {
        if medium == Medium::Published {
            return self.leaderboard(medium);
        }
        let mut files = self.files();
        let has_manifest = !self.listing.manifest_sha256.is_empty();
        if self.ranking.len() > 1 || has_manifest && !self.ranking.is_empty() {
            return [Block::Lines(files)].into_iter().chain(self.leaderboard(medium)).collect();
        }
        if self.ranking.iter().any(|entry| entry.rank.is_some()) {
            files.push(vec![Ours(format!("clock: {}", self.clock))]);
        }
        vec![Block::Lines(files)]
    }
}

impl<'a> Ranking<'a> {
    /// A line for each file, with a lone entry's score on it, and then the count that match.
    pub fn files(&self) -> Vec<Line> {
        let cases = self.listing.hashes.iter().map(|(name, hashes)| (name, matched(hashes.keys())));
        let others = self.listing.other_files.iter().map(|(name, file)| (name, file.to_string()));
        let mut findings = BTreeMap::from_iter(others.chain(cases));
        if let [entry] = &self.ranking[..] {
            for case in &entry.cases {
                *findings.entry(&case.facts.name).or_default() += &format!("; {}", case.in_words());
            }
            for run in entry.failures {
                *findings.entry(&run.case).or_default() +=
                    &format!(", but the solver failed: {}", run.failure.verdict);
            }
        }
        let mut lines = Vec::from_iter(
            findings.iter().map(|(name, finding)| vec![Users(format!("{name}: {finding}"))]),
        );
        if !self.listing.manifest_sha256.is_empty() {
            let gap = if self.matches { "" } else { "; the set is incomplete" };
            let listed = self.cases + self.cases_missing;
            lines.push(vec![Ours(format!("{} of {listed} cases match{gap}", self.cases))]);
        }
        lines
    }

    fn ranks(&self, audience: Audience) -> Columns<'_, RankedEntry<'a>> {
        Columns::new(&self.ranking, audience)
            .number("rank", |row| row.rank)
            .users_text("solver", |row| row.about.solver.clone())
            .figure(Figure::Score, RankedEntry::figures)
            .figure(Figure::Steps, RankedEntry::figures)
            .figure(Figure::Wall, RankedEntry::figures)
    }

    /// The names of the cases, if any entry is ranked on them.
    fn scored_cases(&self) -> Vec<&String> {
        let is_any_ranked = self.ranking.iter().any(|entry| entry.rank.is_some());
        self.listing.hashes.keys().filter(|_| is_any_ranked).collect()
    }

    /// The ranks, the conditions, and each case's scores.
    fn leaderboard(&self, medium: Medium) -> Vec<Block> {
        let peak = |row: &RankedEntry| {
            let bound = if row.peak_is_a_bound { "≤ " } else { "" };
            Some(format!("{bound}{:.1}", row.peak_bytes? as f64 / MEBIBYTE))
        };
        let ranks = self
            .ranks(Audience::People)
            .number("peak MiB", peak)
            .number("runs", |row| row.runs)
            .users_text("note", |row| row.note(self.cases));
        let terms =
            [self.cases_in_words(), self.entries_in_words(), self.timing_in_words()].concat();
        let mut blocks = vec![Block::Table(ranks.table()), Block::Bullets(terms)];
        blocks.extend(self.scores_by_case(medium).into_iter().map(Block::Table));
        blocks
    }

    fn scores_by_case(&self, medium: Medium) -> Vec<Table> {
        let ranked =
            Vec::from_iter(self.ranking.iter().filter_map(|entry| Some((entry.rank?, entry))));
        let names_are_short =
            ranked.iter().all(|(_, entry)| entry.about.solver.chars().count() <= LONGEST_HEADING);
        let (in_a_block, has_names) = match medium {
            Medium::Terminal => (ENTRIES_IN_A_BLOCK, names_are_short),
            Medium::Published => (usize::MAX, true),
        };
        let cases = self.scored_cases();
        let table = |entries: &[(usize, &RankedEntry)]| {
            let mut columns =
                Columns::new(&cases, Audience::People).users_text("case", |name| name.to_string());
            for (rank, entry) in entries {
                let heading =
                    if has_names { entry.about.solver.clone() } else { format!("rank {rank}") };
                columns =
                    columns.number(&heading, |name| Some(format!("{:.6}", entry.score_on(name)?)));
            }
            columns.table()
        };
        ranked.chunks(in_a_block).map(table).collect()
    }

    fn cases_in_words(&self) -> Vec<Line> {
        let (cases, missing) = (self.cases, self.cases_missing);
        let mut lines = vec![vec![Ours(match (missing, self.listing.scope) {
            (0, Scope::Folder) => format!("cases: {cases}"),
            (0, Scope::File) => "cases: 1, which was checked as a single file".to_owned(),
            _ => format!(
                "INCOMPLETE: {missing} of {} cases are missing, changed or on a damaged line of the manifest",
                cases + missing
            ),
        })]];
        let whose = if self.listing.manifest_is_own { "folder's own manifest" } else { "manifest" };
        for hex in &self.listing.manifest_sha256 {
            lines.push(vec![Ours(format!("SHA-256 of the {whose}: {hex}"))]);
        }
        for (name, hashes) in self.listing.hashes.iter().filter(|_| cases == 1) {
            for (algorithm, hex) in hashes {
                lines.push(vec![
                    Ours(format!("{} of ", algorithm.name())),
                    Users(name.clone()),
                    Ours(format!(": {hex}")),
                ]);
            }
        }
        lines
    }

    fn entries_in_words(&self) -> Vec<Line> {
        let rights = match (self.confined, self.ranking.iter().any(|entry| entry.about.confined)) {
            (true, _) => "confined",
            (false, true) => "some confined, and some trusted",
            (false, false) => "trusted, and not confined",
        };
        let memory = self
            .conditions
            .memory_bytes
            .map(|bytes| format!(" and {:.1} MiB", bytes as f64 / MEBIBYTE));
        let limits = format!("{} s{}", self.conditions.timeout_seconds, memory.unwrap_or_default());
        let mut lines = vec![vec![Ours(format!("entries: {rights}; a run may take {limits}"))]];
        lines.extend(self.ranking.iter().map(RankedEntry::terms));
        if self.ranking.iter().any(|entry| entry.about.confined && entry.reason.is_some()) {
            let remedy = "a confined entry failed; if it needs more, `allow` (--allow) lets it read more, and `trust` (--trust) frees it";
            lines.push(vec![Ours(remedy.into())]);
        }
        lines
    }

    fn timing_in_words(&self) -> Vec<Line> {
        let Setup { gridlock, date, machine, .. } = &self.conditions.setup;
        let date = date.as_deref().unwrap_or_default();
        vec![
            vec![Ours(format!("clock: {}", self.clock))],
            vec![Ours("machine: ".into()), Users(machine.clone())],
            vec![Ours(format!("run by gridlock {gridlock} at {date}"))],
        ]
    }
}

//! Holds a result's runs to its schedule and its limits, and replays its plans.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use gridlock::Case;
use gridlock::search::LONGEST_TIME;
use gridlock_kernel::text::counted;
use indexmap::IndexSet;

use super::Review;
use crate::contest::facts::{CaseRuns, Conditions, Contest, EntryRuns};
use crate::run::schedule::USUAL_ROUNDS;

impl Review {
    pub(super) fn check_schedule(&mut self, contest: &Contest) {
        let Conditions { ref setup, timeout_seconds, rounds_asked, .. } = contest.conditions;
        let is_a_duration = |seconds: f64| (0.0..=LONGEST_TIME.as_secs_f64()).contains(&seconds);
        if !is_a_duration(setup.overhead_seconds) || !is_a_duration(timeout_seconds) {
            self.fault("its overhead or its time limit is negative, or over a year");
        }
        // A page shows these values unescaped, as our own text, so they must be plain.
        let is_plain =
            |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || ".:-+".contains(c));
        if !is_plain(&setup.gridlock) || !setup.date.as_ref().is_some_and(|date| is_plain(date)) {
            self.fault("its release or its date is none");
        }
        let names =
            HashSet::<_>::from_iter(contest.entries.iter().map(|entry| &entry.about.solver));
        if names.len() < contest.entries.len() {
            self.fault("two of its entries have one name");
        }
        if contest.cut_short {
            return self.gap("the rounds that were not run, as it was cut short");
        }
        if contest.entries.is_empty() != (rounds_asked == Some(0)) {
            self.fault("it has runs without entries, or entries without runs");
        }
        let scheduled = contest.listing.hashes.keys().filter(|_| !contest.entries.is_empty());
        if !scheduled.eq(contest.rounds.keys()) {
            self.fault("its rounds are not on exactly its cases");
        }
        let allowed = rounds_asked.map_or(USUAL_ROUNDS, |rounds| rounds..=rounds);
        for (name, &rounds) in contest.rounds.iter().filter(|(_, rounds)| !allowed.contains(rounds))
        {
            self.fault(format!(
                "the schedule does not give {} on {name}",
                counted(rounds as usize, "round")
            ));
        }
    }

    pub(super) fn check_entry(
        &mut self,
        entry: &EntryRuns,
        contest: &Contest,
        cases: &HashMap<String, Case>,
    ) {
        let name = &entry.about.solver;
        let opened = entry.cases.iter().map(|case| &case.name);
        let mut tried = Vec::from_iter(opened.chain(entry.failures.iter().map(|run| &run.case)));
        tried.sort();
        if !tried.into_iter().eq(contest.rounds.keys()) {
            self.fault(format!(
                "{name} opened {} of {} and failed on {}, so it has not met each case once",
                entry.cases.len(),
                counted(contest.rounds.len(), "case"),
                entry.failures.len()
            ));
        }
        if entry.failures.iter().any(|run| run.wall_seconds < 0.0) {
            self.fault(format!("{name} has a negative time"));
        }
        let is_over_memory =
            contest.conditions.memory_bytes.is_some_and(|most| entry.peak_bytes > Some(most));
        if is_over_memory && !entry.peak_is_a_bound {
            self.fault(format!("{name} held more memory than the limit"));
        }
        for runs in &entry.cases {
            let rounds = contest.rounds.get(&runs.name).copied().unwrap_or(0) as usize;
            let checked = check_times(runs, rounds, contest.conditions.timeout_seconds)
                .and_then(|()| cases.get(&runs.name).map_or(Ok(0), |case| replay(runs, case)));
            match checked {
                Ok(plans) => self.plans += plans,
                Err(fault) => self.fault(format!("{name} on {}: {fault}", runs.name)),
            }
        }
    }
}

fn check_times(runs: &CaseRuns, rounds: usize, timeout_seconds: f64) -> Result<()> {
    for count in [runs.run_steps.len(), runs.run_seconds.len()] {
        ensure!(count > 0, "it has no runs");
        ensure!(
            count == rounds,
            "it has {}, and the schedule gives {rounds}",
            counted(count, "run")
        );
    }
    for &seconds in &runs.run_seconds {
        ensure!(seconds > 0.0, "a run takes {seconds} s, and a time must be positive");
        ensure!(seconds <= timeout_seconds, "a run takes {seconds} s, which is over the limit");
    }
    Ok(())
}

/// Checks that there is a plan that opens the lock for each count of steps in the runs, and no other
/// plan. It returns the count of plans.
fn replay(runs: &CaseRuns, case: &Case) -> Result<usize> {
    let mut lengths = Vec::new();
    for plan in [&runs.plan].into_iter().chain(&runs.other_plans) {
        let steps = case.verify(plan.join("\n"))?;
        ensure!(steps == plan.len(), "a plan does not have one step on each line");
        lengths.push(steps);
    }
    let counts = IndexSet::<_>::from_iter(&runs.run_steps);
    ensure!(
        counts.iter().all(|count| lengths.contains(count)),
        "no plan has the steps that are counted"
    );
    ensure!(counts.into_iter().eq(&lengths), "its plans are not those of its runs, in their order");
    Ok(lengths.len())
}

//! Tries settings on many cases in one process: `sweep` compares given ones, and [`tune`] searches.

pub mod job;
pub mod race;
pub mod sweep;
pub mod trials;

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use gridlock_config as config;
use gridlock_kernel::heuristics::{Heuristics, SETTINGS};

use crate::journal::Journal;
use crate::report::statistics::Estimate;
use crate::system::streams::note;
use crate::system::{files, progress, signals};
use job::Round;
use race::Tuner;

/// The part of the time that is kept for the confirmation.
const CONFIRMING: f64 = 0.1;

pub struct Tuned {
    pub rounds: usize,
    pub start: Heuristics,
    pub winner: Heuristics,
    /// By how many per cent the winner is worse than the start and than the defaults, on so many unseen cases.
    pub losses: [Option<Estimate>; 2],
    pub cases: usize,
}

/// Races round after round, resuming from a journal, and confirms the winner. `time` counts the kept rounds too.
pub fn tune(tuner: Tuner, path: &Path, time: Duration) -> Result<Tuned> {
    let (mut journal, name) = (Journal::<Round>::open(path)?, files::name(path));
    let (mut job, mut champion) = (tuner.job.clone(), &tuner.job.start);
    if let Some(last) = journal.entries.last() {
        ensure!(
            job.continues(&last.job),
            "{name} holds another job; remove it, or name a new one with --journal"
        );
        (job, champion) = (last.job.clone(), &last.champion);
        note(format!("resuming after round {} from {name}", journal.entries.len()));
    }
    let (start, mut champion) =
        (config::read(job.start.as_bytes())?, config::read(champion.as_bytes())?);
    let (tuner, monitor, began) =
        (Tuner { job: &job, ..tuner }, signals::monitor(), Instant::now());
    let earlier: f64 = journal.entries.iter().map(|round| round.seconds).sum();
    let spent = || earlier + began.elapsed().as_secs_f64();
    let bar = progress::bar(Some(time.as_millis() as u64));
    let is_due = |limit: f64| {
        bar.set_position((spent() * 1e3) as u64);
        spent() >= limit || monitor.is_cancelled()
    };
    for round in journal.entries.len() as u64.. {
        bar.set_message(format!("round {}", round + 1));
        let (before, until) = (spent(), time.as_secs_f64() * (1.0 - CONFIRMING));
        let Some(winner) = tuner.race(champion, round, || is_due(until))? else { break };
        if winner != champion {
            bar.suspend(|| note(format!("round {}: {}", round + 1, changes(&champion, &winner))));
        }
        champion = winner;
        let seconds = spent() - before;
        journal.append(Round { job: job.clone(), champion: config::write(&champion), seconds })?;
    }
    bar.set_message("confirming");
    let until = spent() + time.as_secs_f64() * CONFIRMING;
    let (losses, cases) = match champion == start {
        true => Default::default(),
        false => tuner.confirm(champion, [start, Heuristics::DEFAULT], || is_due(until))?,
    };
    bar.finish_and_clear();
    ensure!(!monitor.is_cancelled(), "interrupted; the same command resumes");
    Ok(Tuned { rounds: journal.entries.len(), start, winner: champion, losses, cases })
}

fn changes(before: &Heuristics, after: &Heuristics) -> String {
    let values = SETTINGS.iter().zip(before.values().into_iter().zip(after.values()));
    let changed = values.filter(|(_, (before, after))| before != after);
    changed
        .map(|(setting, (before, after))| format!("{} {before} → {after}", config::key(setting)))
        .collect::<Vec<_>>()
        .join(", ")
}

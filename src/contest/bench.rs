//! Runs several solvers over many cases, interleaved, and keeps every run.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use super::journal::{Journal, JournalError};
use super::record::{Entrant, Machine, Record, RunKey, current};
use super::score::orders;
use super::solver::{RunError, Solver, Verdict};
use super::stopwatch::{NamedCase, Stopwatch};

#[derive(Debug, thiserror::Error)]
pub enum BenchError {
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error(
        "the kept runs of {0:?} are of another build or config, or a file that its command names has changed; write to a new file, and use `gridlock bench compare`"
    )]
    Changed(String),
}

/// What became of a run that is kept already.
enum Kept {
    Stands,
    /// It timed out in this sitting, but might finish within the present limit.
    CutShort(String),
}

pub struct Bench<'a> {
    entrants: &'a [(Entrant, Solver)],
    rounds: u32,
    machine: Machine,
    sitting: String,
    journal: &'a mut Journal<Record>,
    kept: HashMap<RunKey, Kept>,
}

impl<'a> Bench<'a> {
    pub fn new(
        entrants: &'a [(Entrant, Solver)],
        rounds: u32,
        timeout: Duration,
        journal: &'a mut Journal<Record>,
    ) -> Result<Self, BenchError> {
        let mut kept = HashMap::new();
        for run in current(&journal.entries) {
            if entrants
                .iter()
                .any(|(now, _)| now.name == run.entrant.name && !now.may_be(&run.entrant))
            {
                return Err(BenchError::Changed(run.entrant.name.clone()));
            }
            let is_cut_short = matches!(run.verdict, Verdict::TimedOut { .. })
                && run.wall_seconds <= timeout.as_secs_f64();
            kept.insert(
                run.key(),
                if is_cut_short { Kept::CutShort(run.sitting.clone()) } else { Kept::Stands },
            );
        }
        let sitting = format!(
            "{}-{}",
            humantime::format_rfc3339_micros(SystemTime::now()),
            std::process::id()
        );
        Ok(Self { entrants, rounds, machine: Machine::this(), sitting, journal, kept })
    }

    /// Makes the runs of a case that are not kept yet. Each round takes the solvers in a new order.
    pub fn run(
        &mut self,
        stopwatch: &mut impl Stopwatch,
        case: &NamedCase,
        family: &str,
    ) -> Result<(), BenchError> {
        let case_md5 = format!("{:x}", md5::compute(&case.text));
        for (order, round) in orders(case, self.entrants.len()).zip(0..self.rounds) {
            for place in order {
                let (entrant, solver) = &self.entrants[place];
                let key = (entrant.name.clone(), case.name.clone(), case_md5.clone(), round);
                let replaces = match self.kept.insert(key, Kept::Stands) {
                    Some(Kept::Stands) => continue,
                    Some(Kept::CutShort(sitting)) => Some(sitting),
                    None => None,
                };
                let timing = stopwatch.time(solver, case)?;
                self.journal.append(Record {
                    gridlock: env!("CARGO_PKG_VERSION").to_owned(),
                    machine: self.machine.clone(),
                    place,
                    entrant: entrant.clone(),
                    case: case.name.clone(),
                    case_md5: case_md5.clone(),
                    family: family.to_owned(),
                    round,
                    sitting: self.sitting.clone(),
                    replaces,
                    wall_seconds: timing.wall.as_secs_f64(),
                    verdict: timing.verdict,
                })?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Case;
    use crate::contest::score::measure;
    use crate::contest::solver::Command;
    use crate::contest::stopwatch::Timing;
    use crate::contest::summary::summarise;

    /// A solver's arguments are its steps and its milliseconds. Every seventh run stalls.
    #[derive(Default)]
    struct FakeClock {
        order: Vec<String>,
    }

    impl Stopwatch for FakeClock {
        fn time(&mut self, solver: &Solver, _: &NamedCase) -> Result<Timing, RunError> {
            let solver = &solver.command;
            self.order.push(solver.arguments[0].clone());
            let stall = if self.order.len().is_multiple_of(7) { 500 } else { 0 };
            let wall = Duration::from_millis(solver.arguments[1].parse::<u64>().unwrap() + stall);
            Ok(Timing {
                wall,
                peak: 0,
                verdict: Verdict::Opened { steps: solver.arguments[0].parse().unwrap() },
            })
        }
    }

    fn entrant(name: &str, steps: &str, millis: &str) -> (Entrant, Solver) {
        let arguments = vec![steps.to_owned(), millis.to_owned()];
        let entrant = Entrant {
            name: name.into(),
            arguments: arguments.clone(),
            program_md5: String::new(),
            config: None,
            files: None,
        };
        (entrant, Solver { command: Command { arguments, ..Command::default() }, translator: None })
    }

    fn case(seed: u64) -> NamedCase {
        let case = Case::random(6, 9, seed).unwrap();
        NamedCase { name: seed.to_string(), text: case.to_string().into(), case, path: None }
    }

    #[test]
    fn a_score_is_steps_times_the_median_with_the_overhead() {
        let (_, solver) = entrant("a", "20", "2");
        let scores = measure(
            &mut FakeClock::default(),
            &[&solver],
            &case(1),
            Some(21),
            Duration::from_millis(1),
        );
        let score = scores.unwrap().remove(0).unwrap();
        assert_eq!(
            (score.runs.len(), score.steps(), score.wall_seconds().interval),
            (21, 20.0, Some((0.003, 0.003)))
        );
        assert!((score.score() - 0.06).abs() < 1e-12);
    }

    #[test]
    fn runs_are_interleaved_paired_and_kept_apart_by_machine() {
        let folder = tempfile::tempdir().unwrap();
        let mut journal = Journal::open(&folder.path().join("runs")).unwrap();
        let entrants =
            [entrant("first", "20", "2"), entrant("slow", "10", "8"), entrant("twin", "20", "2")];
        let mut clock = FakeClock::default();
        let mut bench = Bench::new(&entrants, 5, Duration::MAX, &mut journal).unwrap();
        (0..4).chain(0..4).for_each(|seed| bench.run(&mut clock, &case(seed), "random").unwrap());
        assert_eq!(clock.order.len(), 4 * 5 * 3, "kept runs are not made again");
        assert!(
            clock
                .order
                .chunks(3)
                .all(|round| round.iter().filter(|steps| *steps == "10").count() == 1)
        );
        assert!(clock.order.chunks(3).any(|round| round != &clock.order[..3]));

        let [group] = &summarise(&journal.entries, Duration::ZERO)[..] else {
            panic!("one machine")
        };
        let [first, slow, twin] = &group.rows[..] else { panic!("three rows") };
        assert!((first.score.unwrap() - 0.04).abs() < 1e-12);
        assert_eq!(slow.steps_difference.unwrap().value, -10.0);
        assert!((slow.score_difference.unwrap().value - 100.0).abs() < 1e-9);
        assert!(
            !slow.score_difference.unwrap().is_noise() && twin.score_difference.unwrap().is_noise()
        );

        journal.entries[..15].iter_mut().for_each(|record| record.machine.host = "other".into());
        let groups = summarise(&journal.entries, Duration::ZERO);
        let outline: Vec<_> = groups
            .iter()
            .map(|group| (group.rows[0].cases, group.rows[0].seconds.is_some()))
            .collect();
        assert_eq!(outline, [(1, true), (3, true), (4, false)]);
    }
}

//! Runs several solvers over many cases, interleaved, and keeps every run.

use std::collections::HashSet;

use gridlock_kernel::case::Case;

use super::journal::{Journal, JournalError};
use super::record::{Entrant, Machine, Record};
use super::solver::{RunError, Solver, Stopwatch};
use crate::generate::Generator;

/// A case under its name, with the text that solvers are given.
pub struct NamedCase {
    pub name: String,
    pub case: Case,
    pub text: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
pub enum BenchError {
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error(
        "the kept runs of {0:?} are of another build or config; write to a new file, and use `gridlock bench compare`"
    )]
    Changed(String),
}

pub struct Bench<'a> {
    entrants: &'a [(Entrant, Solver)],
    rounds: u32,
    machine: Machine,
    journal: &'a mut Journal<Record>,
    /// The entrant's name, the case's name and hash, and the round of each run that is kept already.
    done: HashSet<(String, String, String, u32)>,
}

impl<'a> Bench<'a> {
    pub fn new(
        entrants: &'a [(Entrant, Solver)],
        rounds: u32,
        journal: &'a mut Journal<Record>,
    ) -> Result<Self, BenchError> {
        let machine = Machine::this();
        let mut done = HashSet::new();
        for Record { entrant, case, case_md5, round, .. } in &journal.entries {
            if entrants.iter().any(|(now, _)| now.name == entrant.name && now != entrant) {
                return Err(BenchError::Changed(entrant.name.clone()));
            }
            done.insert((entrant.name.clone(), case.clone(), case_md5.clone(), *round));
        }
        Ok(Self { entrants, rounds, machine, journal, done })
    }

    /// Makes the runs of a case that are not kept yet. Each round takes the solvers in a new order.
    pub fn run(
        &mut self,
        stopwatch: &mut impl Stopwatch,
        NamedCase { name, case, text }: &NamedCase,
    ) -> Result<(), BenchError> {
        let digest = md5::compute(text);
        let case_md5 = format!("{digest:x}");
        let mut shuffler = Generator::from_seed(u128::from_le_bytes(digest.0) as u64);
        for round in 0..self.rounds {
            let mut waiting: Vec<_> = self.entrants.iter().enumerate().collect();
            while !waiting.is_empty() {
                let (place, (entrant, solver)) = waiting.swap_remove(shuffler.below(waiting.len()));
                if self.done.insert((entrant.name.clone(), name.clone(), case_md5.clone(), round)) {
                    let timing = stopwatch.time(solver, case, text)?;
                    self.journal.append(Record {
                        gridlock: env!("CARGO_PKG_VERSION").to_owned(),
                        machine: self.machine.clone(),
                        place,
                        entrant: entrant.clone(),
                        case: name.clone(),
                        case_md5: case_md5.clone(),
                        round,
                        wall_seconds: timing.wall.as_secs_f64(),
                        verdict: timing.verdict,
                    })?;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::contest::score::measure;
    use crate::contest::solver::{Timing, Verdict};
    use crate::contest::summary::summarise;
    use crate::generate::Shape;

    /// A solver's arguments are its steps and its milliseconds. Every seventh run stalls.
    #[derive(Default)]
    struct FakeClock {
        order: Vec<String>,
    }

    impl Stopwatch for FakeClock {
        fn time(&mut self, solver: &Solver, _: &Case, _: &[u8]) -> Result<Timing, RunError> {
            self.order.push(solver.arguments[0].clone());
            let stall = if self.order.len().is_multiple_of(7) { 500 } else { 0 };
            let wall = Duration::from_millis(solver.arguments[1].parse::<u64>().unwrap() + stall);
            Ok(Timing {
                wall,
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
        };
        (entrant, Solver { program: name.into(), arguments })
    }

    fn case(seed: u64) -> NamedCase {
        let case = Generator::from_seed(seed).case(Shape { size: 6, ones: 9 });
        NamedCase { name: seed.to_string(), text: case.to_string().into(), case }
    }

    #[test]
    fn a_score_is_steps_times_the_median_with_the_overhead() {
        let NamedCase { case, text, .. } = case(1);
        let (_, solver) = entrant("a", "20", "2");
        let score = measure(
            &mut FakeClock::default(),
            &solver,
            (&case, &text),
            Some(21),
            Duration::from_millis(1),
        );
        let score = score.unwrap().unwrap();
        assert_eq!(
            (score.runs, score.steps, score.wall_seconds.value, score.wall_seconds.high),
            (21, 20.0, 0.003, 0.003)
        );
        assert!((score.score - 0.06).abs() < 1e-12);
    }

    #[test]
    fn runs_are_interleaved_paired_and_kept_apart_by_machine() {
        let folder = tempfile::tempdir().unwrap();
        let mut journal = Journal::open(&folder.path().join("runs")).unwrap();
        let entrants =
            [entrant("first", "20", "2"), entrant("slow", "10", "8"), entrant("twin", "20", "2")];
        let mut clock = FakeClock::default();
        let mut bench = Bench::new(&entrants, 5, &mut journal).unwrap();
        (0..4).chain(0..4).for_each(|seed| bench.run(&mut clock, &case(seed)).unwrap());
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

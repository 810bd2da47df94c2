//! Runs several solvers over many cases, interleaved, and keeps every run.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};

use super::record::{Entrant, Machine, Record, RunKey, current};
use super::solver::Verdict;
use super::stopwatch::{Stopwatch, Timing};
use super::{Log, Runner};
use crate::cases::NamedCase;
use crate::journal::Journal;

pub struct Bench {
    entrants: Vec<Entrant>,
    machine: Machine,
    batch: String,
    family: String,
    pub journal: Journal<Record>,
    /// The runs that are kept. One that should be made again has its batch.
    kept: HashMap<RunKey, Option<String>>,
    /// The name and the hash of the case in hand.
    case: (String, String),
}

impl Bench {
    pub fn new(
        entrants: Vec<Entrant>,
        family: String,
        timeout: Duration,
        journal: Journal<Record>,
    ) -> Result<Self> {
        let mut kept = HashMap::new();
        for run in current(&journal.entries) {
            let name = &run.entrant.name;
            let is_cut_short = match &run.verdict {
                Verdict::NotStarted { .. } => true,
                Verdict::TimedOut { .. } => run.wall_seconds <= timeout.as_secs_f64(),
                // As earlier releases put it.
                Verdict::WrongPlan { detail, .. } => detail.starts_with("the translator timed-out"),
                _ => false,
            };
            ensure!(
                matches!(run.verdict, Verdict::NotStarted { .. })
                    || entrants.iter().all(|now| now.name != *name || now.may_be(&run.entrant)),
                "the kept runs of {name:?} are of another build or config, or a file that its command names has changed; write to a new file, and use `gridlock bench compare`"
            );
            kept.insert(run.key(), is_cut_short.then(|| run.batch.clone()));
        }
        let now = humantime::format_rfc3339_micros(SystemTime::now());
        let (machine, batch) = (Machine::this(), format!("{now}-{}", std::process::id()));
        Ok(Self { entrants, machine, batch, family, journal, kept, case: Default::default() })
    }

    /// Refuses a case whose name the kept runs know with other contents alone.
    pub fn expect(&self, case: &NamedCase) -> Result<()> {
        let md5 = format!("{:x}", md5::compute(&case.text));
        let mut kept = self.journal.entries.iter().filter(|run| run.case == case.name).peekable();
        ensure!(
            kept.peek().is_none() || kept.any(|run| run.case_md5 == md5),
            "the case {:?} has changed since its runs were kept; write to a new file",
            case.name
        );
        Ok(())
    }

    /// Makes the runs of a case that are not kept yet.
    pub fn run(&mut self, runner: &mut Runner<impl Stopwatch>, case: &NamedCase) -> Result<()> {
        self.case = (case.name.clone(), format!("{:x}", md5::compute(&case.text)));
        runner.run(case, self)
    }

    fn key(&self, solver: usize, round: u32) -> RunKey {
        (self.entrants[solver].name.clone(), self.case.0.clone(), self.case.1.clone(), round)
    }
}

impl Log for Bench {
    fn wants(&self, solver: usize, round: u32) -> bool {
        self.kept.get(&self.key(solver, round)).is_none_or(Option::is_some)
    }

    fn keep(&mut self, place: usize, round: u32, timing: Timing) -> Result<()> {
        let replaces = self.kept.insert(self.key(place, round), None).flatten();
        self.journal.append(Record {
            gridlock: env!("CARGO_PKG_VERSION").to_owned(),
            machine: self.machine.clone(),
            place,
            entrant: self.entrants[place].clone(),
            case: self.case.0.clone(),
            case_md5: self.case.1.clone(),
            family: self.family.clone(),
            round,
            batch: self.batch.clone(),
            replaces,
            wall_seconds: timing.wall.as_secs_f64(),
            verdict: timing.verdict,
        })
    }
}

#[cfg(test)]
mod tests {
    use gridlock::Case;

    use super::*;
    use crate::report::figures::Clock;
    use crate::report::summary::summarise;
    use crate::run::score::Contest;
    use crate::run::solver::{Command, RunError, Solver};

    /// A solver's arguments are its steps and its milliseconds. Every seventh run stalls.
    #[derive(Default)]
    struct FakeClock {
        order: Vec<String>,
    }

    impl Stopwatch for FakeClock {
        fn time(&mut self, solver: &Solver, _: &NamedCase) -> Result<Timing, RunError> {
            let [steps, millis] =
                [0, 1].map(|word| solver.command.arguments[word].parse().unwrap());
            self.order.push(solver.name.clone());
            let stall = if self.order.len().is_multiple_of(7) { 500 } else { 0 };
            let wall = Duration::from_millis(millis as u64 + stall);
            Ok(Timing { wall, ..Timing::failed(Verdict::Opened { steps }) })
        }
    }

    fn solver(name: &str, arguments: &str) -> Solver {
        let command = Command::parse(&format!("true {arguments}")).unwrap();
        Solver::new(name.into(), command)
    }

    fn case(seed: u64) -> NamedCase {
        NamedCase::drawn(seed.to_string(), Case::random(6, 9, seed).unwrap())
    }

    #[test]
    fn a_score_is_steps_times_the_median_with_the_overhead() {
        let solvers = &[solver("a", "20 2")];
        let runner = Runner::new(FakeClock::default(), solvers, Some(21));
        let mut contest =
            Contest::new(runner, Clock::Process { overhead: Duration::from_millis(1) }, false);
        let score = contest.enter(&case(1)).unwrap().remove(0).unwrap().unwrap();
        assert_eq!((score.runs.len(), score.interval()), (21, Some((0.003, 0.003))));
        assert!((score.figures().score - 0.06).abs() < 1e-12);
    }

    #[test]
    fn runs_are_interleaved_paired_and_kept_apart_by_machine() {
        let folder = tempfile::tempdir().unwrap();
        let journal = Journal::open(&folder.path().join("runs")).unwrap();
        let solvers = &[solver("first", "20 2"), solver("slow", "10 8"), solver("twin", "20 2")];
        let entrants = solvers.iter().map(|solver| Entrant::of(solver).unwrap()).collect();
        let mut bench = Bench::new(entrants, "random".into(), Duration::MAX, journal).unwrap();
        let mut runner = Runner::new(FakeClock::default(), solvers, Some(5));
        (0..4).chain(0..4).for_each(|seed| bench.run(&mut runner, &case(seed)).unwrap());
        let (runs, clock) =
            (&mut bench.journal.entries, Clock::Process { overhead: Duration::ZERO });
        let order: Vec<_> = runs.iter().map(|run| run.place).collect();
        assert_eq!(order.len(), 4 * 5 * 3, "kept runs are not made again");
        assert!(order.chunks(3).all(|round| (0..3).all(|place| round.contains(&place))));
        assert!(order.chunks(3).any(|round| round != &order[..3]));

        let [first, slow, twin] = &summarise(runs, clock)[..] else { panic!("three rows") };
        let [slower, equal] = [slow, twin].map(|row| row.score_difference.unwrap());
        assert!((first.figures.unwrap().score - 0.04).abs() < 1e-12);
        assert_eq!(slow.steps_difference.unwrap().value, -10.0);
        assert!((slower.value - 100.0).abs() < 1e-9 && equal.is_noise());

        runs[..15].iter_mut().for_each(|record| record.machine.host = "other".into());
        let rows = summarise(runs, clock);
        let outline: Vec<_> = rows.iter().step_by(3).map(|row| (row.cases, row.is_timed)).collect();
        assert_eq!(outline, [(1, true), (3, true), (4, false)]);
    }
}

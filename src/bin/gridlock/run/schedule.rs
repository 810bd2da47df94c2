//! The one schedule: on each case, rounds in which every solver runs once, in a new order.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use gridlock::Case;
use gridlock::generate::Generator;
use gridlock::generate::Shape;

use super::record::{CaseId, Entrant, Run, RunKey, Sitting, current};
use super::solver::{Solver, StartError};
use super::stopwatch::{Stopwatch, Timing};
use super::verdict::Verdict;
use crate::cases::{NamedCase, fresh_seed};
use crate::journal::Journal;

/// When no count of rounds is given, they go on for about this long a solver, within these counts.
const USUAL_TIME: Duration = Duration::from_secs(2);
const USUAL_ROUNDS: RangeInclusive<u32> = 3..=200;

pub struct Schedule<'a> {
    stopwatch: Stopwatch,
    solvers: &'a [Solver],
    entrants: Vec<Rc<Entrant>>,
    is_warm: Vec<bool>,
    sitting: Rc<Sitting>,
    rounds: Option<u32>,
    journal: Journal<Run>,
    /// The runs that the journal began with.
    kept: HashMap<RunKey, Run>,
    /// Whether a solver's first run with each verdict or count of steps on a case keeps its output.
    pub keeps_outputs: bool,
}

impl<'a> Schedule<'a> {
    pub fn new(
        stopwatch: Stopwatch,
        solvers: &'a [Solver],
        rounds: Option<u32>,
        sitting: Sitting,
        journal: Journal<Run>,
    ) -> Result<Self> {
        let entrants = solvers.iter().map(|solver| Entrant::of(solver).map(Rc::new));
        let (entrants, kept) = (entrants.collect::<Result<Vec<_>>>()?, current(&journal.entries));
        for Run { entrant, verdict, .. } in &kept {
            let name = &entrant.name;
            ensure!(
                matches!(verdict, Verdict::NotStarted { .. })
                    || entrants.iter().all(|now| now.name != *name || now.may_be(entrant)),
                "the kept runs of {name:?} are of another build or config, or a file that its command names has changed; write to a new file, and use `gridlock bench compare`"
            );
        }
        let kept = kept.into_iter().map(|run| (run.key(), run.clone())).collect();
        let (is_warm, sitting) = (vec![false; solvers.len()], sitting.into());
        Ok(Self {
            stopwatch,
            solvers,
            entrants,
            is_warm,
            sitting,
            rounds,
            journal,
            kept,
            keeps_outputs: false,
        })
    }

    /// The runs that have not been taken yet, with those that the journal began with.
    pub fn take_runs(&mut self) -> Vec<Run> {
        std::mem::take(&mut self.journal.entries)
    }

    /// Makes the runs of a case that are not kept yet. A solver that fails is done with that case.
    pub fn run(&mut self, case: &NamedCase) -> Result<()> {
        let id = Rc::new(case.id());
        let mut shuffler = Generator::from_seed(u64::from_str_radix(&id.md5[..16], 16)?);
        let (mut standing, mut seen) = (Vec::from_iter(0..self.solvers.len()), HashSet::new());
        let began = Instant::now();
        for round in 0..self.rounds.unwrap_or(*USUAL_ROUNDS.end()) {
            let is_late = began.elapsed() > USUAL_TIME * self.solvers.len() as u32;
            if self.rounds.is_none() && round >= *USUAL_ROUNDS.start() && is_late {
                break;
            }
            let mut waiting = std::mem::take(&mut standing);
            while !waiting.is_empty() {
                let place = waiting.swap_remove(shuffler.below(waiting.len()));
                let kept = self.kept.get(&(self.solvers[place].name.clone(), id.clone(), round));
                let steps = match kept {
                    Some(kept) if !self.stopwatch.limits.may_spare(kept) => kept.verdict.steps(),
                    _ => {
                        let replaces = kept.map(|kept| kept.sitting.name.clone());
                        let mut run = Run { replaces, ..self.make(place, case, &id, round)? };
                        let steps = run.verdict.steps();
                        run.output.take_if(|_| !self.keeps_outputs || !seen.insert((place, steps)));
                        self.journal.append(run).map(|()| steps)?
                    }
                };
                standing.extend(steps.and(Some(place)));
            }
        }
        Ok(())
    }

    /// One run. A solver's first is preceded by one on a case that nobody has seen, to warm it up.
    fn make(&mut self, place: usize, case: &NamedCase, id: &Rc<CaseId>, round: u32) -> Result<Run> {
        if !std::mem::replace(&mut self.is_warm[place], true) {
            let Shape { size, ones } = Shape::of(&case.case.start());
            let throwaway = Case::random(size, ones, fresh_seed()?)?;
            self.time(place, &NamedCase::drawn("throwaway.txt".into(), throwaway))?;
        }
        let Timing { wall, peak, verdict, output } = self.time(place, case)?;
        Ok(Run {
            sitting: self.sitting.clone(),
            place,
            entrant: self.entrants[place].clone(),
            case: id.clone(),
            round,
            replaces: None,
            wall_seconds: wall.as_secs_f64(),
            peak_bytes: peak,
            verdict,
            output: Some(output),
        })
    }

    /// Of several solvers, one that cannot be started fails alone.
    fn time(&self, place: usize, case: &NamedCase) -> Result<Timing> {
        match self.stopwatch.time(&self.solvers[place], case) {
            Err(error) if error.is::<StartError>() && self.solvers.len() > 1 => {
                let (wall, peak, output) = Default::default();
                Ok(Timing {
                    wall,
                    peak,
                    output,
                    verdict: Verdict::NotStarted { detail: error.to_string() },
                })
            }
            timing => timing,
        }
    }
}

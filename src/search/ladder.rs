//! The one ladder of searches, from cheap to dear. An effort says where to stop, and the best plan
//! so far is always kept. So more effort repeats what less would do, and then goes on.
//!
//! `docs/planner.md` has the table of these rungs.

use std::time::Duration;

use gridlock_kernel::board::tile::TILE;
use gridlock_kernel::effort::{ASSUMED_OVERHEAD, Level, SHELL};
use gridlock_kernel::peel::large::opens;

use super::account::{Account, Searched, Shortfall};
use super::best::Best;
use super::near::{self, Seams};
use super::peeler::Peeler;
use super::prover::Prover;
use super::resources::Resources;
use super::scheduler::Steady;
use super::timer::{Deadline, Timer};
use super::undoer::{Openings, try_one_move};
use super::{Effort, LONGEST_TIME, Limit, Monitor, Search, clocks};
use crate::config::{NARROW, Values};
use crate::{Case, Error, ErrorKind, Plan};

/// A nearly open tile takes few depths, and gains more from width than a random one. On scrambles of 3
/// to 7 moves, the score is best at about this many times the usual width.
const NEAR_WIDENING: usize = 6;
/// The width of the beam on seams when the score sets the effort.
const SEAMS_WIDTH: usize = 2;
/// With time to spend, each beam on seams is this many times as wide as the last, up to `WIDEST_SEAMS`.
const SEAMS_GROWTH: usize = 3;
const WIDEST_SEAMS: usize = 1000;
/// The work for each step of planning what the seams leave, for each unit of the width of the beam on
/// seams.
const WORK_AFTER_SEAMS: u64 = 8000;
/// The share of the time that the search for seams leaves to the later rungs. It is larger on a tile,
/// where the peel finds as much as the seams do.
const LEFT_ON_A_TILE: f64 = 0.7;
const LEFT_ON_A_LARGE_BOARD: f64 = 0.2;
/// If the time would pay for this many of the quickest plans, every lock is searched for seams once.
const AMPLE_PLANS: u32 = 1000;
/// A plan that is this many times shorter than the first peel's shows that the lock is a scramble.
const FAR_SHORTER: usize = 3;
/// The time of the first of the short beams. Each next one takes `BEAM_GROWTH` times as long.
const SHORTEST_BEAM: Duration = Duration::from_millis(1);
const BEAM_GROWTH: u32 = 8;
/// The last short beam takes at most the time limit divided by this, which costs the long beam nothing
/// that shows.
const SHORT_BEAM_PARTS: u32 = 32;
/// The share of the time left that a proof gets if it is a few steps away, and then the share that it
/// gets otherwise. Twice the time saves a beam about a third of a step, so the second share costs the
/// long beam about 0.04 steps.
const NEAR_PROOF_SHARE: f64 = 0.5;
const FAR_PROOF_SHARE: f64 = 0.08;

pub fn climb(
    case: &Case,
    search: &Search,
    timer: &Timer,
    monitor: &Monitor,
) -> Result<Plan, Error> {
    let mut ladder = Ladder::new(case, search, timer, monitor);
    let searched = match search.effort {
        Effort::Beam(width) => ladder.as_asked(width, 0, false)?,
        Effort::Restarts { width, count, prove, .. } => ladder.as_asked(width, count, prove)?,
        Effort::Score(overhead) => ladder.by_score(overhead.min(LONGEST_TIME)).searched,
        Effort::Time(time) | Effort::Optimal(time) => {
            let plain = ladder.by_score(ASSUMED_OVERHEAD);
            ladder.in_time(time.min(LONGEST_TIME), &plain)
        }
    };
    ladder.into_plan(&searched)
}

/// What the rungs that read no clock have found out.
struct ByScore {
    searched: Searched,
    /// The steps of the first peel.
    peeled: usize,
    is_near: bool,
}

/// Whether a search for seams gives up when it seems unlikely to finish.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Thrift {
    Thrifty,
    Patient,
}

/// What rung 3 does for one clock. A clock that would do the same as the one before it is skipped.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Undoing {
    /// How seams are searched for, if they are.
    seams: Option<Thrift>,
    /// The effort for what the seams leave.
    level: Level,
}

struct Ladder<'a> {
    case: &'a Case,
    search: &'a Search,
    resources: Resources<'a>,
    best: Best<'a>,
    peeler: Peeler<'a>,
    prover: Prover,
    account: Account,
}

impl<'a> Ladder<'a> {
    fn new(case: &'a Case, search: &'a Search, timer: &'a Timer, monitor: &'a Monitor) -> Self {
        Self {
            case,
            search,
            resources: Resources::new(search, case.size(), timer, monitor),
            best: Best::new(usize::from(case.wrong_cells() > 0), monitor),
            peeler: Peeler::new(
                case,
                search.heuristics.settings(search.effort.base()),
                search.seed,
            ),
            prover: Prover::default(),
            account: Account::default(),
        }
    }

    /// Rungs 1 to 4. They read no clock, so their plan is always the same.
    fn by_score(&mut self, overhead: Duration) -> ByScore {
        let (case, mut clocks) = (self.case, clocks::up_to(overhead));
        self.use_settings(NARROW);

        // Rung 1. The timed program's peel for each clock.
        let mut level = self.peel_for(clocks[0], None);
        let peeled = self.best.steps();
        let mut is_near = near::has_few_wrong_cells(case) || near::is_a_short_plan(case, peeled);
        let is_erratic = is_near
            || near::is_a_shortish_plan(case, peeled)
            || case.boards().iter().all(near::is_patterned);
        if is_erratic {
            self.peel_for(Duration::ZERO, Some(level));
            is_near |= near::is_a_short_plan(case, self.best.steps());
        }
        for &clock in &clocks[1..] {
            level = self.peel_for(clock, Some(level));
        }

        // Rung 2. One move.
        try_one_move(case, &mut self.best);

        // Rung 3. Seams and clusters, since the peel wrecks a lock that is nearly open.
        if is_near {
            clocks.insert(0, Duration::ZERO);
            self.undo_for(&clocks);
        }

        // Rung 4. A proof may save a step, so where one is near it gets half of what a step is worth.
        if self.best.is_near_proof() {
            self.prove((SHELL + overhead) / (2 * self.best.steps().max(1) as u32));
        }
        ByScore {
            searched: Searched::ByScore { level, is_large: case.size() > TILE, overhead },
            peeled,
            is_near,
        }
    }

    /// Rungs 5 to 8, which fill the time.
    fn in_time(&mut self, time: Duration, plain: &ByScore) -> Searched {
        self.use_settings(self.search.effort.base());
        self.peeler.pace_by(plain.peeled);

        // Rung 5. Ever wider searches for seams.
        self.undo_in_time(plain);

        // Rung 6. Short beams give an interrupt a good plan to print, and a proof a bound to aim at.
        let mut short = SHORTEST_BEAM;
        while self.case.size() <= TILE && short <= time / SHORT_BEAM_PARTS && !self.is_over() {
            self.peel_in_time(0, short);
            self.prove(if self.best.is_near_proof() { BEAM_GROWTH * short } else { short });
            short *= BEAM_GROWTH;
        }

        // Rung 7. A proof, with all of the time if one was asked for.
        let share = match self.search.effort {
            Effort::Optimal(_) => 1.0,
            _ if self.best.is_near_proof() => NEAR_PROOF_SHARE,
            _ => FAR_PROOF_SHARE,
        };
        self.prove(self.time_left().mul_f64(share));

        // Rung 8. One beam as wide as the time left allows. If the memory or a small board keeps it
        // narrow, restarts use the rest.
        let mut number = 0;
        while !self.is_over() && self.time_left() > 2 * self.peeler.quickest_plan() {
            self.peel_in_time(number, self.time_left());
            number += 1;
        }
        match self.best.is_proven() {
            true => Searched::UntilProven { widest: self.peeler.widest },
            false => Searched::ToFill { time, widest: self.peeler.widest },
        }
    }

    /// A given width is no rung: it runs that search and nothing else, so that it can be measured.
    fn as_asked(&mut self, width: usize, restarts: u32, prove: bool) -> Result<Searched, Error> {
        self.resources.memory.check_beam(width)?;
        let level = Level::beam(width, &self.peeler.planner.settings);
        self.peeler.at_level(level, &self.resources, &mut self.best);
        self.peeler.restart(level, restarts, &self.resources, &mut self.best);
        if prove {
            try_one_move(self.case, &mut self.best);
            self.prove(self.time_left());
        }
        if self.resources.deadline.is_due() {
            self.account.shortfall = Some(Shortfall::BeamCutShort);
        }
        Ok(Searched::AsAsked { width, restarts })
    }

    /// Replays the best plan, and hands it over with the words for what was searched.
    fn into_plan(mut self, searched: &Searched) -> Result<Plan, Error> {
        self.account.shortfall.take_if(|_| self.best.is_proven());
        let steps = self.best.plan.unwrap_or_default();
        if !opens(self.case.boards(), &steps, self.peeler.planner.backend) {
            let fault = "internal fault: the plan does not open the lock; please report this case";
            return Err(Error::new(ErrorKind::Internal, fault));
        }
        Ok(Plan {
            effort: self.account.in_words(searched, steps.len()),
            steps,
            at_least: self.best.at_least,
            limit: self.account.shortfall.map(Shortfall::limit),
            proof_limit: self.prover.limit.unwrap_or(Limit::Time),
        })
    }
}

/// The parts of the rungs.
impl Ladder<'_> {
    /// Peels as the timed program does on this `clock`, and returns the level. It skips the peel if
    /// that level is the one that has just been `done`.
    fn peel_for(&mut self, clock: Duration, done: Option<Level>) -> Level {
        let level = self.level_for(clock);
        if done != Some(level) {
            self.peeler.at_level(level, &self.resources, &mut self.best);
        }
        level
    }

    /// For each clock, plans what the seams leave, or on a tile the whole lock with a wider beam.
    fn undo_for(&mut self, clocks: &[Duration]) {
        let deadline = self.resources.deadline;
        let (mut openings, mut last) = (Openings::empty(), None::<Undoing>);
        for &clock in clocks {
            let seams = self.seams_for(clock);
            let has_new_seams = seams != last.and_then(|last| last.seams);
            if let Some(thrift) = seams.filter(|_| has_new_seams) {
                let is_thrifty = thrift == Thrift::Thrifty;
                openings = self.openings(Seams {
                    deadline,
                    width: SEAMS_WIDTH,
                    is_thrifty,
                    is_shared: false,
                });
            }
            let mut level = self.level_for(clock);
            if seams.is_none() && !clock.is_zero() {
                level.tile_width *= NEAR_WIDENING;
            }
            let undoing = Undoing { seams, level };
            if last != Some(undoing) {
                self.finish(&openings, level, deadline);
            }
            last = Some(undoing);
        }
    }

    /// How seams are searched for on this clock, if they are.
    fn seams_for(&self, clock: Duration) -> Option<Thrift> {
        let size = self.case.size();
        if clock > 2 * near::longest_search(size) {
            Some(Thrift::Patient)
        } else if size > TILE {
            Some(Thrift::Thrifty)
        } else {
            // On a tile, a wider peel finds more than thrifty seams do, and sooner.
            None
        }
    }

    /// Runs ever wider beams on seams while the lock looks like a scramble. If the time is ample, every
    /// lock gets the first of them, as a scramble may cover the whole board.
    fn undo_in_time(&mut self, plain: &ByScore) {
        let size = self.case.size();
        let left = self.time_left().mul_f64(if size <= TILE {
            LEFT_ON_A_TILE
        } else {
            LEFT_ON_A_LARGE_BOARD
        });
        let deadline = self.resources.deadline.leaving(left);
        let is_ample = self.time_left() > AMPLE_PLANS * self.peeler.quickest_plan();
        let widths = std::iter::successors(Some(1), |width| Some(SEAMS_GROWTH * width));
        for width in widths.take_while(|&width| width <= WIDEST_SEAMS) {
            let is_a_scramble = plain.is_near || FAR_SHORTER * self.best.steps() < plain.peeled;
            let is_first_look = is_ample && width == 1;
            if !(is_a_scramble || is_first_look) || self.best.is_proven() || deadline.is_due() {
                return;
            }
            let openings =
                self.openings(Seams { deadline, width, is_thrifty: false, is_shared: width > 1 });
            let level =
                Level::within(width as u64 * WORK_AFTER_SEAMS, size, &self.peeler.planner.settings);
            self.finish(&openings, level, deadline);
            if let Some(Shortfall::SeamsSkipped { .. }) = self.account.shortfall {
                return;
            }
        }
    }

    fn openings(&mut self, seams: Seams) -> Openings {
        let openings;
        (openings, self.account.shortfall) =
            Openings::by_seams(self.case, seams, &mut self.resources, &self.best);
        openings
    }

    fn finish(&mut self, openings: &Openings, level: Level, deadline: Deadline) {
        let scheduler = Steady { level: self.resources.memory.fit(level), deadline };
        if openings.finish(self.case, &self.peeler.planner, scheduler, &mut self.best) {
            self.account.by_structure = Some(self.best.steps());
        }
    }

    fn peel_in_time(&mut self, number: u32, time: Duration) {
        let shortfall = self.peeler.in_time(number, time, &self.resources, &mut self.best);
        self.account.shortfall = shortfall.or(self.account.shortfall);
    }

    fn prove(&mut self, patience: Duration) {
        self.prover.prove(self.case, patience, &mut self.resources, &mut self.best);
    }

    fn use_settings(&mut self, base: Values) {
        self.peeler.planner.settings = self.search.heuristics.settings(base);
    }

    /// The level that the score chooses on this clock.
    fn level_for(&mut self, clock: Duration) -> Level {
        let wanted = Level::for_score(clock, self.case.size(), &self.peeler.planner.settings);
        let level = self.resources.memory.fit(wanted);
        if level != wanted {
            self.account.shortfall = Some(Shortfall::BeamNarrowed);
        }
        level
    }

    /// Whether there is no point, or no time, to search on.
    fn is_over(&self) -> bool {
        self.best.is_proven() || self.resources.deadline.is_due()
    }

    fn time_left(&self) -> Duration {
        self.resources.deadline.time_left()
    }
}

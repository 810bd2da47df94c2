//! One search in progress, with a method for each kind of rung of the `ladder`.

use std::sync::LazyLock;
use std::time::Duration;

use gridlock_kernel::beam::GROUP;
use gridlock_kernel::board::tile::TILE;
use gridlock_kernel::effort::{LargeEffort, Level};
use gridlock_kernel::lanes::Backend;
use gridlock_kernel::moves::Block;
use gridlock_kernel::peel::large::opens;
use gridlock_kernel::peel::tile::position::Position;
use gridlock_kernel::planner::{Planner, Scheduler};
use gridlock_kernel::settings::Settings;
use gridlock_kernel::step::{End, Step, join};

use super::best::Best;
use super::meet::Meet;
use super::memory::{Memory, is_granted};
use super::near::{self, Seams};
use super::restarts::{ROUND, branch};
use super::scheduler::{Pacing, Steady, Timed};
use super::timer::{Deadline, Timer};
use super::workers::{Pool, map_indices};
use super::{Effort, Limit, Monitor, Search};
use crate::{Case, Error, ErrorKind, Plan};

/// The share of the first peel's steps that a timed search is expected to need.
const SEARCHED_SHARE: f64 = 0.8;

static BACKEND: LazyLock<Backend> = LazyLock::new(Backend::detect);

/// What a search for seams may spend.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Budget {
    /// What it seems likely to repay in the score.
    Thrifty,
    /// Whatever it takes.
    Ample,
    /// The time until the timer shows this.
    Until(Duration),
}

pub struct Climb<'a> {
    pub case: &'a Case,
    pub search: &'a Search,
    pub planner: Planner<Settings>,
    pub deadline: Deadline<'a>,
    pub memory: Memory,
    pub best: Best<'a>,
    /// The widest depth of any beam so far.
    pub widest_used: usize,
    pool: Pool,
    pacing: Pacing,
    /// The first steps that the seams suggest, likeliest first.
    undone: Vec<Vec<Step>>,
    /// The steps of the best plan that seams and clusters have made.
    by_structure: Option<usize>,
    /// The search that was last skipped or cut short, and by what.
    shortfall: Option<(Limit, String)>,
    meet: Option<Meet>,
    proof_limit: Option<Limit>,
}

impl<'a> Climb<'a> {
    pub fn new(case: &'a Case, search: &'a Search, timer: &'a Timer, monitor: &'a Monitor) -> Self {
        // Freeing a beam takes time too, and so do replaying and printing a long plan.
        let size = case.size();
        let held_back = |time: Duration| {
            time / if size > 8 * TILE { 8 } else { 200 }
                + Duration::from_nanos(8 * size.pow(2) as u64)
        };
        let at = search.effort.time_limit().map(|time| time.saturating_sub(held_back(time)));
        Self {
            case,
            search,
            planner: Planner::new(search.heuristics.settings(search.effort.base()), *BACKEND),
            deadline: Deadline { monitor, timer, at },
            memory: Memory::new(size, search.memory),
            best: Best::new(usize::from(case.wrong_cells() > 0), monitor),
            widest_used: 1,
            pool: Pool::new(search.threads),
            pacing: Pacing::default(),
            undone: Vec::new(),
            by_structure: None,
            shortfall: None,
            meet: None,
            proof_limit: None,
        }
    }

    /// Replays the best plan, and hands it over with the words for what was searched.
    pub fn finish(self, mut effort: String) -> Result<Plan, Error> {
        let (limit, shortfall) = self.shortfall.filter(|_| !self.best.is_proven()).unzip();
        if self.by_structure == Some(self.best.steps()) {
            effort.insert_str(0, "seams and clusters, and ");
        }
        effort.extend(shortfall.map(|shortfall| format!("; {shortfall}")));
        let steps = self.best.plan.unwrap_or_default();
        if !opens(self.case.boards(), &join(&steps), self.planner.backend) {
            let fault = "internal fault: the plan does not open the lock; please report this case";
            return Err(Error::new(ErrorKind::Internal, fault));
        }
        let proof_limit = self.proof_limit.unwrap_or(Limit::Time);
        Ok(Plan { steps, at_least: self.best.at_least, effort, limit, proof_limit })
    }

    pub fn fall_short(&mut self, limit: Limit, what: String) {
        self.shortfall = Some((limit, what));
    }

    /// Whether there is no point, or no time, to search on.
    pub fn is_over(&self) -> bool {
        self.best.is_proven() || self.deadline.is_due()
    }

    pub fn time_left(&self) -> Duration {
        self.deadline.time_left()
    }

    /// About what a plan takes at the least effort.
    pub fn quickest_plan(&self) -> Duration {
        let least = Level { large: LargeEffort::LEAST, tile_width: 1 };
        Duration::from_nanos(least.work(self.case.size())).max(self.pacing.least_time)
    }

    fn use_settings_of(&mut self, effort: Effort) {
        self.planner.settings = self.search.heuristics.settings(effort.base());
    }

    /// The level that the score chooses on this clock, whose settings are used from now on.
    pub fn level_for(&mut self, overhead: Duration) -> Level {
        self.use_settings_of(Effort::Score(overhead));
        let wanted = Level::for_score(overhead, self.case.size(), &self.planner.settings);
        let level = self.fitted(wanted);
        if level != wanted {
            self.note_a_full_memory();
        }
        level
    }

    fn note_a_full_memory(&mut self) {
        self.fall_short(Limit::Memory, "the beam was all that the memory holds".to_owned());
    }

    fn fitted(&self, level: Level) -> Level {
        let wanted = level.tile_width.max(level.large.width);
        level.at_most(self.memory.width(wanted, self.memory.left_for(1), 1))
    }

    /// One plan at a fixed effort. Returns its steps.
    pub fn peel(&mut self, level: Level) -> usize {
        let work = Duration::from_nanos(level.work(self.case.size()));
        let shared = if level.tile_width >= 2 * GROUP { work } else { Duration::ZERO };
        let (mut scheduler, began) = (self.steady(level), self.deadline.timer.now());
        let plan = self.pool.run(shared, || self.planner.steps(self.case.boards(), &mut scheduler));
        if level.large == LargeEffort::LEAST && self.case.size() > TILE {
            self.pacing.least_time = self.deadline.timer.now() - began;
        }
        self.widest_used = self.widest_used.max(level.tile_width);
        let steps = plan.len();
        self.best.offer(plan);
        steps
    }

    fn steady(&self, level: Level) -> Steady<'a> {
        Steady { level, deadline: self.deadline }
    }

    pub fn try_one_move(&mut self) {
        if self.best.steps() > 1 && self.best.at_least < 2 {
            match near::one_move(self.case) {
                Some(mv) => self.best.offer(vec![Step::new(End::Start, mv)]),
                None => self.best.raise_bound(2),
            }
        }
    }

    fn deadline_of(&self, budget: Budget) -> Deadline<'a> {
        match budget {
            Budget::Until(at) => Deadline { at: Some(at), ..self.deadline },
            Budget::Thrifty | Budget::Ample => self.deadline,
        }
    }

    /// Finds the first steps that seams suggest, with a beam of this width. Returns whether the
    /// memory held the beam; if not, clusters are still sought.
    pub fn undo_seams(&mut self, width: usize, budget: Budget) -> bool {
        let deadline = self.deadline_of(budget);
        let is_shared = width > 1 && matches!(budget, Budget::Until(_));
        let work = if is_shared { deadline.time_left() } else { Duration::ZERO };
        let threads = self.pool.count_for(work);
        let bytes = near::bytes(self.case, width, threads);
        let fits = bytes <= self.memory.left_for(threads) && is_granted(bytes);
        let name = format!("the search for seams at width {width}");
        self.undone = vec![Vec::new()];
        if !fits {
            let needed = bytes.div_ceil(1 << 20);
            self.fall_short(
                Limit::Memory,
                format!("{name} was skipped, as it may need {needed} MiB"),
            );
            return false;
        }
        if threads == 1 {
            self.memory.used_by_caller = self.memory.used_by_caller.max(bytes);
        }
        let seams = Seams { deadline, width, is_thrifty: budget == Budget::Thrifty };
        let most = self.best.steps().saturating_sub(1);
        let (undone, gave_up) = self.pool.run(work, || seams.undo(self.case, most));
        self.undone = undone;
        let why = if gave_up { "was unlikely to repay its time" } else { "was cut short" };
        self.shortfall =
            (gave_up || deadline.is_due()).then(|| (Limit::Time, format!("{name} {why}")));
        true
    }

    /// Plans what the seams have left, at this level.
    pub fn finish_undone(&mut self, level: Level, budget: Budget) {
        let mut scheduler =
            Steady { level: self.fitted(level), deadline: self.deadline_of(budget) };
        for first in &self.undone {
            let Some(most) = self.best.steps().checked_sub(first.len() + 1) else { continue };
            let rest = near::finish(&self.case.after(first), most, &self.planner, &mut scheduler);
            if let Some(rest) = rest {
                self.best.offer([&first[..], &rest].concat());
                self.by_structure = Some(self.best.steps());
            }
            if scheduler.deadline.is_due() || self.best.is_proven() {
                break;
            }
        }
    }

    /// Readies the rungs that follow the time. The steps of a peel show how hard the case is.
    pub fn start_timing(&mut self, peeled: usize) {
        self.use_settings_of(self.search.effort);
        let [start, target] = self.case.boards();
        let cells = start.wrong_box(target).map_or(1, Block::area);
        self.pacing.steps_a_cell = SEARCHED_SHARE * peeled as f64 / cells as f64;
    }

    /// One plan that takes about this time. Any but number 0 is a restart.
    pub fn peel_in_time(&mut self, number: u32, time: Duration) {
        let at = self.deadline.timer.now() + time.min(self.time_left());
        let threads = self.pool.count_for(time);
        // Workers cannot reuse what the others have freed, so they get half.
        let bytes = self.memory.left_for(threads) / threads.min(2);
        // No width is reached that the time could not pay for. A large board has many depths to fill.
        let depths = if self.case.size() > TILE { 16 } else { 1 };
        let affordable = (time.as_micros() as usize).saturating_mul(threads).div_ceil(depths);
        let (plan, widest, used, pacing) = self.pool.run(time, || {
            let widest = self.memory.width(affordable, bytes, 4);
            let (deadline, size) = (self.deadline_of(Budget::Until(at)), self.case.size());
            let mut timed = Timed::new(deadline, &self.planner.settings, size, widest, self.pacing);
            let plan = match number {
                0 => self.planner.steps(self.case.boards(), &mut timed),
                _ => self.branch(number, &mut timed),
            };
            (plan, widest, timed.widest_used, timed.pacing)
        });
        if used == widest && widest < affordable {
            self.note_a_full_memory();
        }
        (self.widest_used, self.pacing) = (self.widest_used.max(used), pacing);
        self.best.offer(plan);
    }

    fn branch(&self, number: u32, scheduler: &mut dyn Scheduler) -> Vec<Step> {
        let best = self.best.plan.as_deref().unwrap_or_default();
        branch(self.case, best, self.planner, (self.search.seed, number), scheduler)
    }

    /// Restarts 1 to `count`. Those of a round run side by side if the memory holds them.
    pub fn restart(&mut self, level: Level, count: u32) {
        let work = Duration::from_nanos(level.work(self.case.size()).saturating_mul(count.into()));
        let all = level.tile_width * ROUND as usize;
        let is_roomy = count > 0 && self.memory.width(all, self.memory.left_for(1), 1) == all;
        for first in (1..=count).step_by(ROUND as usize) {
            if self.is_over() {
                return;
            }
            let restart = |index: usize| self.branch(first + index as u32, &mut self.steady(level));
            let round = ROUND.min(count - first + 1) as usize;
            let plans = match is_roomy {
                true => self.pool.run(work, || map_indices(round, restart)),
                false => self.pool.run(work, || (0..round).map(restart).collect()),
            };
            plans.into_iter().for_each(|plan| self.best.offer(plan));
        }
    }

    /// Meets in the middle, for as long as each further depth should take at most `patience`.
    pub fn prove(&mut self, patience: Duration) {
        let Some(position) = Position::of(self.case.boards()) else {
            return self.proof_limit = Some(Limit::Size);
        };
        if self.is_over() || self.proof_limit.is_some() {
            return;
        }
        let fresh = || Meet::new(position, self.case.size(), *BACKEND);
        let mut meet = self.meet.take().unwrap_or_else(fresh);
        self.memory.held = 0;
        while !self.is_over() {
            let work = meet.forecast(1);
            // Without a time limit, the plan must not depend on the count of threads.
            let threads = self.deadline.at.map_or(1, |_| self.pool.count_for(work.min(patience)));
            if meet.forecast(threads) > patience {
                break;
            }
            match self.pool.run(work, || meet.deepen(self.memory.limit, self.deadline)) {
                Ok(plan) => plan.into_iter().for_each(|plan| self.best.offer(plan)),
                Err(limit) => return self.proof_limit = Some(limit),
            }
            self.deadline.timer.count(work.as_nanos() as u64);
            self.best.raise_bound(meet.at_least);
        }
        self.memory.held = meet.bytes();
        self.meet = Some(meet);
    }
}

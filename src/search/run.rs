//! One search in progress: the best plan so far, and the tools that may better it.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::Case;
use gridlock_kernel::beam::GROUP;
use gridlock_kernel::board::tile::TILE;
use gridlock_kernel::effort::{self, LargeEffort, Level};
use gridlock_kernel::lanes::Backend;
use gridlock_kernel::moves::Block;
use gridlock_kernel::peel::large::opens;
use gridlock_kernel::peel::tile::position::Position;
use gridlock_kernel::planner::Planner;
use gridlock_kernel::settings::Settings;
use gridlock_kernel::step::{End, Step, join};

use super::meet::{Limit, Meet};
use super::monitor::{Deadline, Monitor};
use super::near::{self, Near};
use super::restarts::{ROUND, branch};
use super::scheduler::{Pace, Steady, Timed};
use super::workers::{Pool, map_indices};
use super::{Search, is_granted};
use crate::{Error, ErrorKind, Plan};

/// The share of the first plan's steps that a timed search is expected to need.
const SEARCHED_SHARE: f64 = 0.7;

static BACKEND: LazyLock<Backend> = LazyLock::new(Backend::detect);

/// What a look for structure may spend.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Budget {
    /// What it seems likely to repay in the score.
    Thrifty,
    /// Whatever it takes.
    Ample,
    Time(Duration),
}

pub struct Run<'a> {
    case: &'a Case,
    pub options: &'a Search,
    pool: Pool,
    pub planner: Planner<Settings>,
    deadline: Deadline<'a>,
    /// The best plan, in the order in which it was planned. `None` before the first.
    steps: Option<Vec<Step>>,
    pub at_least: usize,
    /// What the first plan of a timed search took.
    pub first_time: Duration,
    steps_a_cell: f64,
    /// As the last timed beam found it.
    tile_pace: Pace,
    /// The widest depth of any timed beam so far.
    pub widest_used: usize,
    /// Whether the memory kept a timed beam from growing.
    pub is_capped: bool,
    /// The most memory that a look for structure has used on the calling thread.
    used_by_caller: usize,
    /// The look for structure that made the best plan, if one did.
    structure: Option<&'static str>,
    /// The search that was last skipped or cut short, with the flag that would let it go on.
    pub shortfall: Option<String>,
    meet: Option<Meet>,
    limit: Option<Limit>,
}

impl<'a> Run<'a> {
    pub fn new(case: &'a Case, options: &'a Search, began: Instant, monitor: &'a Monitor) -> Self {
        // Freeing a beam takes time too, and so do replaying and printing a long plan.
        let cells = (case.size() * case.size()) as u32;
        let held_back = |time: Duration| {
            time / if case.size() > 8 * TILE { 8 } else { 200 } + Duration::from_nanos(8) * cells
        };
        let at =
            options.effort.time_limit().map(|time| began + time.saturating_sub(held_back(time)));
        let at_least = usize::from(case.wrong_cells() > 0);
        monitor.begin(at_least);
        Self {
            case,
            options,
            pool: Pool::new(options.threads),
            planner: Planner::new(options.heuristics.settings(options.effort.base()), *BACKEND),
            deadline: Deadline { monitor, at },
            steps: None,
            at_least,
            first_time: Duration::ZERO,
            steps_a_cell: 0.0,
            tile_pace: Pace::GUESS,
            widest_used: 1,
            is_capped: false,
            used_by_caller: 0,
            structure: None,
            shortfall: None,
            meet: None,
            limit: None,
        }
    }

    /// Replays the best plan, and hands it over.
    pub fn finish(self, effort: String) -> Result<Plan, Error> {
        let steps = self.steps.unwrap_or_default();
        let plan = join(&steps);
        if !opens(self.case.boards(), &plan, self.planner.backend) {
            return Err(Error::new(
                ErrorKind::Internal,
                "internal fault: the plan does not open the lock; please report this case",
            ));
        }
        let structure = self.structure.map(|structure| format!("{structure}, and "));
        let shortfall = self.shortfall.filter(|_| steps.len() > self.at_least);
        let shortfall = shortfall.map(|shortfall| format!("; {shortfall}"));
        let effort = structure.unwrap_or_default() + &effort + &shortfall.unwrap_or_default();
        Ok(Plan {
            steps,
            at_least: self.at_least,
            proof_limit: self.limit.unwrap_or(Limit::Time),
            effort,
        })
    }

    pub fn size(&self) -> usize {
        self.case.size()
    }

    /// The steps of the best plan.
    pub fn best(&self) -> usize {
        self.steps.as_ref().map_or(usize::MAX, Vec::len)
    }

    pub fn is_proven(&self) -> bool {
        self.best() == self.at_least
    }

    /// Whether there is no point, or no time, to search on.
    pub fn is_over(&self) -> bool {
        self.is_proven() || self.deadline.is_due()
    }

    pub fn time_left(&self) -> Duration {
        self.deadline.time_left()
    }

    /// A plan as short as the best takes its place, which gives restarts new ground.
    fn offer(&mut self, steps: Option<Vec<Step>>) {
        if let Some(steps) = steps.filter(|steps| steps.len() <= self.best()) {
            self.structure = self.structure.filter(|_| steps.len() == self.best());
            self.deadline.monitor.found(steps.len());
            self.steps = Some(steps);
        }
    }

    fn prove(&mut self, at_least: usize) {
        self.at_least = self.at_least.max(at_least);
        self.deadline.monitor.proved(at_least);
    }

    pub fn try_one_move(&mut self) {
        if self.best() > 1 {
            match near::one_move(self.case) {
                Some(mv) => self.offer(Some(vec![Step::new(End::Start, mv)])),
                None => self.prove(2),
            }
        }
    }

    pub fn is_near(&self) -> bool {
        !self.is_proven() && near::is_near(self.case)
    }

    /// Looks for structure with a beam of this width, for at most this time. Returns whether the
    /// memory held the beam; if not, only what needs none was tried.
    pub fn run_near(&mut self, width: usize, level: Level, budget: Budget) -> bool {
        let time = if let Budget::Time(time) = budget { Some(time) } else { None };
        let at = time.map(|time| Instant::now() + time.min(self.time_left()));
        let work = if width > 1 { time.unwrap_or_default() } else { Duration::ZERO };
        let threads = self.pool.count_for(work);
        let bytes = near::bytes(self.case, width, threads) + self.out_of_reach(threads);
        let fits = bytes <= self.memory_left() && is_granted(bytes);
        if fits && threads == 1 {
            self.used_by_caller = self.used_by_caller.max(bytes);
        }
        let widest = effort::widest(self.size(), self.memory_left() - if fits { bytes } else { 0 });
        let near = Near {
            planner: &self.planner,
            level: level
                .at_most(self.granted(widest.min(level.tile_width.max(level.large.width)), 1)),
            deadline: Deadline { at, ..self.deadline },
            width: if fits { width } else { 0 },
            is_thrifty: budget == Budget::Thrifty,
        };
        let (steps, gave_up) = self.pool.run(work, || near.search(self.case, self.best() - 1));
        let seams = format!("the search for seams at width {width}");
        self.shortfall = match () {
            () if !fits => Some(format!(
                "{seams} was skipped, as it may need {} MiB: raise --memory",
                bytes.div_ceil(1 << 20)
            )),
            () if gave_up => Some(format!("{seams} was unlikely to repay its time: give --time")),
            () => near.deadline.is_due().then(|| format!("{seams} was cut short: raise --time")),
        };
        if steps.is_some() {
            self.offer(steps);
            self.structure = Some(if fits { "seams and clusters" } else { "clusters" });
        }
        fits
    }

    fn memory_left(&self) -> usize {
        self.options.memory.saturating_sub(self.meet.as_ref().map_or(0, Meet::bytes))
    }

    /// What one thread frees, the allocator does not give to another. So workers cannot reuse this.
    fn out_of_reach(&self, threads: usize) -> usize {
        if threads > 1 { self.used_by_caller } else { 0 }
    }

    /// The widest beam that fits `--memory`.
    pub fn widest(&self) -> usize {
        effort::widest(self.size(), self.memory_left())
    }

    /// The width, or as much of it as the system would give memory for, so many times over.
    pub fn granted(&self, width: usize, times: usize) -> usize {
        let bytes = times * effort::bytes_a_width(self.size());
        std::iter::successors(Some(width), |width| Some(width / 2))
            .find(|width| is_granted(width.saturating_mul(bytes)))
            .unwrap_or(0)
            .max(1)
    }

    /// One plan at a fixed effort.
    pub fn run_steady(&mut self, level: Level) {
        let (work, mut scheduler) = (
            Duration::from_nanos(level.work(self.size())),
            Steady { level, deadline: self.deadline },
        );
        let shared = if level.tile_width >= 2 * GROUP { work } else { Duration::ZERO };
        let steps =
            self.pool.run(shared, || self.planner.steps(self.case.boards(), &mut scheduler));
        self.offer(Some(steps));
    }

    /// The quickest plan, which shows a timed search how hard the case is.
    pub fn run_first(&mut self) {
        let began = Instant::now();
        self.run_steady(Level { large: LargeEffort::LEAST, tile_width: 1 });
        self.first_time = began.elapsed();
        let cells = self.case.boards()[0].wrong_box(&self.case.boards()[1]).map_or(1, Block::area);
        self.steps_a_cell = SEARCHED_SHARE * self.best() as f64 / cells as f64;
    }

    /// One plan that takes about this time. Any but number 0 is a restart.
    pub fn run_timed(&mut self, number: u32, time: Duration) {
        let deadline =
            Deadline { at: Some(Instant::now() + time.min(self.time_left())), ..self.deadline };
        let threads = self.pool.count_for(time);
        // Workers cannot reuse what the others have freed, so they get half.
        let memory = self.memory_left().saturating_sub(self.out_of_reach(threads)) / threads.min(2);
        let room = effort::widest(self.size(), memory);
        let (steps, widest_used, tile_pace) = self.pool.run(time, || {
            // No width is reached that the time could not pay for.
            let affordable = (time.as_micros() as usize).saturating_mul(threads);
            let widest = self.granted(room.min(affordable), 4);
            let mut scheduler = Timed::new(
                deadline,
                &self.planner.settings,
                self.size(),
                self.steps_a_cell,
                widest,
                self.tile_pace,
            );
            let steps = match &self.steps {
                Some(best) if number > 0 => branch(
                    self.case,
                    best,
                    self.planner,
                    (self.options.seed, number),
                    &mut scheduler,
                ),
                _ => self.planner.steps(self.case.boards(), &mut scheduler),
            };
            (steps, scheduler.widest_used, scheduler.tile_pace)
        });
        self.is_capped |= widest_used == room;
        (self.widest_used, self.tile_pace) = (self.widest_used.max(widest_used), tile_pace);
        self.offer(Some(steps));
    }

    /// Restarts 1 to `count`. Those of a round run side by side if the memory holds them.
    pub fn run_restarts(&mut self, level: Level, count: u32) {
        let work = Duration::from_nanos(level.work(self.size()).saturating_mul(count.into()));
        let is_roomy = self.granted(self.widest().min(level.tile_width * ROUND as usize), 1)
            >= level.tile_width * ROUND as usize;
        for first in (1..=count).step_by(ROUND as usize) {
            let Some(best) = self.steps.as_ref().filter(|_| !self.is_over()) else { return };
            let restart = |index: usize| {
                let mut scheduler = Steady { level, deadline: self.deadline };
                branch(
                    self.case,
                    best,
                    self.planner,
                    (self.options.seed, first + index as u32),
                    &mut scheduler,
                )
            };
            let round = ROUND.min(count - first + 1) as usize;
            let plans = self.pool.run(work, || {
                if is_roomy {
                    map_indices(round, restart)
                } else {
                    (0..round).map(restart).collect()
                }
            });
            plans.into_iter().for_each(|steps| self.offer(Some(steps)));
        }
    }

    /// Meets in the middle, for as long as each further depth should take at most `patience`.
    pub fn run_proof(&mut self, patience: Duration) {
        let Some(position) = Position::of(self.case.boards()) else {
            return self.limit = Some(Limit::Size);
        };
        if self.is_over() || self.limit.is_some() {
            return;
        }
        let mut meet = self
            .meet
            .take()
            .unwrap_or_else(|| Meet::new(position, self.case.size(), self.planner.backend));
        while !self.is_over() {
            let work = meet.forecast(1);
            // Without a time limit, the plan must not depend on the count of threads.
            let threads = self.deadline.at.map_or(1, |_| self.pool.count_for(work.min(patience)));
            if meet.forecast(threads) > patience {
                break;
            }
            match self.pool.run(work, || meet.deepen(self.options.memory, self.deadline)) {
                Ok(plan) => self.offer(plan),
                Err(limit) => return self.limit = Some(limit),
            }
            self.prove(meet.at_least);
        }
        self.meet = Some(meet);
    }
}

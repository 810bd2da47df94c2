//! One search in progress: the best plan so far, and the tools that may better it.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use gridlock_kernel::case::Case;
use gridlock_kernel::lanes::Backend;
use gridlock_kernel::moves::{Block, Move};
use gridlock_kernel::peel::greedy;
use gridlock_kernel::peel::position::Position;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::beam::{self, Beam};
use super::meet::{Limit, Meet};
use super::monitor::{Monitor, Stop};
use super::node::Engine;
use super::policy::Speed;
use super::workers::{Workers, map_chunks};
use super::{Options, Outcome, shortcut};

/// Back links number the nodes of a depth in 32 bits.
const WIDEST: usize = 1 << 28;
/// Restarts narrower than this run side by side, and wider ones one at a time on all workers.
const NARROW: usize = 64;

pub struct Run<'a> {
    case: &'a Case,
    pub options: &'a Options,
    pub began: Instant,
    pub workers: Workers,
    pub speed: Speed,
    pub plan: Vec<Move>,
    pub at_least: usize,
    /// The widest depth of any beam so far.
    pub widest_used: usize,
    engine: Engine,
    stop: Stop<'a>,
    meet: Option<Meet>,
    limit: Option<Limit>,
}

impl<'a> Run<'a> {
    /// Makes the greedy plan.
    pub fn new(case: &'a Case, options: &'a Options, began: Instant, monitor: &'a Monitor) -> Self {
        let engine = Engine { heuristics: options.heuristics, backend: Backend::detect() };
        let before = Instant::now();
        let plan = greedy::plan(case, &engine.heuristics, engine.backend);
        let greedy_time = before.elapsed().max(Duration::from_micros(1));
        let speed = Speed {
            steps: plan.len(),
            cells: case.start().wrong_box(case.target()).map_or(1, Block::area),
            node_time: (greedy_time / plan.len().max(1) as u32).max(Duration::from_nanos(100)),
        };
        monitor.found(plan.len());
        // Replaying and printing a plan, and freeing a beam, take time too.
        let deadline = options
            .time_limit()
            .map(|time| began + time.saturating_sub(greedy_time / 2 + time / 200));
        Self {
            case,
            options,
            began,
            workers: Workers::new(options.threads),
            speed,
            at_least: plan.len().min(1),
            plan,
            widest_used: 1,
            engine,
            stop: Stop { monitor, deadline },
            meet: None,
            limit: None,
        }
    }

    pub fn finish(self, effort: String) -> Outcome {
        Outcome {
            plan: self.plan,
            at_least: self.at_least,
            limit: self.limit.unwrap_or(Limit::Time),
            effort,
        }
    }

    pub fn is_proven(&self) -> bool {
        self.plan.len() == self.at_least
    }

    /// Whether there is no point, or no time, to search on.
    pub fn is_over(&self) -> bool {
        self.is_proven() || self.stop.is_due()
    }

    pub fn time_left(&self) -> Duration {
        self.stop
            .deadline
            .map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
    }

    fn offer(&mut self, plan: Option<Vec<Move>>) {
        if let Some(plan) = plan.filter(|plan| plan.len() < self.plan.len()) {
            self.stop.monitor.found(plan.len());
            self.plan = plan;
        }
    }

    fn prove(&mut self, at_least: usize) {
        self.at_least = self.at_least.max(at_least);
        self.stop.monitor.proved(at_least);
    }

    pub fn try_one_move(&mut self) {
        if self.plan.len() > 1 {
            match shortcut::one_move(self.case) {
                None if shortcut::is_exhaustive(self.case) => self.prove(2),
                step => self.offer(step.map(|step| vec![step])),
            }
        }
    }

    pub fn beam_bytes(&self, width: usize) -> usize {
        beam::bytes(self.case, &self.engine, width, self.speed.steps)
    }

    /// The widest beam that fits the memory.
    pub fn widest(&self) -> usize {
        let memory = self.options.memory.saturating_sub(self.meet.as_ref().map_or(0, Meet::bytes));
        let bits = (0..WIDEST.ilog2()).rev();
        bits.fold(0, |width, bit| {
            if self.beam_bytes(width | 1 << bit) <= memory { width | 1 << bit } else { width }
        })
        .max(1)
    }

    /// Restart 0 is the plain beam, and every other has a stream of noise of its own.
    fn beam<'b>(
        &'b self,
        width: usize,
        restart: u32,
        stop: Stop<'b>,
        limit: &'b (dyn Fn() -> usize + Sync),
    ) -> Beam<'b> {
        let noise = (restart > 0).then(|| {
            let mut stream = ChaCha8Rng::seed_from_u64(self.options.seed);
            stream.set_stream(restart.into());
            stream
        });
        Beam { engine: &self.engine, width, stop, speed: self.speed, noise, limit }
    }

    /// One beam on all workers. Given a time, it narrows as it must to end by then.
    pub fn run_beam(&mut self, width: usize, restart: u32, time: Option<Duration>) {
        if self.is_over() {
            return;
        }
        let stop = Stop {
            deadline: time
                .map(|time| Instant::now() + time.min(self.time_left()))
                .or(self.stop.deadline),
            ..self.stop
        };
        let work = self.speed.work(width).min(time.unwrap_or(Duration::MAX));
        let limit = || self.plan.len() - 1;
        let mut beam = self.beam(width, restart, stop, &limit);
        beam.speed.node_time /= self.workers.count_for(work).min(2) as u32;
        let (plan, widest) = self.workers.run(work, || beam.plan(self.case));
        self.widest_used = self.widest_used.max(widest);
        self.offer(plan);
    }

    /// Restarts 1 to `count`. The shortest plan wins, and of equal ones the earliest restart's.
    pub fn run_restarts(&mut self, width: usize, count: u32) {
        let work = self.speed.work(width).saturating_mul(count);
        if width >= NARROW
            || self.workers.count_for(work) * self.beam_bytes(width) > self.options.memory
        {
            let mut restarts = 1..=count;
            while let Some(restart) = restarts.next().filter(|_| !self.is_over()) {
                self.run_beam(width, restart, None);
            }
            return;
        }
        let best = Mutex::new((self.plan.len(), 0, None));
        let lock = || best.lock().expect("no worker panics");
        let attempt = |restart: u32| {
            let limit = || {
                let (steps, holder, _) = *lock();
                steps.saturating_sub(usize::from(holder < restart))
            };
            if let (Some(plan), _) = self.beam(width, restart, self.stop, &limit).plan(self.case) {
                let mut best = lock();
                if (plan.len(), restart) < (best.0, best.1) {
                    self.stop.monitor.found(plan.len());
                    *best = (plan.len(), restart, Some(plan));
                }
            }
        };
        self.workers.run(work, || {
            let mut restarts = (1..=count).peekable();
            while restarts.peek().is_some() && !self.stop.is_due() && lock().0 > self.at_least {
                let mut batch: Vec<_> = restarts.by_ref().take(256).collect();
                map_chunks(&mut batch, 1, |_, restart| {
                    (!self.stop.is_due()).then(|| attempt(restart[0]))
                });
            }
        });
        let plan = lock().2.take();
        self.offer(plan);
    }

    /// Meets in the middle, for as long as each further depth should take at most `patience`.
    pub fn run_proof(&mut self, patience: Duration) {
        let Some(position) = Position::of(self.case) else { return self.limit = Some(Limit::Size) };
        if self.is_over() || self.limit.is_some() {
            return;
        }
        let mut meet = self
            .meet
            .take()
            .unwrap_or_else(|| Meet::new(position, self.case.size(), self.engine.backend));
        while !self.is_over() {
            let work = meet.forecast(1);
            if meet.forecast(self.workers.count_for(work.min(patience))) > patience {
                break;
            }
            match self.workers.run(work, || meet.deepen(self.options.memory, self.stop)) {
                Ok(plan) => self.offer(plan),
                Err(limit) => return self.limit = Some(limit),
            }
            self.prove(meet.at_least);
        }
        self.meet = Some(meet);
    }
}

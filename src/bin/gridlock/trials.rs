//! Tries searches on cases in this process, for `eval` and for the tuner.
//!
//! A trial's time is that for which its thread ran, so other work on the machine does not count.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result};
use cpu_time::ThreadTime;
use gridlock::{Case, Monitor, Search};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::measure::figures::{Clock, Sample};
use crate::measure::summary::Summary;

/// How often the caller hears of the progress, and may end the trials.
const GLANCE: Duration = Duration::from_millis(10);

/// A worker takes at most this many heats at once, so that all the workers end at about the same time.
const HEATS_A_TASK: usize = 16;

/// A heat's number, and the outcome of each of its trials.
pub type Tried = (usize, Vec<Sample>);

/// The summary of one setting, whose trial stands at this `place` in each heat.
pub fn summary(tried: &[Tried], place: usize, clock: Clock) -> Summary<usize> {
    Summary::new(tried.iter().map(|(number, trials)| (*number, [trials[place]])), clock)
}

/// Workers that take a heat each, and share the memory.
pub struct Trials {
    pool: ThreadPool,
    memory: usize,
}

impl Trials {
    /// Starts at most `threads` workers, and at most one for each core.
    pub fn new(threads: usize, memory: usize) -> Result<Self> {
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(threads);
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .context("cannot start the workers")?;
        Ok(Self { pool, memory: memory / threads })
    }

    /// Runs heats `0..count`. A *heat* is the trials that are to be compared, each a search on a case.
    /// `is_due` is told how many heats are done, and may cut the rest off at any time.
    pub fn run(
        &self,
        count: usize,
        heat: impl Fn(usize) -> Result<Vec<(Search, Case)>> + Sync,
        is_due: impl Fn(usize) -> bool,
    ) -> Result<Vec<Tried>> {
        let (monitor, done) = (Monitor::default(), AtomicUsize::new(0));
        let run_heat = |number: usize| {
            let heat = heat(number)?;
            let mut trials = vec![Sample::default(); heat.len()];
            // The first trial of a heat is the slowest, so the places take turns at going first.
            for place in (0..heat.len()).map(|offset| (number + offset) % heat.len()) {
                let (search, case) = &heat[place];
                let (search, began) =
                    (search.clone().threads(1).memory(self.memory), ThreadTime::now());
                let plan = search.run_watched(case, &monitor)?;
                let seconds = began.elapsed().as_secs_f64();
                if monitor.is_cancelled() {
                    return Ok(None);
                }
                trials[place] = Sample { steps: case.verify_plan(&plan)?, seconds };
            }
            done.fetch_add(1, Relaxed);
            Ok(Some((number, trials)))
        };
        let (sender, results) = mpsc::channel();
        self.pool.in_place_scope(|scope| {
            scope.spawn(|_| {
                let numbers = (0..count)
                    .into_par_iter()
                    .with_max_len(HEATS_A_TASK)
                    .take_any_while(|_| !monitor.is_cancelled());
                let _ = sender.send(numbers.map(run_heat).filter_map(Result::transpose).collect());
            });
            loop {
                if is_due(done.load(Relaxed)) {
                    monitor.cancel();
                }
                match results.recv_timeout(GLANCE) {
                    Err(RecvTimeoutError::Timeout) => {}
                    result => return result?,
                }
            }
        })
    }
}

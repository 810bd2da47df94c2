//! Tries several searches on the same cases in this process, for `eval` and for the tuner.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use gridlock_core::{Case, Monitor, Search};

use crate::report::figures::Run;

/// How often the caller hears of the progress, and may end the trials.
const GLANCE: Duration = Duration::from_millis(10);

/// A case's number, and each search's trial on it.
pub type Tried = (usize, Vec<Run>);

/// Workers that take a case each, and share the memory.
pub struct Trials {
    pool: ThreadPool,
    memory: usize,
}

impl Trials {
    /// At most so many workers, and at most one a core.
    pub fn new(threads: usize, memory: usize) -> Result<Self> {
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(threads);
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .context("cannot start the workers")?;
        Ok(Self { pool, memory: memory / threads })
    }

    /// Tries every search on cases `0..count`. `is_due` is told how many are done, and may cut the
    /// trials short at any time; cases that were not finished by then are left out.
    pub fn run(
        &self,
        searches: &[Search],
        (count, case): (usize, impl Fn(usize) -> Result<Case> + Sync),
        is_due: impl Fn(usize) -> bool,
    ) -> Result<Vec<Tried>> {
        let searches: Vec<_> =
            searches.iter().map(|search| search.clone().threads(1).memory(self.memory)).collect();
        let (monitor, done) = (Monitor::default(), AtomicUsize::new(0));
        let on_case = |number: usize| {
            let (case, mut trials) = (case(number)?, vec![Run::default(); searches.len()]);
            // The first run on a case is the slowest, so each search is the first on some.
            for index in (0..searches.len()).map(|offset| (number + offset) % searches.len()) {
                let began = Instant::now();
                let plan = searches[index].run_watched(&case, &monitor)?;
                let seconds = began.elapsed().as_secs_f64();
                if monitor.is_cancelled() {
                    return Ok(None);
                }
                trials[index] = Run { steps: case.verify_plan(&plan)?, seconds };
            }
            done.fetch_add(1, Relaxed);
            Ok(Some((number, trials)))
        };
        let (sender, results) = mpsc::channel();
        self.pool.in_place_scope(|scope| {
            scope.spawn(|_| {
                let numbers = (0..count)
                    .into_par_iter()
                    .with_max_len(16)
                    .take_any_while(|_| !monitor.is_cancelled());
                let _ = sender.send(numbers.map(on_case).filter_map(Result::transpose).collect());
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

//! The thread pool, which starts only for work long enough to repay it.

use std::num::NonZero;
use std::sync::OnceLock;
use std::time::Duration;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Shorter work is done before the threads would have paid for their start.
const WORTH_A_POOL: Duration = Duration::from_micros(1500);

pub struct Workers {
    wanted: Option<NonZero<usize>>,
    /// Counting the cores reads several files, so even that waits until it is needed.
    count: OnceLock<usize>,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    /// `None` asks for one worker a core.
    pub fn new(wanted: Option<NonZero<usize>>) -> Self {
        Self { wanted, count: OnceLock::new(), pool: OnceLock::new() }
    }

    /// The threads that would share work which takes one thread this long.
    pub fn count_for(&self, work: Duration) -> usize {
        if work < WORTH_A_POOL {
            return 1;
        }
        *self.count.get_or_init(|| {
            self.wanted
                .or_else(|| std::thread::available_parallelism().ok())
                .map_or(1, NonZero::get)
        })
    }

    /// Runs a task, so that [`map_chunks`] inside it uses the pool if the work is long enough.
    /// If the system refuses the threads, the task runs on this one.
    pub fn run<R: Send>(&self, work: Duration, task: impl FnOnce() -> R + Send) -> R {
        let threads = self.count_for(work);
        let start = || ThreadPoolBuilder::new().num_threads(threads).build().ok();
        match (threads > 1).then(|| self.pool.get_or_init(start)) {
            Some(Some(pool)) => pool.install(task),
            _ => task(),
        }
    }
}

/// Maps chunks of `items`, each with the index of its first, and keeps their order.
/// It is parallel only on a pool's thread, so it never starts rayon's global pool.
pub fn map_chunks<T: Send, R: Send>(
    items: &mut [T],
    size: usize,
    map: impl Fn(usize, &mut [T]) -> R + Sync,
) -> Vec<R> {
    let numbered = |(number, chunk)| map(number * size, chunk);
    if rayon::current_thread_index().is_some() && items.len() > size {
        items.par_chunks_mut(size).with_max_len(1).enumerate().map(numbered).collect()
    } else {
        items.chunks_mut(size).enumerate().map(numbered).collect()
    }
}

//! The thread pool, which starts only for work long enough to repay it.

use std::cell::Cell;
use std::num::NonZero;
use std::sync::OnceLock;
use std::time::Duration;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Work that is shorter than this is done before the threads would have paid for their start.
const WORTH_A_POOL: Duration = Duration::from_micros(1500);

thread_local! {
    /// True if this thread belongs to a search's own pool. A caller's pool is never borrowed.
    static IS_WORKER: Cell<bool> = const { Cell::new(false) };
}

pub struct Pool {
    wanted: Option<NonZero<usize>>,
    /// The count of workers. Counting the cores reads several files, so even that waits until it is
    /// needed.
    count: OnceLock<usize>,
    threads: OnceLock<Option<ThreadPool>>,
}

impl Pool {
    /// There is at most one worker a core, as more would only wait for each other.
    pub fn new(wanted: Option<NonZero<usize>>) -> Self {
        Self { wanted, count: OnceLock::new(), threads: OnceLock::new() }
    }

    /// The threads that would share work which takes one thread this long.
    pub fn count_for(&self, work: Duration) -> usize {
        let wanted = self.wanted.map_or(usize::MAX, NonZero::get);
        if work < WORTH_A_POOL || wanted == 1 {
            return 1;
        }
        *self.count.get_or_init(|| {
            std::thread::available_parallelism().map_or(1, NonZero::get).min(wanted)
        })
    }

    /// Runs a task, so that [`map_indices`] inside it uses the pool if the work is long enough.
    /// If the system refuses the threads, the task runs on this one.
    pub fn run<R: Send>(&self, work: Duration, task: impl FnOnce() -> R + Send) -> R {
        let threads = self.count_for(work);
        let start = || {
            ThreadPoolBuilder::new()
                .num_threads(threads)
                .start_handler(|_| IS_WORKER.set(true))
                .build()
                .ok()
        };
        match (threads > 1).then(|| self.threads.get_or_init(start)) {
            Some(Some(pool)) => pool.install(task),
            _ => task(),
        }
    }
}

/// Maps `0..count`, and keeps the order.
/// It is parallel only on a pool's thread, so it never starts rayon's global pool.
pub fn map_indices<R: Send>(count: usize, map: impl Fn(usize) -> R + Sync) -> Vec<R> {
    if IS_WORKER.get() {
        (0..count).into_par_iter().with_max_len(1).map(&map).collect()
    } else {
        (0..count).map(map).collect()
    }
}

/// Does `work` on each item in place, in parallel where [`map_indices`] would be.
pub fn for_each<T: Send>(items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
    let work = |(index, item)| work(index, item);
    if IS_WORKER.get() {
        items.par_iter_mut().enumerate().with_max_len(1).for_each(work);
    } else {
        items.iter_mut().enumerate().for_each(work);
    }
}

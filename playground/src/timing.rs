//! Times a search on a browser's clock, which may be rounded to a millisecond or more.

/// Gives the time in milliseconds.
pub type Clock = fn() -> f64;

/// A batch of searches is long enough to time once it takes this many milliseconds.
const BATCH: f64 = 20.0;
/// No batch begins after this many milliseconds.
const PATIENCE: f64 = 100.0;

/// The search's result, and the milliseconds that one search takes.
///
/// A short search is repeated in batches. The quickest batch counts, since a browser compiles code
/// properly only after it has run for a while.
pub fn timed<T>(clock: Clock, search: impl Fn() -> T) -> (T, f64) {
    let (began, mut quickest) = (clock(), f64::INFINITY);
    loop {
        let (batch_began, mut searches) = (clock(), 0);
        let (result, taken) = loop {
            let result = std::hint::black_box(search());
            searches += 1;
            let taken = clock() - batch_began;
            if taken >= BATCH {
                break (result, taken);
            }
        };
        quickest = quickest.min(taken / f64::from(searches));
        if clock() - began >= PATIENCE {
            return (result, quickest);
        }
    }
}

//! Runs a closure as a function of its own, whose name says how often it runs. The closure is
//! marked `#[inline(always)]`.

/// Runs code that a 16×16 lock needs.
#[inline(never)]
pub fn hot<R>(body: impl FnOnce() -> R) -> R {
    body()
}

/// Runs code that only a larger board needs.
#[inline(never)]
pub fn warm<R>(body: impl FnOnce() -> R) -> R {
    body()
}

/// Runs the portable back end, which is large and is seldom needed.
#[inline(never)]
pub fn seldom<R>(body: impl FnOnce() -> R) -> R {
    body()
}

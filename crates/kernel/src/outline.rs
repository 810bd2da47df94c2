//! Runs a closure as a function of its own, whose name says how often it runs. The closure is
//! marked `#[inline(always)]`.

/// What a 16×16 lock needs.
#[inline(never)]
pub fn hot<R>(body: impl FnOnce() -> R) -> R {
    body()
}

/// What a larger board adds.
#[inline(never)]
pub fn warm<R>(body: impl FnOnce() -> R) -> R {
    body()
}

/// The portable back end, which is large and seldom runs.
#[inline(never)]
pub fn seldom<R>(body: impl FnOnce() -> R) -> R {
    body()
}

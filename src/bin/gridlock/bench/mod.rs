//! The work of `bench`: each `run` is kept with the `fingerprint` of its entry, so that a bench can be
//! `resume`d, and the `comparison` is made from any list of runs.

pub mod comparison;
pub mod fingerprint;
pub mod resume;
pub mod run;
mod stored;

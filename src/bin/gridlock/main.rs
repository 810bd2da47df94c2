//! The `gridlock` program. Each of its `commands` parses flags, calls the other modules, and prints.

mod bench;
mod cases;
mod commands;
mod contest;
mod eval;
mod flags;
mod hashes;
mod journal;
mod measure;
mod picture;
mod report;
mod run;
mod seal;
mod system;
mod trials;
mod tune;

use std::process::ExitCode;
use std::time::Instant;

use system::{signals, streams};

fn main() -> ExitCode {
    let began = Instant::now();
    signals::install();
    let code = commands::run(began).map_or_else(
        |error| {
            let kind = error.downcast_ref().map(gridlock::Error::kind);
            let is_too_wide = kind == Some(gridlock::ErrorKind::OutOfMemory);
            let remedy =
                if is_too_wide { "; use a narrower --beam, or raise --memory" } else { "" };
            streams::note(format_args!("gridlock: {error:#}{remedy}"));
            2
        },
        |exit| exit as u8,
    );
    signals::die_if_interrupted();
    code.into()
}

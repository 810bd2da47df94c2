//! The `gridlock` program. Each of its `commands` parses flags, calls the other modules, and prints.

mod cases;
mod commands;
mod eval;
mod flags;
mod journal;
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
    signals::interruption().unwrap_or(code).into()
}

#[cfg(unix)]
ctor::declarative::ctor! {
    /// Before `main`, Rust's runtime puts a writable `/dev/null` in the place of a closed standard
    /// stream, and a plan would vanish without a word. One that is read-only makes the write fail.
    #[ctor]
    fn keep_closed_streams_unwritable() {
        use std::os::fd::AsRawFd;
        while let Some(stand_in) = std::fs::File::open("/dev/null").ok().filter(|file| file.as_raw_fd() <= 2) {
            std::mem::forget(stand_in);
        }
    }
}

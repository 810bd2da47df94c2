//! The `gridlock` program. Each of its `commands` parses flags, calls the other modules, and prints.
#![cfg_attr(all(unix, not(test)), no_main)]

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

#[cfg(unix)]
system::start::c_main!(commands::run);

#[cfg(not(unix))]
fn main() -> std::process::ExitCode {
    commands::run(&Vec::from_iter(std::env::args_os())).into()
}

//! `gridlock-judge [--overhead D] [CASE]`: the program that a judge times. It prints a plan and nothing else.
//!
//! Start-up is most of its time, so on x86-64 and aarch64 Linux it does without a C library. Its
//! settings are compiled in from `judge.toml`.
#![cfg_attr(freestanding, no_std, no_main)]

extern crate alloc;

mod arguments;
mod duration;
mod printer;
#[cfg_attr(not(freestanding), path = "hosted.rs")]
mod system;

use core::borrow::Borrow;
use core::fmt;

use gridlock_kernel::effort::Level;
use gridlock_kernel::lanes::Backend;
use gridlock_kernel::planner::Planner;
use gridlock_kernel::read::{MAX_INPUT, read_case};
use gridlock_kernel::settings::Settings;

use arguments::{Arguments, Stop};
use printer::Printer;

/// The settings as a type, so that the planner is compiled for them.
#[derive(Clone, Copy)]
struct Narrow;

impl Borrow<Settings> for Narrow {
    fn borrow(&self) -> &Settings {
        &const { Settings::from_values(include!(concat!(env!("OUT_DIR"), "/narrow.rs"))) }
    }
}

#[cfg(not(freestanding))]
fn main() -> std::process::ExitCode {
    run(std::env::args_os().skip(1)).into()
}

/// Returns the exit code.
#[inline(always)]
fn run(words: impl Iterator<Item = system::Argument>) -> u8 {
    let Arguments { overhead, file } = match Arguments::parse(words) {
        Ok(arguments) => arguments,
        Err(Stop::Answer(text)) => return system::print(text.as_bytes()).map_or(2, |()| 0),
        Err(Stop::Refusal(cause)) => return refuse(format_args!("{cause}")),
    };
    let text = match system::read(file.as_ref()) {
        Ok(text) => text,
        Err(error) => {
            let name = file.as_ref().map_or(&b"standard input"[..], system::bytes);
            return refuse(format_args!("cannot read {}: {error}", name.escape_ascii()));
        }
    };
    let boards = match read_case(&text) {
        Ok((boards, _)) => boards,
        Err(error) => return refuse(format_args!("{error}")),
    };
    // The planner reuses the text's memory, and so stays within the first arena.
    drop(text);
    let mut level = Level::for_score(overhead, boards[0].size(), Narrow.borrow());
    let mut printer = Printer::new(boards[0].size());
    Planner::new(Narrow, Backend::detect()).plan(&boards, &mut level, &mut printer);
    match printer.finish() {
        Ok(()) => 0,
        Err(error) => refuse(format_args!("cannot write the plan: {error}")),
    }
}

#[cold]
#[inline(never)]
fn refuse(cause: fmt::Arguments) -> u8 {
    system::complain(&alloc::format!("gridlock-judge: {cause}\n"));
    2
}

//! The commands, each in a file of its own.

mod answer;
mod bench;
mod check;
mod chessboard;
mod eval;
mod generate;
mod manual;
mod replay;
mod report;
mod score;
mod seal;
mod solve;
mod sudoku;
mod tune;
mod verify;

use std::ffi::OsString;
use std::time::Instant;

use clap::Parser;

use crate::system::plans::MalformedPlan;
use crate::system::{signals, streams};

/// Opens binary-grid locks in few steps and little time.
#[derive(Parser)]
#[command(
    name = "gridlock",
    version,
    after_help = "Example:\n  gridlock gen --seed 1 | gridlock solve\n\n\
                  Exit codes: 0 an answer, 1 a check said no, 2 bad input or a failed read or write, 130 interrupted (143 by SIGTERM, 129 by SIGHUP)."
)]
enum Command {
    Solve(solve::Solve),
    Verify(verify::Verify),
    Gen(generate::Generate),
    Replay(replay::Replay),
    Score(score::Score),
    Bench(bench::Bench),
    Eval(eval::Eval),
    Tune(tune::Tune),
    Check(check::Check),
    Seal(seal::Seal),
    Sudoku(sudoku::Sudoku),
    Chessboard(chessboard::Chessboard),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// How a command ends when its input was good.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Answered = 0,
    SaidNo = 1,
}

type Ending = anyhow::Result<Exit>;

/// The exit code of bad input, and of a read or a write that failed.
const REFUSED: u8 = 2;

/// Runs the command that the process's arguments name, and gives its exit code.
pub fn run(arguments: &[OsString]) -> u8 {
    let began = Instant::now();
    signals::install();
    let ending = match solve::Solve::parse_quickly(arguments) {
        Some(command) => command.run(began),
        None => dispatch(arguments, began),
    };
    let code = ending.map_or_else(|error| refuse(&error), |exit| exit as u8);
    signals::die_if_interrupted();
    code
}

fn refuse(error: &anyhow::Error) -> u8 {
    let kind = error.downcast_ref().map(gridlock::Error::kind);
    let is_too_wide = kind == Some(gridlock::ErrorKind::OutOfMemory);
    let remedy = if is_too_wide { "; use a narrower --beam, or raise --memory" } else { "" };
    streams::note(format_args!("gridlock: {error:#}{remedy}"));
    if error.is::<MalformedPlan>() { Exit::SaidNo as u8 } else { REFUSED }
}

// This is kept out of line, since its large frame would cost a plain `solve` page faults.
#[inline(never)]
fn dispatch(arguments: &[OsString], began: Instant) -> Ending {
    match Command::parse_from(arguments) {
        Command::Solve(command) => command.run(began),
        Command::Verify(command) => command.run(),
        Command::Gen(command) => command.run(),
        Command::Replay(command) => command.run(),
        Command::Score(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Eval(command) => command.run(),
        Command::Tune(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Seal(command) => command.run(),
        Command::Sudoku(command) => command.run(),
        Command::Chessboard(command) => command.run(),
        Command::Completions(command) => command.run(),
        Command::Man(command) => command.run(),
    }
}

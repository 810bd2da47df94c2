//! One file a command.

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

use std::time::Instant;

use clap::Parser;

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

/// Runs the command that the arguments name.
pub fn run(began: Instant) -> Ending {
    match solve::Solve::parse_quickly().map_or_else(Command::parse, Command::Solve) {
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

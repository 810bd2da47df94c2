//! The `gridlock` command: one file a subcommand.

mod bench;
mod check;
mod chessboard;
mod files;
mod flags;
mod generate;
mod manual;
mod progress;
mod replay;
mod report;
mod score;
mod seal;
mod solve;
mod sudoku;
mod tune;
mod verify;

use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;

use crate::contest::bench::BenchError;
use crate::contest::solver::RunError;

/// Opens binary-grid locks in few steps and little time.
#[derive(Parser)]
#[command(
    name = "gridlock",
    version,
    after_help = "Example:\n  gridlock gen --seed 1 | gridlock solve\n\n\
                  Exit codes: 0 an answer, 1 a check said no, 2 bad input or a failed read or write, 130 interrupted."
)]
enum Command {
    Solve(solve::Solve),
    Verify(verify::Verify),
    Gen(generate::Generate),
    Replay(replay::Replay),
    Score(score::Score),
    Bench(bench::Bench),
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
enum Exit {
    Answered = 0,
    SaidNo = 1,
    Interrupted = 130,
}

type Ending = anyhow::Result<Exit>;

/// Runs the command that the arguments name.
pub fn main() -> ExitCode {
    let began = Instant::now();
    let ending = match solve::Solve::parse_quickly().map_or_else(Command::parse, Command::Solve) {
        Command::Solve(command) => command.run(began),
        Command::Verify(command) => command.run(),
        Command::Gen(command) => command.run(),
        Command::Replay(command) => command.run(),
        Command::Score(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Tune(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Seal(command) => command.run(),
        Command::Sudoku(command) => command.run(),
        Command::Chessboard(command) => command.run(),
        Command::Completions(command) => command.run(),
        Command::Man(command) => command.run(),
    };
    ExitCode::from(match ending {
        Ok(exit) => exit as u8,
        Err(error) => {
            files::note(format_args!("gridlock: {error:#}"));
            let interrupted = matches!(error.downcast_ref(), Some(RunError::Interrupted))
                || matches!(error.downcast_ref(), Some(BenchError::Run(RunError::Interrupted)));
            if interrupted { Exit::Interrupted as u8 } else { 2 }
        }
    })
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn every_help_has_an_example() {
        fn check(command: &clap::Command) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(
                help.starts_with("Example") && help.contains("gridlock "),
                "{}",
                command.get_name()
            );
            command.get_subcommands().for_each(check);
        }
        check(&super::Command::command());
        super::Command::command().debug_assert();
    }
}

//! The playground's module: the real reader, planner, referee and exact solvers behind one function.
//!
//! The page sends a [`Request`] as JSON, and gets JSON back. `page/types.d.ts` has the types of both.

#[cfg(target_arch = "wasm32")]
mod exports;
mod lock;
mod puzzles;
pub mod timing;

use gridlock::Error;
use serde::Deserialize;
use serde_json::{Value, json};

use puzzles::Puzzle;
use timing::Clock;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    /// Plans a lock with a beam of this width, or without one as the timed program does.
    Plan {
        case: String,
        width: Option<usize>,
        timed: bool,
    },
    /// Has the referee judge anyone's plan.
    Check {
        case: String,
        plan: String,
    },
    /// Draws a case as `gridlock gen` does. The seed is text, as JavaScript's numbers lack 64 bits.
    DrawCase {
        size: usize,
        family: String,
        seed: String,
    },
    /// Solves a sudoku or a chessboard, and checks an answer to it unless that is blank.
    Solve {
        puzzle: Puzzle,
        board: String,
        boxes: Option<(usize, usize)>,
        answer: String,
    },
    DrawBoard {
        puzzle: Puzzle,
        size: usize,
        seed: String,
    },
}

/// The reply to a request. A refusal has `gridlock`'s own message, and its place if it has one.
pub fn reply(request: &[u8], clock: Clock) -> Value {
    let reply = match serde_json::from_slice(request) {
        Ok(Request::Plan { case, width, timed }) => {
            lock::plan(&case, width, timed.then_some(clock))
        }
        Ok(Request::Check { case, plan }) => lock::check(&case, &plan),
        Ok(Request::DrawCase { size, family, seed }) => lock::draw(size, &family, &seed),
        Ok(Request::Solve { puzzle, board, boxes, answer }) => puzzle.solve(&board, boxes, &answer),
        Ok(Request::DrawBoard { puzzle, size, seed }) => puzzle.draw(size, &seed),
        Err(cause) => Err(bad_setting(cause)),
    };
    reply.unwrap_or_else(|error| json!({ "refusal": fault(&error) }))
}

fn fault(error: &Error) -> Value {
    json!({ "message": error.message(), "line": error.line(), "column": error.column() })
}

fn bad_setting(cause: impl std::fmt::Display) -> Error {
    Error::new(gridlock::ErrorKind::BadSetting, cause)
}

fn seed(text: &str) -> Result<u64, Error> {
    text.trim()
        .parse()
        .map_err(|_| bad_setting(format!("a seed is a whole number from 0 to {}", u64::MAX)))
}

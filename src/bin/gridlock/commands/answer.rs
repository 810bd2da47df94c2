//! The verdict of `sudoku --check` and `chessboard --check`.

use gridlock::Error;
use gridlock::exact::right_in_words;

use super::{Ending, Exit};
use crate::flags::answer::AnswerFlags;
use crate::system::streams::{note, print};

/// `checked` has the fewest moves if the answer is right, and `noun` names one of those moves.
pub fn verdict(flags: &AnswerFlags, checked: Result<Option<usize>, Error>, noun: &str) -> Ending {
    match checked {
        Ok(_) if flags.quiet => {}
        Ok(fewest) => print(right_in_words(fewest, noun) + "\n")?,
        Err(fault) => {
            note(format_args!("gridlock: wrong: {fault}"));
            return Ok(Exit::SaidNo);
        }
    }
    Ok(Exit::Answered)
}

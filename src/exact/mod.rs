//! Checks anyone's answer to a sudoku or a chessboard, and draws boards to try a solver on.

mod answer;
pub mod draw;

use gridlock_kernel::exact::chessboard::check_swaps;
use gridlock_kernel::exact::sudoku::{BoxShape, check_toggles, mended};
use gridlock_kernel::text::counted;

use crate::{Board, Error, ErrorKind, Swap};
use answer::{Answer, Toggle};

/// Checks an answer to a binary sudoku, and gives the fewest toggles if it is right. `boxes` is as in
/// [`Board::sudoku`].
///
/// The answer is a count alone, or a count with its moves, as `gridlock sudoku` prints them in text
/// or in JSON. Any witness of the fewest toggles is right. A wrong one is an [`ErrorKind::WrongAnswer`].
///
/// ```
/// let board = gridlock::Board::read("0000\n0010\n0000\n0000")?;
/// assert_eq!(gridlock::check_sudoku(&board, None, "1\ntoggle 1 2")?, 1);
/// let wrong = gridlock::check_sudoku(&board, None, "1\ntoggle 1 3").unwrap_err();
/// assert_eq!(wrong.to_string(), "the moves leave column 2 odd");
/// # Ok::<(), gridlock::Error>(())
/// ```
pub fn check_sudoku(
    board: &Board,
    boxes: Option<(usize, usize)>,
    answer: impl AsRef<[u8]>,
) -> Result<usize, Error> {
    let (shape, fewest) = (BoxShape::of(board.size(), boxes)?, board.sudoku(boxes)?.len());
    let answer = Answer::<Toggle>::read(answer.as_ref(), board.size())?;
    judge(&answer, Ok(fewest), |cells| {
        check_toggles(board, shape, cells)?;
        let rows = mended(board, cells).to_string();
        let is_true = answer.board.is_empty() || answer.board.iter().eq(rows.lines());
        is_true
            .then_some(())
            .ok_or("the board after the moves is not the one that they make".into())
    })?;
    Ok(fewest)
}

/// Checks an answer to a chessboard, as [`check_sudoku`] does. If it is right, this gives the fewest
/// swaps, or `None` for a board that cannot be solved, whose answer is -1.
///
/// ```
/// let board = gridlock::Board::read("110\n001\n001")?;
/// assert_eq!(gridlock::check_chessboard(&board, "2")?, Some(2));
/// assert!(gridlock::check_chessboard(&board, "-1").is_err());
/// # Ok::<(), gridlock::Error>(())
/// ```
pub fn check_chessboard(board: &Board, answer: impl AsRef<[u8]>) -> Result<Option<usize>, Error> {
    let fewest = board.chessboard().map(|swaps| swaps.len());
    let answer = Answer::<Swap>::read(answer.as_ref(), board.size())?;
    judge(&answer, fewest.as_ref().copied(), |swaps| check_swaps(board, swaps))?;
    Ok(fewest.ok())
}

/// The verdict on a right answer. `noun` names a move of its puzzle.
pub fn right_in_words(fewest: Option<usize>, noun: &str) -> String {
    match fewest {
        Some(fewest) => format!("right: the fewest is {}", counted(fewest, noun)),
        None => "right: the board cannot be solved".to_owned(),
    }
}

/// A sudoku's answer as text: the count, the moves, and the board that they make.
pub fn sudoku_in_text(board: &Board, cells: &[Toggle]) -> String {
    let moves =
        String::from_iter(cells.iter().map(|(row, column)| format!("toggle {row} {column}\n")));
    format!("{}\n{moves}\n{}", cells.len(), mended(board, cells))
}

/// A chessboard's answer as text: the count and the moves, or -1 and the reason.
pub fn chessboard_in_text(answer: &Result<Vec<Swap>, Error>) -> String {
    let line = |(kind, first, second)| format!("swap {kind}s {first} {second}\n");
    match answer {
        Ok(swaps) => format!(
            "{}\n{}",
            swaps.len(),
            String::from_iter(swaps.iter().map(swap_parts).map(line))
        ),
        Err(reason) => format!("-1\n{reason}\n"),
    }
}

/// A swap as JSON has it: `row` or `column`, and the two lines.
pub fn swap_parts(&swap: &Swap) -> (&'static str, usize, usize) {
    match swap {
        Swap::Rows(first, second) => ("row", first, second),
        Swap::Columns(first, second) => ("column", first, second),
    }
}

/// Holds an answer to `fewest`, which is the right count or the reason that there is none, and then
/// checks its moves.
fn judge<M>(
    answer: &Answer<M>,
    fewest: Result<usize, &Error>,
    check_moves: impl Fn(&[M]) -> Result<(), String>,
) -> Result<(), Error> {
    let (count, fewest) = match (answer.count, fewest) {
        (Some(count), Ok(fewest)) => (count, fewest),
        (None, Err(_)) => return Ok(()),
        (None, Ok(fewest)) => {
            return Err(wrong(format!(
                "the answer is -1, but the board can be solved; the fewest is {fewest}"
            )));
        }
        (Some(_), Err(reason)) => {
            return Err(wrong(format!(
                "the answer is a count, but the board cannot be solved, so it is -1: {reason}"
            )));
        }
    };
    let mut faults = Vec::new();
    if count != fewest {
        let side = if count < fewest { "low" } else { "high" };
        faults.push(format!("the count is too {side}; the fewest is {fewest}"));
    }
    if let Some(moves) = &answer.moves {
        if moves.len() != count {
            faults.push(format!(
                "the count is {count}, but the answer has {}",
                counted(moves.len(), "move")
            ));
        }
        faults.extend(check_moves(moves).err());
    }
    if faults.is_empty() { Ok(()) } else { Err(wrong(faults.join("; "))) }
}

fn wrong(cause: String) -> Error {
    Error::new(ErrorKind::WrongAnswer, cause)
}

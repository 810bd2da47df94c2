//! The page's jobs on a sudoku or a chessboard.

use gridlock::exact::{chessboard_in_text, draw, right_in_words, sudoku_in_text, swap_parts};
use gridlock::playback::{PAGE, digits};
use gridlock::{Board, Error, check_chessboard, check_sudoku};
use gridlock_kernel::checked::checked_size;
use gridlock_kernel::exact::chessboard::swapped;
use gridlock_kernel::exact::sudoku::{BoxShape, mended};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{fault, seed};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Puzzle {
    Sudoku,
    Chessboard,
}

impl Puzzle {
    /// Our answer, and the verdict on `theirs` unless that is blank.
    pub fn solve(
        self,
        text: &str,
        boxes: Option<(usize, usize)>,
        theirs: &str,
    ) -> Result<Value, Error> {
        let board = Board::read(text)?;
        let shown = |board: &Board| json!((board.size() <= PAGE.size).then(|| digits(board)));
        let mut reply = match self {
            Self::Sudoku => {
                let (shape, cells) = (BoxShape::of(board.size(), boxes)?, board.sudoku(boxes)?);
                json!({
                    "count": cells.len(), "answer": sudoku_in_text(&board, &cells),
                    "after": shown(&mended(&board, &cells)),
                    "toggles": cells, "boxes": [shape.height, shape.width],
                })
            }
            Self::Chessboard => {
                let answer = board.chessboard();
                let mut reply = match &answer {
                    Ok(swaps) => json!({
                        "count": swaps.len(), "after": shown(&swapped(&board, swaps)),
                        "swaps": Vec::from_iter(swaps.iter().map(swap_parts)),
                    }),
                    Err(reason) => json!({ "reason": reason.to_string() }),
                };
                reply["answer"] = chessboard_in_text(&answer).into();
                reply
            }
        };
        reply["size"] = board.size().into();
        reply["board"] = shown(&board);
        if !theirs.trim().is_empty() {
            match self.check(&board, boxes, theirs) {
                Ok(words) => reply["praise"] = words.into(),
                Err(error) => reply["fault"] = fault(&error),
            }
        }
        Ok(reply)
    }

    /// The verdict in words, if the answer is right.
    fn check(
        self,
        board: &Board,
        boxes: Option<(usize, usize)>,
        answer: &str,
    ) -> Result<String, Error> {
        Ok(match self {
            Self::Sudoku => right_in_words(Some(check_sudoku(board, boxes, answer)?), "toggle"),
            Self::Chessboard => right_in_words(check_chessboard(board, answer)?, "swap"),
        })
    }

    pub fn draw(self, size: usize, seed_text: &str) -> Result<Value, Error> {
        let (size, seed) = (checked_size(size)?, seed(seed_text)?);
        let board = match self {
            Self::Sudoku => draw::sudoku(size, seed),
            Self::Chessboard => draw::chessboard(size, seed),
        };
        Ok(json!({ "text": board.to_string() }))
    }
}

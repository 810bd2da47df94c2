use std::path::PathBuf;

use gridlock::check_sudoku;
use gridlock::exact::sudoku_in_text;
use gridlock_kernel::exact::sudoku::mended;
use serde_json::json;

use super::answer::verdict;
use super::{Ending, Exit};
use crate::flags::answer::AnswerFlags;
use crate::flags::{box_shape, check_boxes};
use crate::system::files;
use crate::system::streams::print;

/// The fewest toggles that make every row, column and box even
///
/// The count comes first, then each cell as `toggle ROW COLUMN` from 0, then the mended board.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock sudoku board.txt\n  gridlock sudoku six.txt --box 2x3 --json\n  ./mine < board.txt | gridlock sudoku board.txt --check -"
)]
pub struct Sudoku {
    /// The board; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The rows and columns of a box [default: square, as 3x3 for 9x9]
    #[arg(long = "box", value_name = "RxC", value_parser = box_shape)]
    shape: Option<(usize, usize)>,
    #[command(flatten)]
    answer: AnswerFlags,
}

impl Sudoku {
    pub fn run(self) -> Ending {
        let (theirs, board) = (self.answer.to_check(&self.file)?, files::read_board(&self.file)?);
        check_boxes(board.size(), self.shape)?;
        if let Some(theirs) = theirs {
            return verdict(
                &self.answer,
                check_sudoku(&board, self.shape, theirs).map(Some),
                "toggle",
            );
        }
        let cells = board.sudoku(self.shape)?;
        print(if self.answer.json {
            let mended = mended(&board, &cells).to_string();
            let rows = Vec::from_iter(mended.lines());
            format!(
                "{}\n",
                json!({ "version": 1, "toggles": cells.len(), "cells": cells, "board": rows })
            )
        } else if self.answer.quiet {
            format!("{}\n", cells.len())
        } else {
            sudoku_in_text(&board, &cells)
        })?;
        Ok(Exit::Answered)
    }
}

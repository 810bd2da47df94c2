use std::path::PathBuf;

use gridlock_kernel::exact::sudoku::mended;
use serde_json::json;

use super::{Ending, Exit};
use crate::flags::positive;
use crate::system::files;
use crate::system::streams::print;

/// The fewest toggles that make every row, column and box even
///
/// The count comes first, then each cell as ROW COLUMN from 0, then the mended board.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock sudoku board.txt\n  gridlock sudoku six.txt --box 2x3 --json"
)]
pub struct Sudoku {
    /// The board; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The rows and columns of a box [default: square, as 3x3 for 9x9]
    #[arg(long = "box", value_name = "RxC", value_parser = box_shape)]
    shape: Option<(usize, usize)>,
    /// Print only the count
    #[arg(long)]
    quiet: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn box_shape(text: &str) -> Result<(usize, usize), String> {
    let (height, width) =
        text.split_once(['x', 'X', '×']).ok_or("give rows and columns, such as 2x3")?;
    Ok((positive(height)?, positive(width)?))
}

impl Sudoku {
    pub fn run(self) -> Ending {
        let board = files::read_board(&self.file)?;
        let cells = board.sudoku(self.shape).map_err(|error| anyhow::anyhow!("{error} (--box)"))?;
        let mended = || mended(&board, &cells).to_string();
        print(if self.json {
            format!(
                "{}\n",
                json!({ "version": 1, "toggles": cells.len(), "cells": cells, "board": mended().lines().collect::<Vec<_>>() })
            )
        } else if self.quiet {
            format!("{}\n", cells.len())
        } else {
            let toggles: String =
                cells.iter().map(|(row, column)| format!("toggle {row} {column}\n")).collect();
            format!("{}\n{toggles}\n{}", cells.len(), mended())
        })?;
        Ok(Exit::Answered)
    }
}

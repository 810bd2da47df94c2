//! The flags that say what `sudoku` and `chessboard` print, or whose answer they check.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::system::files;

#[derive(clap::Args)]
pub struct AnswerFlags {
    /// Print only the count
    #[arg(long)]
    pub quiet: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Check this answer in place of giving one: a count, or a file with a count and perhaps its moves; `-` is standard input
    #[arg(long, value_name = "ANSWER", conflicts_with = "json", allow_negative_numbers = true)]
    pub check: Option<PathBuf>,
}

impl AnswerFlags {
    /// The answer that is to be checked against the board in this file, if there is one.
    pub fn to_check(&self, board: &Path) -> Result<Option<Vec<u8>>> {
        let Some(given) = &self.check else { return Ok(None) };
        ensure!(
            !files::is_stdin(given) || !files::is_stdin(board),
            "the board and the answer cannot both come from standard input; name a file for one"
        );
        match given.to_str().filter(|text| text.parse::<i64>().is_ok() && !given.exists()) {
            Some(count) => Ok(Some(count.into())),
            None => files::read(given, "an answer").map(Some),
        }
    }
}

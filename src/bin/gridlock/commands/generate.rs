use std::path::PathBuf;

use anyhow::{Result, ensure};
use gridlock::exact::draw;
use gridlock::{Board, Case, Seed};
use gridlock_kernel::checked::checked_size;

use super::{Ending, Exit};
use crate::cases::{Target, fresh_seed};
use crate::flags::{RecipeFlags, box_shape, check_boxes};
use crate::system::output::Output;
use crate::system::streams::print;

/// Print a random case; the default shape is a stand-in for the judge's
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock gen --family designed --seed 1 > case.txt\n  gridlock gen --size 8 --scramble 3 --plan scramble.txt\n  gridlock gen --puzzle chessboard --size 5"
)]
pub struct Generate {
    #[command(flatten)]
    recipe: RecipeFlags,
    /// A seed gives the same case in every release [default: the system's entropy]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Write the moves of --scramble to this file, as a plan that opens the lock
    #[arg(long, value_name = "FILE", requires = "scramble")]
    plan: Option<PathBuf>,
    /// Print one board for this puzzle, 9x9 or 8x8 unless --size is given; about half of the chessboards can be solved
    #[arg(long, value_enum, conflicts_with_all = ["ones", "family", "target", "scramble", "plan"])]
    puzzle: Option<Puzzle>,
    /// The rows and columns of a sudoku's box, whose product is the size unless --size is given
    #[arg(long = "box", value_name = "RxC", value_parser = box_shape)]
    boxes: Option<(usize, usize)>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Puzzle {
    Sudoku,
    Chessboard,
}

impl Generate {
    pub fn run(self) -> Ending {
        let seed = self.seed.map_or_else(fresh_seed, |seed| Ok(seed.into()))?;
        ensure!(
            self.boxes.is_none() || self.puzzle == Some(Puzzle::Sudoku),
            "--box is for --puzzle sudoku"
        );
        if let Some(puzzle) = self.puzzle {
            return print(self.board(puzzle, seed)?.to_string()).map(|()| Exit::Answered);
        }
        let (recipe, inputs) = (self.recipe.recipe()?, &self.recipe.target);
        let output = Output::beside_stdout(self.plan.as_deref(), inputs)?;
        if let (Some(output), Target::Scrambled(moves)) = (output, &recipe.target) {
            let (_, plan) =
                Case::scrambled(recipe.shape.size, recipe.shape.ones, *moves as usize, seed)?;
            output.write(plan.to_string())?;
        }
        let case = recipe.draw(seed)?;
        print(case.to_string())?;
        Ok(Exit::Answered)
    }

    fn board(&self, puzzle: Puzzle, seed: Seed) -> Result<Board> {
        let size = self.recipe.size.map(usize::from);
        if puzzle == Puzzle::Chessboard {
            return Ok(draw::chessboard(size.unwrap_or(draw::CHESSBOARD_SIZE), seed));
        }
        let of_a_box = self.boxes.map(|(height, width)| height.saturating_mul(width));
        let size = checked_size(size.or(of_a_box).unwrap_or(draw::SUDOKU_SIZE))?;
        check_boxes(size, self.boxes)?;
        Ok(draw::sudoku(size, seed))
    }
}

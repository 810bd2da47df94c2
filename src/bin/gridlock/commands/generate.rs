use std::path::PathBuf;

use gridlock::Case;

use super::{Ending, Exit};
use crate::cases::{Target, fresh_seed};
use crate::flags::RecipeFlags;
use crate::system::output::Output;
use crate::system::streams::print;

/// Print a random case; the default shape is a stand-in for the judge's
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock gen --family designed --seed 1 > case.txt\n  gridlock gen --size 8 --scramble 3 --plan scramble.txt"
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
}

impl Generate {
    pub fn run(self) -> Ending {
        let (recipe, inputs) = (self.recipe.recipe()?, &self.recipe.target);
        let output = Output::beside_stdout(self.plan.as_deref(), inputs)?;
        let seed = self.seed.map_or_else(fresh_seed, |seed| Ok(seed.into()))?;
        if let (Some(output), Target::Scrambled(moves)) = (output, &recipe.target) {
            let (_, plan) =
                Case::scrambled(recipe.shape.size, recipe.shape.ones, *moves as usize, seed)?;
            output.write(plan.to_string())?;
        }
        let case = recipe.draw(seed)?;
        print(case.to_string())?;
        Ok(Exit::Answered)
    }
}

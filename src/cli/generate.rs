use super::flags::ShapeFlags;
use super::streams::print;
use super::{Ending, Exit};
use crate::generate::Generator;

/// Print a random case; the default shape is a stand-in for the judge's
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock gen --seed 1 > case.txt\n  gridlock gen --size 8 --scramble 3"
)]
pub struct Generate {
    #[command(flatten)]
    shape: ShapeFlags,
    /// A seed gives the same case in every release [default: the system's entropy]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Make the target from the start by this many random moves
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    scramble: Option<u32>,
}

impl Generate {
    pub fn run(self) -> Ending {
        let shape = self.shape.shape()?;
        let mut generator = self
            .seed
            .map_or_else(Generator::from_entropy, |seed| Ok(Generator::from_seed(seed)))?;
        let case = match self.scramble {
            Some(moves) => generator.scrambled(shape, moves as usize),
            None => generator.case(shape),
        };
        print(case.to_string())?;
        Ok(Exit::Answered)
    }
}

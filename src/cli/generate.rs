use std::path::PathBuf;

use anyhow::{Context, Result};
use rand::TryRng;

use super::flags::ShapeFlags;
use super::output::Output;
use super::streams::print;
use super::{Ending, Exit};
use crate::generate::Shape;
use crate::{Case, Seed};

/// Print a random case; the default shape is a stand-in for the judge's
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock gen --seed 1 > case.txt\n  gridlock gen --size 8 --scramble 3 --plan scramble.txt"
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
    /// Write those moves to this file, as a plan that opens the lock
    #[arg(long, value_name = "FILE", requires = "scramble")]
    plan: Option<PathBuf>,
}

impl Generate {
    pub fn run(self) -> Ending {
        let Shape { size, ones } = self.shape.shape()?;
        let output =
            self.plan.as_deref().map(|path| Output::beside_stdout(path, [])).transpose()?;
        let seed = self.seed.map_or_else(fresh_seed, |seed| Ok(seed.into()))?;
        let case = match self.scramble {
            Some(moves) => {
                let (case, plan) = Case::scrambled(size, ones, moves as usize, seed)?;
                output.map_or(Ok(()), |output| output.write(plan.to_string()))?;
                case
            }
            None => Case::random(size, ones, seed)?,
        };
        print(case.to_string())?;
        Ok(Exit::Answered)
    }
}

/// 256 bits from the system, so that no search of seeds can find its case.
pub fn fresh_seed() -> Result<Seed> {
    let mut key = [0; 32];
    rand::rngs::SysRng.try_fill_bytes(&mut key).context("cannot get entropy from the system")?;
    Ok(key.into())
}

//! How stand-in cases are drawn, for every command that draws them.

use super::hashes::Algorithm;
use crate::generate::Shape;
use crate::{Board, Case, Error, Family, Seed};

/// The start is random, and the target is:
#[derive(Clone)]
pub enum Target {
    Family(Family),
    Given(Board),
    /// The start after so many random moves.
    Scrambled(u32),
}

#[derive(Clone)]
pub struct Recipe {
    pub shape: Shape,
    pub target: Target,
}

impl Recipe {
    pub fn draw(&self, seed: impl Into<Seed>) -> Result<Case, Error> {
        let Shape { size, ones } = self.shape;
        match &self.target {
            &Target::Family(family) => Case::of_family(family, size, ones, seed),
            Target::Given(target) => Ok(Case::for_target(target.clone(), seed)),
            &Target::Scrambled(moves) => Ok(Case::scrambled(size, ones, moves as usize, seed)?.0),
        }
    }

    /// The family's name, `scramble K`, or `target` and a digest of the board.
    pub fn family(&self) -> String {
        match &self.target {
            Target::Family(family) => family.name().to_owned(),
            Target::Given(target) => {
                format!("target {:.8}", Algorithm::Md5.hex(target.to_string()))
            }
            Target::Scrambled(moves) => format!("scramble {moves}"),
        }
    }

    /// A case's name, from the flags that `gridlock gen` takes for it.
    pub fn name(&self, seed: u64) -> String {
        let family = match self.target {
            Target::Family(Family::Random) => String::new(),
            Target::Family(family) => format!(" family {}", family.name()),
            _ => format!(" {}", self.family()),
        };
        format!("size {} ones {}{family} seed {seed}", self.shape.size, self.shape.ones)
    }
}

/// The family of what was kept before there were others.
pub fn first_family() -> String {
    Family::Random.name().to_owned()
}

/// What every report on drawn cases must say.
pub fn caveat(family: &str) -> String {
    format!("the cases are stand-ins of the family `{family}`, not the judge's file")
}

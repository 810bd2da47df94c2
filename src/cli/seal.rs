use std::path::PathBuf;

use anyhow::{Result, ensure};
use statrs::function::factorial::ln_binomial;

use super::flags::{RECIPE, RecipeFlags};
use super::generate::fresh_seed;
use super::streams::{note, print};
use super::{Ending, Exit, files, signals};
use crate::Case;
use crate::contest::recipe::Recipe;
use crate::contest::seal::{NamedFile, seal};

/// Trying fewer than 2 to this power of cases against a hash is within a rival's reach.
const GUESSABLE_BITS: f64 = 80.0;

/// Write hidden cases to a folder, with the manifests MD5SUMS and SHA256SUMS to publish
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock seal hidden --count 20\n  gridlock seal hidden --from final-1.txt final-2.txt"
)]
pub struct Seal {
    /// The folder, which is made if need be; nothing in it is overwritten
    folder: PathBuf,
    /// The cases to draw from the system's entropy
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: u32,
    #[command(flatten)]
    recipe: RecipeFlags,
    /// Seal these files, byte for byte, in place of fresh cases
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "count", conflicts_with_all = RECIPE)]
    from: Vec<PathBuf>,
}

impl Seal {
    pub fn run(self) -> Ending {
        ensure!(!files::is_stdin(&self.folder), "cannot write `-`: a seal is a folder; name one");
        ensure!(
            !self.folder.exists() || self.folder.is_dir(),
            "cannot write {}: it is not a folder",
            files::name(&self.folder)
        );
        let named = if self.from.is_empty() {
            self.draw()?
        } else {
            self.from.iter().map(|path| take(path)).collect::<Result<_>>()?
        };
        let (cases, bits): (Vec<_>, Vec<_>) = named.into_iter().unzip();
        if let Some(bits) = bits.into_iter().reduce(f64::min).filter(|&bits| bits < GUESSABLE_BITS)
        {
            note(format_args!(
                "gridlock: warning: a board is small enough to guess: with its target known, trying 2^{bits:.0} starts finds the case with its hash; seal larger boards"
            ));
        }
        signals::undisturbed(|| seal(&self.folder, &cases))?;
        let folder = files::name(&self.folder);
        print(format!(
            "sealed {} cases in {folder}; publish MD5SUMS and SHA256SUMS, and keep the cases hidden\n",
            cases.len()
        ))?;
        Ok(Exit::Answered)
    }

    fn draw(&self) -> Result<Vec<(NamedFile, f64)>> {
        let recipe @ Recipe { shape, .. } = &self.recipe.recipe()?;
        ensure!(
            self.count as usize * shape.size * shape.size <= 1 << 28,
            "so many cases of that size would take over 512 MiB; seal fewer"
        );
        let digits = self.count.to_string().len().max(3);
        let draw = |number| {
            let case = recipe.draw(fresh_seed()?)?;
            Ok((
                (format!("case-{number:0digits$}.txt").into(), case.to_string().into()),
                bits(&case),
            ))
        };
        (1..=self.count).map(draw).collect()
    }
}

fn take(path: &std::path::Path) -> Result<(NamedFile, f64)> {
    let name = path.file_name().filter(|&name| name != "-");
    let Some(name) = name else {
        anyhow::bail!("{} has no name that a manifest can hold", files::name(path))
    };
    let text = files::read(path, "a case")?;
    let bits = bits(&files::parse_case(path, &text)?);
    Ok(((name.to_owned(), text), bits))
}

/// The logarithm of the count of starts that have this one's size and 1s. A target may be known.
fn bits(case: &Case) -> f64 {
    ln_binomial(case.size().pow(2) as u64, case.0.start().ones() as u64) / std::f64::consts::LN_2
}

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gridlock::Case;
use gridlock_kernel::text::counted;

use super::{Ending, Exit};
use crate::cases::copies::Copies;
use crate::cases::{Recipe, fresh_seed};
use crate::flags::{RECIPE, RecipeFlags};
use crate::seal::{NamedFile, guessable_bits, seal};
use crate::system::streams::{note, print};
use crate::system::{files, signals};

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
        let (cases, locks): (Vec<_>, Vec<_>) = named.into_iter().unzip();
        let names = Vec::from_iter(cases.iter().map(|(name, _)| name.to_string_lossy()));
        Copies::note_kept(names.iter().map(|name| &**name).zip(&locks));
        if let Some(bits) = locks.iter().filter_map(guessable_bits).min() {
            note(format_args!(
                "gridlock: warning: a board is small enough to guess: with its target known, trying 2^{bits} starts finds the case with its hash; seal larger boards"
            ));
        }
        signals::undisturbed(|| seal(&self.folder, &cases))?;
        let folder = files::name(&self.folder);
        print(format!(
            "sealed {} in {folder}; publish MD5SUMS and SHA256SUMS, and keep the cases hidden\n",
            counted(cases.len(), "case")
        ))?;
        Ok(Exit::Answered)
    }

    fn draw(&self) -> Result<Vec<(NamedFile, Case)>> {
        let recipe @ Recipe { shape, .. } = &self.recipe.recipe()?;
        /// The cases are held in memory until all are written, and a cell takes a byte on each board.
        const MOST_CELLS: usize = 1 << 28;
        ensure!(
            self.count as usize * shape.size * shape.size <= MOST_CELLS,
            "that many cases of that size would take over 512 MiB; seal fewer"
        );
        let digits = self.count.to_string().len().max(3);
        let draw = |number| {
            let case = recipe.draw(fresh_seed()?)?;
            let name = format!("case-{number:0digits$}.txt");
            Ok(((name.into(), case.to_string().into()), case))
        };
        (1..=self.count).map(draw).collect()
    }
}

fn take(path: &Path) -> Result<(NamedFile, Case)> {
    let name = path.file_name().filter(|&name| name != "-");
    let name = name
        .with_context(|| format!("{} has no name that a manifest can hold", files::name(path)))?;
    let text = files::read(path, "a case")?;
    let case = files::parse_case(path, &text)?;
    Ok(((name.to_owned(), text), case))
}

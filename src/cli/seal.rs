use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::files;
use super::flags::ShapeFlags;
use super::streams::print;
use super::{Ending, Exit, signals};
use crate::contest::seal::seal;
use crate::generate::Generator;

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
    shape: ShapeFlags,
    /// Seal these files, byte for byte, in place of fresh cases
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["count", "size", "ones"])]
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
        let cases = if self.from.is_empty() {
            self.draw()?
        } else {
            self.from.iter().map(|path| take(path)).collect::<Result<_>>()?
        };
        signals::undisturbed(|| seal(&self.folder, &cases))?;
        let folder = files::name(&self.folder);
        print(format!(
            "sealed {} cases in {folder}; publish MD5SUMS and SHA256SUMS, and keep the cases hidden\n",
            cases.len()
        ))?;
        Ok(Exit::Answered)
    }

    fn draw(&self) -> Result<Vec<(String, Vec<u8>)>> {
        let shape = self.shape.shape()?;
        ensure!(
            self.count as usize * shape.size * shape.size <= 1 << 28,
            "so many cases of that size would take over 512 MiB; seal fewer"
        );
        let mut generator =
            Generator::from_entropy().context("cannot get entropy from the system")?;
        let digits = self.count.to_string().len().max(3);
        Ok((1..=self.count)
            .map(|number| {
                (format!("case-{number:0digits$}.txt"), generator.case(shape).to_string().into())
            })
            .collect())
    }
}

fn take(path: &std::path::Path) -> Result<(String, Vec<u8>)> {
    let text = files::read(path, "a case")?;
    files::parse_case(path, &text)?;
    Ok((files::file_name(path), text))
}

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gridlock_kernel::text::{decode, printable};
use indexmap::IndexMap;

use super::files;
use super::score::Scoring;
use super::streams::print;
use super::{Ending, Exit};
use crate::contest::hashes::{Algorithm, Hash, read_manifest};
use crate::contest::solver::Solver;

/// Check hidden cases against their published hashes, then solve, verify and score them
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock check vault.txt --md5 3c1007ebd4ea7f0a2a1f0254af204eed\n  gridlock check hidden --manifest published/SHA256SUMS"
)]
pub struct Check {
    /// A case with its hash; or, with none, a sealed folder or its manifest
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The published MD5 of the file's exact bytes
    #[arg(long, value_name = "HEX", value_parser = |hex: &str| Algorithm::Md5.parse(hex))]
    md5: Option<Hash>,
    /// The published SHA-256 of the file's exact bytes
    #[arg(long, value_name = "HEX", value_parser = |hex: &str| Algorithm::Sha256.parse(hex))]
    sha256: Option<Hash>,
    /// The published manifest for the folder or file [default: the folder's own]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["md5", "sha256"])]
    manifest: Option<PathBuf>,
    #[command(flatten)]
    scoring: Scoring,
}

/// Files, each with the hashes that it must have.
type Promises = IndexMap<PathBuf, Vec<Hash>>;

impl Check {
    pub fn run(self) -> Ending {
        let solver = self.scoring.solver()?;
        let hashes: Vec<_> = self.md5.iter().chain(&self.sha256).cloned().collect();
        let (mut report, mut passed) = (String::new(), 0);
        let is_listed = hashes.is_empty();
        let promises = if is_listed {
            self.listed(&mut report)?
        } else {
            Promises::from([(self.file.clone(), hashes)])
        };
        for (path, hashes) in &promises {
            let finding = if is_listed && !path.exists() {
                Err("missing".to_owned())
            } else {
                self.examine(path, hashes, &solver)?
            };
            passed += usize::from(finding.is_ok());
            let (Ok(finding) | Err(finding)) = finding;
            report += &format!("{}: {finding}\n", files::name(path));
        }
        if is_listed {
            report += &format!("{passed} of {} cases match and were opened\n", promises.len());
        }
        if passed > 0 {
            report += &format!("clock: {}\n", self.scoring.clock());
        }
        print(report)?;
        Ok(if passed == promises.len() { Exit::Answered } else { Exit::SaidNo })
    }

    /// What is found of one file: `Ok` if it matches and the solver opens it.
    fn examine(
        &self,
        path: &Path,
        hashes: &[Hash],
        solver: &Solver,
    ) -> Result<Result<String, String>> {
        let text = files::read(path, "a case")?;
        if let Err(difference) = hashes.iter().try_for_each(|hash| hash.check(&text)) {
            return Ok(Err(format!("changed: {difference}")));
        }
        let matches = format!(
            "matches the {}",
            hashes.iter().map(|hash| hash.algorithm.name()).collect::<Vec<_>>().join(" and ")
        );
        let case = files::parse_case(path, &text)
            .with_context(|| format!("the file {matches}, but is not a case"))?;
        Ok(match self.scoring.measure(solver, &case, &text)? {
            Ok(score) => Ok(format!("{matches}; {score}")),
            Err(verdict) => Err(format!("{matches}, but the solver failed: {verdict}")),
        })
    }

    /// The files that the manifests promise. Cases that they leave out are noted in the report.
    fn listed(&self, report: &mut String) -> Result<Promises> {
        let is_folder = self.file.is_dir();
        let folder =
            if is_folder { &self.file } else { self.file.parent().unwrap_or(Path::new("")) };
        let manifests = match &self.manifest {
            Some(manifest) => vec![manifest.clone()],
            None if is_folder => Algorithm::ALL
                .iter()
                .map(|algorithm| folder.join(algorithm.manifest_name()))
                .filter(|path| path.exists())
                .collect(),
            None => vec![self.file.clone()],
        };
        ensure!(
            !manifests.is_empty(),
            "{} has no MD5SUMS or SHA256SUMS; name one with --manifest",
            files::name(folder)
        );
        let mut promises = Promises::new();
        for manifest in manifests {
            let bytes = files::read(&manifest, "a manifest")?;
            let context = || {
                format!(
                    "{} is not a manifest (to check one case, give --md5 or --sha256)",
                    files::name(&manifest)
                )
            };
            for (name, hash) in read_manifest(&decode(&bytes)).with_context(context)? {
                promises.entry(folder.join(name)).or_default().push(hash);
            }
        }
        if is_folder {
            for path in files::cases_in(folder)?.iter().filter(|&path| !promises.contains_key(path))
            {
                *report += &format!("{}: not in the manifest, so not checked\n", files::name(path));
            }
        } else if self.manifest.is_some() {
            promises.retain(|path, _| *path == self.file);
            ensure!(
                !promises.is_empty(),
                "the manifest does not list {}",
                printable(&files::file_name(&self.file))
            );
        }
        Ok(promises)
    }
}

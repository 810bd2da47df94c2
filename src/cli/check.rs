use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gridlock_kernel::read::MAX_INPUT;
use gridlock_kernel::text::printable;
use indexmap::IndexMap;
use serde_json::json;

use super::score::Scoring;
use super::streams::{note, print};
use super::{Ending, Exit, files, progress};
use crate::contest::hashes::{Algorithm, Hash};
use crate::contest::manifest::{Manifest, normal};
use crate::contest::ranking::{self, Results, rank};
use crate::contest::solver::Solver;
use crate::contest::stopwatch::NamedCase;
use crate::contest::table::Format;

/// Check hidden cases against their published hashes, then score and rank solvers on them
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock check vault.txt --md5 3c1007ebd4ea7f0a2a1f0254af204eed\n  gridlock check hidden --manifest published/SHA256SUMS --solver ./first --solver 'python3 second.py {case}'"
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
    /// How to print the ranking; with any but `table`, the files' report goes to standard error
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print one JSON object
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

/// Files, each with the hashes that it must have.
type Listed = IndexMap<PathBuf, Vec<Hash>>;

/// What is found of a listed file.
enum Finding {
    /// It is missing or changed, as the text says.
    Differs(String),
    /// It matches, but is not scored, for this reason.
    PassedOver(String),
    Case(NamedCase),
}

impl Check {
    pub fn run(self) -> Ending {
        let (names, solvers): (Vec<_>, Vec<_>) = self.scoring.solvers.named()?.into_iter().unzip();
        let hashes: Vec<_> = self.md5.iter().chain(&self.sha256).cloned().collect();
        let (has_manifest, mut report) = (hashes.is_empty(), Vec::new());
        let listed = if has_manifest {
            self.listed(&mut report)?
        } else {
            Listed::from([(self.file.clone(), hashes)])
        };

        let mut results: Vec<Results> = vec![Ok(Vec::new()); solvers.len()];
        let (mut differing, mut scored, mut opened) = (0, 0, 0);
        for (path, hashes) in progress::bar(Some(listed.len() as u64)).wrap_iter(listed.iter()) {
            let algorithms: Vec<_> = hashes.iter().map(|hash| hash.algorithm.name()).collect();
            let matches = format!("matches the {}", algorithms.join(" and "));
            let finding = match self.examine(path, hashes, has_manifest)? {
                Finding::Differs(how) => {
                    differing += 1;
                    how
                }
                Finding::PassedOver(why) if listed.len() == 1 => {
                    anyhow::bail!("the file {matches}, but {why}")
                }
                Finding::PassedOver(why) => format!("{matches}, and is passed over: it {why}"),
                Finding::Case(case) => {
                    let (is_opened, outcome) = self.enter(&case, &solvers, &mut results)?;
                    (scored, opened) = (scored + 1, opened + usize::from(is_opened));
                    matches + &outcome
                }
            };
            report.push(format!("{}: {finding}\n", files::name(path)));
        }
        ensure!(differing + scored > 0, "the files match, but none of them is a case");
        if has_manifest {
            report
                .push(format!("{opened} of {} cases match and were opened\n", differing + scored));
        }

        let is_sound = differing == 0 && results.iter().all(Result::is_ok);
        let ranking = rank(names.into_iter().zip(results).filter(|_| scored > 0).collect());
        let table = ranking::table(&ranking, self.format == Format::Csv).render(self.format);
        let (report, clock) = (report.concat(), self.scoring.clock());
        if self.json || self.format != Format::Table {
            note(format_args!("{report}clock: {clock}"));
            let object = || json!({ "version": 1, "matches": differing == 0, "cases": scored, "clock": clock, "ranking": ranking });
            print(if self.json { format!("{}\n", object()) } else { table })?;
        } else {
            let clock = if opened > 0 { format!("clock: {clock}\n") } else { String::new() };
            let is_ranked = scored > 0 && (has_manifest || solvers.len() > 1);
            print(report + &clock + &if is_ranked { format!("\n{table}") } else { String::new() })?;
        }
        Ok(if is_sound { Exit::Answered } else { Exit::SaidNo })
    }

    /// The case is read once, so that the bytes which were hashed are the ones that are scored.
    fn examine(&self, path: &Path, hashes: &[Hash], has_manifest: bool) -> Result<Finding> {
        if has_manifest && !path.is_file() {
            return Ok(Finding::Differs("missing".to_owned()));
        }
        if path.metadata().is_ok_and(|about| about.len() > MAX_INPUT as u64) {
            for Hash { algorithm, hex } in hashes {
                let found = File::open(path).and_then(|file| algorithm.hex_of(file));
                let found = found.with_context(|| format!("cannot read {}", files::name(path)))?;
                if found != *hex {
                    return Ok(Finding::Differs(format!(
                        "changed: its {} is {found}, not {hex}",
                        algorithm.name()
                    )));
                }
            }
            return Ok(Finding::PassedOver("is too large for a case".to_owned()));
        }
        let text = files::read(path, "a case")?;
        Ok(match hashes.iter().try_for_each(|hash| hash.check(&text)) {
            Err(difference) => Finding::Differs(format!("changed: {difference}")),
            Ok(()) if !full(path)?.starts_with(full(self.folder())?) => {
                Finding::PassedOver("is outside the folder".to_owned())
            }
            Ok(()) => files::named_case(path, text).map_or_else(
                |error| Finding::PassedOver(format!("is not a case ({})", error.root_cause())),
                Finding::Case,
            ),
        })
    }

    /// Scores the entries on a case. Of several, one that has failed is not run again. Returns
    /// whether any opened the case, and for a lone entry its outcome in words.
    fn enter(
        &self,
        case: &NamedCase,
        solvers: &[Solver],
        results: &mut [Results],
    ) -> Result<(bool, String)> {
        let is_alone = solvers.len() == 1;
        let (running, results): (Vec<_>, Vec<_>) =
            solvers.iter().zip(results).filter(|(_, results)| is_alone || results.is_ok()).unzip();
        let scores = self.scoring.measure(&running, case)?;
        let outcome = match &scores[..] {
            [Ok(score)] if is_alone => format!("; {score}"),
            [Err(verdict)] if is_alone => format!(", but the solver failed: {verdict}"),
            _ => String::new(),
        };
        let is_opened = scores.iter().any(Result::is_ok);
        for (results, score) in results.into_iter().zip(scores) {
            match (&mut *results, score) {
                (Ok(scores), Ok(score)) => scores.push(score),
                (Ok(_), Err(verdict)) => *results = Err((case.name.clone(), verdict)),
                (Err(_), _) => {}
            }
        }
        Ok((is_opened, outcome))
    }

    fn folder(&self) -> &Path {
        if self.file.is_dir() { &self.file } else { self.file.parent().unwrap_or(Path::new("")) }
    }

    /// The files that the manifests list. Cases that they leave out are noted in the report.
    fn listed(&self, report: &mut Vec<String>) -> Result<Listed> {
        let (is_folder, folder) = (self.file.is_dir(), self.folder());
        let own = Algorithm::ALL.iter().map(|algorithm| folder.join(algorithm.manifest_name()));
        let manifests = match &self.manifest {
            Some(manifest) => vec![manifest.clone()],
            None if is_folder => own.filter(|path| path.exists()).collect(),
            None => vec![self.file.clone()],
        };
        ensure!(
            !manifests.is_empty(),
            "{} has no MD5SUMS or SHA256SUMS; name one with --manifest",
            files::name(folder)
        );
        let (mut listed, full_folder) = (Listed::new(), full(folder)?);
        for manifest in &manifests {
            for (path, hash) in read_manifest(manifest, &full_folder)? {
                let as_given = path
                    .strip_prefix(&full_folder)
                    .map_or(path.clone(), |inside| folder.join(inside));
                listed.entry(as_given).or_default().push(hash);
            }
        }
        if is_folder {
            let unlisted =
                files::cases_in(folder)?.into_iter().filter(|path| !listed.contains_key(path));
            report.extend(unlisted.map(|path| {
                format!("{}: not in the manifest, so not checked\n", files::name(&path))
            }));
        } else if self.manifest.is_some() {
            listed.retain(|path, _| *path == self.file);
            ensure!(
                !listed.is_empty(),
                "the manifest does not list {}",
                printable(&files::file_name(&self.file))
            );
        }
        Ok(listed)
    }
}

fn full(path: &Path) -> Result<PathBuf> {
    Ok(normal(&std::env::current_dir().context("cannot find the current folder")?.join(path)))
}

fn read_manifest(path: &Path, folder: &Path) -> Result<Vec<(PathBuf, Hash)>> {
    let name = files::name(path);
    let manifest = Manifest::read(&files::read(path, "a manifest")?).with_context(|| {
        format!("{name} is not a manifest (to check one case, give --md5 or --sha256)")
    })?;
    if let [first, ..] = manifest.passed_over[..] {
        let count = manifest.passed_over.len();
        note(format_args!(
            "gridlock: warning: {name}: passed over {count} line(s) without a hash and a name, from line {first}"
        ));
    }
    if manifest.is_signed {
        note(format_args!(
            "gridlock: the signature of {name} is not checked; `gpg --verify` does that"
        ));
    }
    manifest.files(folder).with_context(|| name)
}

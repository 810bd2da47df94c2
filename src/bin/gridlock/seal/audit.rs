//! Holds files against their published hashes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use gridlock_kernel::read::MAX_INPUT;
use indexmap::IndexMap;

use super::hashes::{Algorithm, Hash};
use super::manifest::{Manifest, normal};
use crate::cases::NamedCase;
use crate::system::files;
use crate::system::streams::note;

/// What is found of a listed file.
enum Finding {
    /// It is missing or changed, as the text says.
    Differs(String),
    /// It matches, but is not scored, for this reason.
    PassedOver(String),
    Case(NamedCase),
}

/// What is found of all the files.
#[derive(Default)]
pub struct Findings {
    pub cases: Vec<NamedCase>,
    /// What each case matched, by its name and then by the algorithm.
    pub hashes: BTreeMap<String, BTreeMap<String, String>>,
    /// The files that are missing or changed, and the manifests' damaged lines.
    pub missing: usize,
    /// A line of the report for each of those and for every other file. A case's is under its name.
    pub lines: IndexMap<String, String>,
}

#[derive(Default)]
pub struct Audit {
    pub folder: PathBuf,
    /// Each manifest, with its own SHA-256.
    pub manifests: IndexMap<PathBuf, String>,
    /// Files, each with the hashes that it must have.
    pub listed: IndexMap<PathBuf, Vec<Hash>>,
    /// The folder's cases that no manifest has.
    pub unlisted: Vec<PathBuf>,
    /// Where a manifest has a damaged line.
    damaged: Vec<String>,
}

impl Audit {
    /// Of a file with its hashes; or with none, of a folder or a file by a manifest, or of a manifest's own folder.
    pub fn new(file: &Path, hashes: Vec<Hash>, manifest: Option<&Path>) -> Result<Self> {
        let folder = if file.is_dir() { file } else { file.parent().unwrap_or(Path::new("")) };
        let mut audit = Self { folder: folder.to_owned(), ..Self::default() };
        if !hashes.is_empty() {
            audit.listed.insert(file.to_owned(), hashes);
            return Ok(audit);
        }
        let own = Algorithm::ALL.iter().map(|algorithm| folder.join(algorithm.manifest_name()));
        let manifests = match manifest {
            None if file.is_dir() => own.filter(|path| path.exists()).collect(),
            given => vec![given.unwrap_or(file).to_owned()],
        };
        let name = files::name(file);
        ensure!(
            !manifests.is_empty(),
            "{name} has no MD5SUMS or SHA256SUMS; name one with --manifest"
        );
        manifests.iter().try_for_each(|manifest| audit.add(manifest))?;
        if file.is_dir() {
            audit.unlisted = files::cases_in(folder)?;
            audit.unlisted.retain(|path| !audit.listed.contains_key(path));
        } else if manifest.is_some() {
            audit.listed.retain(|path, _| path == file);
            audit.damaged.clear();
            ensure!(!audit.listed.is_empty(), "the manifest does not list {name}");
        }
        Ok(audit)
    }

    fn add(&mut self, path: &Path) -> Result<()> {
        let (name, folder) = (files::name(path), full(&self.folder)?);
        let text = files::read(path, "a manifest")?;
        let manifest = Manifest::read(&text).with_context(|| {
            format!("{name} is not a manifest (to check one case, give --md5 or --sha256)")
        })?;
        if let lines @ [first, ..] = &manifest.passed_over[..] {
            let count = lines.len();
            note(format!(
                "gridlock: warning: {name}: passed over {count} line(s) that lack a hash and a name, or lie outside the signed text, from line {first}"
            ));
        }
        if manifest.is_signed {
            note(format!(
                "gridlock: the signature of {name} is not checked; `gpg --verify` does that"
            ));
        }
        self.damaged.extend(manifest.damaged.iter().map(|line| format!("line {line} of {name}")));
        for (path, hash) in manifest.files(&folder).context(name)? {
            let as_given =
                path.strip_prefix(&folder).map_or(path.clone(), |inside| self.folder.join(inside));
            self.listed.entry(as_given).or_default().push(hash);
        }
        self.manifests.insert(path.to_owned(), Algorithm::Sha256.hex(text));
        Ok(())
    }

    pub fn examine(&self) -> Result<Findings> {
        let mut found = Findings { missing: self.damaged.len(), ..Findings::default() };
        for place in &self.damaged {
            found
                .lines
                .insert(place.clone(), format!("{place}: damaged, so its file is not checked"));
        }
        for path in &self.unlisted {
            let line = format!("{}: not in the manifest, so not checked", files::name(path));
            found.lines.insert(files::name_in(&self.folder, path), line);
        }
        for (path, hashes) in &self.listed {
            let (name, algorithms) = (
                files::name_in(&self.folder, path),
                hashes.iter().map(|hash| hash.algorithm.name()),
            );
            let matches =
                format!("matches the {}", Vec::from_iter(algorithms.clone()).join(" and "));
            let line = match self.finding(name.clone(), path, hashes)? {
                Finding::Differs(how) => {
                    found.missing += 1;
                    how
                }
                Finding::PassedOver(why) if self.listed.len() == 1 => {
                    bail!("the file {matches}, but {why}")
                }
                Finding::PassedOver(why) => format!("{matches}, and is passed over: it {why}"),
                Finding::Case(case) => {
                    let hexes = algorithms
                        .map(str::to_owned)
                        .zip(hashes.iter().map(|hash| hash.hex.clone()));
                    ensure!(
                        found.hashes.insert(name.clone(), hexes.collect()).is_none(),
                        "two cases are named {name:?}; give them names in UTF-8"
                    );
                    found.cases.push(case);
                    matches
                }
            };
            found.lines.insert(name, format!("{}: {line}", files::name(path)));
        }
        Ok(found)
    }

    /// The case is read once, so that the bytes which were hashed are the ones that are scored.
    fn finding(&self, name: String, path: &Path, hashes: &[Hash]) -> Result<Finding> {
        if !self.manifests.is_empty() && !path.is_file() {
            return Ok(Finding::Differs("missing".to_owned()));
        }
        if path.metadata().is_ok_and(|about| about.len() > MAX_INPUT as u64) {
            for Hash { algorithm, hex } in hashes {
                let (found, name) = (algorithm.hex_of_file(path)?, algorithm.name());
                if found != *hex {
                    return Ok(Finding::Differs(format!(
                        "changed: its {name} is {found}, not {hex}"
                    )));
                }
            }
            return Ok(Finding::PassedOver("is too large for a case".to_owned()));
        }
        let text = files::read(path, "a case")?;
        Ok(match hashes.iter().try_for_each(|hash| hash.check(&text)) {
            Err(difference) => Finding::Differs(format!("changed: {difference}")),
            Ok(()) if !full(path)?.starts_with(full(&self.folder)?) => {
                Finding::PassedOver("is outside the folder".to_owned())
            }
            Ok(()) if self.listed.len() > 1 && !files::may_be_a_case(path) => {
                Finding::PassedOver("is not a case, by its name".to_owned())
            }
            Ok(()) => {
                let count = |kind: fn(&u8) -> bool| text.iter().filter(|byte| kind(byte)).count();
                let is_of_cells =
                    count(|byte| b"01".contains(byte)) > count(u8::is_ascii_alphabetic);
                match NamedCase::parse(name, path, text) {
                    Err(error) if is_of_cells => {
                        return Err(error.context("a listed case is damaged"));
                    }
                    Err(error) => {
                        Finding::PassedOver(format!("is not a case ({})", error.root_cause()))
                    }
                    Ok(case) => Finding::Case(case),
                }
            }
        })
    }
}

fn full(path: &Path) -> Result<PathBuf> {
    Ok(normal(&std::env::current_dir().context("cannot find the current folder")?.join(path)))
}

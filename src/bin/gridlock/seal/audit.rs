//! Holds files against their published hashes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use gridlock_kernel::read::MAX_INPUT;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::manifest::Manifest;
use crate::cases::NamedCase;
use crate::hashes::{Algorithm, Hash};
use crate::system::files;
use crate::system::paths::normal;
use crate::system::streams::note;

/// What was checked.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Every file that a manifest lists was checked.
    #[default]
    Folder,
    File,
}

/// A file that is not scored.
#[derive(Serialize, Deserialize)]
#[serde(tag = "found", rename_all = "kebab-case")]
pub enum OtherFile {
    Missing,
    Changed {
        how: String,
    },
    /// A manifest's line, whose file is not known.
    DamagedLine,
    /// The file has its hashes, but is no case.
    PassedOver {
        matches: BTreeSet<Algorithm>,
        why: String,
    },
    Unlisted,
}

impl OtherFile {
    /// True if this file makes the set of cases incomplete.
    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing | Self::Changed { .. } | Self::DamagedLine)
    }
}

impl fmt::Display for OtherFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => out.write_str("missing"),
            Self::Changed { how } => write!(out, "changed: {how}"),
            Self::DamagedLine => out.write_str("damaged, so its file is not checked"),
            Self::PassedOver { matches, why } => {
                write!(out, "{}, and is passed over: it {why}", matched(matches.iter()))
            }
            Self::Unlisted => out.write_str("not in the manifest, so not checked"),
        }
    }
}

pub type Hashes = BTreeMap<Algorithm, String>;

/// What was found of all the files, by their names within the folder. The fields are keys of a stored result.
#[derive(Default, Serialize, Deserialize)]
pub struct Listing {
    pub scope: Scope,
    pub manifest_sha256: Vec<String>,
    /// Whether the manifest lay in the folder, so that it shows damage but not a swap.
    pub manifest_is_own: bool,
    /// The hashes that each case matched.
    pub hashes: BTreeMap<String, Hashes>,
    pub other_files: BTreeMap<String, OtherFile>,
}

impl Listing {
    pub fn missing(&self) -> usize {
        self.other_files.values().filter(|file| file.is_missing()).count()
    }
}

pub struct Findings {
    pub listing: Listing,
    /// The cases that matched, in the order of their names.
    pub cases: Vec<NamedCase>,
}

#[derive(Debug, thiserror::Error)]
#[error("the manifest does not list {0}")]
pub struct NotListed(String);

/// Words such as `matches the MD5 and SHA256`.
pub fn matched<'a>(algorithms: impl Iterator<Item = &'a Algorithm>) -> String {
    format!(
        "matches the {}",
        Vec::from_iter(algorithms.map(|algorithm| algorithm.name())).join(" and ")
    )
}

/// The manifests that `seal` writes, as far as the folder has them.
pub fn own_manifests(folder: &Path) -> Vec<PathBuf> {
    let paths = Algorithm::ALL.iter().map(|algorithm| folder.join(algorithm.manifest_name()));
    paths.filter(|path| path.exists()).collect()
}

#[derive(Default)]
pub struct Audit {
    pub folder: PathBuf,
    scope: Scope,
    /// Each manifest, with its own SHA-256.
    pub manifests: IndexMap<PathBuf, String>,
    manifest_is_own: bool,
    /// Files, each with the hashes that it must have.
    pub listed: IndexMap<PathBuf, Vec<Hash>>,
    /// The folder's cases that no manifest has.
    pub unlisted: Vec<PathBuf>,
    /// Words such as `line 3 of SHA256SUMS` for each damaged line of a manifest.
    damaged: Vec<String>,
}

impl Audit {
    /// Prepares to check a `file` against its `hashes`. Without hashes, `file` is a folder or a file
    /// that is checked by the `manifest`, or else it is a sealed folder or one of that folder's own
    /// manifests.
    pub fn new(file: &Path, hashes: Vec<Hash>, manifest: Option<&Path>) -> Result<Self> {
        let folder = if file.is_dir() { file } else { file.parent().unwrap_or(Path::new("")) };
        let mut audit = Self { folder: folder.to_owned(), ..Self::default() };
        if !hashes.is_empty() {
            audit.listed.insert(file.to_owned(), hashes);
            return Ok(Self { scope: Scope::File, ..audit });
        }
        audit.manifest_is_own = manifest.is_none();
        let manifests = match manifest {
            None if file.is_dir() => own_manifests(folder),
            given => vec![given.unwrap_or(file).to_owned()],
        };
        let name = files::name(file);
        ensure!(
            !manifests.is_empty(),
            "{name} has no MD5SUMS or SHA256SUMS; name one with --manifest"
        );
        let checked = if manifest.is_some() { file } else { folder };
        manifests.iter().try_for_each(|manifest| audit.add(manifest, checked))?;
        if file.is_dir() {
            audit.unlisted = files::cases_in(folder)?;
            audit.unlisted.retain(|path| !audit.listed.contains_key(path));
        } else if manifest.is_some() {
            audit.listed.retain(|path, _| path == file);
            audit.damaged.clear();
            audit.scope = Scope::File;
            ensure!(!audit.listed.is_empty(), NotListed(name));
        }
        Ok(audit)
    }

    /// Adds the manifest at `path`. What is `checked` tells where its names start from.
    fn add(&mut self, path: &Path, checked: &Path) -> Result<()> {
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
        for (path, hash) in manifest.files(&folder, &full(checked)?).context(name)? {
            let as_given =
                path.strip_prefix(&folder).map_or(path.clone(), |inside| self.folder.join(inside));
            self.listed.entry(as_given).or_default().push(hash);
        }
        self.manifests.insert(path.to_owned(), Algorithm::Sha256.hex(text));
        Ok(())
    }

    pub fn examine(&self) -> Result<Findings> {
        let mut listing = Listing {
            scope: self.scope,
            manifest_sha256: self.manifests.values().cloned().collect(),
            manifest_is_own: self.manifest_is_own,
            ..Listing::default()
        };
        let name_of = |path: &Path| files::name_in(&self.folder, path);
        listing
            .other_files
            .extend(self.damaged.iter().map(|place| (place.clone(), OtherFile::DamagedLine)));
        listing
            .other_files
            .extend(self.unlisted.iter().map(|path| (name_of(path), OtherFile::Unlisted)));
        let mut cases = Vec::new();
        for (path, hashes) in &self.listed {
            let name = name_of(path);
            let stated =
                Hashes::from_iter(hashes.iter().map(|hash| (hash.algorithm, hash.hex.clone())));
            match self.case_in(name.clone(), path, hashes)? {
                Err(OtherFile::PassedOver { why, .. }) if self.listed.len() == 1 => {
                    bail!("the file {}, but {why}", matched(stated.keys()))
                }
                Err(other) => drop(listing.other_files.insert(name, other)),
                Ok(case) => {
                    let is_new = listing.hashes.insert(name.clone(), stated).is_none();
                    ensure!(is_new, "two cases are named {name:?}; give them names in UTF-8");
                    cases.push(case);
                }
            }
        }
        cases.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(Findings { listing, cases })
    }

    /// The case in a listed file, or what the file is instead. The case is read once, so that the
    /// bytes which were hashed are the ones that are scored.
    fn case_in(
        &self,
        name: String,
        path: &Path,
        hashes: &[Hash],
    ) -> Result<Result<NamedCase, OtherFile>> {
        let matches = || hashes.iter().map(|hash| hash.algorithm).collect();
        let passed_over =
            |why: &str| Ok(Err(OtherFile::PassedOver { matches: matches(), why: why.to_owned() }));
        if !self.manifests.is_empty() && !path.is_file() {
            return Ok(Err(OtherFile::Missing));
        }
        if path.metadata().is_ok_and(|about| about.len() > MAX_INPUT as u64) {
            for Hash { algorithm, hex } in hashes {
                let (found, name) = (algorithm.hex_of_file(path)?, algorithm.name());
                if found != *hex {
                    return Ok(Err(OtherFile::Changed {
                        how: format!("its {name} is {found}, not {hex}"),
                    }));
                }
            }
            return passed_over("is too large for a case");
        }
        let text = files::read(path, "a case")?;
        if let Err(how) = hashes.iter().try_for_each(|hash| hash.check(&text)) {
            return Ok(Err(OtherFile::Changed { how }));
        } else if !full(path)?.starts_with(full(&self.folder)?) {
            return passed_over("is outside the folder");
        } else if self.listed.len() > 1 && !files::may_be_a_case(path) {
            return passed_over("is not a case, by its name");
        }
        let count = |kind: fn(&u8) -> bool| text.iter().filter(|byte| kind(byte)).count();
        let is_mostly_cells = count(|byte| b"01".contains(byte)) > count(u8::is_ascii_alphabetic);
        match NamedCase::parse(name, path, text) {
            Ok(case) => Ok(Ok(case)),
            Err(error) if is_mostly_cells => Err(error.context("a listed case is damaged")),
            Err(error) => passed_over(&format!("is not a case ({})", error.root_cause())),
        }
    }
}

fn full(path: &Path) -> Result<PathBuf> {
    Ok(normal(&std::env::current_dir().context("cannot find the current folder")?.join(path)))
}

//! The organiser's side of hidden cases: write them to a folder, with manifests to publish.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::hashes::Algorithm;
use super::manifest;

#[derive(Debug, thiserror::Error)]
pub enum SealError {
    #[error("{0:?} is there already, and a seal never overwrites; use a new folder")]
    Exists(PathBuf),
    #[error("two files would be named {0:?}; rename one")]
    SameName(OsString),
    #[error("cannot write {0:?}: {1}")]
    System(PathBuf, io::Error),
}

/// A file's name and bytes.
pub type NamedFile = (OsString, Vec<u8>);

/// Writes the named cases and both manifests, or nothing. A case that is in place already stays.
pub fn seal(folder: &Path, cases: &[NamedFile]) -> Result<(), SealError> {
    let manifests = Algorithm::ALL.map(|algorithm| {
        let lines =
            cases.iter().flat_map(|(name, text)| manifest::line(&algorithm.hex(text), name));
        (algorithm.manifest_name().into(), lines.collect())
    });
    let (mut names, mut missing) = (HashSet::new(), Vec::new());
    for file @ (name, text) in cases.iter().chain(&manifests) {
        let path = folder.join(name);
        if !names.insert(name) {
            return Err(SealError::SameName(name.clone()));
        } else if path.symlink_metadata().is_err() {
            missing.push(file);
        } else if !path.is_file() || fs::read(&path).ok().as_ref() != Some(text) {
            return Err(SealError::Exists(path));
        }
    }
    publish(folder, &missing).map_err(|error| SealError::System(folder.to_owned(), error))
}

/// Writes the files in a hidden folder first. A new folder then appears by one rename. In one that
/// is there already, each file appears whole, in order.
fn publish(folder: &Path, files: &[&NamedFile]) -> io::Result<()> {
    let (is_new, folder) = (!folder.exists(), std::path::absolute(folder)?);
    let near = folder.parent().filter(|_| is_new).unwrap_or(&folder);
    fs::create_dir_all(near)?;
    let hidden = tempfile::Builder::new().prefix(".sealing-").tempdir_in(near)?;
    let staged = hidden.path().join("cases");
    fs::create_dir(&staged)?;
    files.iter().try_for_each(|(name, text)| fs::write(staged.join(name), text))?;
    if is_new {
        return fs::rename(staged, folder);
    }
    for (moved, (name, _)) in files.iter().enumerate() {
        fs::rename(staged.join(name), folder.join(name)).inspect_err(|_| {
            files[..moved].iter().for_each(|(name, _)| drop(fs::remove_file(folder.join(name))));
        })?;
    }
    Ok(())
}

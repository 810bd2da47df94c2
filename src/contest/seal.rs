//! The organiser's side of hidden cases: write them to a folder, with manifests to publish.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::hashes::Algorithm;

#[derive(Debug, thiserror::Error)]
pub enum SealError {
    #[error("{0:?} is there already, and a seal never overwrites; use a new folder")]
    Exists(PathBuf),
    #[error("two files would be named {0:?}; rename one")]
    SameName(String),
    #[error("a manifest cannot hold the name {0:?}; rename the file")]
    BadName(String),
    #[error("cannot write {0:?}: {1}")]
    System(PathBuf, io::Error),
}

/// Writes the named cases and both manifests, or nothing. A case that is in place already stays.
pub fn seal(folder: &Path, cases: &[(String, Vec<u8>)]) -> Result<(), SealError> {
    let manifests = Algorithm::ALL.map(|algorithm| {
        let lines = cases.iter().map(|(name, text)| format!("{}  {name}\n", algorithm.hex(text)));
        (algorithm.manifest_name(), lines.collect::<String>().into_bytes())
    });
    let (mut names, mut missing) = (HashSet::new(), Vec::new());
    for (name, text) in cases.iter().chain(&manifests) {
        let path = folder.join(name);
        if name.contains(|c: char| c.is_control() || c == '\\') || name == "-" {
            return Err(SealError::BadName(name.clone()));
        } else if !names.insert(name) {
            return Err(SealError::SameName(name.clone()));
        } else if path.symlink_metadata().is_err() {
            missing.push((path, text));
        } else if !path.is_file() || fs::read(&path).ok().as_ref() != Some(text) {
            return Err(SealError::Exists(path));
        }
    }
    fs::create_dir_all(folder).map_err(|error| SealError::System(folder.to_owned(), error))?;
    let mut made = Vec::new();
    for (path, text) in missing {
        let created = File::create_new(&path).inspect(|_| made.push(path.clone()));
        if let Err(error) = created.and_then(|mut file| file.write_all(text)) {
            made.iter().for_each(|path| drop(fs::remove_file(path)));
            return Err(SealError::System(path, error));
        }
    }
    Ok(())
}

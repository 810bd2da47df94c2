//! What tells one build of an entry from another.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::hashes::{Algorithm, hex_of_folder};
use crate::run::entry::{Entry, Role};
use crate::run::record::Program;

/// An entry as it was run. Runs are pooled only if all of this is the same. A contest's `About` is
/// made from the same `Program`s, but is for publishing, and is stored with other keys and hashes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprint {
    pub name: String,
    pub arguments: Vec<String>,
    /// The MD5 of the solver's program. It is empty if there is no such program, or if the program lies
    /// in the entry's folder.
    pub program_md5: String,
    /// Every setting, for an entry that was given as a config.
    pub config: Option<BTreeMap<String, i32>>,
    /// The MD5 of each file that the entry's commands name, of its other programs and of its variables.
    /// The first journals did not record these.
    pub files: Option<BTreeMap<String, String>>,
    /// The SHA-256 of the folder that an entries file gave the entry, as it was handed in.
    pub folder_sha256: Option<String>,
}

impl Fingerprint {
    pub fn of(entry: &Entry) -> Result<Self> {
        let folder = entry.given_folder();
        let (mut program_md5, mut files) = (String::new(), BTreeMap::new());
        for (role, command) in entry.commands() {
            let program = Program::of(entry, command, Algorithm::Md5)?;
            // A program in the entry's folder counts through that folder, as a build may make it.
            let path = entry.locate(&command.program);
            let is_in_the_folder =
                path.zip(folder).is_some_and(|(path, own)| path.starts_with(own));
            let hash = program.hash.filter(|_| !is_in_the_folder).unwrap_or_default();
            if role == Role::Solver {
                program_md5 = hash;
                files.extend(folder.map(|_| ("run".to_owned(), Algorithm::Md5.hex(&command.text))));
            } else {
                files.insert(format!("--{role} {}", command.text), hash);
            }
            // A config counts by its settings, so its comments may change.
            if entry.config.is_none() {
                files.extend(program.files);
            }
        }
        for (name, value) in &entry.variables {
            files.insert(format!("${name}"), Algorithm::Md5.hex(value));
        }
        Ok(Self {
            name: entry.name.clone(),
            arguments: entry.commands[&Role::Solver].arguments.clone(),
            program_md5,
            config: entry.config.clone(),
            files: Some(files),
            folder_sha256: folder.map(|folder| hex_of_folder(folder)).transpose()?,
        })
    }

    /// True if nothing that both fingerprints record tells them apart.
    pub fn may_be(&self, other: &Self) -> bool {
        let files = self.files.as_ref().zip(other.files.as_ref());
        let without_files = |whole: &Self| Self { files: None, ..whole.clone() };
        without_files(self) == without_files(other)
            && files.is_none_or(|(ours, theirs)| ours == theirs)
    }
}

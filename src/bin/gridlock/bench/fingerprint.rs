//! What tells one build of an entry from another.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::hashes::{Algorithm, hex_of_folder};
use crate::run::command::CommandLine;
use crate::run::entry::{Entry, Role};

/// An entry as it was run. Runs are pooled only if all of this is the same.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprint {
    pub name: String,
    pub arguments: Vec<String>,
    /// Empty if there is no such program, or if it lies in the entry's folder.
    pub program_md5: String,
    /// Every setting, for an entry that was given as a config.
    pub config: Option<BTreeMap<String, i32>>,
    /// The MD5 of each file that its commands name, of its other programs and of its variables, if they are known.
    pub files: Option<BTreeMap<String, String>>,
    /// Of the folder that an entries file gave it, as it was handed in.
    pub folder_sha256: Option<String>,
}

impl Fingerprint {
    pub fn of(entry: &Entry) -> Result<Self> {
        let folder = entry.given_folder();
        let program_md5 = |command: &CommandLine| {
            let program = entry.locate(&command.program);
            let outside = program.filter(|path| folder.is_none_or(|own| !path.starts_with(own)));
            outside.map_or(Ok(String::new()), |path| Algorithm::Md5.hex_of_file(&path))
        };
        let mut files = BTreeMap::new();
        for (role, command) in entry.commands() {
            if role != Role::Solver {
                files.insert(format!("--{role} {}", command.text), program_md5(command)?);
            } else if folder.is_some() {
                files.insert("run".to_owned(), Algorithm::Md5.hex(&command.text));
            }
            // A config counts by its settings, so its comments may change.
            for file in entry.files_named_by(command).iter().filter(|_| entry.config.is_none()) {
                files
                    .insert(file.to_string_lossy().into_owned(), Algorithm::Md5.hex_of_file(file)?);
            }
        }
        for (name, value) in &entry.variables {
            files.insert(format!("${name}"), Algorithm::Md5.hex(value));
        }
        let solver = &entry.commands[&Role::Solver];
        Ok(Self {
            name: entry.name.clone(),
            arguments: solver.arguments.clone(),
            program_md5: program_md5(solver)?,
            config: entry.config.clone(),
            files: Some(files),
            folder_sha256: folder.map(|folder| hex_of_folder(folder)).transpose()?,
        })
    }

    /// Whether nothing that is known of both tells them apart.
    pub fn may_be(&self, other: &Self) -> bool {
        let files = self.files.as_ref().zip(other.files.as_ref());
        let without_files = |whole: &Self| Self { files: None, ..whole.clone() };
        without_files(self) == without_files(other)
            && files.is_none_or(|(ours, theirs)| ours == theirs)
    }
}

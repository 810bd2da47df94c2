//! Holds a result's cases to the manifests and to the files.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;
use gridlock::Case;

use super::Review;
use crate::hashes::{Algorithm, Hash};
use crate::seal::audit::{Audit, Hashes, Listing, NotListed, OtherFile, Scope, own_manifests};
use crate::system::files;

impl Review {
    /// Gives those of the result's cases that are in the folder and have their hashes.
    pub(super) fn hold_to_files(
        &mut self,
        folder: &Path,
        stated: &Listing,
        given: Option<&Path>,
    ) -> Result<HashMap<String, Case>> {
        if stated.missing() > 0 {
            self.gap(
                "the cases that were missing or changed when it was made, as it is incomplete",
            );
        }
        if stated.hashes.values().any(BTreeMap::is_empty) {
            self.gap("the cases' own hashes, as it holds none");
        }
        match (stated.scope, stated.hashes.len(), stated.manifest_sha256.len()) {
            (Scope::File, 0 | 2.., _) | (Scope::File, _, 2..) => {
                self.fault("it says that it is of a single file, and is not")
            }
            (Scope::Folder, _, 0) => self.fault("it is of a folder, but rests on no manifest"),
            (Scope::Folder, 0, _) => self.fault("it has no cases"),
            _ => {}
        }
        let paths = case_paths(folder, stated)?;
        let checked = match stated.scope {
            Scope::Folder => Some(folder),
            Scope::File => paths.values().next().map(PathBuf::as_path),
        };
        match checked {
            Some(checked) => self.hold_to_manifests(checked, folder, stated, given)?,
            None => given.map_or(Ok(()), |path| files::read(path, "a manifest").map(drop))?,
        }

        let mut cases = HashMap::new();
        for (name, hashes) in &stated.hashes {
            match paths.get(name).map(|path| read_case(path, hashes)).transpose()? {
                Some(Ok(case)) => drop(cases.insert(name.clone(), case)),
                Some(Err(fault)) => self.fault(format!("{name}: {fault}")),
                None => self.fault(format!("{name} is not in the folder")),
            }
        }
        Ok(cases)
    }

    /// The given manifest must list exactly the result's cases. So must those that the result rests
    /// on, which are looked for in the folder too.
    fn hold_to_manifests(
        &mut self,
        checked: &Path,
        folder: &Path,
        stated: &Listing,
        given: Option<&Path>,
    ) -> Result<()> {
        let mut unseen = BTreeSet::from_iter(&stated.manifest_sha256);
        if unseen.len() < stated.manifest_sha256.len() {
            self.fault("it names one manifest twice");
        }
        let is_claimed = |path: &PathBuf| {
            Algorithm::Sha256.hex_of_file(path).is_ok_and(|hex| unseen.contains(&hex))
        };
        let own = Vec::from_iter(own_manifests(folder).into_iter().filter(is_claimed));
        let mut claimed = Listing::default();
        for manifest in given.into_iter().chain(own.iter().map(PathBuf::as_path)) {
            let found = match Audit::new(checked, Vec::new(), Some(manifest)) {
                Err(error) if error.is::<NotListed>() => {
                    self.fault(error.to_string());
                    continue;
                }
                audit => audit?.examine()?.listing,
            };
            if Some(manifest) == given {
                self.compare_cases(stated, &found, &files::name(manifest));
            }
            if found.manifest_sha256.iter().any(|hex| unseen.remove(hex)) {
                found.hashes.into_iter().for_each(|(name, hashes)| {
                    claimed.hashes.entry(name).or_default().extend(hashes)
                });
                claimed.other_files.extend(found.other_files);
            }
        }
        for hex in &unseen {
            let absent = format!("the manifest with the SHA-256 {hex}, on which it rests,");
            match given {
                Some(_) => self.fault(format!("{absent} is not the one here")),
                None => self.gap(format!("{absent} is not the one here; --manifest can name it")),
            }
        }
        if unseen.is_empty() && !stated.manifest_sha256.is_empty() {
            self.compare_cases(stated, &claimed, "its manifest");
            for (name, hashes) in stated.hashes.iter().filter(|(_, hashes)| !hashes.is_empty()) {
                if claimed.hashes.get(name).is_some_and(|listed| listed != hashes) {
                    self.fault(format!("the hashes of {name} are not those of its manifest"));
                }
            }
        }
        Ok(())
    }

    fn compare_cases(&mut self, stated: &Listing, found: &Listing, manifest: &str) {
        for (name, file) in found.other_files.iter().filter(|(_, file)| file.is_missing()) {
            self.fault(format!("by {manifest}, {name}: {file}"));
        }
        let is_missing = |listing: &Listing, name| {
            listing.other_files.get(name).is_some_and(OtherFile::is_missing)
        };
        for name in found.hashes.keys().filter(|name| !stated.hashes.contains_key(*name)) {
            self.fault(format!("{name} is in {manifest}, but not in the result"));
        }
        for name in stated
            .hashes
            .keys()
            .filter(|name| !found.hashes.contains_key(*name) && !is_missing(found, *name))
        {
            self.fault(format!("{name} is in the result, but is no case of {manifest}"));
        }
    }
}

/// Where the result's cases lie. A single file has only its own name, and may lie in a subfolder.
fn case_paths(folder: &Path, stated: &Listing) -> Result<BTreeMap<String, PathBuf>> {
    let mut paths = BTreeMap::new();
    for path in files::all_in(folder)? {
        let name = match stated.scope {
            Scope::Folder => files::name_in(folder, &path),
            Scope::File => files::file_name(&path),
        };
        let Some(hashes) = stated.hashes.get(&name) else { continue };
        if !paths.contains_key(&name) || read_case(&path, hashes)?.is_ok() {
            paths.insert(name, path);
        }
    }
    Ok(paths)
}

/// The case in a file, or how the file differs from what the result says.
fn read_case(path: &Path, hashes: &Hashes) -> Result<Result<Case, String>> {
    let text = files::read(path, "a case")?;
    let matches = hashes
        .iter()
        .try_for_each(|(&algorithm, hex)| Hash { algorithm, hex: hex.clone() }.check(&text));
    Ok(matches.and_then(|()| Case::read(&text).map_err(|error| error.to_string())))
}

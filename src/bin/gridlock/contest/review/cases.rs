//! Holds a result's cases to the manifests and to the files.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;
use gridlock::Case;

use super::Review;
use crate::hashes::{Algorithm, Hash};
use crate::seal::audit::{Audit, Hashes, Listing, NotListed, OtherFile, Scope, own_manifests};
use crate::system::files;

/// The files that a result is held to: all those of a folder, or one alone.
pub struct AtHand {
    folder: PathBuf,
    paths: Vec<PathBuf>,
}

impl AtHand {
    pub fn new(given: &Path) -> Result<Self> {
        Ok(match given.parent().filter(|_| !given.is_dir()) {
            Some(folder) => Self { folder: folder.to_owned(), paths: vec![given.to_owned()] },
            None => Self { folder: given.to_owned(), paths: files::all_in(given)? },
        })
    }

    /// The files' paths within the folder.
    pub fn names(&self) -> Vec<String> {
        self.paths.iter().map(|path| files::name_in(&self.folder, path)).collect()
    }

    /// Where each of a result's cases lies, by its name there.
    fn case_paths(&self, stated: &Listing) -> BTreeMap<String, &Path> {
        if stated.scope == Scope::File {
            let find = |(name, hashes): (&String, _)| {
                Some((name.clone(), self.find(name, hashes, stated)?))
            };
            return stated.hashes.iter().filter_map(find).collect();
        }
        let named = self.names().into_iter().zip(self.paths.iter().map(PathBuf::as_path));
        named.filter(|(name, _)| stated.hashes.contains_key(name)).collect()
    }

    /// The one case of a result, which may lie in a subfolder. If no manifest gave it its name, as when
    /// it came from standard input, any file with its hashes will do.
    fn find(&self, name: &str, hashes: &Hashes, stated: &Listing) -> Option<&Path> {
        let (named, mut others): (Vec<_>, Vec<_>) =
            self.paths.iter().partition(|path| files::file_name(path) == name);
        others.retain(|_| stated.manifest_sha256.is_empty() && !hashes.is_empty());
        let has_the_hashes = |path: &&&PathBuf| matches!(read_case(path, hashes), Ok(Ok(_)));
        // A file whose hashes differ is still returned, so that the fault can say how it differs.
        let likeliest = named.first().or(others.first().filter(|_| self.paths.len() == 1));
        named.iter().chain(&others).find(has_the_hashes).or(likeliest).map(|path| path.as_path())
    }
}

impl Review {
    /// Gives those of the result's cases that are in the folder and have their hashes.
    pub(super) fn hold_to_files(
        &mut self,
        at_hand: &AtHand,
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
        let (folder, paths) = (&*at_hand.folder, at_hand.case_paths(stated));
        let checked = match stated.scope {
            Scope::Folder => Some(folder),
            Scope::File => paths.values().next().copied(),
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
            let mut found = match Audit::new(checked, Vec::new(), Some(manifest)) {
                Err(error) if error.is::<NotListed>() => {
                    self.fault(error.to_string());
                    continue;
                }
                audit => audit?.examine()?.listing,
            };
            // A case that was found by its hash has another name here.
            if stated.scope == Scope::File && stated.manifest_sha256.is_empty() {
                found.hashes =
                    stated.hashes.keys().cloned().zip(found.hashes.into_values()).collect();
            }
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
        // `seal` writes two manifests of the same cases, and an organiser may publish only one.
        let is_any_seen = unseen.len() < stated.manifest_sha256.len();
        let unpublished = Algorithm::ALL.len() - own_manifests(folder).len();
        let can_do_without = stated.manifest_is_own
            && unseen.len() <= unpublished
            && (is_any_seen || given.is_some());
        for hex in unseen.iter().filter(|_| !can_do_without) {
            let absent = format!("the manifest with the SHA-256 {hex}, on which it rests,");
            match given {
                Some(_) => self.fault(format!("{absent} is not the one here")),
                None => self.gap(format!("{absent} is not the one here; --manifest can name it")),
            }
        }
        if is_any_seen && (unseen.is_empty() || can_do_without) {
            self.compare_cases(stated, &claimed, "its manifest");
            self.compare_hashes(stated, &claimed, unseen.is_empty());
        }
        Ok(())
    }

    /// A case must have each hash that is `listed` for it, and no other if every manifest was seen.
    fn compare_hashes(&mut self, stated: &Listing, listed: &Listing, were_all_seen: bool) {
        for (name, hashes) in stated.hashes.iter().filter(|(_, hashes)| !hashes.is_empty()) {
            let Some(listed) = listed.hashes.get(name) else { continue };
            let has_each = listed.iter().all(|(algorithm, hex)| hashes.get(algorithm) == Some(hex));
            if !has_each || were_all_seen && hashes.len() > listed.len() {
                self.fault(format!("the hashes of {name} are not those of its manifest"));
            }
        }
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

/// The case in a file, or how the file differs from what the result says.
fn read_case(path: &Path, hashes: &Hashes) -> Result<Result<Case, String>> {
    let text = files::read(path, "a case")?;
    let matches = hashes
        .iter()
        .try_for_each(|(&algorithm, hex)| Hash { algorithm, hex: hex.clone() }.check(&text));
    Ok(matches.and_then(|()| Case::read(&text).map_err(|error| error.to_string())))
}

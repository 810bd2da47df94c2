//! The organiser's side of hidden cases: write them to a folder, with manifests to publish.

pub mod audit;
pub mod manifest;

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use gridlock::Case;
use gridlock::generate::Shape;
use statrs::function::factorial::ln_binomial;

use crate::hashes::Algorithm;
use crate::system::private::{self, Scratch};

/// The logarithm of the count of possible starts, if that is small enough for a rival who knows the
/// target to try each against the hash.
pub fn guessable_bits(case: &Case) -> Option<u32> {
    const WITHIN_REACH: f64 = 80.0;
    let Shape { size, ones } = Shape::of(&case.start());
    let bits = ln_binomial(size.pow(2) as u64, ones as u64) / std::f64::consts::LN_2;
    (bits < WITHIN_REACH).then_some(bits.round() as u32)
}

/// A file's name and bytes.
pub type NamedFile = (OsString, Vec<u8>);

/// Writes the named cases and both manifests, or nothing. A case that is in place already stays.
pub fn seal(folder: &Path, cases: &[NamedFile]) -> Result<()> {
    let manifests = Algorithm::ALL.map(|algorithm| {
        let lines =
            cases.iter().flat_map(|(name, text)| manifest::line(&algorithm.hex(text), name));
        (algorithm.manifest_name().into(), lines.collect())
    });
    let (mut names, mut missing) = (HashSet::new(), Vec::new());
    for file @ (name, text) in cases.iter().chain(&manifests) {
        let path = folder.join(name);
        ensure!(names.insert(name), "two files would be named {name:?}; rename one");
        if path.symlink_metadata().is_err() {
            missing.push(file);
        } else {
            let is_in_place = path.is_file() && fs::read(&path).ok().as_ref() == Some(text);
            ensure!(
                is_in_place,
                "{path:?} is there already, and a seal never overwrites; use a new folder"
            );
        }
    }
    // A folder that holds other things too is not ours to close.
    let mut held = fs::read_dir(folder).into_iter().flatten().flatten();
    if held.all(|entry| names.contains(&entry.file_name())) {
        let _ = private::close(folder);
    }
    publish(folder, &missing).with_context(|| format!("cannot write {folder:?}"))?;
    Ok(names.iter().try_for_each(|name| private::close(&folder.join(name)))?)
}

/// Writes the files in a hidden folder first. A new folder then appears by one rename. In one that
/// is there already, each file appears whole, in order.
fn publish(folder: &Path, files: &[&NamedFile]) -> io::Result<()> {
    let (is_new, folder) = (!folder.exists(), std::path::absolute(folder)?);
    let near = folder.parent().filter(|_| is_new).unwrap_or(&folder);
    fs::create_dir_all(near)?;
    let scratch = Scratch::new(near, ".sealing-")?;
    let staged = private::folder_in(scratch.path())?.keep();
    files.iter().try_for_each(|(name, text)| private::write(&staged.join(name), text))?;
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

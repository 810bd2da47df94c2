//! Manifests, in every form that `md5sum -c` and `sha256sum -c` accept.

use std::ffi::OsStr;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gridlock_kernel::text::{Quote, decode, lines};

use crate::hashes::{Algorithm, Hash};
use crate::system::files;
use crate::system::paths::normal;

/// The bytes that a name cannot hold as they are, each with the letter that follows `\` for it.
const ESCAPES: [(u8, u8); 3] = [(b'\\', b'\\'), (b'\n', b'n'), (b'\r', b'r')];

/// So many hexadecimal digits in a row are what is left of a hash.
const HASH_LIKE: usize = 12;

#[derive(Default)]
pub struct Manifest {
    listed: Vec<(String, Hash)>,
    /// The lines, from 1, that list no file and are no comments, and those that are not signed.
    pub passed_over: Vec<usize>,
    /// Those of them that were meant for a file which no line names.
    pub damaged: Vec<usize>,
    pub is_signed: bool,
}

/// By its name or by what it holds.
pub fn is_a_manifest(path: &Path) -> bool {
    let holds_one =
        || files::read(path, "a manifest").is_ok_and(|text| Manifest::read(&text).is_ok());
    Algorithm::ALL.iter().any(|algorithm| path.ends_with(algorithm.manifest_name()))
        || path.is_file() && holds_one()
}

/// A manifest's line for a file.
pub fn line(hex: &str, name: &OsStr) -> Vec<u8> {
    let mut escaped = Vec::new();
    for &byte in name.as_encoded_bytes() {
        match ESCAPES.iter().find(|&&(raw, _)| raw == byte) {
            Some(&(_, letter)) => escaped.extend([b'\\', letter]),
            None => escaped.push(byte),
        }
    }
    let mark = if escaped.len() > name.len() { "\\" } else { "" };
    [format!("{mark}{hex}  ").as_bytes(), &escaped, b"\n"].concat()
}

impl Manifest {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let text = decode(bytes)?;
        let lines = Vec::from_iter(lines(&text).map(str::trim_start));
        let signed = signed_text(&lines)?;
        let mut manifest = Self { is_signed: signed.is_some(), ..Self::default() };
        for (index, &line) in lines.iter().enumerate() {
            let is_outside = signed.as_ref().is_some_and(|signed| !signed.contains(&index));
            // A signature covers neither dash escapes nor blanks at the end of a line.
            let line = if signed.is_some() {
                line.strip_prefix("- ").unwrap_or(line).trim()
            } else {
                line
            };
            match listed_file(line) {
                Some(file) if !is_outside => manifest.listed.push(file),
                Some(_) => manifest.passed_over.push(index + 1),
                None if is_outside || line.is_empty() || line.starts_with('#') => {}
                None => {
                    manifest.passed_over.push(index + 1);
                    let mut runs = line.split(|character: char| !character.is_ascii_hexdigit());
                    manifest
                        .damaged
                        .extend(runs.any(|run| run.len() >= HASH_LIKE).then_some(index + 1));
                }
            }
        }
        ensure!(
            !manifest.listed.is_empty(),
            "no line is a hash and a file's name, as `md5sum` or `sha256sum` writes them"
        );
        // A listed file may have a further hash, of a kind that we do not know.
        let is_listed = |word: &str| manifest.listed.iter().any(|(name, _)| name == word);
        manifest
            .damaged
            .retain(|number| !lines[number - 1].split([' ', '*', '(', ')']).any(is_listed));
        Ok(manifest)
    }

    /// Each listed file as a full path, with its hash. `folder` is a full path without `..`.
    ///
    /// The names start from the folder or from one above it: whichever finds the most in the folder.
    pub fn files(self, folder: &Path) -> Result<Vec<(PathBuf, Hash)>> {
        let found = |base: &&Path| {
            let paths = self.listed.iter().map(|(name, _)| normal(&base.join(name)));
            std::cmp::Reverse(
                paths.filter(|path| path.starts_with(folder) && path.exists()).count(),
            )
        };
        let base = folder.ancestors().min_by_key(found).unwrap_or(folder);
        let place = |(name, hash): (String, Hash)| {
            let path = locate(base, folder, &name, &hash)?;
            ensure!(
                path.starts_with(base),
                "it names {}, which is outside the folder",
                Quote::new(&name)
            );
            Ok((path, hash))
        };
        self.listed.into_iter().map(place).collect()
    }
}

/// The file that a line means.
fn locate(base: &Path, folder: &Path, name: &str, hash: &Hash) -> Result<PathBuf> {
    // A blank that was typed after a name is no part of it, unless there is such a file.
    let mut path =
        normal(&base.join(if base.join(name).exists() { name } else { name.trim_end() }));
    // An absolute name may reach the folder through a link.
    let is_the_folder = |above: &&Path| {
        fs::canonicalize(above)
            .is_ok_and(|real| fs::canonicalize(folder).is_ok_and(|own| own == real))
    };
    if !path.starts_with(folder)
        && let Some(above) = path.ancestors().find(is_the_folder)
    {
        path = folder.join(path.strip_prefix(above)?);
    }
    // A name that is not UTF-8 has lost its stray bytes, so the hash tells like names apart.
    if name.contains(char::REPLACEMENT_CHARACTER) {
        let alike =
            files::all_in(folder)?.into_iter().filter(|file| path == *file.to_string_lossy());
        let matches =
            |file: &PathBuf| hash.algorithm.hex_of_file(file).is_ok_and(|hex| hex == hash.hex);
        path = alike.max_by_key(matches).unwrap_or(path.clone());
    }
    Ok(path)
}

/// The lines that a clear-text signature covers (RFC 9580, section 7), if the manifest has one.
fn signed_text(lines: &[&str]) -> Result<Option<Range<usize>>> {
    let find =
        |from: usize, text: &str| (from..lines.len()).find(|&index| lines[index].trim() == text);
    let opening = |from: usize| {
        (from..lines.len()).find(|&index| lines[index].starts_with("-----BEGIN PGP SIGNED MESSAGE"))
    };
    let Some(first) = opening(0) else { return Ok(None) };
    ensure!(
        opening(first + 1).is_none(),
        "it has two signed messages; keep the one that `gpg --verify` accepts"
    );
    let text = find(first, "")
        .and_then(|blank| Some(blank..find(blank, "-----BEGIN PGP SIGNATURE-----")?));
    text.context("its signed message has no signature after it").map(Some)
}

/// `HASH  NAME`, `HASH *NAME` or `MD5 (NAME) = HASH`. After a `\`, the name is escaped.
fn listed_file(line: &str) -> Option<(String, Hash)> {
    let (line, is_escaped) = line.strip_prefix('\\').map_or((line, false), |rest| (rest, true));
    let (name, hash) = Algorithm::ALL.into_iter().find_map(|algorithm| {
        let (hex, name) = match line
            .strip_prefix(algorithm.name())
            .and_then(|rest| rest.trim_start().strip_prefix('('))
        {
            Some(inside) => {
                let (name, rest) = inside.rsplit_once(')')?;
                (rest.trim_start().strip_prefix('=')?, name)
            }
            None => {
                let (hex, rest) = line.split_once([' ', '\t'])?;
                (hex, rest.strip_prefix([' ', '*']).filter(|name| !name.is_empty()).unwrap_or(rest))
            }
        };
        Some((name, algorithm.parse(hex).ok()?))
    })?;
    let (mut bytes, mut plain) = (name.bytes(), Vec::new());
    while let Some(byte) = bytes.next() {
        let mut escaped =
            || bytes.next().and_then(|next| ESCAPES.iter().find(|(_, letter)| *letter == next));
        plain.push(if is_escaped && byte == b'\\' { escaped()?.0 } else { byte });
    }
    String::from_utf8(plain).ok().filter(|name| !name.is_empty()).map(|name| (name, hash))
}

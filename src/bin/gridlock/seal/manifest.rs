//! Manifests, in every form that `md5sum -c` and `sha256sum -c` accept.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gridlock_kernel::text::{Quote, decode, lines};
use unicode_normalization::UnicodeNormalization;

use crate::hashes::{Algorithm, Hash};
use crate::system::files;
use crate::system::paths::normal;

/// The bytes that a name cannot hold as they are, each with the letter that follows `\` for it.
const ESCAPES: [(u8, u8); 3] = [(b'\\', b'\\'), (b'\n', b'n'), (b'\r', b'r')];

/// A line with a run of this many hexadecimal digits is taken to hold what is left of a hash.
const HASH_LIKE: usize = 12;

/// A manifest may have this many lines, which is ten times the cases that can be sealed at once.
const MOST_LINES: usize = 1_000_000;

#[derive(Default)]
pub struct Manifest {
    listed: Vec<(String, Hash)>,
    /// The numbers, from 1, of the lines that list no file and are no comments, and of the lines that
    /// are not signed.
    pub passed_over: Vec<usize>,
    /// The numbers of the lines that were passed over, but were meant for a file which no other line
    /// names.
    pub damaged: Vec<usize>,
    pub is_signed: bool,
}

/// True if a file is a manifest, by its name or by what it holds.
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
        let lines = Vec::from_iter(lines(&text).map(str::trim_start).take(MOST_LINES + 1));
        ensure!(lines.len() <= MOST_LINES, "it has over {MOST_LINES} lines");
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

    /// Each listed file as a full path, with its hash. `checked` is the folder, or one file in it. Both are
    /// full paths without `..`.
    ///
    /// The names start from the folder or from one above it: whichever finds the most of what is checked,
    /// and then whichever matches the longest name.
    pub fn files(self, folder: &Path, checked: &Path) -> Result<Vec<(PathBuf, Hash)>> {
        let fit = |base: &&Path| {
            let (mut found, mut longest) = (HashSet::new(), 0);
            for (name, _) in &self.listed {
                let path = resolve(base, name);
                if path.starts_with(checked) && path.exists() {
                    longest = longest.max(name.split(['/', '\\']).count());
                    found.insert(path);
                }
            }
            Reverse((found.len(), longest))
        };
        let base = folder.ancestors().min_by_key(fit).unwrap_or(folder);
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

/// The path that a name means from `base`. If there is no file of just that name, it may have a blank
/// after it, Windows' `\` between its folders, or its accents in the other Unicode form, as from macOS.
fn resolve(base: &Path, name: &str) -> PathBuf {
    let tidy = name.trim_end().replace('\\', "/");
    let mut spellings = vec![
        name.to_owned(),
        name.trim_end().to_owned(),
        tidy.nfc().collect(),
        tidy.nfd().collect(),
        tidy,
    ];
    spellings.dedup();
    let found = spellings.iter().find(|spelling| base.join(spelling).exists());
    normal(&base.join(found.map_or(name.trim_end(), String::as_str)))
}

/// The file that a line means.
fn locate(base: &Path, folder: &Path, name: &str, hash: &Hash) -> Result<PathBuf> {
    let mut path = resolve(base, name);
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

/// Reads a line of the form `HASH  NAME`, `HASH *NAME` or `MD5 (NAME) = HASH`. If the line starts with
/// `\`, the name is escaped.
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

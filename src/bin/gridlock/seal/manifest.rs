//! Manifests, in every form that `md5sum -c` and `sha256sum -c` accept.

use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gridlock_kernel::text::{Quote, decode};

use super::hashes::{Algorithm, Hash};

/// The bytes that a name cannot hold as they are, each with the letter that follows `\` for it.
const ESCAPES: [(u8, u8); 3] = [(b'\\', b'\\'), (b'\n', b'n'), (b'\r', b'r')];

pub struct Manifest {
    entries: Vec<(PathBuf, Hash)>,
    /// The lines that are no entries or comments, and the entries that are not signed, from 1.
    pub passed_over: Vec<usize>,
    pub is_signed: bool,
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
        // Names are bytes, and never NUL. So only a file with NULs, which is UTF-16, is decoded.
        let decoded = bytes.contains(&0).then(|| decode(bytes)).transpose()?;
        let bytes = decoded.as_ref().map_or(bytes, |text| text.as_bytes());
        let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
        let end = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
        let lines =
            bytes.split(|&byte| byte == end).map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        let lines: Vec<_> = lines.map(<[u8]>::trim_ascii_start).collect();
        let signed = signed_text(&lines)?;
        let mut manifest =
            Self { entries: Vec::new(), passed_over: Vec::new(), is_signed: signed.is_some() };
        for (index, &line) in lines.iter().enumerate() {
            let is_outside = signed.as_ref().is_some_and(|signed| !signed.contains(&index));
            // A signature covers neither dash escapes nor blanks at the end of a line.
            let line = match signed {
                Some(_) => line.strip_prefix(b"- ").unwrap_or(line).trim_ascii(),
                None => line,
            };
            match entry(line) {
                Some(entry) if !is_outside => manifest.entries.push(entry),
                None if is_outside || line.is_empty() || line.starts_with(b"#") => {}
                _ => manifest.passed_over.push(index + 1),
            }
        }
        ensure!(
            !manifest.entries.is_empty(),
            "no line is a hash and a file's name, as `md5sum` or `sha256sum` writes them"
        );
        Ok(manifest)
    }

    /// Each listed file as a full path, with its hash. `folder` is a full path without `..`.
    ///
    /// The names start from the folder or from one above it: whichever finds the most in the folder.
    pub fn files(self, folder: &Path) -> Result<Vec<(PathBuf, Hash)>> {
        let found = |base: &&Path| {
            let paths = self.entries.iter().map(|(name, _)| normal(&base.join(name)));
            std::cmp::Reverse(
                paths.filter(|path| path.starts_with(folder) && path.exists()).count(),
            )
        };
        let base = folder.ancestors().min_by_key(found).unwrap_or(folder);
        let place = |(name, hash): (PathBuf, Hash)| {
            // A blank that was typed after a name is no part of it, unless there is such a file.
            let trimmed = name.to_str().map(str::trim_end).filter(|_| !base.join(&name).exists());
            let path = Some(normal(&base.join(trimmed.map_or(&*name, Path::new))))
                .filter(|path| path.starts_with(base));
            let name = Quote::new(&name.to_string_lossy());
            Ok((
                path.with_context(|| format!("it names {name}, which is outside the folder"))?,
                hash,
            ))
        };
        self.entries.into_iter().map(place).collect()
    }
}

/// The lines that a clear-text signature covers (RFC 9580, section 7), if the manifest has one.
fn signed_text(lines: &[&[u8]]) -> Result<Option<Range<usize>>> {
    let find = |from: usize, text: &str| {
        (from..lines.len()).find(|&index| lines[index].trim_ascii() == text.as_bytes())
    };
    let opening = |from: usize| {
        (from..lines.len())
            .find(|&index| lines[index].starts_with(b"-----BEGIN PGP SIGNED MESSAGE"))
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

/// A full path without `.` and `..`.
pub fn normal(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut normal, part| {
        if part == Component::ParentDir {
            normal.pop();
        } else {
            normal.push(part);
        }
        normal
    })
}

/// `HASH  NAME`, `HASH *NAME` or `MD5 (NAME) = HASH`. After a `\`, the name is escaped.
fn entry(line: &[u8]) -> Option<(PathBuf, Hash)> {
    let (line, is_escaped) = line.strip_prefix(b"\\").map_or((line, false), |rest| (rest, true));
    let (name, hash) = Algorithm::ALL.into_iter().find_map(|algorithm| {
        let (hex, name) = match line.strip_prefix(algorithm.name().as_bytes()) {
            Some(tagged) => {
                let inside = tagged.trim_ascii_start().strip_prefix(b"(")?;
                let (name, rest) = inside.split_at(inside.iter().rposition(|&byte| byte == b')')?);
                (rest[1..].trim_ascii_start().strip_prefix(b"=")?, name)
            }
            None => match line.split_at(line.iter().position(|byte| b" \t".contains(byte))?) {
                (hex, [_, b' ' | b'*', name @ ..]) if !name.is_empty() => (hex, name),
                (hex, rest) => (hex, &rest[1..]),
            },
        };
        Some((name, algorithm.parse(str::from_utf8(hex).ok()?).ok()?))
    })?;
    let (mut bytes, mut plain) = (name.iter(), Vec::new());
    while let Some(&byte) = bytes.next() {
        let mut escaped =
            || bytes.next().and_then(|next| ESCAPES.iter().find(|(_, letter)| letter == next));
        plain.push(if is_escaped && byte == b'\\' { escaped()?.0 } else { byte });
    }
    (!plain.is_empty()).then(|| (os_string(plain).into(), hash))
}

#[cfg(unix)]
fn os_string(bytes: Vec<u8>) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes)
}

#[cfg(not(unix))]
fn os_string(bytes: Vec<u8>) -> OsString {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

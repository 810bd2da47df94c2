//! Published hashes, and the accidents that change a file's hash.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::system::files;

/// A file is hashed in pieces of this size, so that a large one takes no memory.
const PIECE: u64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Algorithm {
    Md5,
    Sha256,
}

impl Algorithm {
    pub const ALL: [Self; 2] = [Self::Md5, Self::Sha256];

    pub fn name(self) -> &'static str {
        match self {
            Self::Md5 => "MD5",
            Self::Sha256 => "SHA256",
        }
    }

    pub fn manifest_name(self) -> String {
        format!("{}SUMS", self.name())
    }

    fn digits(self) -> usize {
        match self {
            Self::Md5 => 32,
            Self::Sha256 => 64,
        }
    }

    pub fn hex(self, bytes: impl AsRef<[u8]>) -> String {
        self.hex_of(bytes.as_ref()).expect("reading from memory")
    }

    /// The hash of a file of any size.
    pub fn hex_of_file(self, path: &Path) -> anyhow::Result<String> {
        let hex = File::open(path).and_then(|file| self.hex_of(file));
        hex.with_context(|| format!("cannot read {}", files::name(path)))
    }

    fn hex_of(self, mut source: impl Read) -> io::Result<String> {
        let (mut md5, mut sha256, mut piece) = (md5::Context::new(), Sha256::new(), Vec::new());
        while source.by_ref().take(PIECE).read_to_end(&mut piece)? > 0 {
            match self {
                Self::Md5 => md5.consume(&piece),
                Self::Sha256 => sha256.update(&piece),
            }
            piece.clear();
        }
        Ok(match self {
            Self::Md5 => format!("{:x}", md5.finalize()),
            Self::Sha256 => sha256.finalize().iter().map(|byte| format!("{byte:02x}")).collect(),
        })
    }

    /// Takes hex in either letter case, with any blanks, and perhaps after a label such as `sha256:`.
    pub fn parse(self, text: &str) -> Result<Hash, String> {
        let text = text.to_ascii_lowercase().replace(char::is_whitespace, "");
        let is_a_label = |label: &str| {
            Self::ALL.iter().any(|any| label.replace('-', "").eq_ignore_ascii_case(any.name()))
        };
        let labelled = text.split_once([':', '=']).filter(|(label, _)| is_a_label(label));
        let hex = labelled.map_or(&*text, |(_, hex)| hex).to_owned();
        let is_hex = hex.bytes().all(|digit| digit.is_ascii_hexdigit());
        match Self::ALL.into_iter().find(|algorithm| is_hex && algorithm.digits() == hex.len()) {
            Some(algorithm) if algorithm == self => Ok(Hash { algorithm, hex }),
            Some(other) => Err(format!(
                "that has the {} digits of an {} hash; give it to --{}",
                other.digits(),
                other.name(),
                other.name().to_lowercase()
            )),
            None => Err(format!("an {} hash is {} hexadecimal digits", self.name(), self.digits())),
        }
    }
}

/// The SHA-256 of what `sha256sum --zero` prints for a folder's files, in the order of their paths. A
/// link is not followed: it counts by its target's name, with `@` for the second blank. A file that we
/// may not read, and so no entry either, counts by its name alone.
pub fn hex_of_folder(folder: &Path) -> anyhow::Result<String> {
    let start_of_line = |path: &Path| -> io::Result<String> {
        Ok(match path.read_link() {
            Ok(target) => Algorithm::Sha256.hex(target.as_os_str().as_encoded_bytes()) + " @",
            Err(_) => Algorithm::Sha256.hex_of(File::open(path)?)? + "  ",
        })
    };
    let mut lines = BTreeMap::new();
    for item in WalkDir::new(folder) {
        let (path, start) = match item {
            Ok(item) if item.file_type().is_file() || item.file_type().is_symlink() => {
                (item.path().to_owned(), start_of_line(item.path()))
            }
            Ok(_) => continue,
            Err(error) => (error.path().unwrap_or(folder).to_owned(), Err(error.into())),
        };
        let start = match start {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => String::new(),
            start => start.with_context(|| format!("cannot read {}", files::name(&path)))?,
        };
        let name = path.strip_prefix(folder)?.as_os_str().as_encoded_bytes();
        lines.insert(name.to_vec(), [start.as_bytes(), name, b"\0"].concat());
    }
    Ok(Algorithm::Sha256.hex(Vec::from_iter(lines.into_values().flatten())))
}

#[derive(Clone, Debug)]
pub struct Hash {
    pub algorithm: Algorithm,
    pub hex: String,
}

impl Hash {
    /// Checks that the bytes have this hash. An error says how they differ, and names the accident that
    /// would explain it if one does.
    pub fn check(&self, bytes: &[u8]) -> Result<(), String> {
        let found = self.algorithm.hex(bytes);
        if found == self.hex {
            return Ok(());
        }
        let hint = self.accident(bytes).map_or(
            "no change of line ends, final newline or byte-order mark explains that".to_owned(),
            |fix| format!("it would match {fix}"),
        );
        Err(format!("its {} is {found}, not {}; {hint}", self.algorithm.name(), self.hex))
    }

    /// Words for the fewest of the usual changes to the bytes that would give this hash.
    fn accident(&self, bytes: &[u8]) -> Option<String> {
        let mut choices: Vec<_> =
            (1..3 * 4 * 2).map(|index| [index % 3, index / 3 % 4, index / 12]).collect();
        choices.sort_by_key(|choice| choice.iter().filter(|&&option| option > 0).count());
        choices.into_iter().find_map(|choice| {
            let (changed, changes) = altered(bytes, choice);
            (self.algorithm.hex(&changed) == self.hex).then(|| changes.join(" and "))
        })
    }
}

/// The bytes with their line ends, final newline and byte-order mark changed, and words for those
/// changes. Each of the three numbers picks a change, and 0 picks none.
fn altered(bytes: &[u8], [line_ends, ending, mark]: [usize; 3]) -> (Vec<u8>, Vec<&'static str>) {
    const MARK: &[u8] = "\u{FEFF}".as_bytes();
    let without_end =
        |line: &[u8]| line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).map(<[u8]>::len);
    let (mut bytes, mut changes) = (bytes.to_vec(), Vec::new());
    let is_crlf = if line_ends == 0 { bytes.contains(&b'\r') } else { line_ends == 2 };
    let newline: &[u8] = if is_crlf { b"\r\n" } else { b"\n" };
    if line_ends > 0 {
        let lines = bytes.split_inclusive(|&byte| byte == b'\n');
        bytes = lines
            .flat_map(|line| without_end(line).map_or([line, b""], |end| [&line[..end], newline]))
            .flatten()
            .copied()
            .collect();
        changes.push(if is_crlf { "with CRLF line ends" } else { "with LF line ends" });
    }
    if ending == 1 {
        bytes.extend(newline);
        changes.push("with a final newline added");
    } else if ending > 1 {
        (1..ending).for_each(|_| bytes.truncate(without_end(&bytes).unwrap_or(bytes.len())));
        changes.push(if ending == 2 {
            "without its final newline"
        } else {
            "without its last two newlines"
        });
    }
    if mark > 0 {
        changes.push(if bytes.starts_with(MARK) {
            "without its byte-order mark"
        } else {
            "with a byte-order mark"
        });
        bytes = bytes.strip_prefix(MARK).map_or_else(|| [MARK, &bytes].concat(), <[u8]>::to_vec);
    }
    (bytes, changes)
}

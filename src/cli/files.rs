//! Reading and writing, with errors that name the file.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use gridlock_kernel::board::Board;
use gridlock_kernel::case::Case;
use gridlock_kernel::read::{self, MAX_INPUT, printable};

pub fn is_stdin(path: &Path) -> bool {
    path == "-"
}

pub fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { printable(&path.to_string_lossy()) }
}

/// A file's bytes, or for `-` those of standard input. `what` tells a user at a terminal what to type.
pub fn read(path: &Path, what: &str) -> Result<Vec<u8>> {
    static STDIN_IS_USED: AtomicBool = AtomicBool::new(false);
    let source: io::Result<Box<dyn Read>> = if is_stdin(path) {
        ensure!(
            !STDIN_IS_USED.swap(true, Ordering::Relaxed),
            "only one input can come from standard input; name a file for {what}"
        );
        if io::stdin().is_terminal() {
            note(format_args!(
                "gridlock: waiting for {what} on standard input; paste it and press Ctrl-D, or name a file"
            ));
        }
        Ok(Box::new(io::stdin()))
    } else {
        File::open(path).map(|file| Box::new(file) as _)
    };
    // Room for a small case saves system calls.
    let mut bytes = Vec::with_capacity(2048);
    source
        .and_then(|source| source.take(MAX_INPUT as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", name(path)))?;
    ensure!(bytes.len() <= MAX_INPUT, "{}: {}", name(path), read::Fault::TooMuchInput);
    Ok(bytes)
}

pub fn parse_case(path: &Path, bytes: &[u8]) -> Result<Case> {
    read::read_case(bytes).with_context(|| name(path))
}

/// A case from one file, or from one for each board.
pub fn read_case(path: &Path, target: Option<&Path>) -> Result<Case> {
    match target {
        None => parse_case(path, &read(path, "a case (the start, then the target)")?),
        Some(target) => Ok(read_lone(path, "the start")?.join(read_lone(target, "the target")?)?),
    }
}

fn read_lone(path: &Path, what: &str) -> Result<read::LoneBoard> {
    read::read_board(&read(path, what)?).with_context(|| name(path))
}

pub fn read_board(path: &Path) -> Result<Board> {
    Ok(read_lone(path, "a board")?.board)
}

/// The files of a folder by name, without hidden ones, manifests and notes.
pub fn cases_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.with_context(|| format!("cannot list {}", name(folder)))?;
    paths.retain(|path| {
        let name = file_name(path);
        path.is_file()
            && !name.starts_with('.')
            && !["SUMS", ".md", ".plan", ".jsonl"].iter().any(|end| name.ends_with(end))
    });
    paths.sort();
    Ok(paths)
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Writes to standard output. A reader that has gone away is no fault.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Writes a line to standard error, where a failure cannot be reported.
pub fn note(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Where a result goes. A file is replaced whole or not at all.
pub enum Output {
    Stdout,
    File(PathBuf),
    /// A device or a pipe, which must be written to and never replaced.
    Stream(PathBuf),
}

impl Output {
    /// Finds out before any long work that the file can be written, and is none of the inputs.
    pub fn new<'a>(
        path: Option<&Path>,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Self> {
        let Some(path) = path.filter(|path| !is_stdin(path)) else { return Ok(Self::Stdout) };
        let cannot = || format!("cannot write {}", name(path));
        if let Ok(about) = fs::metadata(path) {
            ensure!(!about.is_dir(), "{}: it is a directory", cannot());
            if !about.is_file() || path.starts_with("/dev/stdout") || path.starts_with("/dev/fd") {
                return Ok(Self::Stream(path.to_owned()));
            }
            ensure!(!about.permissions().readonly(), "{}: it is read-only", cannot());
        }
        let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        ensure!(
            inputs.into_iter().all(|input| fs::canonicalize(input).ok().as_ref() != Some(&real)),
            "{}: it is also an input",
            cannot()
        );
        AtomicWriteFile::open(&real).and_then(AtomicWriteFile::discard).with_context(cannot)?;
        Ok(Self::File(real))
    }

    pub fn write(&self, text: impl AsRef<[u8]>) -> Result<()> {
        let (path, result) = match self {
            Self::Stdout => return print(text),
            Self::Stream(path) => (
                path,
                File::options()
                    .append(true)
                    .open(path)
                    .and_then(|mut stream| stream.write_all(text.as_ref())),
            ),
            Self::File(path) => (
                path,
                AtomicWriteFile::open(path).and_then(|mut file| {
                    file.write_all(text.as_ref()).and_then(|()| file.commit())
                }),
            ),
        };
        result.with_context(|| format!("cannot write {}", name(path)))
    }
}

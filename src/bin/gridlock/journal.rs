//! Versioned JSON Lines that are appended as work finishes, so that a killed run can resume.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::system::files;

/// A kind of record. Each is a line, which starts with its `format` and `version`.
pub trait Record: Serialize + DeserializeOwned {
    const FORMAT: &str;
    const VERSION: u32;

    /// Turns the records of one file into those of today's version. Each has the `version` that it was written with.
    fn migrate(records: &mut [Map<String, Value>]);
}

#[derive(Serialize)]
struct Stamped<'a, T> {
    format: &'a str,
    version: u32,
    #[serde(flatten)]
    record: &'a T,
}

#[derive(Deserialize)]
struct Stamp {
    format: String,
    version: u32,
}

pub fn to_line<T: Record>(record: &T) -> String {
    serde_json::to_string(&Stamped { format: T::FORMAT, version: T::VERSION, record })
        .expect("plain data")
        + "\n"
}

fn from_line<T: Record>(line: &[u8]) -> Result<Map<String, Value>> {
    let Stamp { format, version } = serde_json::from_slice(line)?;
    ensure!(
        format == T::FORMAT && (1..=T::VERSION).contains(&version),
        "it is {format:?} of version {version}"
    );
    Ok(serde_json::from_slice(line)?)
}

/// The records, and the length of the text without a torn last line.
fn parse<T: Record>(text: &[u8]) -> Result<(Vec<T>, usize)> {
    let refusal = |number: usize| {
        format!("line {number} is not a {} record of version {} or earlier", T::FORMAT, T::VERSION)
    };
    let opening = format!("{{\"format\":\"{}\"", T::FORMAT).into_bytes();
    let (mut stored, mut numbers, mut whole) = (Vec::new(), Vec::new(), 0);
    for (line, number) in text.split_inclusive(|&byte| byte == b'\n').zip(1..) {
        let is_torn = !line.ends_with(b"\n")
            && line.iter().zip(&opening).all(|(found, wanted)| found == wanted);
        match from_line::<T>(line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line)) {
            Ok(record) => {
                stored.push(record);
                numbers.push(number);
            }
            Err(_) if line.trim_ascii().is_empty() => {}
            Err(_) if is_torn => break,
            Err(cause) => return Err(cause.context(refusal(number))),
        }
        whole += line.len();
    }
    T::migrate(&mut stored);
    let typed = |(record, number)| T::deserialize(record).with_context(|| refusal(number));
    Ok((stored.into_iter().zip(numbers).map(typed).collect::<Result<_>>()?, whole))
}

fn contents(mut file: &File) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    ensure!(file.metadata()?.is_file(), "it is not a regular file");
    file.read_to_end(&mut text)?;
    Ok(text)
}

pub fn read<T: Record>(path: &Path) -> Result<Vec<T>> {
    let read = || anyhow::Ok(parse(&contents(&File::open(path)?)?)?.0);
    read().with_context(|| format!("cannot read {}", files::name(path)))
}

/// How long a journal that is in use is waited for: long enough for a merge, but not for a bench.
const PATIENCE: Duration = Duration::from_secs(3);

pub struct Journal<T> {
    file: Option<File>,
    /// What to say if a write fails.
    failure: String,
    pub records: Vec<T>,
}

impl<T: Record> Journal<T> {
    /// A journal that is kept in no file.
    pub fn unkept() -> Self {
        Self { file: None, failure: String::new(), records: Vec::new() }
    }

    /// Opens or creates a journal, and drops a torn last line. Any other file is left untouched.
    pub fn open(path: &Path) -> Result<Self> {
        let failure = format!("cannot keep the results in {}", files::name(path));
        let (file, records) = Self::lock(path).context(failure.clone())?;
        Ok(Self { file: Some(file), failure, records })
    }

    fn lock(path: &Path) -> Result<(File, Vec<T>)> {
        // Windows would not let a handle that appends cut a torn line off.
        let mut file =
            OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
        let began = Instant::now();
        // A file system without locks is no reason to refuse.
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            ensure!(
                began.elapsed() < PATIENCE,
                "another run is writing to it; give each run a file of its own"
            );
            std::thread::sleep(Duration::from_millis(10));
        }
        let text = contents(&file)?;
        let (records, whole) = parse(&text)?;
        file.set_len(whole as u64)?;
        file.seek(SeekFrom::End(0))?;
        if text[..whole].last().is_some_and(|&byte| byte != b'\n') {
            file.write_all(b"\n")?;
        }
        Ok((file, records))
    }

    pub fn append(&mut self, record: T) -> Result<()> {
        if let Some(file) = &mut self.file {
            file.write_all(to_line(&record).as_bytes()).with_context(|| self.failure.clone())?;
        }
        self.records.push(record);
        Ok(())
    }
}

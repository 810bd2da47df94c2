//! The standard streams, which may be closed, non-blocking or one of the user's files.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::time::Duration;

use anyhow::{Context, Result};

use super::signals;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Input,
    Output,
    Errors,
}

impl Stream {
    /// The stream as a file. The standard library's handles would hide a bad descriptor.
    #[cfg(unix)]
    pub fn file(self) -> io::Result<File> {
        use std::os::fd::AsFd;
        match self {
            Self::Input => io::stdin().as_fd().try_clone_to_owned(),
            Self::Output => io::stdout().as_fd().try_clone_to_owned(),
            Self::Errors => io::stderr().as_fd().try_clone_to_owned(),
        }
        .map(File::from)
    }

    #[cfg(windows)]
    pub fn file(self) -> io::Result<File> {
        use std::os::windows::io::AsHandle;
        match self {
            Self::Input => io::stdin().as_handle().try_clone_to_owned(),
            Self::Output => io::stdout().as_handle().try_clone_to_owned(),
            Self::Errors => io::stderr().as_handle().try_clone_to_owned(),
        }
        .map(File::from)
    }

    /// A reader that has gone away is no fault.
    pub fn write(self, text: &[u8]) -> io::Result<()> {
        let write = || Patient(self.file()?).write_all(text);
        // `timeout` sends its signal twice, and the second must not cut off the best plan.
        let result =
            if signals::interruption().is_some() { write() } else { signals::while_waiting(write) };
        result.or_else(
            |error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
        )
    }
}

/// Waits for a file that is not ready, where a non-blocking one would fail.
pub struct Patient(pub File);

fn patiently<T>(mut transfer: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match transfer() {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                std::thread::sleep(Duration::from_micros(500))
            }
            result => return result,
        }
    }
}

impl Read for Patient {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        patiently(|| self.0.read(buffer))
    }
}

impl Write for Patient {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        patiently(|| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Writes to standard output.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    Stream::Output.write(text.as_ref()).context("cannot write to standard output")
}

/// Writes a line to standard error, where a failure cannot be reported.
pub fn note(line: impl Display) {
    let _ = Stream::Errors.write(format!("{line}\n").as_bytes());
}

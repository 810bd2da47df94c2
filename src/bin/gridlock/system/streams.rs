//! The standard streams, which may be closed, non-blocking or one of the user's files.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};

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

    pub fn write(self, text: &[u8]) -> io::Result<()> {
        self.write_with(|file| file.write_all(text))
    }

    /// Lets `fill` write to the stream. A reader that has gone away is no fault.
    pub fn write_with(self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let write = || fill(&mut BlockingFile(self.file()?));
        // `timeout` sends its signal twice, and the second must not cut off the best plan.
        let result =
            if signals::interruption().is_some() { write() } else { signals::while_waiting(write) };
        result.or_else(
            |error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
        )
    }
}

/// Waits for a file that is not ready, where a non-blocking one would fail.
pub struct BlockingFile(pub File);

impl BlockingFile {
    fn transfer(
        &self,
        _is_read: bool,
        mut once: impl FnMut(&File) -> io::Result<usize>,
    ) -> io::Result<usize> {
        let result = once(&self.0);
        #[cfg(unix)]
        if result.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
            use rustix::event::{PollFd, PollFlags, poll};
            let event = if _is_read { PollFlags::IN } else { PollFlags::OUT };
            poll(&mut [PollFd::new(&self.0, event)], None)?;
            // The caller tries again.
            return Err(ErrorKind::Interrupted.into());
        }
        result
    }
}

impl Read for BlockingFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.transfer(true, |mut file| file.read(buffer))
    }
}

impl Write for BlockingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.transfer(false, |mut file| file.write(bytes))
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

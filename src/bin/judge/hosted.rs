//! The timed program's input and output on the standard library, for every other target.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};

use crate::MAX_INPUT;

pub type Argument = OsString;
pub type Error = io::Error;

pub fn bytes(argument: &Argument) -> &[u8] {
    argument.as_encoded_bytes()
}

/// Reads a file or standard input, stopping once it is past the limit.
pub fn read(file: Option<&Argument>) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> = match file {
        Some(name) => Box::new(File::open(name)?),
        None => Box::new(io::stdin()),
    };
    let mut text = Vec::new();
    source.take(MAX_INPUT as u64 + 1).read_to_end(&mut text)?;
    Ok(text)
}

/// Writes to standard output. A reader that has gone away is no fault.
pub fn print(text: &[u8]) -> io::Result<()> {
    match io::stdout().write_all(text) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

pub fn complain(message: &str) {
    // There is nowhere left to report a failure.
    let _ = io::stderr().write_all(message.as_bytes());
}

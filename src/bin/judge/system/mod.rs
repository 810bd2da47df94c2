//! What a C library would supply on Linux: entry, system calls, memory and `mem*`. This file
//! has the input and the output.
//!
//! The program has one thread and no signal handlers, which every use of the heap relies on.
//! Each `link_section` names one that holds only code.
#![allow(unsafe_code)]

mod calls;
mod heap;
#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
mod machine;
mod mem;
mod start;

use alloc::vec::Vec;
use core::ffi::CStr;
use core::ops::Deref;
use core::slice;

use calls::{Errno, POPULATE, READ, call, map, transfer};
use machine::Call;

use crate::MAX_INPUT;

pub type Argument = &'static CStr;
pub type Error = Errno;

pub fn bytes(argument: &Argument) -> &[u8] {
    argument.to_bytes()
}

/// The bytes of a case.
pub enum Input {
    Read(Vec<u8>),
    /// A whole file, of which the first bytes are skipped.
    Mapped {
        file: *const u8,
        length: usize,
        skipped: usize,
    },
}

impl Deref for Input {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        match *self {
            Self::Read(ref text) => text,
            // SAFETY: only `map_file` makes one, and its mapping lasts as long as `self`. Like any
            // reader of a mapped file, we count on nobody changing it meanwhile, which is only until
            // the boards are read.
            Self::Mapped { file, length, skipped } => unsafe {
                &slice::from_raw_parts(file, length)[skipped..]
            },
        }
    }
}

impl Drop for Input {
    #[inline(always)]
    fn drop(&mut self) {
        if let Self::Mapped { file, length, .. } = *self {
            // SAFETY: nothing borrows the mapping any more.
            let _ = unsafe { call(Call::Unmap, [file.expose_provenance(), length]) };
        }
    }
}

/// Reads a file or standard input, stopping once it is past the limit.
#[inline(always)]
pub fn read(file: Option<&Argument>) -> Result<Input, Errno> {
    const CURRENT_FOLDER: usize = -100isize as usize;
    // SAFETY: the name ends with a NUL.
    let open = |name: &Argument| unsafe {
        call(Call::Open, [CURRENT_FOLDER, name.as_ptr().expose_provenance()])
    };
    let descriptor = file.map_or(Ok(0), open)?;
    // The first read has room for a 16×16 case with spaces and CRLF.
    const FIRST_READ: usize = 1152;
    let mut text = Vec::<u8>::with_capacity(FIRST_READ);
    while text.len() <= MAX_INPUT {
        if text.len() == FIRST_READ
            && let Some(whole) = map_file(descriptor, text.len())
        {
            return Ok(whole);
        }
        text.reserve(1);
        let spare = text.spare_capacity_mut();
        let room = spare.len().min(1 << 20);
        // SAFETY: the spare capacity has that much room.
        match unsafe { transfer(Call::Read, descriptor, spare.as_mut_ptr().cast(), room) }? {
            0 => break,
            // SAFETY: the kernel has filled this many more bytes.
            count => unsafe { text.set_len(text.len() + count) },
        }
    }
    Ok(Input::Read(text))
}

/// Maps the rest of a regular file, starting with the `taken` bytes that were just read. A copy would
/// add 2% to the score at 256×256, and 9% at 1,024×1,024. With `None`, the descriptor is as it was.
#[inline(never)]
#[unsafe(link_section = ".text.hot")]
fn map_file(descriptor: usize, taken: usize) -> Option<Input> {
    const FROM_START: usize = 0;
    const FROM_HERE: usize = 1;
    const FROM_END: usize = 2;
    // SAFETY: there are no pointers.
    let seek = |offset, whence| unsafe { call(Call::Seek, [descriptor, offset, whence]) }.ok();
    let (here, end) = (seek(0, FROM_HERE)?, seek(0, FROM_END)?);
    let is_whole = (taken..=end).contains(&here) && end <= MAX_INPUT;
    let Some(file) =
        is_whole.then(|| map(end, READ, POPULATE, descriptor)).filter(|file| !file.is_null())
    else {
        return seek(here, FROM_START).and(None);
    };
    Some(Input::Mapped { file, length: end, skipped: here - taken })
}

#[inline(never)]
#[unsafe(link_section = ".text.hot")]
fn write_all(descriptor: usize, mut text: &[u8]) -> Result<(), Errno> {
    while !text.is_empty() {
        // SAFETY: the slice is readable.
        text = &text[unsafe { transfer(Call::Write, descriptor, text.as_ptr(), text.len()) }?..];
    }
    Ok(())
}

/// Writes to standard output. If the reader has gone away, SIGPIPE ends the program quietly, as a
/// handler would cost a system call. Where that signal is ignored, the lost reader is no fault either.
#[inline(always)]
pub fn print(text: &[u8]) -> Result<(), Errno> {
    write_all(1, text)
        .or_else(|error| if error == Errno::BROKEN_PIPE { Ok(()) } else { Err(error) })
}

pub fn complain(message: &str) {
    // There is nowhere left to report a failure.
    let _ = write_all(2, message.as_bytes());
}

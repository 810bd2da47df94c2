//! The start of the process on Unix.
//!
//! Rust's own start would read `/proc/self/maps` to guard the stack, which takes about
//! 0.1 ms. It would also put a writable `/dev/null` in the place of a closed standard output, and a
//! plan would vanish without a word.
#![allow(unsafe_code)]

use std::ffi::{CStr, OsStr, OsString, c_char, c_int};
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;

/// Defines the C `main`, which gives the arguments to a function and exits with its code.
macro_rules! c_main {
    ($run:path) => {
        #[allow(unsafe_code)]
        #[cfg_attr(not(test), unsafe(no_mangle))]
        #[cfg_attr(test, allow(dead_code))]
        extern "C" fn main(
            count: std::ffi::c_int,
            words: *const *const std::ffi::c_char,
        ) -> std::ffi::c_int {
            // SAFETY: the C library passes `count` strings.
            $run(&unsafe { $crate::system::start::begin(count, words) }).into()
        }
    };
}
pub(crate) use c_main;

/// Does what the program needs of Rust's start, and gives the arguments.
///
/// # Safety
///
/// `words` must point to `count` C strings.
pub unsafe fn begin(count: c_int, words: *const *const c_char) -> Vec<OsString> {
    // A stand-in that is read-only keeps a file from taking a closed stream's place, and makes a write fail.
    while let Some(stand_in) = File::open("/dev/null").ok().filter(|file| file.as_raw_fd() <= 2) {
        std::mem::forget(stand_in);
    }
    // SAFETY: no handler is installed. A write to a closed pipe then fails, and does not end the process.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    // SAFETY: the caller promises a string at each of these places.
    let word = |place: usize| unsafe { CStr::from_ptr(*words.add(place)) };
    (0..count as usize).map(|place| OsStr::from_bytes(word(place).to_bytes()).to_owned()).collect()
}

/// Whether a signal is ignored, as `nohup` and `&` leave some.
pub fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

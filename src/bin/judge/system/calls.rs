//! System calls, and their errors.

use core::{fmt, ptr};

use super::machine::{self, Call};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Errno(usize);

impl Errno {
    const INTERRUPTED: Self = Self(4);
    const WOULD_BLOCK: Self = Self(11);
    pub const BROKEN_PIPE: Self = Self(32);
}

impl fmt::Display for Errno {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self.0 {
            2 => "No such file or directory",
            9 => "Bad file descriptor",
            13 => "Permission denied",
            21 => "Is a directory",
            28 => "No space left on device",
            _ => "The system refused",
        };
        write!(out, "{cause} (os error {})", self.0)
    }
}

/// # Safety
/// Any pointer among the arguments must be valid for what the call does with it.
#[inline(always)]
pub unsafe fn call<const COUNT: usize>(
    number: Call,
    arguments: [usize; COUNT],
) -> Result<usize, Errno> {
    let mut all = [0; 6];
    all[..COUNT].copy_from_slice(&arguments);
    // SAFETY: passed on from the caller.
    let result = unsafe { machine::call(number, all) };
    usize::try_from(result).map_err(|_| Errno(result.unsigned_abs()))
}

/// One read or write, tried again if it is interrupted or the descriptor is not ready.
///
/// # Safety
/// `buffer` must be valid for that call on `length` bytes.
#[inline(always)]
pub unsafe fn transfer(
    direction: Call,
    descriptor: usize,
    buffer: *const u8,
    length: usize,
) -> Result<usize, Errno> {
    loop {
        // SAFETY: passed on from the caller.
        match unsafe { call(direction, [descriptor, buffer.expose_provenance(), length]) } {
            Err(Errno::INTERRUPTED) => {}
            Err(Errno::WOULD_BLOCK) => {
                let event = if matches!(direction, Call::Read) { 1 } else { 4 };
                let mut request = [descriptor as u32, event];
                // SAFETY: `request` is laid out as one `pollfd`, and there is no timeout.
                unsafe { call(Call::Poll, [request.as_mut_ptr().expose_provenance(), 1]) }?;
            }
            result => return result,
        }
    }
}

#[inline(always)]
pub fn exit(code: u8) -> ! {
    loop {
        // SAFETY: there are no pointers.
        let _ = unsafe { call(Call::Exit, [code.into()]) };
    }
}

pub const READ: usize = 0x1;
pub const WRITE: usize = 0x2;
pub const ANONYMOUS: usize = 0x20;
/// With this flag, `mmap` brings all the pages in at once, which is cheaper than a fault for each.
pub const POPULATE: usize = 0x8000;

/// A private mapping, or null.
pub fn map(size: usize, access: usize, flags: usize, descriptor: usize) -> *mut u8 {
    const PRIVATE: usize = 0x2;
    // SAFETY: a new mapping at an address of the kernel's choice disturbs nothing.
    unsafe { call(Call::Map, [0, size, access, PRIVATE | flags, descriptor]) }
        .map_or(ptr::null_mut(), ptr::with_exposed_provenance_mut)
}

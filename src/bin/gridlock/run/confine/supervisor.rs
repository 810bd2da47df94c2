//! Changes files' modes and times for a confined entry, in the folders where it may write.
//!
//! Landlock does not cover these calls, so an entry cannot be left to make them. Yet a linker needs
//! the first to make its output executable, and `make` needs the second.

use std::ffi::{CStr, OsStr};
use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use libc::{AT_FDCWD, AT_SYMLINK_NOFOLLOW, SYS_fchmod, SYS_fchmodat, SYS_utimensat, seccomp_notif};
use rustix::fs::{AtFlags, CWD, Timespec, Timestamps, utimensat};

use crate::system::linux::Listener;

/// `libc` has no name for this call. It has one number on every processor.
const SYS_FCHMODAT2: i64 = 452;

pub const SUPERVISED: &[i64] = &[
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    SYS_fchmod,
    SYS_fchmodat,
    SYS_FCHMODAT2,
    SYS_utimensat,
];

/// The bits of a mode that an entry may set. The others would lend a program our identity.
const PERMISSION_BITS: u32 = 0o777;

enum Change {
    Mode(u32),
    /// The address of the two times in the caller's memory, or 0 for the present time.
    Times(u64),
}

/// A call's arguments, in the form that `fchmodat2` has.
struct Request {
    descriptor: i32,
    /// The address of a path from that descriptor, or 0 for the descriptor's own file.
    path: u64,
    flags: i32,
    change: Change,
}

impl Request {
    fn of(call: &seccomp_notif) -> io::Result<Self> {
        let [first, second, third, fourth, ..] = call.data.args;
        let mode = |bits: u64| Change::Mode(bits as u32 & PERMISSION_BITS);
        #[allow(non_upper_case_globals)]
        let (descriptor, path, flags, change) = match i64::from(call.data.nr) {
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => (AT_FDCWD, first, 0, mode(second)),
            SYS_fchmod => (first as i32, 0, 0, mode(second)),
            SYS_fchmodat => (first as i32, second, 0, mode(third)),
            SYS_FCHMODAT2 => (first as i32, second, fourth as i32, mode(third)),
            SYS_utimensat => (first as i32, second, fourth as i32, Change::Times(third)),
            _ => return Err(io::Error::from_raw_os_error(libc::ENOSYS)),
        };
        Ok(Self { descriptor, path, flags, change })
    }
}

/// The thread that made a call, by its folder in `/proc`.
struct Caller(PathBuf);

impl Caller {
    /// Reads `length` bytes of the caller's memory from an address on, as far as that memory is mapped.
    fn read(&self, address: u64, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        let count = File::open(self.0.join("mem"))?.read_at(&mut bytes, address)?;
        bytes.truncate(count);
        Ok(bytes)
    }

    /// Opens the file that a request means, so that no later rename or link can swap it.
    fn open(&self, request: &Request) -> io::Result<File> {
        let start = match request.descriptor {
            AT_FDCWD => self.0.join("cwd"),
            descriptor => self.0.join(format!("fd/{descriptor}")),
        };
        let bytes = match request.path {
            0 => vec![0],
            address => self.read(address, libc::PATH_MAX as usize)?,
        };
        let name = CStr::from_bytes_until_nul(&bytes).map_err(io::Error::other)?;
        let name = Path::new(OsStr::from_bytes(name.to_bytes()));
        let keeps_a_link = request.flags & AT_SYMLINK_NOFOLLOW != 0;
        let no_follow = if keeps_a_link { libc::O_NOFOLLOW } else { 0 };
        let (path, flags) = match name.strip_prefix("/proc/self") {
            _ if name == "" => (start, 0),
            Ok(own) => (self.0.join(own), no_follow),
            Err(_) => (start.join(name), no_follow),
        };
        File::options().read(true).custom_flags(libc::O_PATH | flags).open(path)
    }

    fn times(&self, address: u64) -> io::Result<Timestamps> {
        let now = [0, libc::UTIME_NOW];
        let [access_seconds, access_nanoseconds, seconds, nanoseconds] = match address {
            0 => [now, now].concat(),
            _ => {
                let bytes = self.read(address, size_of::<[Timespec; 2]>())?;
                bytes.as_chunks().0.iter().map(|&word| i64::from_ne_bytes(word)).collect()
            }
        }[..] else {
            return Err(io::Error::from_raw_os_error(libc::EFAULT));
        };
        Ok(Timestamps {
            last_access: Timespec { tv_sec: access_seconds, tv_nsec: access_nanoseconds },
            last_modification: Timespec { tv_sec: seconds, tv_nsec: nanoseconds },
        })
    }
}

pub struct Supervisor {
    pub(super) listener: Listener,
    /// The real paths of the folders where the entry may write.
    pub(super) folders: Vec<PathBuf>,
}

impl Supervisor {
    /// Answers calls until the entry has ended. The calling thread must not be confined.
    pub fn serve(self) {
        while let Some(call) = self.listener.next_call() {
            self.listener.answer(&call, self.make(&call));
        }
    }

    /// Makes a call for the entry. On a file outside the entry's folders, the call succeeds and does
    /// nothing.
    fn make(&self, call: &seccomp_notif) -> io::Result<()> {
        let (request, caller) = (Request::of(call)?, Caller(format!("/proc/{}", call.pid).into()));
        let file = caller.open(&request)?;
        let handle = PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd()));
        let real = handle.read_link()?;
        let is_inside =
            self.folders.iter().any(|folder| real.starts_with(folder) && real != *folder);
        if !is_inside || file.metadata()?.is_symlink() {
            return Ok(());
        }
        match request.change {
            Change::Mode(mode) => fs::set_permissions(handle, Permissions::from_mode(mode)),
            Change::Times(address) => {
                Ok(utimensat(CWD, handle, &caller.times(address)?, AtFlags::empty())?)
            }
        }
    }
}

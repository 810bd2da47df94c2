//! The calls of Linux that no crate makes safe for us.
#![allow(unsafe_code)]

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

use libc::{c_int, c_long, seccomp_notif, seccomp_notif_resp, sock_filter, sock_fprog};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::Pid;

fn checked(result: c_long) -> io::Result<c_long> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// Keeps every descriptor but the three standard ones from the programs that we start.
pub fn withhold_descriptors() -> io::Result<()> {
    // SAFETY: the call takes no pointer, and with this flag it closes nothing that we hold.
    checked(unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) })
        .map(drop)
}

/// Gives the memory that we have freed back to the system.
pub fn release_free_memory() {
    #[cfg(target_env = "gnu")]
    // SAFETY: the call takes no pointer, and leaves every live allocation in place.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Has the system supply the pages of a large buffer in one call, and not with a fault for each page as
/// it is filled. On a system that cannot, the buffer stays as it is.
pub fn populate(buffer: &mut [MaybeUninit<u8>]) {
    /// The largest page of any processor that we run on.
    const PAGE: usize = 1 << 16;
    let skipped = buffer.as_ptr().align_offset(PAGE).min(buffer.len());
    let pages = buffer[skipped..].as_chunks_mut::<PAGE>().0.as_flattened_mut();
    if !pages.is_empty() {
        // SAFETY: the pages lie within a buffer that we hold alone, and the call changes none of its bytes.
        unsafe { libc::madvise(pages.as_mut_ptr().cast(), pages.len(), libc::MADV_POPULATE_WRITE) };
    }
}

/// Whether two processes have one address space, as a child of `vfork` and its parent do.
pub fn share_memory(one: Pid, other: Pid) -> io::Result<bool> {
    const KCMP_VM: c_long = 1;
    let [one, other] = [one, other].map(|id| c_long::from(id.as_raw_pid()));
    // SAFETY: with this kind of comparison, the call takes no pointer and changes nothing.
    Ok(checked(unsafe { libc::syscall(libc::SYS_kcmp, one, other, KCMP_VM, 0, 0) })? == 0)
}

/// A pipe that has the system kill a process group when it closes, as it does however we end.
///
/// Each end asks for SIGKILL as its notice that the other has closed. `PR_SET_PDEATHSIG` would reach
/// only the solver's first process, and would put a slow `fork` on its clock.
pub struct Tripwire([OwnedFd; 2]);

impl Tripwire {
    pub fn new() -> io::Result<Self> {
        const F_SETSIG: c_int = 10;
        let (reader, writer) = io::pipe()?;
        let wire = Self([reader.into(), writer.into()]);
        wire.set(F_SETSIG, libc::SIGKILL)?;
        wire.set(libc::F_SETFL, libc::O_ASYNC)?;
        Ok(wire)
    }

    /// A group that has ended already needs no killing, so a failure is no matter.
    pub fn aim_at_group(&self, leader: u32) {
        let _ = self.set(libc::F_SETOWN, -(leader as c_int));
    }

    /// Gives both ends one of `fcntl`'s settings that take a number.
    fn set(&self, setting: c_int, value: c_int) -> io::Result<()> {
        for end in &self.0 {
            // SAFETY: the descriptor is ours and open, and each of our settings takes a number and no pointer.
            checked(unsafe { libc::fcntl(end.as_raw_fd(), setting, value) }.into())?;
        }
        Ok(())
    }
}

/// Receives the system calls that a seccomp filter holds back, and answers them.
pub struct Listener(OwnedFd);

impl Listener {
    /// Puts a filter on the calling thread, which must have given up gaining privileges.
    pub fn install(filter: &[sock_filter]) -> io::Result<Self> {
        let len = filter.len().try_into().map_err(io::Error::other)?;
        let program = sock_fprog { len, filter: filter.as_ptr().cast_mut() };
        let mode = libc::SECCOMP_SET_MODE_FILTER;
        // With the second flag, no signal interrupts a call that we have begun to make.
        let flags =
            libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
        // SAFETY: `program` points to `len` instructions, which the kernel only copies.
        let descriptor =
            checked(unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &program) })?;
        // SAFETY: the descriptor is new, so nothing else owns it.
        let listener = unsafe { OwnedFd::from_raw_fd(descriptor as i32) };
        // From Linux 6.6, a caller hands its core straight to us, so a signal has less time to come first.
        const SET_FLAGS: libc::Ioctl = 0x4008_2104;
        const SYNC_WAKE_UP: u64 = 1;
        // SAFETY: this request takes a number and no pointer.
        unsafe { libc::ioctl(listener.as_raw_fd(), SET_FLAGS, SYNC_WAKE_UP) };
        Ok(Self(listener))
    }

    /// Waits for the next call. There is none once every process with the filter has ended.
    pub fn next_call(&self) -> Option<seccomp_notif> {
        loop {
            let mut events = [PollFd::new(&self.0, PollFlags::IN)];
            rustix::io::retry_on_intr(|| poll(&mut events, None)).ok()?;
            if !events[0].revents().contains(PollFlags::IN) {
                return None;
            }
            // SAFETY: the structure holds only integers, and the kernel wants it zeroed.
            let mut call: seccomp_notif = unsafe { std::mem::zeroed() };
            // SAFETY: this request writes one `seccomp_notif`. It fails if the caller has died meanwhile.
            if unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) }
                == 0
            {
                return Some(call);
            }
        }
    }

    /// Lets a call return 0, or this error. A caller that has died needs no answer.
    pub fn answer(&self, call: &seccomp_notif, result: io::Result<()>) {
        let error = result.err().map_or(0, |error| error.raw_os_error().unwrap_or(libc::EINVAL));
        let answer = seccomp_notif_resp { id: call.id, val: 0, error: -error, flags: 0 };
        // SAFETY: this request reads one `seccomp_notif_resp`.
        unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &answer) };
    }
}

//! The system calls by which an entry could reach out, or leave something for a later run.

use std::collections::BTreeMap;

use anyhow::Result;
use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, apply_filter,
};

use super::supervisor::SUPERVISED;
use crate::system::linux::Listener;

/// Calls that `libc` has no names for. They have one number on every processor.
const SYS_SETXATTRAT: i64 = 463;
const SYS_REMOVEXATTRAT: i64 = 466;
const SYS_FILE_SETATTR: i64 = 469;
const FS_IOC_FSSETXATTR: u64 = 0x401C_5820;

/// x86-64 has each call a second time, with this bit in its number.
const X32: i64 = 1 << 30;

#[rustfmt::skip]
const DENIED: &[i64] = &[
    // Sockets, and the ring that can open them without a call.
    SYS_socket, SYS_connect, SYS_bind, SYS_io_uring_setup,
    // What the system keeps after a process has ended.
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl,
    SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl, SYS_mq_open, SYS_mq_unlink,
    SYS_add_key, SYS_request_key, SYS_keyctl,
    SYS_FILE_SETATTR,
    // Other processes' memory and shares.
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_getfd, SYS_setpriority, SYS_ioprio_set,
];

/// These calls are denied when their first argument is our own process.
#[rustfmt::skip]
const AIMED: &[i64] = &[
    SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo, SYS_pidfd_open,
    SYS_prlimit64, SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setattr,
];

/// Extended attributes would outlive a run. Told that the file system has none, `cp -p` and
/// `install` set a file's mode in the ordinary way.
#[rustfmt::skip]
const UNSUPPORTED: &[i64] = &[
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_SETXATTRAT,
    SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr, SYS_REMOVEXATTRAT,
];

/// Landlock would let an entry change any file's owner and times. `cp` does that in passing, so these
/// calls succeed and do nothing. The supervisor makes those that programs rely on.
const IDLE: &[i64] = &[SYS_fchown, SYS_fchownat];
#[cfg(target_arch = "x86_64")]
const IDLE_HERE: &[i64] = &[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
#[cfg(not(target_arch = "x86_64"))]
const IDLE_HERE: &[i64] = &[];

/// Filters the calls of this thread and of its children, and gives the listener for the supervised
/// ones. There is none where a container has taken the one listener that a process can have.
pub fn filter() -> Result<Option<Listener>> {
    let when = |argument: u8, test: SeccompCmpOp, values: &[u64]| {
        let rule = |&value| {
            SeccompRule::new(vec![SeccompCondition::new(
                argument,
                SeccompCmpArgLen::Dword,
                test.clone(),
                value,
            )?])
        };
        values.iter().map(rule).collect::<Result<Vec<_>, _>>()
    };
    let ours = [std::process::id().into(), rustix::thread::gettid().as_raw_pid() as u64];
    let at_us = when(0, SeccompCmpOp::Eq, &ours)?;
    let attributes = [FS_IOC_SETFLAGS as _, FS_IOC_SETVERSION as _, FS_IOC_FSSETXATTR];
    let partly = [
        // Runtimes use a connected pair as a pipe, but a pair for datagrams can send anywhere.
        (
            SYS_socketpair,
            when(1, SeccompCmpOp::MaskedEq(0xF), &[SOCK_DGRAM as u64, SOCK_RAW as u64])?,
        ),
        (SYS_ioctl, when(1, SeccompCmpOp::Eq, &attributes)?),
    ];
    let always = |&call: &i64| (call, Vec::new());
    let aimed = AIMED.iter().map(|&call| (call, at_us.clone()));
    apply_filter(&answer(EACCES, DENIED.iter().map(always).chain(aimed).chain(partly))?)?;
    apply_filter(&answer(EOPNOTSUPP, UNSUPPORTED.iter().map(always))?)?;
    let listener = match Listener::install(&to_listener(answer(0, SUPERVISED.iter().map(always))?))
    {
        Err(error) if error.raw_os_error() == Some(EBUSY) => None,
        listener => Some(listener?),
    };
    let unsupervised = SUPERVISED.iter().filter(|_| listener.is_none());
    apply_filter(&answer(0, IDLE.iter().chain(IDLE_HERE).chain(unsupervised).map(always))?)?;
    Ok(listener)
}

/// A filter that makes these `calls` return `error`, which may be 0 for success. A call that has rules
/// is answered only if it meets one of them.
fn answer(
    error: c_int,
    calls: impl Iterator<Item = (i64, Vec<SeccompRule>)>,
) -> Result<BpfProgram> {
    let calls = calls.flat_map(|(call, rules)| [(call | X32, Vec::new()), (call, rules)]);
    let (others, these) = (SeccompAction::Allow, SeccompAction::Errno(error as u32));
    let processor = std::env::consts::ARCH.try_into()?;
    Ok(SeccompFilter::new(BTreeMap::from_iter(calls), others, these, processor)?.try_into()?)
}

/// The filter, with the calls that it would answer sent to a listener. `seccompiler` has no such action.
fn to_listener(filter: BpfProgram) -> Vec<sock_filter> {
    let redirect = |seccompiler::sock_filter { code, jt, jf, k }| {
        let answers = u32::from(code) == BPF_RET | BPF_K && k == SECCOMP_RET_ERRNO;
        sock_filter { code, jt, jf, k: if answers { SECCOMP_RET_USER_NOTIF } else { k } }
    };
    filter.into_iter().map(redirect).collect()
}

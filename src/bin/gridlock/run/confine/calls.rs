//! The system calls by which an entry could reach out, or leave something for a later run.

use std::collections::BTreeMap;

use anyhow::Result;
use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// Calls that `libc` has no names for. They have one number on every processor.
const SYS_FCHMODAT2: i64 = 452;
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
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_SETXATTRAT, SYS_FILE_SETATTR,
    SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr, SYS_REMOVEXATTRAT,
    // Other processes' memory and shares.
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_getfd, SYS_setpriority, SYS_ioprio_set,
];

/// These are denied when their first argument is our own process.
#[rustfmt::skip]
const AIMED: &[i64] = &[
    SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo, SYS_pidfd_open,
    SYS_prlimit64, SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setattr,
];

/// Landlock would let an entry change any file's mode, owner and times. `cp` and `touch` do that in
/// passing, so these calls succeed and do nothing.
#[rustfmt::skip]
const IDLE: &[i64] = &[SYS_fchmod, SYS_fchmodat, SYS_FCHMODAT2, SYS_fchown, SYS_fchownat, SYS_utimensat];
#[cfg(target_arch = "x86_64")]
const IDLE_HERE: &[i64] = &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
#[cfg(not(target_arch = "x86_64"))]
const IDLE_HERE: &[i64] = &[];

/// Filters the calls of this thread and of its children.
pub fn filter() -> Result<()> {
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
    answer(EACCES, DENIED.iter().map(always).chain(aimed).chain(partly))?;
    answer(0, IDLE.iter().chain(IDLE_HERE).map(always))
}

/// Makes calls return this error, or 0, if they meet one of their rules or have none.
fn answer(error: c_int, calls: impl Iterator<Item = (i64, Vec<SeccompRule>)>) -> Result<()> {
    let calls = calls.flat_map(|(call, rules)| [(call | X32, Vec::new()), (call, rules)]);
    let (others, these) = (SeccompAction::Allow, SeccompAction::Errno(error as u32));
    let filter = SeccompFilter::new(
        BTreeMap::from_iter(calls),
        others,
        these,
        std::env::consts::ARCH.try_into()?,
    )?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}

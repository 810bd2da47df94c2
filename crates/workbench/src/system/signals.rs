//! Ctrl-C, SIGTERM and SIGHUP, which all act alike.
//!
//! They end the process at once, unless it has something to hand over or to clean up. Then they
//! interrupt its monitor, and it ends by itself.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use gridlock_core::search::{Monitor, cancel_flag};

static MONITOR: LazyLock<Monitor> = LazyLock::new(Monitor::default);
static ENDS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));

/// The exit code for a signal, as a shell would give it.
fn exit_code(signal: usize) -> u8 {
    128 + signal as u8
}

pub fn install() {
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
        // Without a handler, the signal simply ends the process.
        let _ = flag::register_conditional_shutdown(
            signal,
            exit_code(signal as usize).into(),
            ENDS_AT_ONCE.clone(),
        );
        let _ = flag::register_usize(signal, cancel_flag(&MONITOR).clone(), signal as usize);
    }
}

/// SIGHUP, unless `nohup` has said to ignore it. Only Linux tells us that.
#[cfg(target_os = "linux")]
fn hang_up() -> Option<i32> {
    use std::io::Read;
    let mut status = [0; 4096];
    let length = std::fs::File::open("/proc/self/status")
        .and_then(|mut file| file.read(&mut status))
        .ok()?;
    let status = String::from_utf8_lossy(&status[..length]);
    let ignored = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok())?;
    (ignored & 1 == 0).then_some(signal_hook::consts::SIGHUP)
}

#[cfg(not(target_os = "linux"))]
fn hang_up() -> Option<i32> {
    None
}

/// The process's one monitor. From the first call on, a signal interrupts it and not the process.
pub fn monitor() -> &'static Monitor {
    ENDS_AT_ONCE.store(false, SeqCst);
    &MONITOR
}

/// The exit code for the signal that interrupted the monitor, if one has.
pub fn interruption() -> Option<u8> {
    Some(cancel_flag(&MONITOR).load(SeqCst)).filter(|&signal| signal != 0).map(exit_code)
}

/// Runs a read or a write that may wait for ever, so that a signal still ends the process.
pub fn while_waiting<R>(transfer: impl FnOnce() -> R) -> R {
    with_ending(true, transfer)
}

/// Runs work that must not be left half done.
pub fn undisturbed<R>(work: impl FnOnce() -> R) -> R {
    with_ending(false, work)
}

fn with_ending<R>(at_once: bool, work: impl FnOnce() -> R) -> R {
    let before = ENDS_AT_ONCE.swap(at_once, SeqCst);
    let result = work();
    ENDS_AT_ONCE.store(before, SeqCst);
    result
}

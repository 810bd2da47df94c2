//! Ctrl-C, SIGTERM and SIGHUP, which all act alike. While solvers are run, so does SIGQUIT.
//!
//! They end the process at once, unless it has something to hand over or to clean up. Then they
//! interrupt its monitor, and it ends by itself.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock};

use signal_hook::{consts, flag};

use gridlock::search::{Monitor, cancel_flag};

static MONITOR: LazyLock<Monitor> = LazyLock::new(Monitor::default);
static ENDS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));

/// The exit code for a signal, as a shell would give it.
fn exit_code(signal: usize) -> u8 {
    128 + signal as u8
}

pub fn install() {
    [consts::SIGINT, consts::SIGTERM].into_iter().for_each(catch);
    // `nohup` says to ignore it, and only Linux tells us that.
    #[cfg(target_os = "linux")]
    if !is_ignored(consts::SIGHUP) {
        catch(consts::SIGHUP);
    }
}

/// If this fails, the signal simply ends the process.
fn catch(signal: i32) {
    let code = exit_code(signal as usize).into();
    let _ = flag::register_conditional_shutdown(signal, code, ENDS_AT_ONCE.clone());
    let _ = flag::register_usize(signal, cancel_flag(&MONITOR).clone(), signal as usize);
}

#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    use std::io::Read;
    let mut status = [0; 4096];
    let _ = std::fs::File::open("/proc/self/status").and_then(|mut file| file.read(&mut status));
    let status = String::from_utf8_lossy(&status);
    let mask = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_none_or(|mask| mask >> (signal - 1) & 1 == 1)
}

/// Whether the process was suspended since the last call. The first call readies it to run solvers.
pub fn was_suspended() -> bool {
    static CONTINUED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let continued = Arc::default();
        #[cfg(unix)]
        {
            catch(consts::SIGQUIT);
            let _ = flag::register(consts::SIGCONT, Arc::clone(&continued));
            // While it is ignored, no child can be waited for.
            if is_ignored(consts::SIGCHLD) {
                let _ = flag::register(consts::SIGCHLD, Arc::default());
            }
        }
        continued
    });
    CONTINUED.swap(false, SeqCst)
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

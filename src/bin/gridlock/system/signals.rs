//! Ctrl-C, SIGTERM and SIGHUP, which all act alike. While solvers are run, so does SIGQUIT.
//!
//! They end the process at once, unless it has something to hand over or to clean up. Then they
//! interrupt its monitor, and it dies of the signal once it is done, so that a shell's loop stops.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock};

use gridlock::search::{Monitor, cancel_flag};
use signal_hook::{consts, flag};

#[cfg(unix)]
use super::start::is_ignored;

static MONITOR: LazyLock<Monitor> = LazyLock::new(Monitor::default);
static ENDS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
static CONTINUED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

#[cfg(not(unix))]
fn is_ignored(_: i32) -> bool {
    false
}

pub fn install() {
    [consts::SIGINT, consts::SIGTERM].into_iter().for_each(catch);
    #[cfg(unix)]
    catch(consts::SIGHUP);
}

/// A signal that we inherited as ignored stays so. If catching one fails, it simply ends the process.
fn catch(signal: i32) {
    if !is_ignored(signal) {
        let _ = flag::register_conditional_default(signal, ENDS_AT_ONCE.clone());
        let _ = flag::register_usize(signal, cancel_flag(&MONITOR).clone(), signal as usize);
    }
}

/// From now on a signal interrupts the monitor, so that no solver and no copy of a case is left.
pub fn prepare_for_solvers() {
    monitor();
    #[cfg(unix)]
    {
        catch(consts::SIGQUIT);
        let _ = flag::register(consts::SIGCONT, CONTINUED.clone());
        // While SIGCHLD is ignored, no child can be waited for.
        if is_ignored(consts::SIGCHLD) {
            let _ = flag::register(consts::SIGCHLD, Arc::default());
        }
    }
}

/// Whether the process was suspended since the last call.
pub fn was_suspended() -> bool {
    CONTINUED.swap(false, SeqCst)
}

/// The process's one monitor. From the first call on, a signal interrupts it and not the process.
pub fn monitor() -> &'static Monitor {
    ENDS_AT_ONCE.store(false, SeqCst);
    &MONITOR
}

/// The signal that interrupted the monitor, if one has.
pub fn interruption() -> Option<i32> {
    Some(cancel_flag(&MONITOR).load(SeqCst) as i32).filter(|&signal| signal > 0)
}

pub fn die_if_interrupted() {
    let _ = interruption().map(signal_hook::low_level::emulate_default_handler);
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

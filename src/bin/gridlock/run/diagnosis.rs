//! Says why a command failed, and what may help.

use gridlock_kernel::text::printable;

use super::capture::{Captured, ERRORS, OUTPUT, Stream};
use super::entry::{Entry, Role};
use super::launcher::SCRATCH_PREFIX;
use super::limits::Limits;
use super::process::Finished;
use super::verdict::{Failure, Verdict};

/// A failure shows the end of a stream within these two limits, which is enough for a short traceback.
const SHOWN_LINES: usize = 10;
const SHOWN_BYTES: usize = 1200;

const FULL_STACK: &str = "this may be a full stack, which `ulimit -s` can raise";
const CONFINED: &str =
    "it was confined: `allow` (--allow) lets it read more, and `trust = true` (--trust) frees it";
const OTHER_PROCESSOR: &str =
    "SIGSYS ends a confined program that is built for another processor, as a 32-bit one is";

/// Words that a confined entry prints, in lower case, and the limit that they point to.
type Sign = (&'static [&'static str], &'static str);

const DENIED: &[&str] = &["permission denied", "permissiondenied", "accessdenied", "eacces"];

const SIGNS: [Sign; 3] = [
    (
        &["/dev/shm", "semlock", "sem_open", "shm_open"],
        "it has no /dev/shm, which Python's `multiprocessing` needs",
    ),
    (
        &["leaksanitizer"],
        "it cannot trace itself, as AddressSanitizer's leak check does; ASAN_OPTIONS=detect_leaks=0 turns that off",
    ),
    (&["/tmp/"], "it writes in $TMPDIR, and not at a fixed path in /tmp"),
];
const SIGNS_IN_A_BUILD: [Sign; 2] = [
    (
        &[
            "socket",
            "network",
            "connect",
            "download",
            "fetch",
            "resolve host",
            "name resolution",
            "dial ",
            "getaddrinfo",
        ],
        "a build has no network, so fetch its packages first",
    ),
    (DENIED, "a build may write only in its folder, its home and $TMPDIR"),
];
const SIGNS_IN_A_RUN: [Sign; 2] = [
    (&["socket"], "it opens no socket"),
    (
        DENIED,
        "it reads only its own folder, the system and the programs on PATH, and it may write only in $TMPDIR",
    ),
];

/// The verdict on a process that did not end well, and its cause.
pub fn ending(finished: &Finished, limits: Limits) -> Option<(Verdict, String)> {
    if let Some(flood) = finished.output.flood.as_ref().or(finished.errors.flood.as_ref()) {
        Some((Verdict::Flooded, flood.clone()))
    } else if finished.is_over_memory {
        let mebibytes = finished.peak as f64 / f64::from(1 << 20);
        Some((Verdict::OutOfMemory, format!("it held {mebibytes:.1} MiB")))
    } else if finished.wall > limits.timeout {
        Some((Verdict::TimedOut, format!("it ran past {:?}", limits.timeout)))
    } else {
        (!finished.status.success()).then(|| (Verdict::Crashed, finished.status.to_string()))
    }
}

/// The failure of an entry, one of whose commands got this verdict. `finished` is that command, if it started.
pub fn failure(
    entry: &Entry,
    role: Role,
    (verdict, cause): (Verdict, String),
    finished: Option<&Finished>,
) -> Failure {
    let mut parts = vec![cause];
    parts.extend(hints(entry, role, finished).into_iter().map(str::to_owned));
    let mut detail = parts.join("; ");
    if let Some(finished) = finished {
        // Some compilers print their errors on standard output.
        if role == Role::Build {
            detail += &end_of(&finished.output, OUTPUT);
        }
        detail += &end_of(&finished.errors, ERRORS);
    }
    let (helper, entrys_verdict) = match (role, verdict) {
        (Role::Solver, _) => return Failure { verdict, detail },
        (Role::Build, _) => ("build", Verdict::BuildFailed),
        // These verdicts stay as they are, so that a resumed bench tries the run again.
        (Role::Prepare, Verdict::TimedOut | Verdict::NotStarted) => ("preparer", verdict),
        (Role::Translate, Verdict::TimedOut | Verdict::NotStarted) => ("translator", verdict),
        (Role::Prepare, _) => ("preparer", Verdict::Crashed),
        (Role::Translate, _) => ("translator", Verdict::UnreadablePlan),
    };
    let did = match verdict {
        Verdict::TimedOut => "timed out",
        Verdict::NotStarted => "did not start",
        Verdict::Flooded => "printed too much",
        Verdict::OutOfMemory => "ran out of memory",
        _ => "crashed",
    };
    Failure { verdict: entrys_verdict, detail: format!("the {helper} {did}: {detail}") }
}

fn hints(entry: &Entry, role: Role, finished: Option<&Finished>) -> Vec<&'static str> {
    let mut hints = Vec::from_iter(entry.commands[&role].shell_hint());
    let signal = finished.and_then(fatal_signal);
    hints.extend((signal == Some(Signal::Segv)).then_some(FULL_STACK));
    if !entry.is_trusted {
        hints.push(CONFINED);
        hints.extend((signal == Some(Signal::Sys)).then_some(OTHER_PROCESSOR));
        hints.extend(finished.map(|finished| limits_met(role, finished)).unwrap_or_default());
    }
    hints
}

/// The limits of confinement that a command's messages point to.
fn limits_met(role: Role, finished: &Finished) -> Vec<&'static str> {
    let (streams, signs) = match role {
        Role::Build => (vec![&finished.output, &finished.errors], SIGNS_IN_A_BUILD),
        _ => (vec![&finished.errors], SIGNS_IN_A_RUN),
    };
    let texts = Vec::from_iter(streams.iter().map(|stream| String::from_utf8_lossy(&stream.bytes)));
    // The entry's own folders may lie in /tmp, so a path within them is no sign.
    let words = texts.iter().flat_map(|text| text.split_whitespace());
    let said = Vec::from_iter(words.filter(|word| !word.contains(SCRATCH_PREFIX))).join(" ");
    let said = said.to_lowercase();
    let is_seen = |(signs, _): &&Sign| signs.iter().any(|sign| said.contains(sign));
    SIGNS.iter().chain(&signs).filter(is_seen).map(|&(_, limit)| limit).collect()
}

/// The signals that have a hint.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(unix), allow(dead_code))]
enum Signal {
    Segv,
    Sys,
}

#[cfg(unix)]
fn fatal_signal(finished: &Finished) -> Option<Signal> {
    use std::os::unix::process::ExitStatusExt;
    /// A shell adds this to the signal that ended its child, and exits with the sum.
    const BY_A_SHELL: i32 = 128;
    match finished.status.signal().or(finished.status.code().map(|code| code - BY_A_SHELL))? {
        signal_hook::consts::SIGSEGV => Some(Signal::Segv),
        signal_hook::consts::SIGSYS => Some(Signal::Sys),
        _ => None,
    }
}

#[cfg(not(unix))]
fn fatal_signal(_: &Finished) -> Option<Signal> {
    None
}

/// The last lines of a stream under a heading, or nothing if it is empty.
fn end_of(Captured { bytes, .. }: &Captured, stream: Stream) -> String {
    let text = String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(SHOWN_BYTES)..]);
    let lines = Vec::from_iter(text.trim_end().lines());
    let indented =
        |line: &&str| format!("\n    {}", printable(line.replace('\t', "    ").trim_end()));
    let shown =
        String::from_iter(lines[lines.len().saturating_sub(SHOWN_LINES)..].iter().map(indented));
    if shown.is_empty() { shown } else { format!("\n  its {} ends:{shown}", stream.name) }
}

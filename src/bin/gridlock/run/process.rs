//! Runs one process to its end, within limits, and keeps what it printed while the clock ran.

use std::io::{self, PipeReader, Read, Write};
use std::process::{Command, ExitStatus};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, Builder};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use gridlock::Monitor;
use gridlock_kernel::read::MAX_INPUT;

use super::solver::StartError;
use super::stopwatch::Limits;
use super::{memory, offspring};

/// Nothing of ours wakes until a process has run so long. Meanwhile its pipes hold what it prints.
const UNDISTURBED: Duration = Duration::from_millis(1);
/// How often a running process is looked at.
const GLANCE: Duration = Duration::from_millis(20);
/// We write this to both pipes when the clock stops. What follows it came too late.
const STOP_MARK: &[u8] = b"\0the clock has stopped\0";

/// Each stream's name, the bytes that it may carry, and how many of the last are kept at least.
const STREAMS: [(&str, usize, usize); 2] =
    [("standard output", MAX_INPUT, MAX_INPUT), ("standard error", 1 << 30, 1 << 16)];

pub struct Finished {
    pub wall: Duration,
    pub status: ExitStatus,
    /// The most memory that its largest process held, in bytes, or all of them if that was too much.
    pub peak: u64,
    pub is_over_memory: bool,
    pub output: Vec<u8>,
    /// The end of its standard error.
    pub errors: Vec<u8>,
    /// Which stream passed which limit.
    pub flood: Option<String>,
}

/// Reads a pipe up to the stop mark. If it passes its limit first, the text says so.
fn capture(
    mut pipe: PipeReader,
    stream: usize,
    has_stopped: &AtomicBool,
) -> (Vec<u8>, Option<String>) {
    let (name, most, kept) = STREAMS[stream];
    let (mut bytes, mut total, mut buffer) = (Vec::new(), 0, vec![0; 1 << 16]);
    while total <= most {
        let count = match pipe.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return (bytes, None),
            Ok(count) => count,
        };
        if bytes.len() > 2 * kept {
            bytes.drain(..kept);
        }
        let unseen = bytes.len().saturating_sub(STOP_MARK.len());
        bytes.extend_from_slice(&buffer[..count]);
        total += count;
        if has_stopped.load(SeqCst)
            && let Some(place) =
                bytes[unseen..].windows(STOP_MARK.len()).position(|it| it == STOP_MARK)
        {
            bytes.truncate(unseen + place);
            return (bytes, None);
        }
    }
    (bytes, Some(format!("{name} passed its limit of {} MiB", most >> 20)))
}

/// Runs a command. It is ended at a limit, at a flood, or when the monitor is cancelled; and nothing
/// that it started outlives it.
///
/// A thread of its own starts it. That thread calls `confine` first, off the clock, and the process
/// inherits whatever it has given up.
pub fn run(
    mut command: Command,
    confine: impl FnOnce() -> Result<()> + Send,
    limits: Limits,
    monitor: &Monitor,
) -> Result<Finished> {
    // Pipes, since a solver that opens `/dev/stdout` for each line would empty a file each time.
    let ((output, to_output), (errors, to_errors)) = (io::pipe()?, io::pipe()?);
    command.stdout(to_output.try_clone()?).stderr(to_errors.try_clone()?);
    offspring::adopt(&mut command);

    let (started, has_stopped) = (&OnceLock::<(Instant, u32)>::new(), &AtomicBool::new(false));
    let ((running, watch), (ready, is_ready)) = (mpsc::channel::<()>(), mpsc::channel());
    let (confined, is_confined) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let watcher = Builder::new().spawn_scoped(scope, move || {
            let _ = is_confined.recv();
            let _ = ready.send(());
            let _ = watch.recv_timeout(UNDISTURBED);
            let read = |pipe, stream| {
                Builder::new().spawn_scoped(scope, move || capture(pipe, stream, has_stopped))
            };
            let (readers, mut excess) = ([read(output, 0)?, read(errors, 1)?], None);
            while watch.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
                let is_flooded = readers.iter().any(|reader| reader.is_finished());
                excess = excess.or_else(|| memory::held_beyond(limits.memory?));
                let is_due = is_flooded || excess.is_some() || monitor.is_cancelled();
                if let Some(&(began, id)) = started.get().filter(|_| !has_stopped.load(SeqCst))
                    && (is_due || began.elapsed() > limits.timeout)
                {
                    offspring::kill(id);
                }
            }
            io::Result::Ok((readers.map(|reader| reader.join().expect("no panic")), excess))
        })?;
        let starter = Builder::new().spawn_scoped(scope, move || {
            confine()?;
            // The watcher's own start must not compete with the solver's.
            drop(confined);
            let _ = is_ready.recv();
            let began = Instant::now();
            let mut child = command
                .spawn()
                .map_err(|error| StartError::Refused(command.get_program().into(), error))?;
            let _ = started.set((began, child.id()));
            let (ended, wall) = (offspring::wait_for(&mut child), began.elapsed());
            has_stopped.store(true, SeqCst);
            // A write fails only if its reader has seen a flood.
            [to_output, to_errors].into_iter().for_each(|mut pipe| _ = pipe.write_all(STOP_MARK));
            anyhow::Ok((ended.context("cannot wait for the solver")?, wall))
        });
        let outcome = starter.map(|starter| starter.join().expect("no panic"));
        started.get().inspect(|(_, id)| offspring::kill_the_rest(*id));
        drop(running);
        let ([(output, too_much), (errors, too_many)], excess) =
            watcher.join().expect("no panic")?;
        let (ended, wall) = outcome??;
        let peak = excess.unwrap_or(ended.rusage.maxrss);
        let is_over = |most| excess.is_some() || peak > most && !memory::is_a_bound(peak);
        let (is_over_memory, flood) = (limits.memory.is_some_and(is_over), too_much.or(too_many));
        Ok(Finished { wall, status: ended.status, peak, is_over_memory, output, errors, flood })
    })
}

//! Runs one process to its end, within limits, and keeps what it printed while the clock ran.

use std::fs::File;
use std::io::{self, PipeReader, Read, Write};
use std::process::{self, ExitStatus};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, Builder};
use std::time::{Duration, Instant};

use gridlock::Monitor;
use gridlock_kernel::read::MAX_INPUT;
use wait4::Wait4;

use super::offspring;
use super::solver::RunError;

/// Nothing of ours wakes until a process has run so long. Meanwhile its pipes hold what it prints.
const UNDISTURBED: Duration = Duration::from_millis(1);
/// How often a running process is looked at.
const GLANCE: Duration = Duration::from_millis(20);
/// We write this to both pipes when the clock stops. What follows it came too late.
const STOP_MARK: &[u8] = b"\0the clock has stopped\0";

/// Each stream's name, the bytes that it may carry, and how many of the last are kept at least.
const LIMITS: [(&str, usize, usize); 2] =
    [("standard output", MAX_INPUT, MAX_INPUT), ("standard error", 1 << 30, 1 << 16)];

pub struct Finished {
    pub wall: Duration,
    pub status: ExitStatus,
    /// The most memory that its largest process held, in bytes. A process starts with its parent's figure.
    pub peak: u64,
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
    let (name, most, kept) = LIMITS[stream];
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

/// Runs a command. It is ended at the timeout, at a flood, or when the monitor is cancelled; and
/// nothing that it started outlives it.
pub fn run(
    mut command: process::Command,
    input: File,
    timeout: Duration,
    monitor: &Monitor,
) -> Result<Finished, RunError> {
    // Pipes, since a solver that opens `/dev/stdout` for each line would empty a file each time.
    let ((output, to_output), (errors, to_errors)) = (io::pipe()?, io::pipe()?);
    command.stdin(input).stdout(to_output.try_clone()?).stderr(to_errors.try_clone()?);
    offspring::adopt(&mut command);

    let (started, has_stopped) = (&OnceLock::<(Instant, u32)>::new(), &AtomicBool::new(false));
    let ((running, watch), (ready, is_ready)) = (mpsc::channel::<()>(), mpsc::channel());
    thread::scope(|scope| {
        let watcher = Builder::new().spawn_scoped(scope, move || {
            let _ = ready.send(());
            let _ = watch.recv_timeout(UNDISTURBED);
            let read = |pipe, stream| {
                Builder::new().spawn_scoped(scope, move || capture(pipe, stream, has_stopped))
            };
            let readers = [read(output, 0)?, read(errors, 1)?];
            while watch.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
                let is_flooded = readers.iter().any(|reader| reader.is_finished());
                if let Some(&(began, id)) = started.get().filter(|_| !has_stopped.load(SeqCst))
                    && (began.elapsed() > timeout || is_flooded || monitor.is_cancelled())
                {
                    offspring::kill(id);
                }
            }
            io::Result::Ok(readers.map(|reader| reader.join().expect("a reader does not panic")))
        })?;
        // The watcher's own start must not compete with the solver's.
        let _ = is_ready.recv();
        let (running, mut command, pipes, began) =
            (running, command, [to_output, to_errors], Instant::now());
        let mut child = command
            .spawn()
            .map_err(|error| RunError::Start(command.get_program().into(), error))?;
        let _ = started.set((began, child.id()));
        let (ended, wall) = (child.wait4(), began.elapsed());
        has_stopped.store(true, SeqCst);
        // A write fails only if its reader has seen a flood.
        pipes.into_iter().for_each(|mut pipe| _ = pipe.write_all(STOP_MARK));
        offspring::kill_the_rest(child.id());
        drop(running);
        let [(output, too_much), (errors, too_many)] =
            watcher.join().expect("the watcher does not panic")?;
        let (ended, flood) = (ended?, too_much.or(too_many));
        Ok(Finished {
            wall,
            status: ended.status,
            peak: ended.rusage.maxrss,
            output,
            errors,
            flood,
        })
    })
}

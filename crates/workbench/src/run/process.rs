//! Runs one process to its end, within limits, and keeps what it printed.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::process::{self, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use gridlock_kernel::read::MAX_INPUT;
use wait4::Wait4;

use super::solver::{Command, RunError};
use gridlock_core::search::Monitor;

/// Nothing of ours wakes until a process has run so long. Meanwhile its pipes hold what it prints.
const UNDISTURBED: Duration = Duration::from_millis(1);
/// How often a running process is looked at.
const GLANCE: Duration = Duration::from_millis(20);
/// How long its pipes are read after it has ended, since a child that left its group may hold them.
const LINGER: Duration = Duration::from_secs(2);

/// What a process may print on one stream.
#[derive(Clone, Copy)]
struct Limit {
    stream: &'static str,
    bytes: usize,
    /// At least so many of the last bytes are kept.
    kept: usize,
}

const LIMITS: [Limit; 2] = [
    Limit { stream: "standard output", bytes: MAX_INPUT, kept: MAX_INPUT },
    Limit { stream: "standard error", bytes: 1 << 30, kept: 1 << 16 },
];

#[derive(Default)]
struct Captured {
    bytes: Vec<u8>,
    total: usize,
}

pub struct Finished {
    pub wall: Duration,
    pub status: ExitStatus,
    /// The most memory that it held, in bytes. A process starts with its parent's figure.
    pub peak: u64,
    pub output: Vec<u8>,
    /// The end of its standard error.
    pub errors: Vec<u8>,
    /// Which stream passed which limit.
    pub flood: Option<String>,
}

/// Reads a pipe to its end, or to just past its limit.
fn capture(mut pipe: io::PipeReader, limit: Limit, into: &Mutex<Captured>) {
    let mut buffer = vec![0; 1 << 16];
    loop {
        let count = match pipe.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return,
            Ok(count) => count,
        };
        let Captured { bytes, total } = &mut *into.lock().expect("no holder panics");
        if bytes.len() > 2 * limit.kept {
            bytes.drain(..limit.kept);
        }
        bytes.extend_from_slice(&buffer[..count]);
        *total += count;
        if *total > limit.bytes {
            return;
        }
    }
}

/// Runs a command on a case's path. It is ended, with all that it started, at the timeout, at a
/// flood, or when the monitor is cancelled.
pub fn run(
    (command, case): (&Command, &Path),
    input: File,
    timeout: Duration,
    monitor: &Monitor,
) -> Result<Finished, RunError> {
    // Pipes, since a solver that opens `/dev/stdout` for each line would empty a file each time.
    let ((output, to_output), (errors, to_errors)) = (io::pipe()?, io::pipe()?);
    let mut process = process::Command::new(&command.program);
    process
        .args(command.arguments_for(case))
        .stdin(Stdio::from(input))
        .stdout(to_output)
        .stderr(to_errors);
    group::isolate(&mut process);

    let captured = Arc::new([(); 2].map(|()| Mutex::new(Captured::default())));
    let flood = || {
        let is_past = |&index: &usize| {
            captured[index].lock().expect("no holder panics").total > LIMITS[index].bytes
        };
        let Limit { stream, bytes, .. } = LIMITS[(0..2).find(is_past)?];
        Some(format!("{stream} passed its limit of {} MiB", bytes >> 20))
    };
    let started = OnceLock::<(Instant, u32)>::new();
    let ((running, watch), (ready, is_ready)) = (mpsc::channel::<()>(), mpsc::channel());
    let watch_over = |watch: mpsc::Receiver<()>| -> io::Result<()> {
        let _ = ready.send(());
        let _ = watch.recv_timeout(UNDISTURBED);
        let (reading, all_read) = mpsc::channel::<()>();
        for (index, pipe) in [output, errors].into_iter().enumerate() {
            let (captured, reading) = (captured.clone(), reading.clone());
            std::thread::Builder::new().spawn(move || {
                capture(pipe, LIMITS[index], &captured[index]);
                drop(reading);
            })?;
        }
        drop(reading);
        while watch.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
            if let Some(&(began, id)) = started.get()
                && (began.elapsed() > timeout || flood().is_some() || monitor.is_cancelled())
            {
                group::end(id);
            }
        }
        let _ = all_read.recv_timeout(LINGER);
        Ok(())
    };
    let (wall, ended) = std::thread::scope(|scope| {
        let watcher = std::thread::Builder::new().spawn_scoped(scope, move || watch_over(watch))?;
        // The watcher's own start must not compete with the solver's.
        let _ = is_ready.recv();
        let (running, mut process, began) = (running, process, Instant::now());
        let mut child =
            process.spawn().map_err(|error| RunError::Start(command.program.clone(), error))?;
        let _ = started.set((began, child.id()));
        let (ended, wall) = (child.wait4(), began.elapsed());
        group::end(child.id());
        drop((process, running));
        watcher.join().expect("the watcher does not panic")?;
        Ok::<_, RunError>((wall, ended?))
    })?;
    if monitor.is_cancelled() {
        return Err(RunError::Interrupted);
    }
    let flood = flood();
    let [output, errors] = captured
        .each_ref()
        .map(|stream| std::mem::take(&mut stream.lock().expect("no holder panics").bytes));
    Ok(Finished { wall, status: ended.status, peak: ended.rusage.maxrss, output, errors, flood })
}

/// A solver runs in a process group of its own, so that whatever it starts is ended with it.
#[cfg(unix)]
mod group {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Pid, Signal, kill_process_group};

    pub fn isolate(command: &mut std::process::Command) {
        command.process_group(0);
    }

    pub fn end(leader: u32) {
        // It fails only if the group is gone already.
        let _ = Pid::from_raw(leader as i32).map(|leader| kill_process_group(leader, Signal::KILL));
    }
}

#[cfg(not(unix))]
mod group {
    pub fn isolate(_: &mut std::process::Command) {}

    pub fn end(leader: u32) {
        let _ = std::process::Command::new("taskkill")
            .args(["/F", "/T", "/PID", &leader.to_string()])
            .output();
    }
}

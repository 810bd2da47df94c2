//! Runs one process to its end, within limits, and keeps what it printed while the clock ran.

use std::io::{self, PipeReader, Write};
use std::process::{Command, ExitStatus};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, Builder, Scope};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::capture::{Captured, ERRORS, OUTPUT, STOP_MARK};
use super::command::StartError;
use super::confine::Supervisor;
use super::memory::{self, Gauge};
use super::offspring;
use crate::system::signals;

/// No thread of ours wakes until a process has run for this long. Meanwhile its pipes hold what it
/// prints.
const UNDISTURBED: Duration = Duration::from_millis(1);
/// How often a running process is looked at.
const GLANCE: Duration = Duration::from_millis(20);

pub struct Finished {
    pub wall: Duration,
    pub status: ExitStatus,
    /// The most memory that its largest process held, in bytes. If the memory was found to be over the
    /// limit, it is all that the processes held then.
    pub peak: u64,
    /// Whether the peak is no more than our own memory, which is as low as the system reports.
    pub peak_is_a_bound: bool,
    pub is_over_memory: bool,
    pub output: Captured,
    pub errors: Captured,
}

/// How a process is watched.
pub struct Watch {
    pub timeout: Duration,
    pub memory: Option<Gauge>,
}

/// What the thread that starts a process tells the one that watches it.
#[derive(Default)]
struct Progress {
    /// When the process began, and its ID.
    started: OnceLock<(Instant, u32)>,
    has_stopped: AtomicBool,
}

struct Watched {
    output: Captured,
    errors: Captured,
    /// The memory that the process held when it was found to be over its limit.
    excess: Option<u64>,
}

/// Runs a command. It is ended at a limit, at a flood, or when we are interrupted; and nothing that it
/// started outlives it.
///
/// A thread of its own starts it. That thread calls `confine` first, off the clock, and the process
/// inherits whatever it has given up.
pub fn run(
    mut command: Command,
    confine: impl FnOnce() -> Result<Option<Supervisor>> + Send,
    watch: &Watch,
) -> Result<Finished> {
    // The streams are pipes, since a solver that opens `/dev/stdout` for each line would empty a file
    // each time.
    let ((output, to_output), (errors, to_errors)) = (io::pipe()?, io::pipe()?);
    command.stdout(to_output.try_clone()?).stderr(to_errors.try_clone()?);
    let lifeline = &offspring::adopt(&mut command)?;
    let least_peak = memory::forget_own_peak();

    let progress = &Progress::default();
    let (running, has_ended) = mpsc::channel::<()>();
    let (ready, is_ready) = mpsc::channel();
    let (confined, is_confined) = mpsc::channel();
    thread::scope(|scope| {
        let watcher = Builder::new().spawn_scoped(scope, move || {
            let supervisor = is_confined.recv().ok().flatten();
            let _ = ready.send(());
            let _ = has_ended.recv_timeout(UNDISTURBED);
            watch.until(&has_ended, scope, [output, errors], supervisor, progress)
        })?;
        let starter = Builder::new().spawn_scoped(scope, move || {
            // The watcher's own start must not compete with the solver's.
            let _ = confined.send(confine()?);
            let _ = is_ready.recv();
            let began = Instant::now();
            let mut child = command
                .spawn()
                .map_err(|error| StartError::Refused(command.get_program().into(), error))?;
            lifeline.tie(&child);
            let _ = progress.started.set((began, child.id()));
            let (ended, wall) = (offspring::wait_for(&mut child), began.elapsed());
            progress.has_stopped.store(true, SeqCst);
            // A write fails only if its reader has seen a flood.
            [to_output, to_errors].into_iter().for_each(|mut pipe| _ = pipe.write_all(STOP_MARK));
            anyhow::Ok((ended.context("cannot wait for the solver")?, wall))
        });
        let outcome = starter.map(|starter| starter.join().expect("no panic"));
        progress.started.get().inspect(|(_, id)| offspring::kill_the_rest(*id));
        drop(running);
        let watched = watcher.join().expect("no panic").context("cannot watch the solver")?;
        let (ended, wall) = outcome??;

        let excess = watched.excess.or_else(|| watch.memory.as_ref()?.excess());
        let peak = excess.unwrap_or(ended.rusage.maxrss);
        let peak_is_a_bound = excess.is_none() && peak <= least_peak;
        let is_over_memory =
            !peak_is_a_bound && watch.memory.as_ref().is_some_and(|gauge| peak > gauge.limit);
        let Watched { output, errors, .. } = watched;
        Ok(Finished {
            wall,
            status: ended.status,
            peak,
            peak_is_a_bound,
            is_over_memory,
            output,
            errors,
        })
    })
}

impl Watch {
    /// Reads the process's pipes and answers its calls, and kills it if it passes a limit.
    fn until<'scope>(
        &'scope self,
        has_ended: &Receiver<()>,
        scope: &'scope Scope<'scope, '_>,
        [output, errors]: [PipeReader; 2],
        supervisor: Option<Supervisor>,
        progress: &'scope Progress,
    ) -> io::Result<Watched> {
        let read = |pipe, stream| {
            let capture = move || Captured::read(pipe, stream, &progress.has_stopped);
            Builder::new().spawn_scoped(scope, capture)
        };
        let readers = [read(output, OUTPUT)?, read(errors, ERRORS)?];
        if let Some(supervisor) = supervisor {
            Builder::new().spawn_scoped(scope, || supervisor.serve())?;
        }
        let mut excess = None;
        while has_ended.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
            let running = progress.started.get().filter(|_| !progress.has_stopped.load(SeqCst));
            let Some(&(began, id)) = running else { continue };
            excess = excess.or_else(|| self.memory.as_ref()?.excess());
            let is_flooded = readers.iter().any(|reader| reader.is_finished());
            let is_late = began.elapsed() > self.timeout;
            if is_flooded || is_late || excess.is_some() || signals::interruption().is_some() {
                offspring::kill(id);
            }
        }
        let [output, errors] = readers.map(|reader| reader.join().expect("no panic"));
        Ok(Watched { output, errors, excess })
    }
}

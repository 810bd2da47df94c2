//! Runs a solver as a whole process, times it, and judges its plan.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use gridlock_kernel::case::Case;
use gridlock_kernel::read::MAX_INPUT;
use gridlock_kernel::text::Quote;
use serde::{Deserialize, Serialize};

use crate::referee::verify;
use crate::search::Monitor;

/// What the clock of [`Process`] covers.
pub const CLOCK: &str =
    "from starting the process to its exit, with the case on standard input and no shell";

/// How often a running solver is looked at. Quick ones are never disturbed.
const GLANCE: Duration = Duration::from_millis(20);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "kebab-case")]
pub enum Verdict {
    Opened { steps: usize },
    WrongPlan { detail: String },
    Crashed { detail: String },
    TimedOut,
    Flooded,
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Opened { .. } => "opened",
            Self::WrongPlan { .. } => "wrong-plan",
            Self::Crashed { .. } => "crashed",
            Self::TimedOut => "timed-out",
            Self::Flooded => "flooded",
        }
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::WrongPlan { detail } | Self::Crashed { detail } => {
                write!(out, "{}: {detail}", self.name())
            }
            _ => out.write_str(self.name()),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Timing {
    pub wall: Duration,
    pub verdict: Verdict,
}

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("the command {0} is empty or has an unclosed quote")]
    BadCommand(Quote),
    #[error(
        "there is no program {0:?}; commands run without a shell, so name a file or a program on PATH"
    )]
    NoProgram(PathBuf),
    #[error("cannot start {0:?}: {1}")]
    Start(PathBuf, io::Error),
    #[error("cannot run the solver")]
    System(#[from] io::Error),
    #[error("interrupted")]
    Interrupted,
}

/// A program and its arguments.
#[derive(Clone, Debug)]
pub struct Solver {
    pub program: PathBuf,
    pub arguments: Vec<String>,
}

impl Solver {
    /// Splits a command as a shell would, but expands nothing.
    pub fn parse(command: &str) -> Result<Self, RunError> {
        let mut words = shlex::split(command).unwrap_or_default().into_iter();
        let name = words.next().ok_or_else(|| RunError::BadCommand(Quote::new(command)))?;
        Ok(Self { program: locate(Path::new(&name))?, arguments: words.collect() })
    }
}

/// A bare name is looked for on `PATH`, once, so that the search is not timed. Our own two
/// programs are looked for beside this one first.
fn locate(name: &Path) -> Result<PathBuf, RunError> {
    let mut folders = Vec::new();
    if name.components().count() > 1 {
        folders.push(PathBuf::new());
    } else {
        if name == "gridlock" || name == "gridlock-judge" {
            folders.extend(std::env::current_exe()?.parent().map(Path::to_owned));
        }
        folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
    }
    let mut paths = folders.into_iter().map(|folder| folder.join(name)).flat_map(|path| {
        let with_suffix = path.with_added_extension(std::env::consts::EXE_EXTENSION);
        [path, with_suffix]
    });
    paths.find(|path| path.is_file()).ok_or_else(|| RunError::NoProgram(name.to_owned()))
}

/// Times one run. Tests supply one with a fake clock.
pub trait Stopwatch {
    /// `input` is the text of `case`.
    fn time(&mut self, solver: &Solver, case: &Case, input: &[u8]) -> Result<Timing, RunError>;
}

pub struct Process<'a> {
    pub timeout: Duration,
    pub monitor: &'a Monitor,
}

impl Stopwatch for Process<'_> {
    fn time(&mut self, solver: &Solver, case: &Case, input: &[u8]) -> Result<Timing, RunError> {
        let (mut stdin, stdout, stderr) =
            (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        stdin.write_all(input)?;
        stdin.rewind()?;
        let mut command = Command::new(&solver.program);
        command
            .args(&solver.arguments)
            .stdin(stdin)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?);
        group::isolate(&mut command);

        // Room for four steps a cell, with comments.
        let most_output = ((1 << 20) + 256 * case.size() * case.size()).min(MAX_INPUT) as u64;
        let is_flooded = || {
            [&stdout, &stderr]
                .iter()
                .any(|file| file.metadata().is_ok_and(|about| about.len() > most_output))
        };
        let started = OnceLock::new();
        let (wall, status) = std::thread::scope(|scope| {
            let (finished, watch) = mpsc::channel::<()>();
            let (ready, is_ready) = mpsc::channel();
            let (started, this) = (&started, &*self);
            scope.spawn(move || {
                let _ = ready.send(());
                while watch.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
                    let Some(&(began, id)): Option<&(Instant, u32)> = started.get() else {
                        continue;
                    };
                    if began.elapsed() > this.timeout
                        || is_flooded()
                        || this.monitor.is_interrupted()
                    {
                        group::end(id);
                    }
                }
            });
            // The watcher's own start must not compete with the solver's.
            let _ = is_ready.recv();
            let began = Instant::now();
            let mut child =
                command.spawn().map_err(|error| RunError::Start(solver.program.clone(), error))?;
            let _ = started.set((began, child.id()));
            let status = child.wait();
            let wall = began.elapsed();
            drop(finished);
            group::end(child.id());
            Ok::<_, RunError>((wall, status?))
        })?;

        if self.monitor.is_interrupted() {
            return Err(RunError::Interrupted);
        }
        let verdict = if is_flooded() {
            Verdict::Flooded
        } else if wall > self.timeout {
            Verdict::TimedOut
        } else if !status.success() {
            let errors = contents(&stderr)?;
            let last_line = String::from_utf8_lossy(&errors)
                .lines()
                .next_back()
                .map(|line| format!(", {}", Quote::new(line)));
            Verdict::Crashed { detail: format!("{status}{}", last_line.unwrap_or_default()) }
        } else {
            match verify(case, &contents(&stdout)?) {
                Ok(steps) => Verdict::Opened { steps },
                Err(rejection) => {
                    Verdict::WrongPlan { detail: rejection.to_string().lines().take(1).collect() }
                }
            }
        };
        Ok(Timing { wall, verdict })
    }
}

fn contents(mut file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_INPUT as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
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

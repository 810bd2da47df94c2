//! Times a solver as a whole process, and judges its plan.

use std::fs;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use gridlock::{Case, ErrorKind};
use gridlock_kernel::plan::{BadMove, read_plan};
use gridlock_kernel::text::printable;

use super::confine::Confinement;
use super::process::{self, Finished};
use super::record::Run;
use super::solver::{CommandLine, Solver, is_plain};
use super::verdict::Verdict;
use crate::cases::NamedCase;
use crate::system::private::{self, Scratch};
use crate::system::signals;

/// A run during which we were suspended has no true time, and is made again up to so many times.
const MOST_REPEATS: usize = 10;

const FULL_STACK: &str = "this may be a full stack, which `ulimit -s` can raise";
const CONFINED: &str = "it was confined: it writes only in $TMPDIR, and --allow lets it read more";

pub struct Timing {
    pub wall: Duration,
    /// The most memory that it held, in bytes.
    pub peak: u64,
    pub verdict: Verdict,
    /// The plan, or whatever the command that failed printed.
    pub output: Vec<u8>,
}

#[derive(Clone, Copy)]
pub struct Limits {
    pub timeout: Duration,
    pub memory: Option<u64>,
}

impl Limits {
    /// Whether a kept run failed for a cause that may have gone.
    pub fn may_spare(self, run: &Run) -> bool {
        match run.verdict {
            Verdict::NotStarted { .. } => true,
            Verdict::TimedOut { .. } => run.wall_seconds <= self.timeout.as_secs_f64(),
            Verdict::OutOfMemory { .. } => self.memory.is_none_or(|most| run.peak_bytes <= most),
            _ => false,
        }
    }
}

pub struct Stopwatch {
    pub limits: Limits,
    confinement: Option<Confinement>,
    scratch: Scratch,
}

fn cannot_write() -> String {
    format!("cannot write the case to the temporary folder {:?}", std::env::temp_dir())
}

impl Stopwatch {
    pub fn new(limits: Limits, confinement: Option<Confinement>) -> Result<Self> {
        // From here on, a signal lets the folder be removed.
        signals::prepare_for_solvers();
        let scratch =
            Scratch::new(&std::env::temp_dir(), ".gridlock-run-").with_context(cannot_write)?;
        Ok(Self { limits, confinement, scratch })
    }

    pub fn time(&self, solver: &Solver, case: &NamedCase) -> Result<Timing> {
        let timing = |run: Finished, verdict| Timing {
            wall: run.wall,
            peak: run.peak,
            verdict,
            output: run.output,
        };
        let mut text = case.text.clone();
        if let Some(preparer) = &solver.preparer {
            let run = self.run(solver, preparer, case, &text, &text)?;
            if let Some(failure) = self.failure(preparer, &run) {
                let crashed = |detail| Verdict::Crashed { detail };
                return Ok(timing(run, of_helper("preparer", &failure, crashed)));
            }
            text = run.output;
        }
        let mut run = self.run(solver, &solver.command, case, &text, &text)?;
        if let Some(failure) = self.failure(&solver.command, &run) {
            return Ok(timing(run, failure));
        }
        if let Some(translator) = &solver.translator {
            let translation = self.run(solver, translator, case, &case.text, &run.output)?;
            if let Some(failure) = self.failure(translator, &translation) {
                let unreadable = |detail| Verdict::WrongPlan { detail, unreadable: true };
                return Ok(timing(translation, of_helper("translator", &failure, unreadable)));
            }
            run = Finished { wall: run.wall, peak: run.peak, ..translation };
        }
        let verdict =
            self.judge(&case.case, solver.translator.as_ref().unwrap_or(&solver.command), &run);
        Ok(timing(run, verdict))
    }

    /// Runs one of a solver's commands in a new folder, with `input` on its standard input and
    /// `text` in a file at `{case}`.
    fn run(
        &self,
        solver: &Solver,
        command: &CommandLine,
        case: &NamedCase,
        text: &[u8],
        input: &[u8],
    ) -> Result<Finished> {
        let set_up = || -> io::Result<_> {
            let folder = private::folder_in(self.scratch.path())?;
            let mut stdin = tempfile::tempfile_in(&folder)?;
            stdin.write_all(input).and_then(|()| stdin.rewind())?;
            Ok((stdin, copy_case(command, case, text, folder.path())?, folder))
        };
        let (monitor, mut repeats) = (signals::monitor(), 0..MOST_REPEATS);
        signals::was_suspended();
        loop {
            let (stdin, path, folder) = set_up().with_context(cannot_write)?;
            let (mut command, folder) = (command.on_case(&path)?, folder.path());
            let confinement = self.confinement.as_ref();
            command.stdin(stdin);
            if confinement.is_some() {
                let needed =
                    std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_needed));
                command.env_clear().envs(needed).env("TMPDIR", folder);
            }
            let confine = || confinement.map_or(Ok(()), |rules| rules.enter(&solver.name, folder));
            let finished = process::run(command, confine, self.limits, monitor)?;
            ensure!(!monitor.is_cancelled(), "interrupted");
            if !signals::was_suspended() || repeats.next().is_none() {
                return Ok(finished);
            }
        }
    }

    /// The verdict on a process that did not end well.
    fn failure(&self, command: &CommandLine, run: &Finished) -> Option<Verdict> {
        let (explain, timeout) =
            (|cause: &str| self.explain(cause, command, run), self.limits.timeout);
        Some(if let Some(flood) = &run.flood {
            Verdict::Flooded { detail: explain(flood) }
        } else if run.is_over_memory {
            let mebibytes = run.peak as f64 / f64::from(1 << 20);
            Verdict::OutOfMemory { detail: explain(&format!("it held {mebibytes:.1} MiB")) }
        } else if run.wall > timeout {
            Verdict::TimedOut { detail: explain(&format!("it ran past {timeout:?}")) }
        } else if !run.status.success() {
            Verdict::Crashed { detail: explain(&run.status.to_string()) }
        } else {
            return None;
        })
    }

    fn judge(&self, case: &Case, command: &CommandLine, run: &Finished) -> Verdict {
        // A move that is well written but does not fit the board is wrong, and not unreadable.
        let is_well_written = || {
            read_plan(&String::from_utf8_lossy(&run.output), 1)
                .all(|line| matches!(line.mv, Ok(_) | Err(BadMove::OffBoard { .. })))
        };
        case.verify(&run.output).map_or_else(
            |error| Verdict::WrongPlan {
                detail: self.explain(
                    error.to_string().lines().next().unwrap_or_default(),
                    command,
                    run,
                ),
                unreadable: error.kind() == ErrorKind::BadMove && !is_well_written(),
            },
            |steps| Verdict::Opened { steps },
        )
    }

    /// A cause, with any hints and the end of the process's standard error.
    fn explain(&self, cause: &str, command: &CommandLine, run: &Finished) -> String {
        const LINES: usize = 10;
        const BYTES: usize = 1200;
        let errors = String::from_utf8_lossy(&run.errors[run.errors.len().saturating_sub(BYTES)..]);
        let lines: Vec<_> = errors.trim().lines().map(|line| printable(line.trim())).collect();
        let end = lines[lines.len().saturating_sub(LINES)..].join(" ⏎ ");
        let end = (!end.is_empty()).then(|| format!("its standard error ends: {end}"));
        // A shell reports SIGSEGV as the code 139.
        let stack =
            (cause.contains("SIGSEGV") || run.status.code() == Some(139)).then_some(FULL_STACK);
        let confined = self.confinement.as_ref().filter(|_| errors.contains("ermission denied"));
        let parts = [
            Some(cause),
            stack,
            command.shell_hint(),
            confined.and(Some(CONFINED)),
            end.as_deref(),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join("; ")
    }
}

/// Whether a confined entry gets this variable, to find its runtime. The others may be secrets.
fn is_needed(variable: &str) -> bool {
    ["PATH", "HOME", "_ROOT", "_ENV", "_PREFIX", "_VERSION"]
        .iter()
        .any(|end| variable.ends_with(end))
        || ["LANG", "LC_", "PYTHON"].iter().any(|start| variable.starts_with(start))
}

/// A timeout stays one, so that a longer limit tries again. Any other failure gets the `verdict`.
fn of_helper(role: &str, failure: &Verdict, verdict: fn(String) -> Verdict) -> Verdict {
    let detail = format!("the {role} {failure}");
    if let Verdict::TimedOut { .. } = failure {
        Verdict::TimedOut { detail }
    } else {
        verdict(detail)
    }
}

/// Writes what the command names as `{case}`, and gives its path.
fn copy_case(
    command: &CommandLine,
    case: &NamedCase,
    text: &[u8],
    folder: &Path,
) -> io::Result<PathBuf> {
    // A shell may read the path, so it has only plain characters.
    let name = case.name.rsplit('/').next().filter(|name| name.chars().all(is_plain));
    let path = folder.join(name.filter(|name| !name.is_empty()).unwrap_or("case.txt"));
    for suffix in command.suffixes() {
        private::write(&path, text)?;
        // `{case}.plan` names a file beside the case, if there is one.
        let beside = case.path.as_ref().filter(|_| !suffix.is_empty());
        if let Some(Ok(text)) = beside.map(|own| fs::read(format!("{}{suffix}", own.display()))) {
            private::write(format!("{}{suffix}", path.display()).as_ref(), &text)?;
        }
    }
    Ok(path)
}

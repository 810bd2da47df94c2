//! Times a solver as a whole process, and judges its plan.

use std::fs;
use std::io::{self, Seek, Write};
use std::time::Duration;

use gridlock::{Case, ErrorKind};
use gridlock_kernel::text::printable;
use tempfile::TempDir;

use super::process::{self, Finished};
use super::solver::{Command, RunError, Solver, Verdict};
use crate::cases::NamedCase;
use crate::system::signals;

/// A run during which we were suspended has no true time, and is made again up to so many times.
const MOST_REPEATS: usize = 10;

#[derive(Clone, Debug)]
pub struct Timing {
    pub wall: Duration,
    /// The most memory that it held, in bytes.
    pub peak: u64,
    pub verdict: Verdict,
    pub plan: Vec<u8>,
}

impl Timing {
    /// Of a failure that no run's clock belongs to.
    pub fn failed(verdict: Verdict) -> Self {
        Self { wall: Duration::ZERO, peak: 0, verdict, plan: Vec::new() }
    }
}

/// Times one run. Tests supply one with a fake clock.
pub trait Stopwatch {
    fn time(&mut self, solver: &Solver, case: &NamedCase) -> Result<Timing, RunError>;
}

pub struct Process {
    pub timeout: Duration,
}

impl Stopwatch for Process {
    fn time(&mut self, solver: &Solver, case: &NamedCase) -> Result<Timing, RunError> {
        let mut text = case.text.clone();
        if let Some(preparer) = &solver.preparer {
            let run = self.run(preparer, case, &text, &text)?;
            if let Some(failure) = self.failure(preparer, &run) {
                let crashed = |detail| Verdict::Crashed { detail };
                return Ok(helper_failed("preparer", &run, &failure, crashed));
            }
            text = run.output;
        }
        let (mut command, mut run) =
            (&solver.command, self.run(&solver.command, case, &text, &text)?);
        let (wall, peak) = (run.wall, run.peak);
        if let Some(failure) = self.failure(command, &run) {
            return Ok(Timing { wall, ..Timing::failed(failure) });
        }
        if let Some(translator) = &solver.translator {
            (command, run) = (translator, self.run(translator, case, &case.text, &run.output)?);
            if let Some(failure) = self.failure(translator, &run) {
                let unreadable = |detail| Verdict::WrongPlan { detail, unreadable: true };
                return Ok(helper_failed("translator", &run, &failure, unreadable));
            }
        }
        Ok(Timing { wall, peak, verdict: judge(&case.case, command, &run), plan: run.output })
    }
}

/// A timeout stays one, so that a longer limit tries again. Any other failure gets the `verdict`.
fn helper_failed(
    role: &str,
    run: &Finished,
    failure: &Verdict,
    verdict: fn(String) -> Verdict,
) -> Timing {
    let detail = format!("the {role} {failure}");
    let verdict = match failure {
        Verdict::TimedOut { .. } => Verdict::TimedOut { detail },
        _ => verdict(detail),
    };
    Timing { wall: run.wall, ..Timing::failed(verdict) }
}

impl Process {
    /// Runs a command with `input` on its standard input, and `text` in a private file at `{case}`.
    fn run(
        &self,
        command: &Command,
        case: &NamedCase,
        text: &[u8],
        input: &[u8],
    ) -> Result<Finished, RunError> {
        let set_up = || -> io::Result<_> {
            let mut stdin = tempfile::tempfile()?;
            stdin.write_all(input).and_then(|()| stdin.rewind())?;
            let folder = command.suffixes().next().map(|_| TempDir::new()).transpose()?;
            // A shell may read the path, so it has only plain characters.
            let name = Some(&*case.name)
                .filter(|name| !name.is_empty() && name.chars().all(Command::is_plain));
            let path = folder.as_ref().map(|folder| folder.path().join(name.unwrap_or("case.txt")));
            if let Some(path) = &path {
                for (suffix, own) in
                    command.suffixes().filter(|it| !it.is_empty()).zip(case.path.iter().cycle())
                {
                    // `{case}.plan` names a file beside the case, if there is one.
                    let _ = fs::copy(
                        format!("{}{suffix}", own.display()),
                        format!("{}{suffix}", path.display()),
                    );
                }
                fs::write(path, text)?;
            }
            Ok((stdin, path.unwrap_or_default(), folder))
        };
        let (monitor, mut repeats) = (signals::monitor(), 0..MOST_REPEATS);
        signals::was_suspended();
        loop {
            let (stdin, path, _folder) = set_up().map_err(RunError::Temporary)?;
            let finished = process::run(command.on_case(&path)?, stdin, self.timeout, monitor)?;
            if monitor.is_cancelled() {
                return Err(RunError::Interrupted);
            } else if !signals::was_suspended() || repeats.next().is_none() {
                return Ok(finished);
            }
        }
    }

    /// The verdict on a process that did not end well.
    fn failure(&self, command: &Command, run: &Finished) -> Option<Verdict> {
        let explain = |cause: &str| explain(cause, command, run);
        Some(if let Some(flood) = &run.flood {
            Verdict::Flooded { detail: explain(flood) }
        } else if run.wall > self.timeout {
            Verdict::TimedOut { detail: explain(&format!("it ran past {:?}", self.timeout)) }
        } else if !run.status.success() {
            Verdict::Crashed { detail: explain(&run.status.to_string()) }
        } else {
            return None;
        })
    }
}

fn judge(case: &Case, command: &Command, run: &Finished) -> Verdict {
    case.verify(&run.output).map_or_else(
        |error| Verdict::WrongPlan {
            detail: explain(error.to_string().lines().next().unwrap_or_default(), command, run),
            // A move that is well written but does not fit the board is wrong, and not unreadable.
            unreadable: error.kind() == ErrorKind::BadMove && !is_well_written(&run.output),
        },
        |steps| Verdict::Opened { steps },
    )
}

fn is_well_written(plan: &[u8]) -> bool {
    use gridlock_kernel::plan::{BadMove, read_plan};
    read_plan(&String::from_utf8_lossy(plan), 1)
        .all(|line| matches!(line.mv, Ok(_) | Err(BadMove::OffBoard { .. })))
}

/// A cause, with any hint and the end of the process's standard error.
fn explain(cause: &str, command: &Command, run: &Finished) -> String {
    const LINES: usize = 10;
    const BYTES: usize = 1200;
    let errors = String::from_utf8_lossy(&run.errors[run.errors.len().saturating_sub(BYTES)..]);
    let lines: Vec<_> = errors.trim().lines().map(|line| printable(line.trim())).collect();
    let end = lines[lines.len().saturating_sub(LINES)..].join(" ⏎ ");
    let end = (!end.is_empty()).then(|| format!("its standard error ends: {end}"));
    [Some(cause), command.shell_hint(), end.as_deref()]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join("; ")
}

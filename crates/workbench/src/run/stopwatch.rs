//! Times a solver as a whole process, and judges its plan.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::time::Duration;

use gridlock_kernel::text::printable;

use super::process::{self, Finished};
use super::solver::{Command, RunError, Solver, Verdict};
use crate::cases::NamedCase;
use gridlock_core::{Case, ErrorKind, Monitor};

#[derive(Clone, Debug)]
pub struct Timing {
    pub wall: Duration,
    /// The most memory that it held, in bytes.
    pub peak: u64,
    pub verdict: Verdict,
}

/// Times one run. Tests supply one with a fake clock.
pub trait Stopwatch {
    fn time(&mut self, solver: &Solver, case: &NamedCase) -> Result<Timing, RunError>;
}

pub struct Process<'a> {
    pub timeout: Duration,
    pub monitor: &'a Monitor,
}

impl Stopwatch for Process<'_> {
    fn time(&mut self, solver: &Solver, case: &NamedCase) -> Result<Timing, RunError> {
        let run = self.run(&solver.command, case, &case.text)?;
        let verdict = match (self.failure(&solver.command, &run), &solver.translator) {
            (Some(failure), _) => failure,
            (None, None) => judge(&case.case, &solver.command, &run),
            (None, Some(translator)) => {
                let translation = self.run(translator, case, &run.output)?;
                match self.failure(translator, &translation) {
                    Some(failure) => Verdict::WrongPlan {
                        detail: format!("the translator {failure}"),
                        unreadable: true,
                    },
                    None => judge(&case.case, translator, &translation),
                }
            }
        };
        Ok(Timing { wall: run.wall, peak: run.peak, verdict })
    }
}

impl Process<'_> {
    fn run(&self, command: &Command, case: &NamedCase, input: &[u8]) -> Result<Finished, RunError> {
        let fill = |file: &mut File, bytes| file.write_all(bytes).and_then(|()| file.rewind());
        let own_path = case.path.as_ref().filter(|path| command.can_hold(path));
        let prepare = || -> io::Result<_> {
            let is_copied = command.names_the_case() && own_path.is_none();
            let (mut stdin, mut copy) =
                (tempfile::tempfile()?, is_copied.then(tempfile::NamedTempFile::new).transpose()?);
            fill(&mut stdin, input)?;
            copy.iter_mut().try_for_each(|copy| fill(copy.as_file_mut(), &case.text))?;
            Ok((stdin, copy))
        };
        let (stdin, copy) = prepare().map_err(RunError::Temporary)?;
        let path = own_path.cloned().or(copy.as_ref().map(|copy| copy.path().to_owned()));
        process::run((command, &path.unwrap_or_default()), stdin, self.timeout, self.monitor)
    }

    /// The verdict on a process that did not end well.
    fn failure(&self, command: &Command, run: &Finished) -> Option<Verdict> {
        Some(if let Some(flood) = &run.flood {
            Verdict::Flooded { detail: explain(flood, command, run) }
        } else if run.wall > self.timeout {
            Verdict::TimedOut {
                detail: explain(&format!("it ran past {:?}", self.timeout), command, run),
            }
        } else if !run.status.success() {
            Verdict::Crashed { detail: explain(&run.status.to_string(), command, run) }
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
    read_plan(&gridlock_kernel::text::decode(plan), 1)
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

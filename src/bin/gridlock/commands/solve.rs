use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, FromArgMatches};
use gridlock::search::Limit;
use gridlock::{Heuristics, TracedStep};
use gridlock_kernel::text::counted;
use serde_json::{Value, json};

use super::{Ending, Exit};
use crate::flags::search::{HeuristicFlags, SearchFlags};
use crate::flags::{self, CaseFlags};
use crate::measure::figures::{Clock, Figures, Sample};
use crate::report::Block;
use crate::report::export::plain;
use crate::report::table::{Audience, Columns};
use crate::system::output::Output;
use crate::system::streams::note;
use crate::system::{files, progress, signals};

/// Find a plan that opens a lock
#[derive(clap::Args)]
#[command(
    after_help = "With none of --time, --beam, --restarts and --optimal, the effort is chosen by the score.\n\nExamples:\n  gridlock solve case.txt\n  gridlock solve case.txt --time 1s --output plan.txt\n  gridlock solve small.txt --optimal"
)]
pub struct Solve {
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    heuristics: HeuristicFlags,
}

#[derive(clap::Args, Default)]
struct Flags {
    #[command(flatten)]
    case: CaseFlags,
    #[command(flatten)]
    search: SearchFlags,
    /// Print the settings that the other flags would use as a config, and stop
    #[arg(long)]
    print_config: bool,
    /// Print one JSON object in place of the plan
    #[arg(long)]
    json: bool,
    /// Write to this file, whole or not at all
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show what each step did, as a table on standard error or in the JSON
    #[arg(long)]
    trace: bool,
    /// Leave out the report and the progress bar
    #[arg(long)]
    quiet: bool,
}

impl Solve {
    /// Parses the process's arguments if they are a valid `solve` that names no heuristic. The start of
    /// `solve` is timed, and this builds at most a tenth of the flags that the full parser does.
    pub fn parse_quickly(arguments: &[OsString]) -> Option<Self> {
        let words =
            arguments.get(1..).filter(|words| words.first().is_some_and(|word| word == "solve"))?;
        let flags = Flags::of_a_timed_run(&words[1..]).or_else(|| Flags::parse(words))?;
        Some(Self { flags, heuristics: HeuristicFlags::default() })
    }

    pub fn run(self, began: Instant) -> Ending {
        let heuristics =
            self.heuristics.over(files::read_config(self.flags.search.config.as_deref())?);
        self.flags.run(heuristics, began)
    }
}

impl Flags {
    /// Parses a case, `--quiet` and `--overhead`, each at most once, as a judge would give them.
    /// Building any parser would add about 0.2 ms to such a run.
    fn of_a_timed_run(words: &[OsString]) -> Option<Self> {
        let (mut flags, mut case) = (Self::default(), None);
        let mut words = words.iter().map(|word| word.to_str());
        while let Some(word) = words.next() {
            let overhead = &mut flags.search.judge.overhead;
            let is_repeated = match word? {
                "--quiet" => std::mem::replace(&mut flags.quiet, true),
                "--overhead" => overhead.replace(flags::duration(words.next()??).ok()?).is_some(),
                path if !path.is_empty() && !path.starts_with('-') => case.replace(path).is_some(),
                _ => return None,
            };
            if is_repeated {
                return None;
            }
        }
        flags.case.case = case.unwrap_or("-").into();
        Some(flags)
    }

    #[inline(never)]
    fn parse(words: &[OsString]) -> Option<Self> {
        let matches = Self::augment_args(clap::Command::new("solve")).try_get_matches_from(words);
        Self::from_arg_matches(&matches.ok()?).ok()
    }

    fn run(self, heuristics: Heuristics, began: Instant) -> Ending {
        let output =
            Output::new(self.output.as_deref(), self.case.paths().chain(&self.search.config))?;
        if self.print_config {
            output.write(
                Heuristics::from(heuristics.over(self.search.effort().base())).to_string(),
            )?;
            return Ok(Exit::Answered);
        }
        let case = self.case.read()?;
        // The time that a user takes to paste a case is not the solver's.
        let is_typed = files::is_stdin(&self.case.case) && std::io::stdin().is_terminal();
        let began = if is_typed { Instant::now() } else { began };

        let monitor = signals::monitor();
        let search = self.search.search(heuristics).timed_from(began);
        let search = || search.run_watched(&case, monitor);
        let limit = self.search.effort().time_limit();
        let plan = if self.quiet { search() } else { progress::watch(began, limit, search) }?;
        let run @ Sample { steps, seconds } =
            Sample { seconds: began.elapsed().as_secs_f64(), steps: plan.steps() };
        let Figures { score, .. } = Figures::of_case(
            &[run],
            Clock::Process { overhead: self.search.judge.overhead.unwrap_or_default() },
        );
        let trace = self.trace.then(|| plan.trace(&case)).transpose()?;
        let effort = match plan.limit {
            Some(Limit::Memory) => format!("{}: raise --memory", plan.effort()),
            Some(_) if limit.is_some() => format!("{}: raise --time", plan.effort()),
            Some(_) => format!("{}: give --time", plan.effort()),
            None => plan.effort().to_owned(),
        };
        if self.json {
            let lines: Vec<_> = plan.moves().map(|mv| mv.to_string()).collect();
            let mut report = json!({
                "version": 1, "steps": steps, "plan": lines, "optimal": plan.is_optimal(), "at_least": plan.at_least(),
                "wall_seconds": seconds, "score": score, "effort": effort,
            });
            if let Some(trace) = trace {
                report["trace"] = trace.iter().map(step_as_json).collect();
            }
            output.write(format!("{report}\n"))?;
        } else {
            output.write_with(|file| plan.write_to(file))?;
            trace.inspect(|trace| note(trace_table(trace)));
        }

        if !self.quiet {
            let length = counted(steps, "step");
            let proven = if plan.is_optimal() { " (proven shortest)" } else { "" };
            let time = match self.search.judge.overhead {
                Some(overhead) if !overhead.is_zero() => {
                    format!("({seconds:.6} s wall time + {overhead:?} overhead)")
                }
                _ => format!("{seconds:.6} s wall time"),
            };
            note(format_args!(
                "{length}{proven} × {time} = score {score:.6}\neffort: {effort}\n\
                 clock: from entering main to the replayed plan; `gridlock score` times the whole process",
            ));
        }
        if monitor.is_cancelled() {
            anyhow::bail!("interrupted; the plan is the best so far");
        }
        if self.search.optimal && !plan.is_optimal() {
            let cause = match plan.proof_limit {
                Limit::Time => "the next depth does not fit the time (--time)",
                Limit::Memory => "the next depth does not fit the memory (--memory)",
                Limit::Size => "proofs stop at 16x16",
            };
            note(format_args!(
                "gridlock: not proven shortest: at least {}, at most {steps} steps; {cause}",
                plan.at_least()
            ));
            return Ok(Exit::SaidNo);
        }
        Ok(Exit::Answered)
    }
}

fn board(step: &TracedStep) -> &'static str {
    if step.is_on_target { "target" } else { "start" }
}

/// The top, left, bottom and right of the box after a step, in the order in which a plan gives a block.
fn sides(step: &TracedStep) -> Option<[usize; 4]> {
    let [rows, columns] = step.wrong_box.as_ref()?;
    Some([*rows.start(), *columns.start(), *rows.end(), *columns.end()])
}

fn step_as_json(step: &TracedStep) -> Value {
    json!({
        "board": board(step), "move": step.mv.to_string(), "box": sides(step), "wrong_cells": step.wrong_cells,
        "bits_left": step.bits_left, "bits_gained": step.bits_gained, "fallback": step.is_fallback,
    })
}

fn trace_table(trace: &[TracedStep]) -> String {
    let in_words = |sides: [usize; 4]| sides.map(|side| side.to_string()).join(" ");
    let rows = Vec::from_iter(trace.iter().zip(1..));
    let columns = Columns::new(&rows, Audience::People)
        .number("step", |&(_, number)| Some::<usize>(number))
        .our_text("board", |(step, _)| board(step).to_owned())
        .our_text("move", |(step, _)| step.mv.to_string())
        .our_text("box after", |(step, _)| sides(step).map_or("none".to_owned(), in_words))
        .number("wrong cells", |(step, _)| Some(step.wrong_cells))
        .number("bits left", |(step, _)| Some(format!("{:.1}", step.bits_left)))
        .number("bits gained", |(step, _)| Some(format!("{:.1}", step.bits_gained)))
        .our_text("fallback", |(step, _)| if step.is_fallback { "yes" } else { "" }.to_owned());
    plain(&[Block::Table(columns.table())])
}

use std::io::IsTerminal;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, FromArgMatches};
use gridlock_kernel::heuristics::Heuristics;
use gridlock_kernel::plan::write_plan;
use serde_json::json;

use super::files;
use super::flags::{self, CaseFlags, HeuristicFlags};
use super::output::Output;
use super::streams::note;
use super::{Ending, Exit, progress, signals};
use crate::search::{self, Limit, Options, config};

/// Find a plan that opens a lock
///
/// With none of --time, --beam, --restarts and --optimal, the effort is chosen by the score.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock solve case.txt\n  gridlock solve case.txt --time 1s --output plan.txt\n  gridlock solve small.txt --optimal"
)]
pub struct Solve {
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    heuristics: HeuristicFlags,
}

#[derive(clap::Args)]
struct Flags {
    #[command(flatten)]
    case: CaseFlags,
    /// Find the shortest plan that this time allows, such as 100ms or 2m
    #[arg(long, value_name = "D", value_parser = flags::duration)]
    time: Option<Duration>,
    /// What the judge's clock adds beyond a shell's; if given, it counts in the score [default: 1ms]
    #[arg(long, value_name = "D", value_parser = flags::duration)]
    overhead: Option<Duration>,
    /// Run a beam of this width; 1 is the greedy planner
    #[arg(long, value_name = "W", value_parser = flags::positive::<usize>)]
    beam: Option<usize>,
    /// Plan the end of the best plan again this many times, with random noise
    #[arg(long, value_name = "R")]
    restarts: Option<u32>,
    /// Prove the plan shortest within --time (5s unless given), or exit with 1
    #[arg(long)]
    optimal: bool,
    /// The most workers [default: one a core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The seed of the restarts' noise
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The most memory that the search may use [default: 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = flags::bytes)]
    memory: Option<usize>,
    /// Read the heuristics from a TOML file; flags override it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print the heuristics in force as a config, and stop
    #[arg(long)]
    print_config: bool,
    /// Print one JSON object in place of the plan
    #[arg(long)]
    json: bool,
    /// Write to this file, whole or not at all
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Leave out the report and the progress bar
    #[arg(long)]
    quiet: bool,
}

impl Solve {
    /// The process's arguments, if they are a good `solve` that names no heuristic. Its start is
    /// timed, and this builds a tenth of the flags that the full parser does.
    pub fn parse_quickly() -> Option<Self> {
        let mut words = std::env::args_os().skip(1).peekable();
        words.peek().filter(|&word| word == "solve")?;
        let matches =
            Flags::augment_args(clap::Command::new("solve")).try_get_matches_from(words).ok()?;
        Some(Self {
            flags: Flags::from_arg_matches(&matches).ok()?,
            heuristics: HeuristicFlags::NONE,
        })
    }

    pub fn run(self, began: Instant) -> Ending {
        let heuristics = self.heuristics.over(flags::read_config(self.flags.config.as_deref())?);
        self.flags.run(heuristics, began)
    }
}

impl Flags {
    fn run(self, heuristics: Heuristics, began: Instant) -> Ending {
        let output = Output::new(self.output.as_deref(), self.case.paths().chain(&self.config))?;
        if self.print_config {
            output.write(config::write(&heuristics))?;
            return Ok(Exit::Answered);
        }
        let options = Options {
            heuristics,
            time: self.time,
            overhead: self.overhead.unwrap_or(search::DEFAULT_OVERHEAD),
            beam: self.beam.and_then(NonZero::new),
            restarts: self.restarts,
            optimal: self.optimal,
            threads: self.threads.and_then(|threads| NonZero::new(threads.into())),
            seed: self.seed,
            memory: self.memory.unwrap_or(search::DEFAULT_MEMORY),
        };
        let case = self.case.read()?;
        // The time that a user takes to paste a case is not the solver's.
        let is_typed = files::is_stdin(&self.case.case) && std::io::stdin().is_terminal();
        let began = if is_typed { Instant::now() } else { began };

        let monitor = signals::monitor();
        let search = || search::solve(&case, &options, began, monitor);
        let outcome = if self.quiet {
            search()
        } else {
            progress::watch(began, options.time_limit(), search)
        }?;
        let (steps, wall) = (outcome.plan.len(), began.elapsed());
        let score = steps as f64 * (wall + self.overhead.unwrap_or_default()).as_secs_f64();
        if self.json {
            let plan: Vec<_> = outcome.plan.iter().map(ToString::to_string).collect();
            let report = json!({
                "version": 1, "steps": steps, "plan": plan, "optimal": outcome.is_optimal(), "at_least": outcome.at_least,
                "wall_seconds": wall.as_secs_f64(), "score": score, "effort": outcome.effort,
            });
            output.write(format!("{report}\n"))?;
        } else {
            output.write(write_plan(&outcome.plan))?;
        }

        if !self.quiet {
            let proven = if outcome.is_optimal() { " (proven shortest)" } else { "" };
            let wall = format!("{:.6} s wall time", wall.as_secs_f64());
            let time = self
                .overhead
                .map_or(wall.clone(), |overhead| format!("({wall} + {overhead:?} overhead)"));
            note(format_args!(
                "{steps} steps{proven} × {time} = score {score:.6}\neffort: {}\n\
                 clock: from entering main to the replayed plan; `gridlock score` times the whole process",
                outcome.effort,
            ));
        }
        if monitor.is_interrupted() {
            anyhow::bail!("interrupted; the plan is the best so far");
        }
        if self.optimal && !outcome.is_optimal() {
            let cause = match outcome.limit {
                Limit::Time => "the next depth does not fit the time (--time)",
                Limit::Memory => "the next depth does not fit the memory (--memory)",
                Limit::Size => "proofs stop at 16x16",
            };
            note(format_args!(
                "gridlock: not proven shortest: at least {}, at most {steps} steps; {cause}",
                outcome.at_least
            ));
            return Ok(Exit::SaidNo);
        }
        Ok(Exit::Answered)
    }
}

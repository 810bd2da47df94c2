//! The flags that name solvers, which `score`, `check` and `bench` share.

use std::ops::Range;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches};

use crate::flags;
use crate::run::solver::{CommandLine, Solver, StartError};
use crate::run::stopwatch::Limits;

const DEFAULT: &str = "gridlock-judge";

#[derive(Args)]
pub struct RunFlags {
    #[command(flatten)]
    pub solvers: SolverFlags,
    /// Timed runs of each solver on each case [default: 5 in `bench`; elsewhere 200, or as many as take 2 s, but 3 at least]
    #[arg(long, visible_alias = "rounds", value_name = "N", value_parser = clap::value_parser!(u32).range(..=10_000_000))]
    pub runs: Option<u32>,
    /// End any run that takes longer than this
    #[arg(long, value_name = "D", default_value = "60s", value_parser = flags::duration)]
    timeout: Duration,
    /// Fail any run that holds more memory than this
    #[arg(long, value_name = "SIZE", value_parser = flags::bytes)]
    memory: Option<usize>,
}

impl RunFlags {
    pub fn limits(&self) -> Limits {
        Limits { timeout: self.timeout, memory: self.memory.map(|bytes| bytes as u64) }
    }

    /// For a command that has nothing to do without runs.
    pub fn some_runs(&self) -> Result<Option<u32>> {
        ensure!(self.runs != Some(0), "--runs must be 1 or more; only `check` takes 0");
        Ok(self.runs)
    }
}

/// Each flag, with the name of its value and its help. The others belong to the `--solver` before them.
const FLAGS: [(&str, &str, &str); 4] = [
    (
        "solver",
        "COMMAND",
        "A solver, run without a shell and given the case on standard input; {case} stands for the path of a private copy [default: gridlock-judge]",
    ),
    ("name", "NAME", "What to call the --solver before it [default: its command]"),
    (
        "prepare",
        "COMMAND",
        "Converts the case to the input of the --solver before it, off the clock; before any --solver, of all",
    ),
    (
        "translate",
        "COMMAND",
        "Converts the output of the --solver before it to a plan, off the clock; before any --solver, of all",
    ),
];

/// The values of each of [`FLAGS`], with their places on the command line.
pub struct SolverFlags([Vec<(usize, String)>; 4]);

impl SolverFlags {
    pub fn is_empty(&self) -> bool {
        self.0[0].is_empty()
    }

    /// Each solver under a name of its own. The same one twice is a fair way to see the noise.
    pub fn named(&self, overhead: Option<Duration>) -> Result<Vec<Solver>> {
        let default = [(0, DEFAULT.to_owned())];
        let given = if self.is_empty() { &default } else { &self.0[0][..] };
        let between = |flag: usize, places: Range<usize>| {
            let mut found = self.0[flag].iter().filter(|(place, _)| places.contains(place));
            let (first, name) = (found.next(), FLAGS[flag].0);
            ensure!(
                found.next().is_none(),
                "a solver takes one --{name}, which follows its --solver"
            );
            Ok(first.map(|(_, value)| value))
        };
        ensure!(between(1, 0..given[0].0)?.is_none(), "a --name follows its --solver");
        let mut named = Vec::<Solver>::new();
        for (index, (place, text)) in given.iter().enumerate() {
            let own = || *place..given.get(index + 1).map_or(usize::MAX, |next| next.0);
            let helper = |flag| {
                let text = between(flag, own())?.or(between(flag, 0..given[0].0)?);
                anyhow::Ok(text.map(|text| CommandLine::parse(text)).transpose()?)
            };
            let name = between(1, own())?;
            let is_taken = named.iter().any(|solver| Some(&solver.name) == name);
            ensure!(
                !is_taken && name.is_none_or(|name| !name.trim().is_empty()),
                "give each solver a --name of its own"
            );
            let command = CommandLine::parse(text)?.with_overhead(overhead);
            let solver = Solver::new(unique(name.unwrap_or(text).clone(), &named), command);
            if let (Err(program), [_]) = (&solver.command.program, given) {
                return Err(StartError::NoProgram(program.clone()).into());
            }
            named.push(Solver { preparer: helper(2)?, translator: helper(3)?, ..solver });
        }
        Ok(named)
    }
}

/// A name that none of the earlier entries has.
pub fn unique(name: String, earlier: &[Solver]) -> String {
    let is_taken = earlier.iter().any(|solver| solver.name == name);
    if is_taken { format!("{name} ({})", earlier.len() + 1) } else { name }
}

impl Args for SolverFlags {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(FLAGS.map(|(name, value, help)| {
            Arg::new(name).long(name).value_name(value).help(help).action(ArgAction::Append)
        }))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SolverFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(FLAGS.map(|(name, ..)| {
            let values = matches.get_many::<String>(name).into_iter().flatten().cloned();
            matches.indices_of(name).into_iter().flatten().zip(values).collect()
        })))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

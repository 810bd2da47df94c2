//! The flags that name solvers, which `score`, `check` and `bench` share.

use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches};
use gridlock_workbench::run::Runner;
use gridlock_workbench::run::solver::{Command, Solver};
use gridlock_workbench::run::stopwatch::Process;
use gridlock_workbench::system::signals;

use crate::flags;

const DEFAULT: &str = "gridlock-judge";

#[derive(Args)]
pub struct RunFlags {
    #[command(flatten)]
    pub solvers: SolverFlags,
    /// End any run that takes longer than this
    #[arg(long, value_name = "D", default_value = "60s", value_parser = flags::duration)]
    pub timeout: Duration,
}

impl RunFlags {
    pub fn runner<'a>(
        &self,
        solvers: &'a [Solver],
        rounds: Option<u32>,
    ) -> Runner<'a, Process<'static>> {
        Runner {
            stopwatch: Process { timeout: self.timeout, monitor: signals::monitor() },
            solvers,
            rounds,
        }
    }
}

/// The values of each flag, with their places on the command line.
pub struct SolverFlags {
    solvers: Vec<(usize, String)>,
    translators: Vec<(usize, String)>,
}

impl SolverFlags {
    pub fn is_empty(&self) -> bool {
        self.solvers.is_empty()
    }

    /// Each solver under a name of its own. The same one twice is a fair way to see the noise.
    pub fn named(&self) -> Result<Vec<Solver>> {
        let default = [(usize::MAX, DEFAULT.to_owned())];
        let given = if self.is_empty() { &default } else { &self.solvers[..] };
        let between = |after: usize, before: usize| {
            let mut found =
                self.translators.iter().filter(move |(place, _)| (after..before).contains(place));
            let first = found.next();
            ensure!(
                found.next().is_none(),
                "a solver takes one --translate, which follows its --solver"
            );
            Ok(first.map(|(_, command)| Command::parse(command)).transpose()?)
        };
        let (for_all, mut named) = (between(0, given[0].0)?, Vec::new());
        for (index, (place, command)) in given.iter().enumerate() {
            let next = given.get(index + 1).map_or(usize::MAX, |&(next, _)| next);
            let translator = between(*place, next)?.or(for_all.clone());
            let name = unique(command.clone(), &named);
            named.push(Solver {
                name,
                config: None,
                command: Command::parse(command)?,
                translator,
            });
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
        let flag = |name: &'static str| {
            Arg::new(name).long(name).value_name("COMMAND").action(ArgAction::Append)
        };
        command.args([
            flag("solver").help(format!(
                "A solver, run without a shell and given the case on standard input; {{case}} stands for the case's path [default: {DEFAULT}]"
            )),
            flag("translate").help(
                "Converts the output of the --solver before it to a plan, off the clock; before any --solver, that of all",
            ),
        ])
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SolverFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let placed = |name| {
            let values = matches.get_many::<String>(name).into_iter().flatten().cloned();
            matches.indices_of(name).into_iter().flatten().zip(values).collect()
        };
        Ok(Self { solvers: placed("solver"), translators: placed("translate") })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

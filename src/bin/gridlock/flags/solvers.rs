//! `--solver` and the flags that belong to it, which `score`, `check` and `bench` share.

use std::ops::Range;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches};

use crate::run::command::CommandLine;
use crate::run::entry::{Entry, Role};

const DEFAULT: &str = "gridlock-judge";

/// Each flag, with the name of its value and its help. A flag other than `--solver` belongs to the
/// `--solver` before it.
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

/// The values of one flag, with their places on the command line.
struct Placed {
    flag: &'static str,
    values: Vec<(usize, String)>,
}

impl Placed {
    /// The one value that the flag has within these `places`, if it has any. Two values are refused.
    fn within(&self, places: Range<usize>) -> Result<Option<&String>> {
        let mut found = self.values.iter().filter(|(place, _)| places.contains(place));
        let first = found.next();
        ensure!(
            found.next().is_none(),
            "a solver takes one --{}, which follows its --solver",
            self.flag
        );
        Ok(first.map(|(_, value)| value))
    }
}

pub struct SolverFlags {
    solver: Placed,
    name: Placed,
    prepare: Placed,
    translate: Placed,
}

impl SolverFlags {
    pub fn is_empty(&self) -> bool {
        self.solver.values.is_empty()
    }

    /// Whether a flag is given that belongs to a `--solver`.
    pub fn has_helpers(&self) -> bool {
        [&self.name, &self.prepare, &self.translate].iter().any(|flag| !flag.values.is_empty())
    }

    /// Adds each `--solver` under a name of its own, or our own solver if none is given. The same
    /// solver may be given twice, which is a fair way to see the noise.
    pub fn add_to(&self, entries: &mut Vec<Entry>, overhead: Option<Duration>) -> Result<()> {
        let default = [(0, DEFAULT.to_owned())];
        let solvers = if self.is_empty() { &default } else { &self.solver.values[..] };
        let before_all = 0..solvers[0].0;
        ensure!(self.name.within(before_all.clone())?.is_none(), "a --name follows its --solver");
        for (index, (place, text)) in solvers.iter().enumerate() {
            let own = *place..solvers.get(index + 1).map_or(usize::MAX, |(next, _)| *next);
            let name = self.name.within(own.clone())?;
            let is_taken = entries.iter().any(|entry| Some(&entry.name) == name);
            let is_blank = name.is_some_and(|name| name.trim().is_empty());
            ensure!(!is_taken && !is_blank, "give each solver a --name of its own");
            let command = CommandLine::parse(text)?.with_overhead(overhead);
            let mut entry = Entry::new(unique(name.unwrap_or(text).clone(), entries), command);
            for (role, flag) in [(Role::Prepare, &self.prepare), (Role::Translate, &self.translate)]
            {
                if let Some(text) = flag.within(own.clone())?.or(flag.within(before_all.clone())?) {
                    entry.commands.insert(role, CommandLine::parse(text)?);
                }
            }
            entries.push(entry);
        }
        Ok(())
    }
}

/// A name that none of the earlier entries has.
pub fn unique(mut name: String, earlier: &[Entry]) -> String {
    while earlier.iter().any(|entry| entry.name == name) {
        name += &format!(" ({})", earlier.len() + 1);
    }
    name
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
        let [solver, name, prepare, translate] = FLAGS.map(|(flag, ..)| {
            let values = matches.get_many::<String>(flag).into_iter().flatten().cloned();
            Placed {
                flag,
                values: matches.indices_of(flag).into_iter().flatten().zip(values).collect(),
            }
        });
        Ok(Self { solver, name, prepare, translate })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

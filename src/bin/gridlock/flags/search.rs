//! The flags that say how to search, which `solve` and `eval` share.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches};
use gridlock::config::{self, KEYS, Key, NARROW};
use gridlock::{Effort, Heuristics, Search};

use crate::flags::{self, OverheadFlag, ResourceFlags};

const DEFAULT_PROOF_TIME: Duration = Duration::from_secs(5);

#[derive(Args, Clone, Default)]
pub struct SearchFlags {
    /// Find the shortest plan that this time allows, such as 100ms or 2m
    #[arg(long, value_name = "D", value_parser = flags::duration)]
    pub time: Option<Duration>,
    #[command(flatten)]
    pub judge: OverheadFlag,
    /// Run a beam of this width; 1 is the greedy planner
    #[arg(long, value_name = "W", value_parser = flags::positive::<usize>)]
    pub beam: Option<usize>,
    /// Plan the end of the best plan again this many times, with random noise
    #[arg(long, value_name = "R")]
    pub restarts: Option<u32>,
    /// Try to prove the plan shortest within --time (5s unless given), and exit with 1 if it is not
    #[arg(long)]
    pub optimal: bool,
    /// The seed of the restarts' noise
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub resources: ResourceFlags,
    /// Read the heuristics from a TOML file; their flags, which --help-all lists, override it
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

impl SearchFlags {
    pub fn effort(&self) -> Effort {
        let (time, prove) =
            (self.time.or(self.optimal.then_some(DEFAULT_PROOF_TIME)), self.optimal);
        match (self.beam, self.restarts, time) {
            (None, None, None) => Effort::Score(self.judge.assumed()),
            (None, None, Some(time)) if prove => Effort::Optimal(time),
            (None, None, Some(time)) => Effort::Time(time),
            (width, count, _) => Effort::Restarts {
                width: width.unwrap_or(1),
                count: count.unwrap_or(0),
                time,
                prove,
            },
        }
    }

    pub fn search(&self, heuristics: Heuristics) -> Search {
        Search::new(self.effort())
            .heuristics(heuristics)
            .threads(self.resources.threads.map_or(0, usize::from))
            .seed(self.seed)
            .memory(self.resources.memory())
    }
}

/// A flag for each row of the table of heuristics, under its group. Only `--help-all` lists them.
#[derive(Clone, Default)]
pub struct HeuristicFlags(pub Heuristics);

impl HeuristicFlags {
    /// A config, with these flags in the place of its own values.
    pub fn over(&self, config: Heuristics) -> Heuristics {
        Heuristics {
            given: std::array::from_fn(|place| self.0.given[place].or(config.given[place])),
        }
    }
}

impl Args for HeuristicFlags {
    fn augment_args(command: clap::Command) -> clap::Command {
        let help = Arg::new("help")
            .short('h')
            .long("help")
            .action(ArgAction::HelpShort)
            .help("Print help");
        let all = Arg::new("help-all")
            .long("help-all")
            .action(ArgAction::HelpLong)
            .help("Print help, with a flag for each heuristic");
        command.disable_help_flag(true).args([help, all]).args(KEYS.iter().enumerate().map(
            |(place, key)| {
                let (Key { name, help, min, max, wide, .. }, narrow) = (key, NARROW[place]);
                Arg::new(name)
                    .long(name)
                    .value_name("N")
                    .allow_negative_numbers(true)
                    .value_parser(move |text: &str| config::value(place, text))
                    .help(format!("{help} [{min} to {max}; narrow: {narrow}, wide: {wide}]"))
                    .help_heading(format!("Heuristics: {}", key.group.to_lowercase()))
                    .hide_short_help(true)
            },
        ))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for HeuristicFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(Heuristics {
            given: KEYS.each_ref().map(|key| matches.get_one(key.name).copied()),
        }))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

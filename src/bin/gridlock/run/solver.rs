//! A solver's command, and the verdicts on its runs.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use gridlock_kernel::text::Quote;
use serde::{Deserialize, Serialize};

/// What stands for the case's path in a command.
const CASE: &str = "{case}";

const NO_SHELL: &str =
    "commands run without a shell, so for pipes, redirections or variables use `sh -c '...'`";

/// Each failure's detail is one line, with the end of the solver's standard error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "kebab-case")]
pub enum Verdict {
    Opened {
        steps: usize,
    },
    WrongPlan {
        detail: String,
        /// The output is no plan at all.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        unreadable: bool,
    },
    Crashed {
        detail: String,
    },
    TimedOut {
        #[serde(default)]
        detail: String,
    },
    Flooded {
        #[serde(default)]
        detail: String,
    },
    NotStarted {
        detail: String,
    },
    /// It keeps answers between runs.
    Cached {
        detail: String,
    },
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Opened { .. } => "opened",
            Self::WrongPlan { unreadable: true, .. } => "unreadable-plan",
            Self::WrongPlan { .. } => "wrong-plan",
            Self::Crashed { .. } => "crashed",
            Self::TimedOut { .. } => "timed-out",
            Self::Flooded { .. } => "flooded",
            Self::NotStarted { .. } => "not-started",
            Self::Cached { .. } => "cached",
        }
    }

    pub fn steps(&self) -> Option<usize> {
        if let Self::Opened { steps } = *self { Some(steps) } else { None }
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::WrongPlan { detail, .. }
            | Self::Crashed { detail }
            | Self::TimedOut { detail }
            | Self::Flooded { detail }
            | Self::NotStarted { detail }
            | Self::Cached { detail }
                if !detail.is_empty() =>
            {
                write!(out, "{}: {detail}", self.name())
            }
            _ => out.write_str(self.name()),
        }
    }
}

/// Why there was no run to judge.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("the command {0} is empty or has an unclosed quote")]
    BadCommand(Quote),
    #[error("there is no program {0:?}, as an executable file or on PATH; {NO_SHELL}")]
    NoProgram(PathBuf),
    #[error("cannot start {0:?} (it must be executable, and a script needs a `#!` line)")]
    Start(PathBuf, #[source] io::Error),
    #[error("cannot write the case to the temporary folder {:?}", std::env::temp_dir())]
    Temporary(#[source] io::Error),
    #[error("cannot run the solver")]
    System(#[from] io::Error),
    #[error("interrupted")]
    Interrupted,
}

/// A program and its arguments.
#[derive(Clone, Debug)]
pub struct Command {
    /// As the user gave it.
    pub text: String,
    /// `Err` has the name of a program that was not found.
    pub program: Result<PathBuf, PathBuf>,
    pub arguments: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Solver {
    pub name: String,
    /// Every setting, for an entry that was given as a config.
    pub config: Option<std::collections::BTreeMap<String, i32>>,
    pub command: Command,
    /// Converts the case to the solver's input, off the clock.
    pub preparer: Option<Command>,
    /// Converts the solver's output to a plan, off the clock.
    pub translator: Option<Command>,
}

impl Solver {
    pub fn new(name: String, command: Command) -> Self {
        Self { name, config: None, command, preparer: None, translator: None }
    }

    /// The programs and the files that its commands name.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let commands = self.preparer.iter().chain([&self.command]).chain(&self.translator);
        commands.flat_map(|it| it.named_files().map(PathBuf::from).chain(it.program.clone().ok()))
    }
}

impl Command {
    /// Splits a command as a shell would, but expands nothing.
    pub fn parse(text: &str) -> Result<Self, RunError> {
        let mut words = shlex::split(text).unwrap_or_default().into_iter();
        let name = words.next().ok_or_else(|| RunError::BadCommand(Quote::new(text)))?;
        let program = locate(&name).ok_or(name.into());
        Ok(Self { text: text.to_owned(), program, arguments: words.collect() })
    }

    /// Tells the overhead to `gridlock-judge` or `gridlock solve`, unless the command gives one.
    pub fn with_overhead(mut self, overhead: Option<Duration>) -> Self {
        let program = self.program.as_deref().ok().and_then(Path::file_stem).unwrap_or_default();
        let is_ours = program == "gridlock-judge"
            || program == "gridlock" && self.arguments.first().is_some_and(|word| word == "solve");
        let is_told = self.arguments.iter().any(|word| word.starts_with("--overhead"));
        let flag = |overhead: Duration| format!("--overhead={}ns", overhead.as_nanos());
        self.arguments.extend(overhead.filter(|_| is_ours && !is_told).map(flag));
        self
    }

    /// Whether a character is safe in a file's name, whatever reads it.
    pub fn is_plain(character: char) -> bool {
        character.is_ascii_alphanumeric() || "._-".contains(character)
    }

    /// What is added to the case's name, at each place where the command has it.
    pub fn suffixes(&self) -> impl Iterator<Item = &str> {
        let after = self.arguments.iter().flat_map(|argument| argument.split(CASE).skip(1));
        after.filter_map(|text| text.split(|character| !Self::is_plain(character)).next())
    }

    pub fn on_case(&self, case: &Path) -> Result<std::process::Command, RunError> {
        let mut command =
            std::process::Command::new(self.program.clone().map_err(RunError::NoProgram)?);
        command.args(self.arguments.iter().map(|argument| {
            argument.split(CASE).map(OsStr::new).collect::<Vec<_>>().join(case.as_os_str())
        }));
        Ok(command)
    }

    /// The files that its arguments name, whole, after `=`, or as words of a command within them.
    pub fn named_files(&self) -> impl Iterator<Item = String> {
        let words = self.arguments.iter().flat_map(|argument| {
            shlex::split(argument).unwrap_or_default().into_iter().chain([argument.clone()])
        });
        words
            .flat_map(|word| [word.split_once('=').map(|(_, value)| value.to_owned()), Some(word)])
            .flatten()
            .filter(|word| Path::new(word).is_file() && !word.starts_with("/dev/"))
    }

    /// A hint, if a shell would have read more into the command than words.
    pub fn shell_hint(&self) -> Option<&'static str> {
        let mut quote = None;
        let mut is_syntax = |character| match quote {
            Some(open) if character == open => quote.take().is_none(),
            Some(_) => false,
            None if "'\"".contains(character) => quote.replace(character).is_some(),
            None => "|&;<>$`*~".contains(character),
        };
        self.text.chars().any(&mut is_syntax).then_some(NO_SHELL)
    }
}

/// Looks as a shell would, but once, so that the search is not timed. Our own two programs are
/// looked for beside this one first.
fn locate(name: &str) -> Option<PathBuf> {
    let beside = std::env::current_exe().ok().and_then(|own| own.parent().map(Path::to_owned));
    let own = beside.filter(|_| ["gridlock", "gridlock-judge"].contains(&name));
    own.and_then(|folder| which::which(folder.join(name)).ok())
        .or_else(|| which::which(name).ok())
        // Starting a file that is not executable names that cause.
        .or_else(|| {
            Some(PathBuf::from(name)).filter(|path| path.components().count() > 1 && path.is_file())
        })
}

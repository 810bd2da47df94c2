//! A solver and its commands.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use gridlock_kernel::text::Quote;

/// What stands for the case's path in a command.
const CASE: &str = "{case}";

const NO_SHELL: &str =
    "commands run without a shell, so for pipes, redirections or variables use `sh -c '...'`";

/// Why a program cannot be started.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("there is no program {0:?}, as an executable file or on PATH; {NO_SHELL}")]
    NoProgram(PathBuf),
    #[error("the `#!` line of {0:?} ends in CR; save the script with LF line ends")]
    CarriageReturn(PathBuf),
    #[error("the `#!` line of {0:?} names the interpreter {1:?}, which is missing")]
    NoInterpreter(PathBuf, PathBuf),
    #[error("cannot start {0:?} (it must be executable, and a script needs a `#!` line): {1}")]
    Refused(PathBuf, io::Error),
}

#[derive(Clone, Debug)]
pub struct Solver {
    pub name: String,
    /// Its settings, if it was given as a config.
    pub config: Option<BTreeMap<String, i32>>,
    pub command: CommandLine,
    /// Converts the case to the solver's input, off the clock.
    pub preparer: Option<CommandLine>,
    /// Converts the solver's output to a plan, off the clock.
    pub translator: Option<CommandLine>,
}

impl Solver {
    pub fn new(name: String, command: CommandLine) -> Self {
        Self { name, config: None, command, preparer: None, translator: None }
    }

    pub fn commands(&self) -> impl Iterator<Item = &CommandLine> {
        self.preparer.iter().chain([&self.command]).chain(&self.translator)
    }

    /// The programs and the files that its commands name.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.commands()
            .flat_map(|it| it.named_files().map(PathBuf::from).chain(it.program.clone().ok()))
    }
}

/// A program and its arguments.
#[derive(Clone, Debug)]
pub struct CommandLine {
    /// As the user gave it.
    pub text: String,
    /// `Err` has the name of a program that was not found.
    pub program: Result<PathBuf, PathBuf>,
    pub arguments: Vec<String>,
}

impl CommandLine {
    /// Splits a command as a shell would, but expands nothing.
    pub fn parse(text: &str) -> Result<Self> {
        let (mut words, quoted) =
            (shlex::split(text).unwrap_or_default().into_iter(), Quote::new(text));
        let name = words
            .next()
            .with_context(|| format!("the command {quoted} is empty or has an unclosed quote"))?;
        let is_piped = unquoted(text).any(|character| "|<>".contains(character));
        ensure!(!is_piped, "the command {quoted} has a bare `|`, `<` or `>`; {NO_SHELL}");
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

    /// What is added to the case's name, at each place where the command has it.
    pub fn suffixes(&self) -> impl Iterator<Item = &str> {
        let after = self.arguments.iter().flat_map(|argument| argument.split(CASE).skip(1));
        after.filter_map(|text| text.split(|character| !is_plain(character)).next())
    }

    pub fn on_case(&self, case: &Path) -> Result<Command, StartError> {
        let program = self.program.clone().map_err(StartError::NoProgram)?;
        if first_line_of_script(&program).is_some_and(|line| line.ends_with('\r')) {
            return Err(StartError::CarriageReturn(program));
        } else if let Some(missing) = self.interpreter().filter(|path| !path.exists()) {
            return Err(StartError::NoInterpreter(program, missing));
        }
        let mut command = Command::new(program);
        command.args(self.arguments.iter().map(|argument| {
            argument.split(CASE).map(OsStr::new).collect::<Vec<_>>().join(case.as_os_str())
        }));
        Ok(command)
    }

    /// The program that a script's `#!` line names, itself or through `env`.
    pub fn interpreter(&self) -> Option<PathBuf> {
        let line = first_line_of_script(self.program.as_ref().ok()?)?;
        Some(match Vec::from_iter(line.split_ascii_whitespace())[..] {
            ["/usr/bin/env", name] if !name.starts_with('-') => {
                which::which(name).unwrap_or(name.into())
            }
            [path, ..] => path.into(),
            [] => return None,
        })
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
        unquoted(&self.text).any(|character| "&;$`*~".contains(character)).then_some(NO_SHELL)
    }
}

/// Whether a character is safe in a file's name, whatever reads it.
pub fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || "._-".contains(character)
}

/// The characters of a command that no quote or backslash covers.
fn unquoted(text: &str) -> impl Iterator<Item = char> {
    let (mut quote, mut is_escaped) = (None, false);
    text.chars().filter(move |&character| {
        match (std::mem::take(&mut is_escaped), quote, character) {
            (true, ..) => {}
            (_, None | Some('"'), '\\') => is_escaped = true,
            (_, None, '\'' | '"') => quote = Some(character),
            (_, Some(open), _) => quote = quote.filter(|_| character != open),
            _ => return true,
        }
        false
    })
}

/// What follows `#!`, up to the first LF. Linux reads 256 bytes of it.
fn first_line_of_script(program: &Path) -> Option<String> {
    let line = BufReader::new(File::open(program).ok()?.take(256)).split(b'\n').next()?.ok()?;
    Some(String::from_utf8_lossy(line.strip_prefix(b"#!")?).into_owned())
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

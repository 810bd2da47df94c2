//! A command of an entry: its words, the program that it starts and the paths that it names.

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

/// A program and its arguments.
#[derive(Clone, Debug)]
pub struct CommandLine {
    /// The command as the user gave it.
    pub text: String,
    /// The first word, which [`locate`] finds.
    pub program: PathBuf,
    pub arguments: Vec<String>,
}

impl CommandLine {
    /// Splits a command as a shell would, but expands nothing.
    pub fn parse(text: &str) -> Result<Self> {
        let quoted = Quote::new(text);
        let mut words = shlex::split(text).unwrap_or_default().into_iter();
        let program = words
            .next()
            .with_context(|| format!("the command {quoted} is empty or has an unclosed quote"))?;
        let is_piped = unquoted(text).any(|character| "|<>".contains(character));
        ensure!(!is_piped, "the command {quoted} has a bare `|`, `<` or `>`; {NO_SHELL}");
        Ok(Self { text: text.to_owned(), program: program.into(), arguments: words.collect() })
    }

    /// Tells the overhead to `gridlock-judge` or `gridlock solve`, unless the command gives one.
    pub fn with_overhead(mut self, overhead: Option<Duration>) -> Self {
        let program = self.program.file_stem().unwrap_or_default();
        let is_solve = self.arguments.first().is_some_and(|word| word == "solve");
        let is_ours = program == "gridlock-judge" || program == "gridlock" && is_solve;
        let is_told = self.arguments.iter().any(|word| word.starts_with("--overhead"));
        let flag = |overhead: Duration| format!("--overhead={}ns", overhead.as_nanos());
        self.arguments.extend(overhead.filter(|_| is_ours && !is_told).map(flag));
        self
    }

    /// The text that follows each `{case}` in the command, such as `.ans`.
    pub fn suffixes(&self) -> impl Iterator<Item = &str> {
        let after = self.arguments.iter().flat_map(|argument| argument.split(CASE).skip(1));
        after.filter_map(|text| text.split(|character| !is_plain(character)).next())
    }

    /// The command that starts this program, with a path in the place of each `{case}`.
    pub fn to_command(&self, program: PathBuf, case: &Path) -> Result<Command, StartError> {
        if first_line_of_script(&program).is_some_and(|line| line.ends_with('\r')) {
            return Err(StartError::CarriageReturn(program));
        }
        let mut command = Command::new(program);
        command.args(self.arguments.iter().map(|argument| {
            argument.split(CASE).map(OsStr::new).collect::<Vec<_>>().join(case.as_os_str())
        }));
        Ok(command)
    }

    /// The files and folders that the arguments name from the working folder. A path may be a whole
    /// argument, follow `=`, stand in a list such as `lib:classes`, or be a word of a command within an
    /// argument.
    pub fn named_paths(&self) -> Vec<PathBuf> {
        let mut words = self.arguments.clone();
        words.extend(self.arguments.iter().filter_map(|argument| shlex::split(argument)).flatten());
        let mut named = Vec::new();
        for word in &words {
            let value = word.split_once('=').map_or(&**word, |(_, value)| value);
            // In Java's class path, `lib/*` stands for the archives in a folder.
            let listed = value.split(':').map(|part| part.strip_suffix("/*").unwrap_or(part));
            named.extend([word, value].into_iter().chain(listed).map(PathBuf::from));
        }
        named.retain(|path| (path.is_file() || path.is_dir()) && !is_the_kernels(path));
        named
    }

    /// A hint, if a shell would have read more into the command than words.
    pub fn shell_hint(&self) -> Option<&'static str> {
        unquoted(&self.text).any(|character| "&;$`*~".contains(character)).then_some(NO_SHELL)
    }
}

/// Whether a path, such as `/dev/stdin`, is of the kernel's making and no file of a user's.
fn is_the_kernels(path: &Path) -> bool {
    let is_in_memory = path.parent().is_some_and(|folder| folder.starts_with("/dev/shm"));
    ["/dev", "/proc", "/sys"].iter().any(|root| path.starts_with(root)) && !is_in_memory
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

/// The program that a script's `#!` line names, itself or through `env`.
pub fn interpreter(script: &Path) -> Option<PathBuf> {
    let line = first_line_of_script(script)?;
    match Vec::from_iter(line.split_ascii_whitespace())[..] {
        ["/usr/bin/env", name] if !name.starts_with('-') => Some(name.into()),
        [path, ..] => Some(path.into()),
        [] => None,
    }
}

/// Finds a program as a shell in this folder would, so that the search is not timed. Our own two
/// programs are looked for beside this one first.
pub fn locate(name: &Path, search_path: &[PathBuf], folder: &Path) -> Option<PathBuf> {
    if name.components().count() > 1 {
        // A file that is not executable is returned too, since starting it gives an error that names
        // that cause.
        let path = std::path::absolute(folder.join(name)).ok()?;
        return which::which(&path).ok().or(path.is_file().then_some(path));
    }
    let is_ours = name == "gridlock" || name == "gridlock-judge";
    let beside =
        std::env::current_exe().ok().filter(|_| is_ours).map(|own| own.with_file_name(name));
    let on_path = search_path.iter().map(|programs| programs.join(name));
    beside.into_iter().chain(on_path).find_map(|path| which::which(path).ok())
}

//! Reading, with errors that name the file.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail, ensure};
use gridlock::{Board, Case, Heuristics};
use gridlock_kernel::read::{self, LoneBoard, MAX_INPUT, Order};
use gridlock_kernel::text::printable;
use walkdir::{DirEntry, WalkDir};

use super::signals;
use super::streams::{BlockingFile, Stream, note};

/// The bytes that are expected from a pipe, whose length is not known.
const SMALL_CASE: usize = 2048;

/// An empty buffer with this much room, which costs few page faults.
fn buffer_for(length: usize) -> io::Result<Vec<u8>> {
    /// glibc gives a block of this size or more a mapping of its own, until it has seen a larger one freed.
    const MAPPED: usize = 1 << 17;
    let mut bytes = Vec::<u8>::new();
    if length >= MAPPED {
        // Freeing a larger block first makes the buffer come from the heap, where the plan later takes
        // its pages over.
        bytes.try_reserve_exact(length + MAPPED)?;
        drop(std::hint::black_box(std::mem::take(&mut bytes)));
    }
    bytes.try_reserve_exact(length)?;
    #[cfg(target_os = "linux")]
    super::linux::populate(bytes.spare_capacity_mut());
    Ok(bytes)
}

pub fn is_stdin(path: &Path) -> bool {
    path == "-"
}

pub fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { printable(&path.to_string_lossy()) }
}

/// A file's bytes, or for `-` those of standard input. `what` tells a user at a terminal what to type.
pub fn read(path: &Path, what: &str) -> Result<Vec<u8>> {
    read_up_to(path, what, MAX_INPUT)
}

pub fn read_up_to(path: &Path, what: &str, most: usize) -> Result<Vec<u8>> {
    static STDIN_IS_USED: AtomicBool = AtomicBool::new(false);
    if is_stdin(path) {
        ensure!(
            !STDIN_IS_USED.swap(true, Ordering::Relaxed),
            "only one input can come from standard input; name a file for {what}"
        );
        if io::stdin().is_terminal() {
            note(format_args!(
                "gridlock: waiting for {what} on standard input; paste it and press Ctrl-D, or name a file"
            ));
        }
    }
    let open = || if is_stdin(path) { Stream::Input.file() } else { File::open(path) };
    let read_all = || {
        let file = open()?;
        // With room for it all, and a byte to find its end, a file takes two reads.
        let length = file.metadata().map_or(0, |about| about.len()).min(most as u64) as usize;
        let mut bytes = buffer_for(length.max(SMALL_CASE) + 1)?;
        BlockingFile(file).take(most as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes =
        signals::while_waiting(read_all).with_context(|| format!("cannot read {}", name(path)))?;
    ensure!(
        bytes.len() <= most,
        "{}: the input is over the limit of {} MiB; give a smaller one",
        name(path),
        most >> 20
    );
    Ok(bytes)
}

pub fn parse_case(path: &Path, bytes: &[u8]) -> Result<Case> {
    let ([start, target], order) = read::read_case(bytes).with_context(|| name(path))?;
    tell_order(
        order,
        ["first", "second"].map(|which| move || format!("the {which} board of {}", name(path))),
    );
    Ok(Case::new(start, target)?)
}

/// Says which board was taken as the start, unless that goes without saying.
fn tell_order(order: Order, [first, second]: [impl Fn() -> String; 2]) {
    match order {
        Order::Plain => {}
        Order::ByPosition => note(format_args!(
            "gridlock: took {} as the start, by position; `Start:` and `Target:` would settle it",
            first()
        )),
        Order::Swapped => {
            note(format_args!("gridlock: took {} as the start, by the labels", second()))
        }
    }
}

/// A case from one file, or from one for each board.
pub fn read_case(path: &Path, target: Option<&Path>) -> Result<Case> {
    match target {
        None => parse_case(path, &read(path, "a case (the start, then the target)")?),
        Some(target) => {
            let joined = read_lone(path, "the start")?.join(read_lone_target(target)?);
            let ([start, goal], order) =
                joined.with_context(|| format!("{} and {}", name(path), name(target)))?;
            tell_order(order, [path, target].map(|path| move || name(path)));
            Ok(Case::new(start, goal)?)
        }
    }
}

fn read_lone(path: &Path, what: &str) -> Result<LoneBoard> {
    LoneBoard::read(&read(path, what)?).with_context(|| name(path))
}

pub fn read_board(path: &Path) -> Result<Board> {
    Ok(read_lone(path, "a board")?.board)
}

/// A board, or the target of a whole case.
pub fn read_lone_target(path: &Path) -> Result<LoneBoard> {
    LoneBoard::read_target(&read(path, "the target")?).with_context(|| name(path))
}

/// The config in a file. Without a file, it is a config that changes nothing.
pub fn read_config(path: Option<&Path>) -> Result<Heuristics> {
    let read = |path| Heuristics::read(read(path, "a config")?).with_context(|| name(path));
    path.map_or(Ok(Heuristics::default()), read)
}

/// True unless a file is named as an answer, a backup, a note or a file of ours would be.
pub fn may_be_a_case(path: &Path) -> bool {
    const STEMS: &str = "readme license licence notes makefile md5sums sha256sums";
    const NAMES: &str = "desktop.ini thumbs.db testdata.yaml test_group.yaml problem.yaml";
    const ENDINGS: &str = "ans answer out output sol expected plan bak old orig swp tmp md rst pdf \
        html svg log jsonl toml sh py asc sig md5 sha256";
    let name = file_name(path).to_lowercase();
    let parts: Vec<_> = name.split('.').collect();
    let is_hidden = name.starts_with(['.', '#']);
    let is_a_side_file =
        ["~", ":zone.identifier", "\u{F03A}zone.identifier"].iter().any(|end| name.ends_with(end));
    let has_a_known_name = NAMES.split(' ').any(|known| known == name)
        || STEMS.split(' ').any(|stem| stem == parts[0]);
    let has_a_known_ending = ENDINGS.split(' ').any(|ending| parts[1..].last() == Some(&ending));
    !(is_hidden || is_a_side_file || has_a_known_name || has_a_known_ending)
}

/// The files of a folder and of those within it that are not hidden, by name.
pub fn all_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_hidden = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() > 0
            && entry.file_type().is_dir()
            && (name.starts_with('.') || name == "__MACOSX")
    };
    let walk = WalkDir::new(folder.join(".")).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !is_hidden(entry)) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                files.push(folder.join(entry.path().strip_prefix(folder.join("."))?))
            }
            // An editor's lock is a link to nothing.
            Err(error) if error.depth() == 0 || error.path().is_none_or(may_be_a_case) => {
                let path = error.path().filter(|_| error.depth() > 0).unwrap_or(folder);
                let cause = error
                    .io_error()
                    .map_or("its links run in a circle".to_owned(), io::Error::to_string);
                bail!("cannot list {}: {cause}", name(path));
            }
            _ => {}
        }
    }
    Ok(files)
}

/// The cases of a folder and of those within it. It says which other files it passes over.
pub fn cases_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = all_in(folder)?;
    paths.retain(|path| !file_name(path).ends_with("SUMS"));
    let (cases, others): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| may_be_a_case(path));
    if !others.is_empty() {
        let mut names =
            Vec::from_iter(others.iter().take(5).map(|path| printable(&name_in(folder, path))));
        names.extend((others.len() > 5).then(|| format!("and {} more", others.len() - 5)));
        note(format!(
            "gridlock: passed over files that are not named as cases: {}",
            names.join(", ")
        ));
    }
    Ok(cases)
}

/// A file's path from a folder, with `/` on every system.
pub fn name_in(folder: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(folder).unwrap_or(path).iter().map(|part| part.to_string_lossy());
    Vec::from_iter(parts).join("/")
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

//! The memory of processes, as Linux tells it.

use std::collections::HashMap;
use std::fmt::Display;
use std::fs::{self, File, Metadata};
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rustix::process::Pid;
use walkdir::WalkDir;

use super::offspring;
use crate::system::linux;

/// Our own peak may grow by this much unnoticed. It allows for the threads that start and watch a
/// process, and for the lag in the system's count.
const SLACK: u64 = 1 << 20;
/// The unit of a file's `blocks`.
const BLOCK: u64 = 512;

/// Only root can open this file once entries are confined, so it stays open.
static CLEAR_REFS: LazyLock<Option<File>> =
    LazyLock::new(|| File::options().write(true).open("/proc/self/clear_refs").ok());
/// Writing this to `clear_refs` makes our present memory our peak.
const RESET_PEAK: &[u8] = b"5";

/// The bytes on a line such as `VmHWM:  4200 kB`.
fn figure(line: &str, key: &str) -> Option<u64> {
    let kibibytes = line.strip_prefix(key)?.strip_suffix("kB")?;
    Some(kibibytes.trim().parse::<u64>().ok()? << 10)
}

/// A file of `/proc` about a process. The kernel may cut a name there in the middle of a character.
fn about(process: impl Display, file: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(format!("/proc/{process}/{file}")).ok()?).into_owned())
}

fn status(process: impl Display, key: &str) -> u64 {
    let text = about(process, "status").unwrap_or_default();
    text.lines().find_map(|line| figure(line, key)).unwrap_or(0)
}

/// Resets our own peak of memory, since a process starts with its parent's peak, and what we once held
/// would hide an entry's own. It returns a bound: a peak of the next process that is no higher may be
/// only ours.
pub fn forget_own_peak() -> u64 {
    static SETTLED: AtomicU64 = AtomicU64::new(0);
    // Doing this before every run would put page faults of ours on the entry's clock.
    let mut peak = status("self", "VmHWM:");
    if peak > SETTLED.load(Relaxed) + SLACK {
        linux::release_free_memory();
        let _ = CLEAR_REFS.as_ref().map(|mut file| file.write_all(RESET_PEAK));
        peak = status("self", "VmHWM:");
        SETTLED.store(peak, Relaxed);
    }
    peak + SLACK
}

fn is_in_memory(path: &Path) -> bool {
    rustix::fs::statfs(path).is_ok_and(|system| system.f_type == libc::TMPFS_MAGIC)
}

/// The size of each of some files in bytes, by the file's device and inode.
type Files = HashMap<(u64, u64), u64>;

fn sized(about: Metadata) -> ((u64, u64), u64) {
    ((about.dev(), about.ino()), about.blocks() * BLOCK)
}

/// Holds the solver that is running to a limit, with all its processes and its files in memory.
pub struct Gauge {
    pub limit: u64,
    /// The folders that the solver may write in, and that are on a tmpfs.
    folders: Vec<PathBuf>,
    /// The files that we put in those folders or on its standard input, which do not count against the
    /// solver.
    ours: Files,
}

impl Gauge {
    pub fn new(limit: u64, writable: &[PathBuf], input: &File) -> Self {
        let folders = writable.iter().filter(|folder| is_in_memory(folder)).cloned().collect();
        let mut gauge = Self { limit, folders, ours: Files::new() };
        gauge.ours = gauge.files(&[]);
        gauge.ours.extend(input.metadata().map(sized));
        gauge
    }

    /// The bytes that the solver holds now, if that is over the limit.
    pub fn excess(&self) -> Option<u64> {
        let family = offspring::descendants();
        let processes = Vec::from_iter(family.iter().map(|&(id, _)| id));
        let files = self.files(&processes);
        let added =
            |(file, bytes): (_, &u64)| bytes.saturating_sub(*self.ours.get(file).unwrap_or(&0));
        let in_files: u64 = files.iter().map(added).sum();
        let over = |held: u64| Some(held + in_files).filter(|&all| all > self.limit);
        // The first sum is quick to read, but counts a shared page for each process that has it.
        over(processes.iter().map(|id| status(id, "VmRSS:")).sum())?;
        let with_own_memory = family.iter().filter(|&&(id, parent)| !borrows_memory(id, parent));
        over(with_own_memory.map(|&(id, _)| share_beside(&files, id)).sum())
    }

    /// The files in the solver's folders, and the files in memory that it has open: a `memfd`, or a
    /// file on a tmpfs that is deleted or open for writing.
    fn files(&self, processes: &[Pid]) -> Files {
        let listed = self.folders.iter().flat_map(WalkDir::new).flatten();
        let descriptors = processes.iter().flat_map(|id| fs::read_dir(format!("/proc/{id}/fd")));
        let held = |descriptor: fs::DirEntry| {
            let about = descriptor.path().metadata().ok().filter(Metadata::is_file)?;
            let is_written = descriptor.metadata().is_ok_and(|link| !link.permissions().readonly());
            let is_its_own = about.nlink() == 0 || is_written;
            (is_its_own && is_in_memory(&descriptor.path())).then_some(about)
        };
        let open = descriptors.flatten().flatten().filter_map(held);
        listed.filter_map(|item| item.metadata().ok()).chain(open).map(sized).collect()
    }
}

/// Whether a process runs in its parent's memory, as between `vfork` and `exec`. Docker forbids the
/// call that tells, and there the two are taken for one if all their counts of pages are equal.
fn borrows_memory(child: Pid, parent: Pid) -> bool {
    let have_equal_counts = |_| about(child, "statm") == about(parent, "statm");
    linux::share_memory(child, parent).unwrap_or_else(have_equal_counts)
}

/// A process's share of the pages that it has mapped, except the pages of `files`, which are counted
/// already.
fn share_beside(files: &Files, process: Pid) -> u64 {
    let Some(maps) = about(process, "smaps") else {
        return status(process, "VmRSS:");
    };
    let (mut share, mut key) = (0, "Pss:");
    for line in maps.lines() {
        if let Some(file) = mapped_file(line) {
            key = if files.contains_key(&file) { "Anonymous:" } else { "Pss:" };
        }
        share += figure(line, key).unwrap_or(0);
    }
    share
}

/// The device and inode on a mapping's first line, such as `7f00-7f10 rw-s 00000000 00:01 1042 /memfd:a`.
fn mapped_file(line: &str) -> Option<(u64, u64)> {
    let mut fields = line.split_ascii_whitespace().skip(3);
    let (major, minor) = fields.next()?.split_once(':')?;
    let number = |hex| u32::from_str_radix(hex, 16).ok();
    Some((rustix::fs::makedev(number(major)?, number(minor)?), fields.next()?.parse().ok()?))
}

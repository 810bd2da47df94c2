//! Ends a solver with all that it started.
//!
//! A solver runs in a process group of its own. On Linux, what leaves that group is found too: we
//! are a *subreaper*, so each orphan becomes our own child.

use std::io;
use std::process::{Child, Command};

#[cfg(unix)]
use rustix::process::{self, Pid, Signal};
use wait4::{ResUse, Wait4};

#[cfg(target_os = "linux")]
pub use orphans::descendants;

/// Kills a solver's process group if we die, even of `kill -9`. Only Linux can.
pub struct Lifeline(#[cfg(target_os = "linux")] crate::system::linux::Tripwire);

impl Lifeline {
    pub fn tie(&self, _solver: &Child) {
        #[cfg(target_os = "linux")]
        self.0.aim_at_group(_solver.id());
    }
}

/// Prepares for a solver that is about to start, and gives the lifeline to tie to it.
pub fn adopt(_command: &mut Command) -> io::Result<Lifeline> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(_command, 0);
    #[cfg(target_os = "linux")]
    std::sync::LazyLock::force(&orphans::INHERITED);
    Ok(Lifeline(
        #[cfg(target_os = "linux")]
        crate::system::linux::Tripwire::new()?,
    ))
}

/// Waits for a solver to end. Its orphans are reaped meanwhile, as it may be waiting for them to go.
pub fn wait_for(solver: &mut Child) -> io::Result<ResUse> {
    #[cfg(target_os = "linux")]
    orphans::reap_until_end_of(Pid::from_child(solver));
    solver.wait4()
}

/// Kills a solver that is running, whatever its process group is by now. A solver that has ended
/// already is no matter.
pub fn kill(solver: u32) {
    #[cfg(unix)]
    let _ = Pid::from_raw(solver as i32).map(|solver| process::kill_process(solver, Signal::KILL));
    #[cfg(not(unix))]
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &solver.to_string()]).output();
}

/// Kills what a solver that has ended left behind.
pub fn kill_the_rest(_solver: u32) {
    #[cfg(unix)]
    let _ =
        Pid::from_raw(_solver as i32).map(|group| process::kill_process_group(group, Signal::KILL));
    #[cfg(target_os = "linux")]
    while orphans::kill_some() {}
}

#[cfg(target_os = "linux")]
mod orphans {
    use std::fs;
    use std::sync::LazyLock;

    use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

    /// The children that we had before any solver, from the shell that became us. They are spared.
    pub static INHERITED: LazyLock<Vec<Pid>> = LazyLock::new(|| {
        let _ = process::set_child_subreaper(Some(process::getpid()));
        children()
    });

    const HAS_ENDED: WaitIdOptions = WaitIdOptions::EXITED.union(WaitIdOptions::NOWAIT);

    /// Every process, with its parent.
    fn processes() -> impl Iterator<Item = (Pid, Pid)> {
        let with_parent = |entry: fs::DirEntry| {
            let id = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
            let stat = fs::read(entry.path().join("stat")).ok()?;
            let parent =
                String::from_utf8_lossy(&stat).rsplit(')').next()?.split(' ').nth(2)?.parse();
            Some((id, Pid::from_raw(parent.ok()?)?))
        };
        // Mostly we have no child, which one system call tells.
        let has_children = process::waitid(WaitId::All, HAS_ENDED | WaitIdOptions::NOHANG).ok();
        let all = has_children.and_then(|_| fs::read_dir("/proc").ok());
        all.into_iter().flatten().flatten().filter_map(with_parent)
    }

    fn children() -> Vec<Pid> {
        let own = process::getpid();
        processes().filter(|&(_, parent)| parent == own).map(|(id, _)| id).collect()
    }

    /// The solver that is running, and all that it has started, each with its parent.
    pub fn descendants() -> Vec<(Pid, Pid)> {
        let own = process::getpid();
        let (mut others, mut family) = (Vec::from_iter(processes()), vec![(own, own)]);
        others.retain(|(id, _)| !INHERITED.contains(id));
        while let Some(place) =
            others.iter().position(|(_, parent)| family.iter().any(|(id, _)| id == parent))
        {
            family.push(others.swap_remove(place));
        }
        family.split_off(1)
    }

    pub fn reap_until_end_of(solver: Pid) {
        let is_running = || {
            process::waitid(WaitId::Pid(solver), HAS_ENDED | WaitIdOptions::NOHANG)
                .is_ok_and(|end| end.is_none())
        };
        while process::waitid(WaitId::All, HAS_ENDED).is_ok() && is_running() {
            for orphan in children().into_iter().filter(|&id| id != solver) {
                let _ = process::waitpid(Some(orphan), WaitOptions::NOHANG);
            }
        }
    }

    /// Kills our orphans, and tells whether there were any. Their own children then become ours.
    pub fn kill_some() -> bool {
        let mut orphans = children();
        orphans.retain(|id| {
            !INHERITED.contains(id) && process::kill_process(*id, Signal::KILL).is_ok()
        });
        orphans.iter().for_each(|&id| _ = process::waitpid(Some(id), WaitOptions::empty()));
        !orphans.is_empty()
    }
}

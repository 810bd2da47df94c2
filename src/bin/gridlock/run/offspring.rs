//! Ends a solver with all that it started.
//!
//! A solver runs in a process group of its own. On Linux, what leaves that group is found too: we
//! are a *subreaper*, so each orphan becomes our own child.

use std::process::Command;

#[cfg(unix)]
use rustix::process::{self, Pid, Signal};

pub fn adopt(_command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(_command, 0);
    #[cfg(target_os = "linux")]
    std::sync::LazyLock::force(&orphans::INHERITED);
}

/// Kills a solver that is running, whatever its group is by now. It fails only if that is gone.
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

    fn children() -> Vec<Pid> {
        // Mostly there are none, which one system call tells.
        let look = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let all = process::waitid(WaitId::All, look).ok().and_then(|_| fs::read_dir("/proc").ok());
        let if_ours = |entry: fs::DirEntry| {
            let id = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
            let stat = fs::read(entry.path().join("stat")).ok()?;
            let parent =
                String::from_utf8_lossy(&stat).rsplit(')').next()?.split(' ').nth(2)?.parse();
            (parent == Ok(std::process::id())).then_some(id)
        };
        all.into_iter().flatten().flatten().filter_map(if_ours).collect()
    }

    /// Whether there were any. Their own children are ours next.
    pub fn kill_some() -> bool {
        let mut orphans = children();
        orphans.retain(|id| {
            !INHERITED.contains(id) && process::kill_process(*id, Signal::KILL).is_ok()
        });
        orphans.iter().for_each(|&id| _ = process::waitpid(Some(id), WaitOptions::empty()));
        !orphans.is_empty()
    }
}

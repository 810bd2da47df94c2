//! Both programs, as a user runs them.
#![cfg(unix)]

mod clock;
#[cfg(target_os = "linux")]
mod confined;
mod copies;
mod docs;
#[cfg(target_os = "linux")]
mod entries;
mod eval;
#[cfg(target_os = "linux")]
mod fair;
mod families;
mod faults;
mod forged;
#[cfg(target_os = "linux")]
mod grants;
mod hidden;
mod judge;
mod kept;
mod layers;
mod manifests;
#[cfg(target_os = "linux")]
mod output;
#[cfg(target_os = "linux")]
mod private;
mod puzzles;
mod ranking;
mod reports;
mod result;
mod solve;
mod stored;
mod tune;
mod workbench;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use assert_cmd::assert::Assert;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The folder of both programs. `GRIDLOCK_PROGRAMS` names another build's, such as the release's.
fn programs() -> PathBuf {
    let own = Path::new(env!("CARGO_BIN_EXE_gridlock")).with_file_name("");
    std::env::var_os("GRIDLOCK_PROGRAMS").map_or(own, PathBuf::from)
}

/// A scratch folder with `case.txt` (the stand-in) and `small.txt` (the first example), and both programs on `PATH`.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        for (from, to) in [("stand-in.txt", "case.txt"), ("examples/example-1.txt", "small.txt")] {
            desk.write(to, fs::read(Path::new(ROOT).join("bench-inputs").join(from)).unwrap());
        }
        desk
    }

    /// With two cases sealed in `set`.
    fn sealed() -> Self {
        let desk = Self::new();
        desk.out("gridlock seal set --count 2");
        desk
    }

    /// Each entry's verdict in a ranking of `set`, best first.
    fn verdicts(&self, flags: &str) -> String {
        self.out(&format!(
            "gridlock check set {flags} --format csv | cut -d, -f2,9 | tail -n +2 | xargs || true"
        ))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    fn command(&self, script: &str) -> Command {
        let mut command = Command::new("bash");
        command
            .args(["-eo", "pipefail", "-c", script])
            .current_dir(self.0.path())
            .stdin(Stdio::null());
        command.env("PATH", format!("{}:{}", programs().display(), std::env::var("PATH").unwrap()));
        command
    }

    fn run(&self, script: &str) -> Assert {
        Assert::new(self.command(script).output().unwrap())
            .append_context("script", script.to_owned())
    }

    /// The standard output of a script that ends with this code.
    fn ends(&self, code: i32, script: &str) -> String {
        String::from_utf8(self.run(script).code(code).get_output().stdout.clone()).unwrap()
    }

    fn out(&self, script: &str) -> String {
        self.ends(0, script)
    }

    fn json(&self, script: &str) -> serde_json::Value {
        serde_json::from_str(&self.out(script)).unwrap()
    }

    /// Asserts the code, an empty standard output, and the cause on standard error.
    fn fails(&self, code: i32, script: &str, cause: &str) {
        let errors =
            String::from_utf8(self.run(script).code(code).stdout("").get_output().stderr.clone())
                .unwrap();
        assert!(errors.contains(cause), "{script}: {errors}");
    }

    /// The standard error of a script that ends with this code.
    fn says(&self, code: i32, script: &str) -> String {
        String::from_utf8(self.run(script).code(code).get_output().stderr.clone()).unwrap()
    }

    fn spawn(&self, command: &str) -> Child {
        // The tests may have been started in the background, with these signals ignored.
        let reset = if cfg!(target_os = "linux") { "env --default-signal=INT,QUIT" } else { "" };
        self.command(&format!("exec {reset} {command}"))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    }
}

/// Waits for something that must happen, however slow the machine.
fn wait_until(mut happened: impl FnMut() -> bool) {
    let waited = (0..12_000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        happened()
    });
    assert!(waited, "it never happened");
}

/// Whether `gridlock` has started, and has a handler for this signal.
#[cfg(target_os = "linux")]
fn catches(process: &Child, signal: u32) -> bool {
    let status = fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap();
    let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
    status.starts_with("Name:\tgridlock")
        && u64::from_str_radix(caught.trim(), 16).unwrap() >> (signal - 1) & 1 == 1
}

/// Whether a process has had a fifth of a second of CPU, and so is well into its search.
#[cfg(target_os = "linux")]
fn has_been_busy(process: &Child) -> bool {
    let stat = fs::read_to_string(format!("/proc/{}/stat", process.id())).unwrap();
    stat.split(' ').nth(13).unwrap().parse::<u32>().unwrap() >= 20
}

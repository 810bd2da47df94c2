//! Where things are: the home, and the plain and the real form of a path.

use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

/// The user's home without links, if there is one.
pub static HOME: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| named_home().and_then(|home| home.canonicalize().ok()));

/// Without `HOME`, `env::home_dir` asks the C library. Linked statically, that crashes on a user who is
/// not in `/etc/passwd`, as is usual in a container. So on Linux we read that file ourselves.
fn named_home() -> Option<PathBuf> {
    #[cfg(target_os = "linux")]
    if env::var_os("HOME").is_none_or(|home| home.is_empty()) {
        let user = rustix::process::getuid().as_raw().to_string();
        let users = fs::read_to_string("/etc/passwd").ok()?;
        return users.lines().find_map(|line| match Vec::from_iter(line.split(':'))[..] {
            [_name, _password, id, _group, _about, home, ..] if id == user => Some(home.into()),
            _ => None,
        });
    }
    env::home_dir()
}

/// The path without links, if there is anything at it. An empty path is the working folder.
pub fn real(path: &Path) -> Option<PathBuf> {
    fs::canonicalize(Path::new(".").join(path)).ok()
}

/// A full path without `.` and `..`. Its links stay.
pub fn normal(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut normal, part| {
        if part == Component::ParentDir {
            normal.pop();
        } else {
            normal.push(part);
        }
        normal
    })
}

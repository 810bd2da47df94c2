//! What entries are kept from.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The files and folders that no entry reads, whatever it is allowed: the cases, the result and the logs.
#[derive(Default)]
pub struct Secrets(pub Vec<PathBuf>);

/// The path without links, if there is anything at it. An empty path is the working folder.
pub fn real(path: &Path) -> Option<PathBuf> {
    Path::new(".").join(path).canonicalize().ok()
}

/// The working folder, the home and the temporary folder, which hold anything of the organiser's.
pub static ORGANISERS_FOLDERS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let folders = [env::current_dir().ok(), env::home_dir(), Some(env::temp_dir())];
    folders.iter().flatten().filter_map(|folder| real(folder)).collect()
});

/// Whether a real path is one of the [`ORGANISERS_FOLDERS`] or above one. No rule grants such a folder.
pub fn is_the_organisers(folder: &Path) -> bool {
    ORGANISERS_FOLDERS.iter().any(|theirs| theirs.starts_with(folder))
}

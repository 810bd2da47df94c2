//! What entries are kept from.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::system::paths::{HOME, real};

/// The files and folders that no entry reads, whatever it is allowed: the cases, the result and the logs.
#[derive(Default)]
pub struct Secrets(pub Vec<PathBuf>);

/// The working folder, the home and the temporary folder, which hold anything of the organiser's.
pub static ORGANISERS_FOLDERS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let folders = [env::current_dir().ok(), HOME.clone(), Some(env::temp_dir())];
    folders.iter().flatten().filter_map(|folder| real(folder)).collect()
});

/// Whether a real path is one of the [`ORGANISERS_FOLDERS`] or above one. No rule grants such a folder.
pub fn is_the_organisers(folder: &Path) -> bool {
    ORGANISERS_FOLDERS.iter().any(|theirs| theirs.starts_with(folder))
}

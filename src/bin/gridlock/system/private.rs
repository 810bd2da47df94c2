//! Files and folders that only their owner can read, from the moment that they exist.

use std::fs::{self, File};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

const RANDOM_LETTERS: usize = 6;

pub fn write(path: &Path, text: &[u8]) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    options.mode(0o600);
    options.write(true).create(true).truncate(true).open(path)?.write_all(text)
}

/// A new folder, which is removed when it is dropped.
pub fn folder_in(parent: &Path) -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(fs::Permissions::from_mode(0o700));
    builder.prefix(".").rand_bytes(RANDOM_LETTERS).tempdir_in(parent)
}

/// Takes away the rights of the group and of others.
pub fn close(_path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    fs::set_permissions(
        _path,
        PermissionsExt::from_mode(_path.metadata()?.permissions().mode() & 0o700),
    )?;
    Ok(())
}

/// A folder for one command's work. It is locked while that lives, so the next command can tell
/// one that a kill left behind.
pub struct Scratch {
    path: PathBuf,
    _lock: Option<File>,
}

impl Scratch {
    /// It removes those with this prefix that were left behind.
    pub fn new(parent: &Path, prefix: &str) -> io::Result<Self> {
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_scratch =
                name.strip_prefix(prefix).is_some_and(|rest| rest.len() == RANDOM_LETTERS)
                    && entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_scratch && lock(&entry.path()).is_some() {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        // It gets the prefix only once it is locked.
        let folder = folder_in(parent)?;
        let name =
            folder.path().file_name().unwrap_or_default().to_string_lossy().replace('.', prefix);
        let (path, _lock) = (folder.path().with_file_name(name), lock(folder.path()));
        fs::rename(&folder, &path)?;
        Ok(Self { path, _lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.path);
    }
}

fn lock(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|folder| folder.try_lock().is_ok())
}

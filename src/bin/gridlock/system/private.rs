//! Files and folders that only their owner can read, from the moment that they exist.

use std::fs::{self, File};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

const RANDOM_LETTERS: usize = 6;

pub fn create(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    options.mode(0o600);
    options.write(true).create(true).truncate(true).open(path)
}

pub fn write(path: &Path, text: &[u8]) -> io::Result<()> {
    create(path)?.write_all(text)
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

/// Gives the owner back the rights to all in a folder, which a solver may have taken away.
pub fn reclaim(_folder: &Path) {
    #[cfg(unix)]
    {
        let mut waiting = vec![_folder.to_owned()];
        while let Some(path) = waiting.pop() {
            let Some(about) = path.symlink_metadata().ok().filter(|about| !about.is_symlink())
            else {
                continue;
            };
            let needed = if about.is_dir() { 0o700 } else { 0o400 };
            let _ = fs::set_permissions(
                &path,
                PermissionsExt::from_mode(about.permissions().mode() | needed),
            );
            waiting
                .extend(fs::read_dir(path).into_iter().flatten().flatten().map(|item| item.path()));
        }
    }
}

/// Removes a folder with all that it holds, as far as that can be done.
pub fn remove(folder: &Path) {
    if fs::remove_dir_all(folder).is_err() {
        reclaim(folder);
        let _ = fs::remove_dir_all(folder);
    }
}

/// A folder for one command's work. It is locked while the command lives, so the next command can tell
/// a folder that a kill left behind.
pub struct Scratch {
    path: PathBuf,
    _lock: Option<File>,
}

impl Scratch {
    /// Makes a scratch folder in `parent`, and removes any with this `prefix` that were left behind.
    pub fn new(parent: &Path, prefix: &str) -> io::Result<Self> {
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_scratch =
                name.strip_prefix(prefix).is_some_and(|rest| rest.len() == RANDOM_LETTERS)
                    && entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_scratch && lock(&entry.path()).is_some() {
                remove(&entry.path());
            }
        }
        // The folder gets its prefix only once it is locked.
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
        remove(&self.path);
    }
}

fn lock(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|folder| folder.try_lock().is_ok())
}

//! Copies an entry's folder, or its cache.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use walkdir::WalkDir;

/// Copies folders, links and files, with the files' modes and times, by which tools tell what is
/// stale. A link is copied as a link, and never followed. What we cannot read is the entry's loss, and
/// no failure of ours.
pub fn copy_folder(from: &Path, to: &Path, is_left_out: impl Fn(&Path) -> bool) -> io::Result<()> {
    let items = WalkDir::new(from).into_iter();
    for item in items.filter_entry(|item| item.depth() == 0 || !is_left_out(item.path())).flatten()
    {
        let Ok(about) = item.metadata() else { continue };
        let copy = to.join(item.path().strip_prefix(from).map_err(io::Error::other)?);
        if about.is_dir() {
            fs::create_dir_all(copy)?;
        } else if about.is_file() {
            match fs::copy(item.path(), &copy) {
                Err(error) if error.kind() == ErrorKind::PermissionDenied => {}
                copied => copied.and_then(|_| File::open(copy)?.set_modified(about.modified()?))?,
            }
        } else if about.is_symlink() {
            #[cfg(unix)]
            std::os::unix::fs::symlink(item.path().read_link()?, copy)?;
        }
    }
    Ok(())
}

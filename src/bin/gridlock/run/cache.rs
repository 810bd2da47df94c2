//! A confined entry's `$XDG_CACHE_HOME`. Its build and its warm-up fill it. After that, each command
//! gets a new copy, so that nothing from a hidden case stays.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::system::private;

pub struct Cache {
    /// Where the entry finds it. Tools keep this path in what they cache, so it never changes.
    live: PathBuf,
    /// What the build and the warm-up left, once it is frozen.
    frozen: Option<PathBuf>,
}

impl Cache {
    pub fn new(scratch: &Path) -> io::Result<Self> {
        let live = private::folder_in(scratch)?.keep().join("cache");
        fs::create_dir(&live)?;
        Ok(Self { live, frozen: None })
    }

    pub fn freeze(&mut self) -> io::Result<()> {
        private::reclaim(&self.live);
        let frozen = self.frozen.insert(self.live.with_file_name("saved"));
        fs::rename(&self.live, frozen)
    }

    /// The folder for a command that is about to start.
    pub fn lend(&self) -> io::Result<&Path> {
        self.frozen.iter().try_for_each(|frozen| copy(frozen, &self.live))?;
        Ok(&self.live)
    }

    /// Moves a copy that was lent into a folder that is about to be removed. So even what cannot be
    /// removed is out of the next command's reach.
    pub fn take_back(&self, bin: &Path) -> io::Result<()> {
        match self.frozen {
            Some(_) => fs::rename(&self.live, private::folder_in(bin)?.keep().join("used")),
            None => Ok(()),
        }
    }
}

/// Copies folders, links and files, with the files' modes and times, by which tools tell what is stale.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    // What lies too deep to be listed is the entry's loss, and no failure of ours.
    for item in WalkDir::new(from).into_iter().flatten() {
        let Ok(about) = item.metadata() else { continue };
        let copy = to.join(item.path().strip_prefix(from).map_err(io::Error::other)?);
        if about.is_dir() {
            fs::create_dir(copy)?;
        } else if about.is_file() {
            fs::copy(item.path(), &copy)?;
            File::open(copy)?.set_modified(about.modified()?)?;
        } else if about.is_symlink() {
            #[cfg(unix)]
            std::os::unix::fs::symlink(item.path().read_link()?, copy)?;
        }
    }
    Ok(())
}

//! A confined entry's `$XDG_CACHE_HOME`. Its build and its warm-up fill it. After that, each command
//! gets a new copy, so that nothing from a hidden case stays.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::copy::copy_folder;
use crate::system::private;

pub struct Cache {
    /// The folder where the entry finds its cache. Tools keep this path in what they cache, so it never
    /// changes.
    live: PathBuf,
    /// The folder with what the build and the warm-up left, once the cache is frozen.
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
        self.frozen.iter().try_for_each(|frozen| copy_folder(frozen, &self.live, |_| false))?;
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

//! A confined entry's private root, where what it may not read is absent.
//!
//! Landlock forbids a file but does not hide it, and a tool stops at a settings file that it finds and
//! cannot read. So the entry's home and the copy of its folder lie in a tree of their own. Everything
//! stands there at its own full path, which keeps relative paths working:
//!
//! ```text
//! ROOT/home/me/                      HOME
//! ROOT/home/me/.rustup/toolchains    a link to the real one, which every entry may read
//! ROOT/home/me/cup/alice/            the copy, where the entry's commands run
//! ROOT/home/me/cup/to_plan.py        a link to the real one, which this entry is allowed
//! ```

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::installations::LOCK_FILES;
use super::view::{Rules, View};
use crate::run::copy::copy_folder;
use crate::system::paths::{HOME, real};
use crate::system::private;

pub struct Root(PathBuf);

impl Root {
    /// Makes a root in the scratch folder, with a copy of `folder` and links to all else in the view.
    pub fn new(
        scratch: &Path,
        folder: Option<&Path>,
        view: &View,
        rules: &Rules,
    ) -> io::Result<Self> {
        let root = Self(private::folder_in(scratch)?.keep());
        fs::create_dir_all(root.home())?;
        if let Some(folder) = folder {
            // Go would run git in a checkout, and git would want its own settings.
            let is_left_out = |path: &Path| rules.keeps_out(path) || path.ends_with(".git");
            copy_folder(folder, &root.place_of(folder), is_left_out)?;
        }
        let is_in_the_copy = |path: &Path| {
            let mut above = path.ancestors().take_while(|&above| Some(above) != folder);
            folder.is_some_and(|folder| path.starts_with(folder))
                && !above.any(|above| rules.keeps_out(above))
        };
        for folder in view.named.iter().filter_map(|named| real(named)) {
            for lock in LOCK_FILES.iter().map(|name| folder.join(name)).filter(|lock| lock.exists())
            {
                root.link(&lock, "/dev/null".as_ref())?;
            }
        }
        for path in &view.readable {
            root.show(path, &is_in_the_copy)?;
        }
        for named in &view.named {
            if let Some(path) = real(named).filter(|path| path != named) {
                root.link(named, &root.place_of(&path))?;
            }
        }
        Ok(root)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Where a full path lies within this root.
    pub fn place_of(&self, path: &Path) -> PathBuf {
        self.0.join(path.strip_prefix("/").unwrap_or(path))
    }

    pub fn home(&self) -> PathBuf {
        self.place_of(HOME.as_deref().unwrap_or("/home".as_ref()))
    }

    /// Links a path that the entry may read. A folder above the home or the copy is here already, so it
    /// is linked child by child.
    fn show(&self, path: &Path, is_in_the_copy: &impl Fn(&Path) -> bool) -> io::Result<()> {
        let place = self.place_of(path);
        if is_in_the_copy(path) || is_behind_a_link(&place) {
            Ok(())
        } else if place.is_dir() {
            let mut children = fs::read_dir(path).into_iter().flatten().flatten();
            children.try_for_each(|child| self.show(&child.path(), is_in_the_copy))
        } else {
            self.link(path, path)
        }
    }

    /// Makes a link at the place of `path`, unless that is taken.
    fn link(&self, path: &Path, target: &Path) -> io::Result<()> {
        let place = self.place_of(path);
        let is_taken = place.exists() || is_behind_a_link(&place);
        if let Some(parent) = place.parent().filter(|_| !is_taken) {
            fs::create_dir_all(parent)?;
            symlink(target, &place)?;
        }
        Ok(())
    }
}

/// Nothing is ever written at such a place, since the link may lead out of the root.
fn is_behind_a_link(place: &Path) -> bool {
    place.ancestors().any(Path::is_symlink)
}

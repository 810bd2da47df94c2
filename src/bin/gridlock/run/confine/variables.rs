//! The variables that a confined entry gets. `docs/entries.md` lists them.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::installations::TOOLS;
use super::root::Root;
use crate::system::paths::normal;

/// These find a runtime or set the language, and pass as they are. Any other may be a secret.
const PASSED: &str = "PATH TZ LANG LANGUAGE LC_ALL LC_COLLATE LC_CTYPE LC_MESSAGES LC_NUMERIC \
    LD_LIBRARY_PATH JAVA_HOME GOROOT RUSTUP_TOOLCHAIN PYENV_ROOT PYENV_VERSION VIRTUAL_ENV \
    CONDA_PREFIX ASDF_DIR ASDF_DATA_DIR";

/// Java takes neither `TMPDIR` nor `HOME` from its variables, but takes options from this one.
const JAVA_OPTIONS: &str = "JDK_JAVA_OPTIONS";

/// All the variables of a command, given the entry's `own` and the command's two folders.
pub fn variables(
    own: &BTreeMap<String, String>,
    root: &Root,
    temporary: &Path,
    cache: &Path,
) -> BTreeMap<String, OsString> {
    let mut all = BTreeMap::new();
    for name in PASSED.split(' ') {
        all.extend(env::var_os(name).map(|value| (name.to_owned(), value)));
    }
    // A variable that named a tool's real folder would lead that tool past the private root.
    let within_the_root = |folder: PathBuf| match folder.is_absolute() {
        true => root.place_of(&normal(&folder)),
        false => folder,
    };
    for tool in &TOOLS {
        let Some(folders) = env::var_os(tool.variable) else { continue };
        let moved = env::join_paths(env::split_paths(&folders).map(within_the_root));
        all.extend(moved.map(|value| (tool.variable.to_owned(), value)));
    }
    let home = root.home();
    for (name, folder) in [("HOME", &*home), ("TMPDIR", temporary), ("XDG_CACHE_HOME", cache)] {
        all.insert(name.to_owned(), folder.into());
    }
    all.extend(own.iter().map(|(name, value)| (name.clone(), value.into())));

    let (temporary, home) = (temporary.display(), home.display());
    let own_options = own.get(JAVA_OPTIONS).map_or("", String::as_str);
    let options = format!("\"-Djava.io.tmpdir={temporary}\" \"-Duser.home={home}\" {own_options}");
    all.insert(JAVA_OPTIONS.to_owned(), options.into());
    all
}

//! The file of `--entries`. `docs/entries.md` describes it.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use gridlock_kernel::text::{decode, printable};
use serde::Deserialize;
use toml::Spanned;

use super::command::CommandLine;
use super::entry::{Entry, Folder, GivenPath, Role};
use crate::system::files;
use crate::system::paths::HOME;
use crate::system::streams::note;

const VERSION: i64 = 1;

/// A file may have this many bytes, which holds thousands of entries. Parsing takes many times as much.
const LARGEST: usize = 1 << 20;

#[derive(Deserialize)]
struct Stamp {
    version: Option<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EntriesFile {
    #[serde(rename = "version")]
    _version: Option<i64>,
    #[serde(default)]
    entries: BTreeMap<Spanned<String>, Keys>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    folder: Option<String>,
    build: Option<String>,
    run: String,
    prepare: Option<String>,
    translate: Option<String>,
    #[serde(default)]
    allow: Vec<String>,
    #[serde(default)]
    env: BTreeMap<String, String>,
    #[serde(default)]
    trust: bool,
}

/// The entries in the file's order. Our own solvers are told the overhead.
pub fn read(path: &Path, overhead: Option<Duration>) -> Result<Vec<Entry>> {
    let bytes = files::read_up_to(path, "the entries", LARGEST)?;
    parse(&bytes, path.parent().unwrap_or(path), overhead).with_context(|| files::name(path))
}

fn parse(bytes: &[u8], start: &Path, overhead: Option<Duration>) -> Result<Vec<Entry>> {
    let text = decode(bytes)?;
    let at_its_line = |error: toml::de::Error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        anyhow!("line {}: {}", before.matches('\n').count() + 1, printable(error.message()))
    };
    let version = toml::from_str::<Stamp>(&text).map_err(at_its_line)?.version.unwrap_or(VERSION);
    ensure!(
        version == VERSION,
        "it has version {version}, and this release reads version {VERSION}"
    );
    let mut tables =
        Vec::from_iter(toml::from_str::<EntriesFile>(&text).map_err(at_its_line)?.entries);
    ensure!(
        !tables.is_empty(),
        "it has no entries; start each with a line such as [entries.alice]"
    );
    tables.sort_by_key(|(name, _)| name.span().start);
    let entry = |(name, keys): (Spanned<String>, Keys)| {
        let name = name.into_inner();
        keys.into_entry(&name, start, overhead).with_context(|| format!("the entry {name:?}"))
    };
    tables.into_iter().map(entry).collect()
}

impl Keys {
    fn into_entry(self, name: &str, start: &Path, overhead: Option<Duration>) -> Result<Entry> {
        ensure!(!name.trim().is_empty(), "it needs a name");
        let is_a_name = |name: &String| !name.is_empty() && !name.contains(['=', '\0']);
        ensure!(self.env.keys().all(is_a_name), "a name in `env` is empty or has `=` in it");
        let mut entry = Entry {
            folder: self.folder(name, start)?,
            allowed: self.allow.iter().map(|typed| given(typed, start)).collect::<Result<_>>()?,
            variables: self.env,
            is_trusted: self.trust,
            ..Entry::new(name.to_owned(), CommandLine::parse(&self.run)?.with_overhead(overhead))
        };
        let others = [
            (Role::Build, self.build),
            (Role::Prepare, self.prepare),
            (Role::Translate, self.translate),
        ];
        for (role, text) in others {
            entry.commands.extend(
                text.map(|text| CommandLine::parse(&text)).transpose()?.map(|line| (role, line)),
            );
        }
        Ok(entry)
    }

    fn folder(&self, name: &str, start: &Path) -> Result<Folder> {
        // A name such as `..` or `~` must not choose the folder.
        let is_a_file_name =
            Path::new(name).file_name().is_some_and(|last| last == name) && name != "~";
        ensure!(self.folder.is_some() || is_a_file_name, "its name is no folder's; give `folder`");
        let usual = std::path::absolute(start.join(name))?;
        if self.folder.is_none() && self.build.is_none() && !usual.is_dir() {
            note(format!(
                "gridlock: there is no folder {}, so the entry {name:?} runs in an empty one",
                files::name(&start.join(name))
            ));
            return Ok(Folder::Absent(usual));
        }
        let folder = given(self.folder.as_deref().unwrap_or(name), start)?;
        ensure!(folder.path.is_dir(), "{} is not a folder", files::name(&folder.path));
        Ok(Folder::Given(folder))
    }
}

/// A path from the file's folder, or with `~` from the home.
fn given(typed: &str, start: &Path) -> Result<GivenPath> {
    let (start, relative) = match Path::new(typed).strip_prefix("~") {
        Ok(inside) => (HOME.as_deref().context("there is no home for `~` to mean")?, inside),
        Err(_) => (start, Path::new(typed)),
    };
    GivenPath::new(typed, start, relative)
        .with_context(|| format!("cannot find {}", files::name(&start.join(relative))))
}

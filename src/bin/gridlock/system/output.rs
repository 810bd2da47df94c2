//! Where a result goes. Each place is checked before the work starts, and no file is ever lost.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use super::files::{is_stdin, name};
use super::signals;
use super::streams::Stream;

/// Linux follows at most this many links, and so do we.
const MOST_LINKS: usize = 40;

pub struct Output {
    /// The path as the user gave it.
    path: PathBuf,
    place: Place,
}

#[derive(PartialEq, Eq)]
enum Place {
    /// `-`, or the name of a file that is one of our streams already. The text is written to that
    /// stream.
    Standard(Stream),
    /// A device, a pipe or another descriptor, which is appended to and never replaced.
    Appended,
    /// A file at the end of any links, which is replaced whole or not at all.
    File(PathBuf),
}

impl Output {
    /// The output at a `path`, or without one standard output. A file must be none of the `inputs`,
    /// among which `-` is standard input.
    pub fn new<'a>(
        path: Option<&Path>,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Self> {
        let path = path.unwrap_or(Path::new("-"));
        let place = Place::of(path, inputs)
            .and_then(|place| place.tried(path))
            .with_context(|| cannot_write(path))?;
        Ok(Self { path: path.to_owned(), place })
    }

    /// A further output, if one is wanted, of a command that prints its report on standard output.
    pub fn beside_stdout<'a>(
        path: Option<&Path>,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Option<Self>> {
        ensure!(
            !path.is_some_and(is_stdin),
            "cannot write `-`: standard output has the report; name a file"
        );
        path.map(|path| Self::new(Some(path), inputs)).transpose()
    }

    /// True if the output is a file of its own, and no stream or device.
    pub fn is_a_file(&self) -> bool {
        matches!(self.place, Place::File(_))
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.place == other.place && (self.place != Place::Appended || self.path == other.path)
    }

    pub fn write(&self, text: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(|file| file.write_all(text.as_ref()))
    }

    /// Lets `fill` write a text in pieces, so that a long one is never held whole.
    pub fn write_with(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        match &self.place {
            Place::Standard(stream) => stream.write_with(fill),
            Place::Appended => {
                signals::while_waiting(|| fill(&mut File::options().append(true).open(&self.path)?))
            }
            Place::File(real) => signals::undisturbed(|| {
                let mut file = temporary_for(real)?;
                fill(&mut file)?;
                file.as_file().sync_all()?;
                file.persist(real).map(drop).map_err(|failure| failure.error)
            }),
        }
        .with_context(|| cannot_write(&self.path))
    }
}

/// Checks that a journal, which is read as well as appended to, is a file and none of the inputs.
pub fn check_journal<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    ensure!(!is_stdin(path), "cannot write `-`: a journal is read again, so it must be a file");
    let place = Place::of(path, inputs).with_context(|| cannot_write(path))?;
    ensure!(
        matches!(place, Place::File(_)),
        "{}: a journal is read again, so it must be a file of its own",
        cannot_write(path)
    );
    Ok(())
}

fn cannot_write(path: &Path) -> String {
    if is_stdin(path) {
        "cannot write to standard output".to_owned()
    } else {
        format!("cannot write {}", name(path))
    }
}

impl Place {
    fn of<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<Self> {
        let of_stream = |stream: Stream| stream.file().and_then(|file| file.metadata()).ok();
        if is_stdin(path) {
            // A write of nothing fails on a descriptor that is closed.
            Stream::Output.file()?.write(&[]).map(drop).or_else(|error| match error.kind() {
                io::ErrorKind::BrokenPipe | io::ErrorKind::WouldBlock => Ok(()),
                _ => Err(error),
            })?;
            return Ok(Self::Standard(Stream::Output));
        }
        let (real, about) = (follow_links(path)?, fs::metadata(path).ok());
        let is_this = |other: Option<Metadata>| {
            about.as_ref().zip(other).is_some_and(|(one, other)| is_same(one, &other))
        };
        let is_input = |input: &PathBuf| match is_stdin(input) {
            true => is_this(of_stream(Stream::Input)),
            false => {
                is_this(fs::metadata(input).ok())
                    || (real.is_some() && follow_links(input).ok().as_ref() == Some(&real))
            }
        };
        let is_file = about.as_ref().is_none_or(Metadata::is_file);
        ensure!(!about.as_ref().is_some_and(Metadata::is_dir), "it is a directory");
        ensure!(
            !is_file || !inputs.into_iter().any(is_input),
            "it is also an input; name another file"
        );
        if let Some(stream) =
            [Stream::Output, Stream::Errors].into_iter().find(|&stream| is_this(of_stream(stream)))
        {
            return Ok(Self::Standard(stream));
        }
        match real.filter(|_| is_file) {
            Some(_) if about.is_some_and(|about| about.permissions().readonly()) => {
                anyhow::bail!("it is read-only")
            }
            Some(real) => Ok(Self::File(real)),
            None => fs::metadata(path).map(|_| Self::Appended).map_err(Into::into),
        }
    }

    /// Finds out that a file can be replaced, or that a device or a descriptor can be opened.
    fn tried(self, path: &Path) -> Result<Self> {
        if self == Self::Appended {
            try_to_open(path)?;
        }
        if let Self::File(real) = &self {
            ensure!(
                !is_held(real),
                "permission denied: it is another user's, and may not be replaced"
            );
            signals::undisturbed(|| temporary_for(real).map(drop))?;
        }
        Ok(self)
    }
}

/// A pipe is only asked for its rights, since its reader would take our closing it for the end.
fn try_to_open(path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    if std::os::unix::fs::FileTypeExt::is_fifo(&path.metadata()?.file_type()) {
        return Ok(rustix::fs::access(path, rustix::fs::Access::WRITE_OK)?);
    }
    File::options().append(true).open(path).map(drop)
}

/// An empty file that can take another's place, with that one's owner and permissions.
fn temporary_for(real: &Path) -> io::Result<NamedTempFile> {
    let (folder, old) = (real.parent().unwrap_or(real), fs::metadata(real).ok());
    let file = tempfile::Builder::new()
        .prefix(".gridlock-")
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away.
            let _ = fchown(&file, Some(old.uid()), Some(old.gid()));
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    Ok(file)
}

/// The full path at the end of any links, even if nothing is there yet. It is `None` if the path names
/// a descriptor.
fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let names_a_folder = path.as_os_str().as_encoded_bytes().ends_with(b"/");
        let (Some(folder), Some(name), false) = (path.parent(), path.file_name(), names_a_folder)
        else {
            return Err(io::Error::other("it is a directory"));
        };
        let folder = fs::canonicalize(folder)?;
        if folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev")) {
            return Ok(None);
        }
        match fs::read_link(folder.join(name)) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(Some(folder.join(name))),
        }
    }
    Err(io::Error::other("its links run in a circle"))
}

/// True if a file may not be replaced because it lies in a sticky folder, such as `/tmp`, where only
/// the owners and root may do that.
#[cfg(unix)]
fn is_held(real: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let (Ok(file), Some(Ok(folder))) = (real.metadata(), real.parent().map(fs::metadata)) else {
        return false;
    };
    const STICKY: u32 = 0o1000;
    let may_replace = [0, file.uid(), folder.uid()].contains(&rustix::process::geteuid().as_raw());
    folder.mode() & STICKY != 0 && !may_replace
}

#[cfg(not(unix))]
fn is_held(_: &Path) -> bool {
    false
}

/// The crate `same-file` would open both files, which waits for ever on a named pipe and fails on a socket.
#[cfg(unix)]
fn is_same(one: &Metadata, other: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    (one.dev(), one.ino()) == (other.dev(), other.ino())
}

/// On other systems, only the paths are compared.
#[cfg(not(unix))]
fn is_same(_: &Metadata, _: &Metadata) -> bool {
    false
}

//! Reads what a process prints, within limits.

use std::fs::File;
use std::io::{self, PipeReader, Read, Seek, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use gridlock_kernel::read::MAX_INPUT;

/// We write this to both pipes when the clock stops. What follows it came too late.
pub const STOP_MARK: &[u8] = b"\0the clock has stopped\0";

/// As much as a pipe holds.
const PIECE: usize = 1 << 16;

#[derive(Clone, Copy)]
pub struct Stream {
    pub name: &'static str,
    /// The bytes that it may carry.
    most: usize,
    /// At least so many of its last bytes stay in memory.
    kept: usize,
}

pub const OUTPUT: Stream = Stream { name: "standard output", most: MAX_INPUT, kept: MAX_INPUT };
pub const ERRORS: Stream = Stream { name: "standard error", most: 1 << 30, kept: PIECE };

#[derive(Default)]
pub struct Captured {
    /// The end of what was printed. For standard output, that is all of it.
    pub bytes: Vec<u8>,
    /// What came before those bytes, if it was to be kept.
    earlier: Option<File>,
    /// Says which limit the stream passed, if it did.
    pub flood: Option<String>,
}

impl Captured {
    /// Reads a pipe up to the stop mark, or to its limit.
    pub fn read(
        mut pipe: PipeReader,
        stream: Stream,
        keeps_all: bool,
        has_stopped: &AtomicBool,
    ) -> io::Result<Self> {
        let (mut captured, mut total, mut piece) = (Self::default(), 0, vec![0; PIECE]);
        while total <= stream.most {
            let count = match pipe.read(&mut piece) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok(0) | Err(_) => return Ok(captured),
                Ok(count) => count,
            };
            if captured.bytes.len() > 2 * stream.kept {
                captured.drop_first(stream.kept, keeps_all)?;
            }
            let unseen = captured.bytes.len().saturating_sub(STOP_MARK.len());
            captured.bytes.extend_from_slice(&piece[..count]);
            total += count;
            let mut windows = captured.bytes[unseen..].windows(STOP_MARK.len());
            if has_stopped.load(SeqCst)
                && let Some(place) = windows.position(|window| window == STOP_MARK)
            {
                captured.bytes.truncate(unseen + place);
                return Ok(captured);
            }
        }
        let flood = format!("{} passed its limit of {} MiB", stream.name, stream.most >> 20);
        Ok(Self { flood: Some(flood), ..captured })
    }

    fn drop_first(&mut self, count: usize, keeps_all: bool) -> io::Result<()> {
        if keeps_all && self.earlier.is_none() {
            self.earlier = Some(tempfile::tempfile()?);
        }
        self.earlier.iter_mut().try_for_each(|file| file.write_all(&self.bytes[..count]))?;
        self.bytes.drain(..count);
        Ok(())
    }

    /// Writes all that was kept.
    pub fn write_to(&self, mut log: File) -> io::Result<()> {
        if let Some(mut earlier) = self.earlier.as_ref() {
            earlier.rewind()?;
            io::copy(&mut earlier, &mut log)?;
        }
        log.write_all(&self.bytes)
    }
}

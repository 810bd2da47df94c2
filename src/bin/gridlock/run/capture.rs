//! Reads what a process prints, within limits.

use std::io::{self, PipeReader, Read, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use gridlock_kernel::read::MAX_INPUT;

/// We write this to both pipes when the clock stops. What follows it came too late.
pub const STOP_MARK: &[u8] = b"\0the clock has stopped\0";

/// A stream is read in pieces of this size, which is as much as a pipe holds.
const PIECE: usize = 1 << 16;
/// A log has this many bytes from each end of a stream.
const LOGGED: usize = 1 << 20;

#[derive(Clone, Copy)]
pub struct Stream {
    pub name: &'static str,
    /// The most bytes that the stream may carry.
    most: usize,
    /// At least this many bytes from each end of the stream stay in memory.
    kept: usize,
}

pub const OUTPUT: Stream = Stream { name: "standard output", most: MAX_INPUT, kept: MAX_INPUT };
pub const ERRORS: Stream = Stream { name: "standard error", most: 1 << 30, kept: LOGGED };

#[derive(Default)]
pub struct Captured {
    /// The start and the end of what was printed. For standard output, that is all of it.
    pub bytes: Vec<u8>,
    /// How many bytes were dropped between that start and that end.
    dropped: usize,
    /// Says which limit the stream passed, if it did.
    pub flood: Option<String>,
}

impl Captured {
    /// Reads a pipe up to the stop mark, or to its limit.
    pub fn read(mut pipe: PipeReader, stream: Stream, has_stopped: &AtomicBool) -> Self {
        let (mut captured, mut total, mut piece) = (Self::default(), 0, vec![0; PIECE]);
        while total <= stream.most {
            let count = match pipe.read(&mut piece) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok(0) | Err(_) => return captured,
                Ok(count) => count,
            };
            if captured.bytes.len() > 3 * stream.kept + STOP_MARK.len() {
                captured.dropped += captured.bytes.drain(stream.kept..2 * stream.kept).len();
            }
            let unseen = captured.bytes.len().saturating_sub(STOP_MARK.len());
            captured.bytes.extend_from_slice(&piece[..count]);
            total += count;
            let mut windows = captured.bytes[unseen..].windows(STOP_MARK.len());
            if has_stopped.load(SeqCst)
                && let Some(place) = windows.position(|window| window == STOP_MARK)
            {
                captured.bytes.truncate(unseen + place);
                return captured;
            }
        }
        let flood = format!("{} passed its limit of {} MiB", stream.name, stream.most >> 20);
        Self { flood: Some(flood), ..captured }
    }

    /// Writes the two ends of the stream, and says between them how much is left out.
    pub fn write_to(&self, mut log: impl Write) -> io::Result<()> {
        let (start, rest) = self.bytes.split_at(self.bytes.len().min(LOGGED));
        let (middle, end) = rest.split_at(rest.len().saturating_sub(LOGGED));
        log.write_all(start)?;
        if let left_out @ 1.. = middle.len() + self.dropped {
            writeln!(log, "\n[gridlock left out {left_out} bytes here]")?;
        }
        log.write_all(end)
    }
}

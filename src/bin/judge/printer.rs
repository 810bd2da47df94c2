//! Prints a plan while it is being made, through one small buffer.

use alloc::vec;
use alloc::vec::Vec;

use gridlock_kernel::moves::Move;
use gridlock_kernel::plan::{LINE_ROOM, write_move};
use gridlock_kernel::step::{End, Sink, Step};

use crate::system;

/// A larger buffer saves fewer system calls than it costs page faults.
const LARGEST_BUFFER: usize = 1 << 16;

pub struct Printer {
    buffer: Vec<u8>,
    filled: usize,
    /// The target's moves. They end the plan, undone and last first.
    held_back: Vec<Move>,
    /// The first failure, after which nothing more is written.
    result: Result<(), system::Error>,
}

impl Printer {
    #[inline(always)]
    pub fn new(size: usize) -> Self {
        let buffer = vec![0; (size * 64).clamp(1024, LARGEST_BUFFER)];
        Self {
            buffer,
            filled: 0,
            held_back: Vec::with_capacity((size * size / 12).clamp(20, 2048)),
            result: Ok(()),
        }
    }

    #[inline(always)]
    fn print(&mut self, step: Move) {
        if self.filled + LINE_ROOM > self.buffer.len() {
            self.flush();
        }
        self.filled += write_move(
            step,
            self.buffer[self.filled..].first_chunk_mut().expect("room for a line"),
        );
    }

    #[inline(always)]
    fn flush(&mut self) {
        if self.result.is_ok() {
            self.result = system::print(&self.buffer[..self.filled]);
        }
        self.filled = 0;
    }

    #[inline(always)]
    pub fn finish(mut self) -> Result<(), system::Error> {
        while let Some(step) = self.held_back.pop() {
            self.print(step.inverse());
        }
        self.flush();
        self.result
    }
}

impl Sink for Printer {
    #[inline(always)]
    fn take(&mut self, step: Step) {
        match step.end {
            End::Start => self.print(step.mv),
            End::Target => self.held_back.push(step.mv),
        }
    }
}

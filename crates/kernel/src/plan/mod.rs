//! Plans as text: one step a line, `OP TOP LEFT BOTTOM RIGHT [AMOUNT]`.

mod parse;

use alloc::vec::Vec;
use core::fmt;

use crate::board::MAX_SIZE;
use crate::moves::{Block, Move, Op};
pub use parse::{BadMove, PlanLine, checked_block, read_plan};

/// A buffer of this length holds any line: the longest name, five numbers of four digits, and some
/// bytes to spill into.
pub const LINE_ROOM: usize = 64;

/// Each operation's name, padded so that all are copied alike, and its length.
const NAMES: [([u8; 24], u8); Op::ALL.len()] = {
    let mut names = [([0; 24], 0); Op::ALL.len()];
    let mut index = 0;
    while index < names.len() {
        let name = Op::ALL[index].name().as_bytes();
        names[index].0.split_at_mut(name.len()).0.copy_from_slice(name);
        names[index].1 = name.len() as u8;
        index += 1;
    }
    names
};

/// The digits of each row's, column's and amount's number, the first in the lowest byte.
const NUMERALS: [u32; MAX_SIZE] = {
    let mut numerals = [b'0' as u32; MAX_SIZE];
    let mut number = 1;
    while number < MAX_SIZE {
        let before = if number < 10 { 0 } else { numerals[number / 10] };
        numerals[number] =
            before | (b'0' as u32 + number as u32 % 10) << (8 * (4 - before.leading_zeros() / 8));
        number += 1;
    }
    numerals
};

/// Writes a step's line, and returns its length with its end. The timed program has no time for
/// `core::fmt`, nor for branches.
#[inline(always)]
pub fn write_move(mv: Move, line: &mut [u8; LINE_ROOM]) -> usize {
    let (name, length) = &NAMES[mv.op as usize];
    line[..name.len()].copy_from_slice(name);
    let (mut length, Block { top, left, bottom, right }) = (usize::from(*length) % 32, mv.block);
    let mut write = |number| {
        let digits = NUMERALS[usize::from(number) % MAX_SIZE];
        let bytes = u64::from(digits) << 8 | u64::from(b' ');
        line[length..length + 8].copy_from_slice(&bytes.to_le_bytes());
        length += 5 - (digits | 1).leading_zeros() as usize / 8;
    };
    write(top);
    write(left);
    write(bottom);
    write(right);
    if mv.op.is_cycle() {
        write(mv.amount);
    }
    line[length] = b'\n';
    length + 1
}

pub fn write_plan(plan: &[Move]) -> Vec<u8> {
    let (mut text, mut line) = (Vec::with_capacity(plan.len() * 32), [0; LINE_ROOM]);
    for &mv in plan {
        let length = write_move(mv, &mut line);
        text.extend_from_slice(&line[..length]);
    }
    text
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = [0; LINE_ROOM];
        let length = write_move(*self, &mut line) - 1;
        out.pad(str::from_utf8(&line[..length]).map_err(|_| fmt::Error)?)
    }
}

//! The fast path: rows of digits and nothing else, read eight cells at a time.

use super::MAX_INPUT;
use crate::board::{Board, MAX_SIZE, chunks};

/// `None` leaves the text to the general reader, which also explains any fault.
#[inline]
pub fn read<const BOARDS: usize>(mut text: &[u8]) -> Option<[Board; BOARDS]> {
    let size = text.iter().take(MAX_SIZE + 1).position(|&byte| byte < b'0')?;
    if size == 0 || text.len() < BOARDS * size * size || text.len() > MAX_INPUT {
        return None;
    }
    let mut boards = core::array::from_fn(|_| Board::new(size));
    for board in &mut boards {
        for row in 0..size {
            let (digits, rest) = text.split_at_checked(size)?;
            for (column, count) in chunks(0..size) {
                board.put(row, column, count, pack(&digits[column..column + count])?);
            }
            let line_ends = rest.iter().take_while(|byte| matches!(byte, b'\n' | b'\r')).count();
            if line_ends == 0 && !rest.is_empty() {
                return None;
            }
            text = &rest[line_ends..];
        }
    }
    text.is_empty().then_some(boards)
}

/// Up to 64 digits as bits, if all are 0 or 1.
#[inline]
fn pack(digits: &[u8]) -> Option<u64> {
    const LOW_BITS: u64 = u64::from_le_bytes([1; 8]);
    const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
    // Moves the low bit of byte `i` to bit `56 + i`.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let (eights, rest) = digits.as_chunks::<8>();
    let (mut bits, mut seen) = (0, 0);
    for &digit in rest.iter().rev() {
        seen |= u64::from(digit ^ b'0');
        bits = bits << 1 | u64::from(digit & 1);
    }
    for &eight in eights.iter().rev() {
        let values = u64::from_le_bytes(eight) ^ ZEROS;
        seen |= values;
        bits = bits << 8 | values.wrapping_mul(GATHER) >> 56;
    }
    (seen & !LOW_BITS == 0).then_some(bits)
}

//! The fast path: rows of digits and nothing else, run together or one blank or comma apart.

use super::MAX_INPUT;
use crate::board::{Board, MAX_SIZE, WORD, chunks};
use crate::outline::hot;

/// Reads boards in the plain form. `None` leaves the text to the general reader, which also explains
/// any fault.
#[inline(always)]
pub fn read<const BOARDS: usize>(mut text: &[u8]) -> Option<[Board; BOARDS]> {
    let separator = text.get(1).copied().filter(|byte| matches!(byte, b' ' | b',' | b'\t'));
    let stride = 1 + usize::from(separator.is_some());
    let length = text.iter().take(stride * MAX_SIZE + 1).position(is_line_end)?;
    let size = length.div_ceil(stride);
    if size == 0 || text.len() < BOARDS * size * size || text.len() > MAX_INPUT {
        return None;
    }
    let mut boards = [const { Board::SMALLEST }; BOARDS];
    for board in &mut boards {
        *board = Board::new(size);
        for row in 0..size {
            let (digits, rest) = text.split_at_checked(stride * (size - 1) + 1)?;
            for (column, count) in chunks(0..size) {
                let bits = match separator {
                    // A length that is known at compile time gets a loop without tests.
                    None if count == WORD => pack(&digits[column..column + WORD]),
                    None => pack(&digits[column..column + count]),
                    Some(separator) => hot(
                        #[inline(always)]
                        || pack_apart(&digits[2 * column..], count, separator),
                    ),
                };
                board.put_word(row, column, bits?);
            }
            let line_ends = rest.iter().take_while(|byte| is_line_end(byte)).count();
            if line_ends == 0 && !rest.is_empty() {
                return None;
            }
            text = &rest[line_ends..];
        }
    }
    text.is_empty().then_some(boards)
}

#[inline]
fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Packs `count` digits as [`pack`] does, from a row that has a `separator` between each two.
#[inline(always)]
fn pack_apart(row: &[u8], count: usize, separator: u8) -> Option<u64> {
    let (mut bits, mut strays) = (0, 0);
    for (index, pair) in row.chunks(2).take(count).enumerate() {
        strays |= (pair[0] & !1) ^ b'0' | pair.get(1).map_or(0, |byte| byte ^ separator);
        bits |= u64::from(pair[0] & 1) << index;
    }
    (strays == 0).then_some(bits)
}

/// Packs up to 64 digits into bits, eight at a time, if all of them are 0 or 1.
#[inline(always)]
fn pack(digits: &[u8]) -> Option<u64> {
    const LOW_BITS: u64 = u64::from_le_bytes([1; 8]);
    const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
    // Multiplying by this moves the low bit of byte `i` to bit `56 + i`.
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

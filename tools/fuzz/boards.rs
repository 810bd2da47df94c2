//! Any bytes are refused with a printable message, or give boards that read back.
#![no_main]

use gridlock_kernel::board::Board;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match gridlock::Case::read(bytes) {
        Ok(case) => assert_eq!(gridlock::Case::read(case.to_string()).unwrap(), case),
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    }
    match Board::read(bytes) {
        Ok(board) => assert_eq!(Board::read(board.to_string()).unwrap(), board),
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    }
});

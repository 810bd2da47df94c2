//! Any bytes are refused with a printable message, or give boards that read back.
#![no_main]

use gridlock_kernel::read::{read_board, read_case};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match read_case(bytes) {
        Ok((case, _)) => assert_eq!(read_case(case.to_string().as_bytes()).unwrap().0, case),
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    }
    match read_board(bytes) {
        Ok(lone) => {
            assert_eq!(read_board(lone.board.to_string().as_bytes()).unwrap().board, lone.board)
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    }
});

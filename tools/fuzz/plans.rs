//! Any line is refused with a printable message, or gives a move that can be made and undone.
#![no_main]

use gridlock_kernel::board::Board;
use gridlock_kernel::plan::read_plan;
use gridlock_kernel::text::characters;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = characters(bytes);
    for size in [1, 5, 16, 70] {
        let start = Board::from_fn(size, |row, column| (row * row + 3 * column) % 5 < 2);
        for line in read_plan(&text, size) {
            match line.mv {
                Ok(mv) => {
                    let mut board = start.clone();
                    board.make(mv);
                    board.make(mv.inverse());
                    assert_eq!(board, start);
                }
                Err(cause) => assert!(!cause.to_string().contains(char::is_control)),
            }
        }
    }
});

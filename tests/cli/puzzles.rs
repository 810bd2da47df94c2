use serde_json::json;

use crate::Desk;

#[test]
fn sudoku_gives_the_count_the_cells_and_the_mended_board() {
    let desk = Desk::new();
    desk.write("board", "11|00\n00|00\n--+--\n10|01\n00|00\n");
    assert_eq!(desk.out("gridlock sudoku --quiet board"), "2\n");
    assert_eq!(desk.out("gridlock sudoku board | tail -4 | gridlock sudoku --quiet"), "0\n");
    let answer = desk.json("gridlock sudoku --json < board");
    assert_eq!((&answer["toggles"], &answer["cells"]), (&json!(2), &json!([[2, 1], [2, 3]])));
    desk.fails(2, "gridlock sudoku board --box 2x3", "do not tile");
    desk.fails(2, "printf '10\\n01' | gridlock sudoku", "--box");
    desk.fails(2, "gridlock sudoku small.txt", "one square board");
}

#[test]
fn chessboard_gives_the_swaps_or_the_reason() {
    let desk = Desk::new();
    assert_eq!(
        desk.out("echo '[[1,1,0],[0,0,1],[0,0,1]]' | gridlock chessboard"),
        "2\nswap rows 0 1\nswap columns 1 2\n"
    );
    assert_eq!(
        desk.json("echo 110 001 001 | gridlock chessboard --json")["moves"],
        json!([["row", 0, 1], ["column", 1, 2]])
    );
    assert_eq!(
        desk.out("printf '01\\n11' | gridlock chessboard"),
        "-1\nrow 1 is neither row 0 nor its complement\n"
    );
    assert_eq!(desk.out("printf '01\\n11' | gridlock chessboard --quiet"), "-1\n");
    let answer = desk.json("echo 1110 1110 0001 0001 | gridlock chessboard --json");
    assert!(
        answer["swaps"] == -1 && answer["reason"].as_str().unwrap().starts_with("row 0 has 3 ones")
    );
    desk.fails(2, "printf '012\\n101\\n010' | gridlock chessboard", "`2` is not a cell");
}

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

#[test]
fn our_own_answers_pass_the_check_however_they_are_saved() {
    let desk = Desk::new();
    for (puzzle, flags) in [("sudoku", ""), ("sudoku", "--box 2x3"), ("chessboard", "")] {
        desk.out(&format!(
            r"for seed in 1 2 3; do for form in '' --quiet --json; do
                gridlock gen --puzzle {puzzle} {flags} --seed $seed > board
                {{ printf '\xef\xbb\xbf\n'; gridlock {puzzle} board {flags} $form; }} | sed 's/$/\r/' > answer
                gridlock {puzzle} {flags} --check answer < board | grep right
              done; done"
        ));
    }
    desk.write("board", "01\n11\n");
    assert_eq!(
        desk.out("gridlock chessboard board --check -1"),
        "right: the board cannot be solved\n"
    );
    desk.fails(1, "echo 0 | gridlock chessboard board --check -", "row 1 is neither");
    desk.fails(2, "gridlock chessboard board --check absent", "cannot read absent");
    desk.fails(2, "gridlock chessboard --check - < board", "cannot both come from");
    desk.fails(2, "gridlock sudoku board --check 1", "--box");
}

#[test]
fn a_seed_gives_the_same_board_in_every_release() {
    let desk = Desk::new();
    let digest = |flags: &str| {
        desk.out(&format!(
            "for seed in {{1..30}}; do gridlock gen {flags} --seed $seed; done | cksum"
        ))
    };
    assert_eq!(digest("--puzzle sudoku"), "661766712 2700\n");
    assert_eq!(digest("--puzzle chessboard"), "3744903006 2160\n");
    for flags in ["--ones 3", "--family block", "--target case.txt", "--scramble 2"] {
        desk.fails(2, &format!("gridlock gen --puzzle sudoku {flags}"), "cannot be used with");
    }
    for flags in [
        "--box 2x2",
        "--puzzle chessboard --box 2x2",
        "--puzzle sudoku --size 6",
        "--puzzle sudoku --size 9 --box 2x3",
    ] {
        desk.fails(2, &format!("gridlock gen {flags}"), "--box");
    }
    desk.fails(2, "gridlock gen --puzzle sudoku --box 40x40", "from 1 to 1024");
}

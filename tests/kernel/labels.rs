//! Which board is the start.

use gridlock_kernel::read::{LoneBoard, Order, read_case};

use crate::labelled::{Outcome, labelled};
use crate::naive::seeded;

const UNCLEAR: &str = "it is not clear which board is the start";
const REMEDY: &str = "write `Start:` and `Target:` directly above the boards";

/// In a form, `A` and `B` are the rows of two boards, and `<a>` and `<b>` their lists.
fn read(form: &str) -> Result<Order, String> {
    let text = form
        .replace("<a>", "[[1, 0, 0], [0, 0, 0], [0, 0, 0]]")
        .replace("<b>", "[[0, 1, 0], [0, 0, 0], [0, 0, 0]]");
    let line = |line: &str| match line {
        "A" => "100\n000\n000\n".into(),
        "B" => "010\n000\n000\n".into(),
        "AB" => "100  010\n000  000\n000  000\n".into(),
        _ => format!("{line}\n"),
    };
    let (case, order) = read_case(String::from_iter(text.lines().map(line)).as_bytes())
        .map_err(|error| error.to_string())?;
    assert_eq!(case[0].cell(0, 1), order == Order::Swapped, "{form}");
    Ok(order)
}

#[test]
fn random_text_by_the_boards_has_the_outcome_of_the_table() {
    let mut counts = [0; 3];
    for seed in 0..u64::from(seeded(20_000).cases) {
        let (text, case, outcome) = labelled(seed);
        let read = read_case(text.as_bytes()).map(|(boards, _)| boards);
        match outcome {
            Outcome::ByPosition => assert_eq!(read, Ok([case.start(), case.target()]), "{text}"),
            Outcome::Swapped => assert_eq!(read, Ok([case.target(), case.start()]), "{text}"),
            Outcome::Refused => {
                assert!(read.is_err_and(|error| error.to_string().contains(UNCLEAR)), "{text}")
            }
        }
        counts[outcome as usize] += 1;
    }
    assert!(counts.iter().all(|&count| count > 500), "{counts:?}");
}

#[test]
fn text_that_is_by_neither_board_or_agrees_with_them_changes_nothing() {
    for (form, order) in [
        ("Final\nStart:\nA\nB", Order::Plain),
        ("Goal:\nopen it\n\nA\n\nB", Order::Plain),
        ("# Final round\n\n## Start\nA\n\n## Target\nB", Order::Plain),
        ("A\nstart\n\nB\ntarget", Order::Plain),
        ("Input:\nAB", Order::Plain),
        ("Start Target\nAB", Order::Plain),
        ("start_and_target = [<a>, <b>]", Order::Plain),
        ("{\"output\": [<a>, <b>]}", Order::Plain),
        ("Start and target boards\nA\n\nB", Order::Plain),
        ("Start and target boards\nAB", Order::Plain),
        ("Start:\nA\nTarget:\nB\nThe input is given on stdin.", Order::Plain),
        ("# Final round\nstart = <a>\ntarget = <b>", Order::Plain),
        ("# Final round\n# Start\nA\n# Target\nB", Order::Plain),
        ("<start>\nA\n</start>\n<target>\nB\n</target>", Order::Plain),
        ("size\u{A0}=\u{A0}3\nstart\u{A0}=\u{A0}<a>\nother = <b>", Order::Plain),
        ("Fine\nA\nB", Order::Plain),
        ("new:\nA\nold:\nB", Order::ByPosition),
        ("{\"goal\": \"open it\", \"final\": true, \"a\": <a>, \"b\": <b>}", Order::ByPosition),
    ] {
        assert_eq!(read(form), Ok(order), "{form}");
    }
}

#[test]
fn names_swap_the_boards() {
    for form in [
        "target =\n\nA\nstart =\n\nB",
        "Target:\n3\nA\nStart:\nB",
        "Target:\n\nx,y,z\nA\nStart:\nB",
        "Salida\nA\nEntrada\nB",
        "Soluci\u{FFFD}n:\nA\nInicio:\nB",
        "Despue\u{301}s:\nA\nAntes:\nB",
        "<target>\nA\n</target><start>\nB\n</start>",
        ">>> print(to)\n<a>\n>>> start\n<b>\n>>>",
        "goal = <a>\nother = <b>",
        "goal:\n- '100'\n- '000'\n- '000'\ngrid:\n- '010'\n- '000'\n- '000'",
        "to_grid: <a>\nfrom_grid: <b>",
        "int to[3][3] = <a>;\nint from[3][3] = <b>;",
        "{\"targetboard\": <a>, \"startboard\": <b>}",
        "target:\n  size: 3\n  rows: <a>\nstart:\n  size: 3\n  rows: <b>",
        "- name: target\n  rows: <a>\n- name: start\n  rows: <b>",
        "[target]\nsize = 3\nrows = <a>\n[start]\nsize = 3\nrows = <b>",
        "[/* target */ <a>, /* start */ <b>]",
        "goal_state 100000000\nfirst_input 010000000",
    ] {
        assert_eq!(read(form), Ok(Order::Swapped), "{form}");
    }
}

#[test]
fn what_the_table_does_not_settle_is_refused() {
    for form in [
        "Output:\nA\n\nB",
        "Goal:\nA\nBoard:\nB",
        "Expected:\n<a>\n<b>",
        "Solution:\na = <a>\nb = <b>",
        "A\nInput:\nB",
        "target =\n\nA\nB",
        "Final round   Team A\nAB",
        "Goal\nA\nstart\nB\ntarget",
        "Final round\nA\n\nBoard B\nB",
        "After scrambling:\nA\nBefore scrambling:\nB",
        "Target board (8 ones):\nA\n\nB",
        "Input 1:\nA\nInput 2:\nB",
        "# target, then start\nA\nB",
        "Goal:\n(one 1)\nA\n\nStart:\n(one 1)\nB",
        "## Target\n\nIt has one 1.\n\nA\n\n## Start\n\nSo has this.\n\nB",
        "A\n\ntarget\n\nB\n\nstart",
        "Final:\nAB",
        "Final round, day two\nAB",
        "After scrambling\nAB",
        "     Start\nAB",
        "AB\ntarget  start",
        "target, start = <a>, <b>",
        "target_then_start = [<a>, <b>]",
        "The goal is to open this: <a>\n<b>",
        "- rows: <a>\n  name: target\n- rows: <b>\n  name: start",
    ] {
        assert!(read(form).is_err_and(|error| error.contains(REMEDY)), "{form}: {:?}", read(form));
    }
    assert_eq!(
        read("Our final\nA\n\nThe end\nB").unwrap_err(),
        format!(
            "line 1, column 5: it is not clear which board is the start: by the first `final` (line 1) names \
             the target, and by the second `end` (line 6) names the target; {REMEDY}, in place of those words"
        )
    );
}

#[test]
fn an_object_goes_by_position_only_if_its_keys_count_up() {
    let object = |keys: &str| {
        let (first, second) = keys.split_once(' ').unwrap();
        read(&format!("{{\"{first}\": <a>, \"{second}\": {{\"rows\": <b>}}}}"))
    };
    for keys in
        ["a b", "board1 board2", "9 10", "gridA gridB", "First Second", "left_grid right_grid"]
    {
        assert_eq!(object(keys), Ok(Order::ByPosition), "{keys}");
    }
    for keys in ["cible depart", "b a", "board10 board9", "new old", "right left", "f i", "a a"] {
        assert!(
            object(keys).is_err_and(|error| error.ends_with("name them `start` and `target`")),
            "{keys}"
        );
    }
}

#[test]
fn the_same_table_orders_two_files() {
    let join = |texts: [&str; 2]| {
        let [first, second] = texts.map(|text| LoneBoard::read_target(text.as_bytes()).unwrap());
        first.join(second).map(|(boards, _)| boards.map(|board| board.to_string()))
    };
    assert_eq!(join(["Target:\n01\n00", "Start:\n10\n00"]).unwrap(), ["10\n00\n", "01\n00\n"]);
    assert!(join(["Target:\n01\n00", "10\n00"]).unwrap_err().to_string().contains(REMEDY));
    let unclear_case = LoneBoard::read_target(b"Final round\n01\n00\n\n10\n00");
    assert!(unclear_case.unwrap_err().to_string().contains(REMEDY));
}

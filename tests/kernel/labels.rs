use gridlock_kernel::read::{Order, read_case};
use proptest::prelude::*;
use proptest::sample::select;

use crate::naive::{case, seeded};

#[test]
fn labels_swap_the_boards_and_titles_do_not() {
    use Order::*;
    let texts = [
        ("Target:", "", Swapped),
        ("", "Start", Swapped),
        ("The target board (2x2):", "", Swapped),
        ("Target layout", "Start layout", Swapped),
        ("# goal", "// initial", Swapped),
        ("Desired:", "Current:", Swapped),
        ("dst =", "src =", Swapped),
        ("Output", "Input", Swapped),
        ("to:", "from:", Swapped),
        ("solution_state", "initial_state", Swapped),
        ("Expected:", "Given:", Swapped),
        ("End", "Begin", Swapped),
        ("wantedBoard", "Mine", Swapped),
        ("Target:\n# from the source", "", Swapped),
        ("Goal: open the lock", "", ByPosition),
        ("Goal: win", "", ByPosition),
        ("# Final", "", ByPosition),
        ("Final round:", "", ByPosition),
        ("The final", "", ByPosition),
        ("Final 2026", "", ByPosition),
        ("new:", "old:", ByPosition),
        ("Final\nStart:", "", Plain),
        ("Start layout", "Target layout", Plain),
        ("A lock", "", Plain),
        ("Final #1", "", ByPosition),
        ("Final\n", "", ByPosition),
        ("Goal:\nopen it\n", "", ByPosition),
        ("input,output", "", Plain),
        ("## Target\n\n```", "```\n\n## Start\n\n```", Swapped),
        ("target =\n", "", Swapped),
    ];
    for (first, second, order) in texts {
        let (case, found) =
            read_case(format!("{first}\n10\n00\n{second}\n01\n00\n").as_bytes()).unwrap();
        assert_eq!((found, case[0].cell(0, 1)), (order, order == Swapped), "{first:?} {second:?}");
    }
    for property in [r#""goal": "open it""#, r#""final": true"#] {
        let text = format!(r#"{{{property}, "a": ["10", "00"], "b": ["01", "00"]}}"#);
        assert_eq!(read_case(text.as_bytes()).unwrap().1, ByPosition, "{text}");
    }
    let unclear = [
        "The goal is far away now\nA\nSo we start once more\nB",
        "Target -> Start\nA\nB",
        "# target\nA\n\nB",
        "A\n# before\nB",
        "Input 1:\nA\nInput 2:\nB",
        "10 # target\n00\n\n01 # start\n00",
        "A\ntarget\n\nB\nstart",
    ];
    for form in unclear {
        let refusal = read_case(form.replace('A', "10\n00").replace('B', "01\n00").as_bytes());
        assert!(refusal.unwrap_err().to_string().contains("`Start:` and"), "{form}");
    }
}

const STARTS: [&str; 7] = ["start", "Initial", "SOURCE", "before", "src", "Current", "input"];
const TARGETS: [&str; 7] = ["target", "Goal", "FINAL", "after", "dst", "Desired", "output"];
const OTHERS: [&str; 7] = ["round", "open", "puzzle", "with", "Santa", "lock", "today"];

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn one_role_word_orders_two_named_boards(
        case in (2usize..=6).prop_flat_map(case),
        names in (select(&STARTS), select(&TARGETS), select(&OTHERS), select(vec![":", "", " board:", " ="])),
        unnamed in 0usize..3,
        is_target_first: bool,
        title in select(vec!["", "The final round\n\n", "# from the source\n"]),
    ) {
        let [start, target] = [(0, names.0), (1, names.1)].map(|(index, name)| {
            format!("{}{}\n{}", if index == unnamed { names.2 } else { name }, names.3, case.boards()[index])
        });
        let text = if is_target_first { format!("{title}{target}\n{start}") } else { format!("{title}{start}\n{target}") };
        prop_assert_eq!(&read_case(text.as_bytes()).map(|read| read.0), &Ok(case.boards().clone()), "{}", text);
    }

    #[test]
    fn no_text_that_belongs_to_neither_board_reverses_a_lock(
        case in (3usize..=5).prop_flat_map(case),
        words in prop::array::uniform2(select([STARTS, TARGETS, OTHERS].concat())),
        form in select(vec![
            "@ #1\nA\n\nB", "@\n\nA\n\nB", "@:\nit is the $ one, we think\nA\nB", "@:\nopen it right now\nA\nB", "A\n@\n\nB\n$", "A # @\nB // $",
            "# @, then $\nA\n\nB", "@: hard\nA\nB\n$: soon", "{\"@\": {\"$\": \"x\"}, \"boards\": [a, b]}",
            "{\"@\": [a, b], \"note\": \"$: #1\"}", "{\"note\": \"@:\", \"one\": a, \"$\": true, \"other\": b}", "@ = [a,\nb]",
        ]),
    ) {
        let [start, target] = case.boards().each_ref().map(|board| board.to_string().trim().to_owned());
        let list = |board: &str| format!("{:?}", Vec::from_iter(board.lines()));
        let text = form.replace('A', &start).replace('B', &target).replace("[a,", &format!("[{},", list(&start)))
            .replace(" a,", &format!(" {},", list(&start))).replace("b]", &(list(&target) + "]")).replace("b}", &(list(&target) + "}"))
            .replace('@', words[0]).replace('$', words[1]);
        match read_case(text.as_bytes()) {
            Ok((read, _)) => prop_assert_eq!(&read, case.boards(), "{}", text),
            Err(error) => prop_assert!(error.to_string().contains("directly above"), "{}: {}", text, error),
        }
    }
}

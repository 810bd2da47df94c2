use gridlock_kernel::read::{Fault, Order, read_case};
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
        ("Here is what the target looks like:", "And here is the start:", Swapped),
        ("Target:\n# from the source", "", Swapped),
        ("Target -> Start", "", Swapped),
        ("Goal: open the lock", "", ByPosition),
        ("Goal: win", "", ByPosition),
        ("# Final", "", ByPosition),
        ("Final round:", "", ByPosition),
        ("The final", "", ByPosition),
        ("Final 2026", "", ByPosition),
        ("", "# before", ByPosition),
        ("new:", "old:", ByPosition),
        ("Input 1:", "Input 2:", ByPosition),
        ("Final round", "Target:", Plain),
        ("Final\nStart:", "", Plain),
        ("Start layout", "Target layout", Plain),
        ("A lock", "", Plain),
        ("Final #1", "", ByPosition),
        ("Final\n", "", ByPosition),
        ("Goal:\nopen it\n", "", ByPosition),
        ("input,output", "", ByPosition),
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
    let unclear = read_case(b"The goal is far away\n10\n00\nSo we start once more\n01\n00");
    assert!(matches!(unclear.unwrap_err().fault, Fault::UnclearOrder { .. }));
}

const STARTS: [&str; 7] = ["start", "Initial", "SOURCE", "before", "src", "Current", "input"];
const TARGETS: [&str; 7] = ["target", "Goal", "FINAL", "after", "dst", "Desired", "output"];
const OTHERS: [&str; 7] = ["round", "open", "puzzle", "with", "Santa", "lock", "today"];

/// A title or a comment. A title has a word that no label has, and a comment may be anything.
fn chatter() -> impl Strategy<Value = String> {
    let words = || {
        prop::collection::vec(
            select(
                [STARTS, TARGETS, OTHERS, ["the", "board", "with", "to", "end", "x", "grid"]]
                    .concat(),
            ),
            0..3,
        )
    };
    let ends = || select(vec!["", ":", ".", "!"]);
    prop_oneof![
        (words(), select(vec![" ", ": ", " - "]), select(&OTHERS), words(), ends()).prop_map(
            |(before, joint, word, after, end)| format!(
                "{}{joint}{word} {}{end}\n",
                before.join(" "),
                after.join(" ")
            )
        ),
        (select(vec!["#", "##", "//"]), words(), ends())
            .prop_map(|(mark, words, end)| format!("{mark} {}{end}\n", words.join(" "))),
    ]
}

proptest! {
    #![proptest_config(seeded(6000))]

    #[test]
    fn no_chatter_reverses_a_lock(
        case in (2usize..=6).prop_flat_map(case),
        [before, between, after] in prop::array::uniform3(prop::collection::vec(chatter(), 0..3)),
        names in (select(&STARTS), select(&TARGETS), select(vec![":", "", " board:", " ="])),
        labelled: [bool; 2],
        is_target_first: bool,
    ) {
        let [start, target] = [(0, names.0), (1, names.1)].map(|(index, name)| {
            let label = if labelled[index] { format!("{name}{}\n", names.2) } else { String::new() };
            format!("{label}{}", case.boards()[index])
        });
        // With no label, chatter before both boards could be a pair of headings, and that does swap them.
        let has_labels = labelled.contains(&true);
        let between = if has_labels || before.is_empty() { between.concat() } else { String::new() };
        let (first, second) = if is_target_first && has_labels { (target, start) } else { (start, target) };
        let text = format!("{}{first}{between}\n{second}{}", before.concat(), after.concat());
        // A label that settles the order leaves no cause to refuse.
        let is_settled = labelled[usize::from(is_target_first)];
        match read_case(text.as_bytes()) {
            Ok((read, _)) => prop_assert_eq!(&read, case.boards(), "{}", text),
            Err(error) => prop_assert!(!is_settled && error.place.is_some(), "{}: {}", text, error),
        }
    }

    #[test]
    fn no_text_that_belongs_to_neither_board_reverses_a_lock(
        case in (3usize..=5).prop_flat_map(case),
        words in prop::array::uniform2(select([STARTS, TARGETS, OTHERS].concat())),
        form in select(vec![
            "@ #1\nA\n\nB", "@\n\nA\n\nB", "@:\nit is the $ one, we think\nA\nB", "A\n@\n\nB\n$", "A # @\nB // $",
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

//! Two boards with random text by them, and what the manual's table makes of that text. The short
//! hand-in's tests use this too.

use gridlock::Case;
use gridlock::generate::Generator;

pub const STARTS: &str = "start starts started starting initial source sources src before current \
    input inputs scramble scrambled scrambling given begin begins beginning";
pub const TARGETS: &str = "target targets goal final after dst dest destination desired output \
    solved solution expected wanted end ends ending finish finished finishing";
const OTHERS: &str = "round open puzzle with santa lock today mine endless restart to from";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    ByPosition,
    Swapped,
    Refused,
}

/// What the text in one place is, as the table tells places apart.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// A key, a variable, a heading, or one word with a colon.
    Name,
    Above,
    Elsewhere,
}

/// In a form, `@` is one word, `$` a phrase, `%` a compound name, and `ROWS` or `LIST` the board.
type Form = (&'static str, Place);

const WRITTEN: [Form; 13] = [
    ("ROWS", Place::Elsewhere),
    ("@:\nROWS", Place::Name),
    ("**%:**\n\nROWS", Place::Name),
    ("@\nROWS", Place::Above),
    ("$\nROWS", Place::Above),
    ("$ (8 ones):\nROWS", Place::Above),
    ("$\n\nROWS", Place::Above),
    ("## $\n\n```\nROWS\n```", Place::Above),
    ("$\n# a remark\nROWS", Place::Above),
    ("/* $ */\nROWS", Place::Above),
    ("ROWS\n$", Place::Elsewhere),
    ("ROWS  # $", Place::Elsewhere),
    ("ROWS\n// $", Place::Elsewhere),
];
const ASSIGNED: [Form; 6] = [
    ("% = LIST", Place::Name),
    ("static final int[][] % =\n    LIST;", Place::Name),
    ("let %: Grid = LIST;", Place::Name),
    ("# $\ncells = LIST", Place::Above),
    ("name = \"$\"\ncells = LIST", Place::Above),
    ("cells = LIST  # $", Place::Elsewhere),
];
const OBJECTS: [Form; 5] = [
    ("{\"$\": LIST}", Place::Name),
    ("{\"%\": {\"n\": 2, \"cells\": LIST}}", Place::Name),
    ("{\"name\": \"$\", \"cells\": LIST}", Place::Elsewhere),
    ("{\"cells\": LIST, \"about\": {\"tags\": [\"$\"]}}", Place::Elsewhere),
    ("\n// $\nLIST", Place::Above),
];
const HEADING: Form = ("$", Place::Name);

/// The text by one board, and the roles that it names.
struct Said {
    text: String,
    place: Place,
    start: bool,
    target: bool,
}

fn pick<T: Copy>(random: &mut Generator, choices: &[T]) -> T {
    choices[random.below(choices.len())]
}

fn say(random: &mut Generator, (form, place): Form) -> Said {
    let (mark, count) = match form.chars().find(|mark| "@$%".contains(*mark)) {
        Some('$') => ('$', 1 + random.below(7)),
        Some('%') => ('%', 1 + random.below(2)),
        Some(_) => ('@', 1),
        None => ('@', 0),
    };
    let words = Vec::from_iter((0..count).map(|_| {
        let list = [STARTS, TARGETS].get(random.below(2 + count)).unwrap_or(&OTHERS);
        pick(random, &Vec::from_iter(list.split_whitespace()))
    }));
    // The words of `(8 ones)` keep `to` and `from` from being alone.
    let is_alone = count == 1 && !form.contains("ones") && !form.contains("name =");
    let names = |list: &str, alone| {
        words.iter().any(|word| list.split_whitespace().any(|role| role == *word))
            || is_alone && words[0] == alone
    };
    let spelled = words.iter().map(|word| match random.below(3) {
        0 => word.to_uppercase(),
        1 => word[..1].to_uppercase() + &word[1..],
        _ => word.to_string(),
    });
    let phrase = Vec::from_iter(spelled).join(if mark == '%' { "_" } else { " " });
    Said {
        text: form.replace(mark, &phrase),
        place,
        start: names(STARTS, "from"),
        target: names(TARGETS, "to"),
    }
}

/// The table, row by row.
fn outcome(first: &Said, second: &Said) -> Outcome {
    let is_above = |said: &Said| said.place != Place::Elsewhere;
    let (only_target, only_start) = (first.target && !first.start, second.start && !second.target);
    let nothing_contradicts = !first.start && !second.target;
    let has_name =
        first.target && first.place == Place::Name || second.start && second.place == Place::Name;
    let rows = [
        (!first.target && !second.start, Outcome::ByPosition),
        (only_target && is_above(first) && only_start && is_above(second), Outcome::Swapped),
        (has_name && nothing_contradicts, Outcome::Swapped),
    ];
    rows.into_iter().find(|row| row.0).map_or(Outcome::Refused, |row| row.1)
}

/// A text, its boards in the order in which it has them, and what must become of it.
pub fn labelled(seed: u64) -> (String, Case, Outcome) {
    let mut random = Generator::from_seed(seed);
    let size = 3 + random.below(4);
    let case = Case::random(size, size, seed).unwrap();
    let rows = case.boards().each_ref().map(|board| board.to_string());
    let kind = random.below(4);
    let forms = [&WRITTEN[..], &ASSIGNED, &OBJECTS, &[HEADING]][kind];
    let said = [0, 1].map(|_| {
        let form = pick(&mut random, forms);
        say(&mut random, form)
    });
    let [first, second] = [0, 1].map(|index| {
        let digits = |row: &str| Vec::from_iter(row.bytes().map(|digit| digit - b'0'));
        let list = format!("{:?}", Vec::from_iter(rows[index].lines().map(digits)));
        said[index].text.replace("ROWS", rows[index].trim()).replace("LIST", &list)
    });
    let text = match kind {
        0 => format!("{first}\n\n{second}\n"),
        1 => format!("{first}\n{second}\n"),
        2 => format!("{{\"title\": \"The final round\", \"boards\": [{first}, {second}]}}"),
        _ => {
            let between = pick(&mut random, &[",", "\t", "    ", " | ", " -> "]);
            let lines = rows[0].lines().zip(rows[1].lines());
            let lines = lines.map(|(left, right)| format!("{left}{between}{right}\n"));
            format!("{first}{between}{second}\n{}", String::from_iter(lines))
        }
    };
    (text, case, outcome(&said[0], &said[1]))
}

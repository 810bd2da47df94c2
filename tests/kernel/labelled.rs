//! Two boards with random text by them, and what the manual's table makes of that text. The table is
//! stated here on the words that were drawn, and shares nothing with the reader.

use gridlock::Case;
use gridlock::generate::Generator;

const STARTS: &str = "start starts started starting initial source sources src before current \
    input inputs scramble scrambled scrambling given begin begins beginning origin original inicio \
    inicial origen entrada antes actual";
const TARGETS: &str = "target targets goal final after dst dest destination desired output \
    solved solution expected wanted end ends ending finish finished finishing result results objetivo \
    destino salida fin después despues deseado deseada resultado solución solucion";
const OTHERS: &str = "round open puzzle with santa lock today mine fine endless restart to from";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    ByPosition,
    Swapped,
    Refused,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Start,
    Target,
}

/// Where a text stands, as the table tells places apart.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// The key or the variable of a list.
    Key,
    LineAbove,
    Heading,
    Below,
    Elsewhere,
}

/// In a form, `@` is one word, `$` a phrase, `%` a compound name, and `_` what the text stands by.
type Form = (&'static str, Place);

const NO_TEXT: Form = ("_", Place::Elsewhere);
const ABOVE_ROWS: [Form; 11] = [
    NO_TEXT,
    ("@:\n_", Place::LineAbove),
    ("**%:**\n\n_", Place::LineAbove),
    ("@\n_", Place::LineAbove),
    ("$\n_", Place::LineAbove),
    ("$ (8 ones):\n_", Place::LineAbove),
    ("$\n\n_", Place::LineAbove),
    ("## $\n\n_", Place::LineAbove),
    ("$\n# a remark\n_", Place::LineAbove),
    ("/* $ */\n_", Place::LineAbove),
    ("<%>\n_", Place::LineAbove),
];
const BY_ROWS: [Form; 7] = [
    NO_TEXT,
    NO_TEXT,
    NO_TEXT,
    ("_\n$", Place::Below),
    ("_\n@", Place::Below),
    ("_\n// $", Place::Below),
    ("_  # $", Place::Elsewhere),
];
const VARIABLES: [Form; 6] = [
    ("% = _", Place::Key),
    ("static final int[][] % =\n    _;", Place::Key),
    ("let %: Grid = _;", Place::Key),
    ("%: _", Place::Key),
    ("# $\ncells = _", Place::LineAbove),
    ("name = \"$\"\ncells = _", Place::LineAbove),
];
const PRINTED: [Form; 3] =
    [NO_TEXT, (">>> %\n_", Place::LineAbove), (">>> print(%)\n_", Place::LineAbove)];
const BY_A_LIST: [Form; 3] = [NO_TEXT, NO_TEXT, ("_  # $", Place::Elsewhere)];
const OWN_OBJECTS: [Form; 4] = [
    ("{\"$\": _}", Place::Key),
    ("{\"%\": {\"n\": 2, \"cells\": _}}", Place::Key),
    ("{\"name\": \"$\", \"cells\": _}", Place::Elsewhere),
    ("{\"cells\": _, \"about\": {\"tags\": [\"$\"]}}", Place::Elsewhere),
];
const MEMBERS: [Form; 2] = [("\"$\": _", Place::Key), ("'%': {'cells': _}", Place::Key)];

/// How the two boards are written.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Rows,
    Variables,
    Printed,
    ListOfObjects,
    OneObject,
    SideBySide,
}

/// One text by a board.
struct Said {
    form: String,
    place: Place,
    /// The role of each of its role words, in order.
    roles: Vec<Role>,
    is_one_word: bool,
}

fn pick<T: Copy>(random: &mut Generator, choices: &[T]) -> T {
    choices[random.below(choices.len())]
}

fn say(random: &mut Generator, forms: &[Form]) -> Said {
    let (form, place) = pick(random, forms);
    let (mark, count) = match form.chars().find(|mark| "@$%".contains(*mark)) {
        Some('$') => ('$', 1 + random.below(5)),
        Some('%') => ('%', 1 + random.below(2)),
        Some(_) => ('@', 1),
        None => ('@', 0),
    };
    let words = Vec::from_iter((0..count).map(|_| {
        let list = [STARTS, TARGETS].get(random.below(2 + count)).unwrap_or(&OTHERS);
        pick(random, &Vec::from_iter(list.split_whitespace()))
    }));
    // The words of `(8 ones)` and `name =` keep `to` and `from` from being alone.
    let is_one_word = count == 1 && !form.contains("ones") && !form.contains("name =");
    let role = |word: &&str| {
        let is_in = |list: &str, alone| {
            list.split_whitespace().any(|role| role == *word) || is_one_word && *word == alone
        };
        let start = is_in(STARTS, "from").then_some(Role::Start);
        start.or(is_in(TARGETS, "to").then_some(Role::Target))
    };
    let spelled = words.iter().map(|word| match random.below(3) {
        0 => word.to_uppercase(),
        1 => word[..1].to_uppercase() + &word[1..],
        _ => word.to_string(),
    });
    let phrase = Vec::from_iter(spelled).join(if mark == '%' { "_" } else { " " });
    let form = form.replace('_', "BOARD").replace(mark, &phrase);
    Said { form, place, roles: words.iter().filter_map(role).collect(), is_one_word }
}

/// Each board has its label, or text that is no label, and then some other text.
fn outcome(layout: Layout, [first, second]: &[[Said; 2]; 2]) -> Outcome {
    use Role::{Start, Target};
    let names_only = |[said, _]: &[Said; 2], role| {
        let is_a_label = matches!(said.place, Place::Key | Place::LineAbove | Place::Heading);
        is_a_label && !said.roles.is_empty() && said.roles.iter().all(|&named| named == role)
    };
    let names = |texts: &[Said], role| texts.iter().any(|said| said.roles.contains(&role));
    let names_start_then_target = first[0].place == Place::LineAbove
        && (first[0].roles.first(), first[0].roles.last()) == (Some(&Start), Some(&Target));
    let by_the_first = &first[usize::from(names_start_then_target)..];
    let is_against = names(by_the_first, Target) || names(second, Start);
    let is_for = names(first, Start) || names(second, Target);

    let has_a_bare_caption =
        second[1].place == Place::Below && second[1].is_one_word && !second[1].roles.is_empty();
    let are_named_lists =
        [Layout::Variables, Layout::ListOfObjects, Layout::OneObject].contains(&layout);
    let has_role_in_a_key =
        [first, second].iter().any(|[said, _]| said.place == Place::Key && !said.roles.is_empty());
    let rows = [
        (
            !has_a_bare_caption && names_only(first, Start) && names_only(second, Target),
            Outcome::ByPosition,
        ),
        (
            !has_a_bare_caption && names_only(first, Target) && names_only(second, Start),
            Outcome::Swapped,
        ),
        (are_named_lists && has_role_in_a_key && !is_against, Outcome::ByPosition),
        (are_named_lists && has_role_in_a_key && !is_for, Outcome::Swapped),
        // No two of the words that are drawn count up.
        (layout == Layout::OneObject, Outcome::Refused),
        (!is_against, Outcome::ByPosition),
    ];
    rows.into_iter().find(|row| row.0).map_or(Outcome::Refused, |row| row.1)
}

/// A text, its boards in the order in which it has them, and what must become of it.
pub fn labelled(seed: u64) -> (String, Case, Outcome) {
    let mut random = Generator::from_seed(seed);
    let size = 3 + random.below(4);
    let case = Case::random(size, size, seed).unwrap();
    let choices: [(Layout, &[Form], &[Form]); 6] = [
        (Layout::Rows, &ABOVE_ROWS, &BY_ROWS),
        (Layout::Variables, &VARIABLES, &BY_A_LIST),
        (Layout::Printed, &PRINTED, &BY_A_LIST),
        (Layout::ListOfObjects, &OWN_OBJECTS, &[NO_TEXT]),
        (Layout::OneObject, &MEMBERS, &[NO_TEXT]),
        (Layout::SideBySide, &[("$", Place::Heading)], &[NO_TEXT]),
    ];
    let (layout, labels, others) = pick(&mut random, &choices);
    let said = [0, 1].map(|_| [labels, others].map(|forms| say(&mut random, forms)));

    let rows = case.boards().each_ref().map(|board| board.to_string());
    let [first, second] = [0, 1].map(|index| {
        let digits = |row: &str| Vec::from_iter(row.bytes().map(|digit| digit - b'0'));
        let list = format!("{:?}", Vec::from_iter(rows[index].lines().map(digits)));
        let board = if layout == Layout::Rows { rows[index].trim() } else { &list };
        said[index]
            .iter()
            .fold(board.to_owned(), |inside, said| said.form.replace("BOARD", &inside))
    });
    let text = match layout {
        Layout::Rows => format!("{first}\n\n{second}\n"),
        Layout::Variables | Layout::Printed => format!("{first}\n{second}\n"),
        Layout::ListOfObjects => {
            format!("{{\"title\": \"The final round\", \"boards\": [{first}, {second}]}}")
        }
        Layout::OneObject => format!("{{{first}, \"size\": {size}, {second}}}"),
        Layout::SideBySide => {
            let between = pick(&mut random, &[",", "\t", "    ", " | ", " -> "]);
            let lines = rows[0].lines().zip(rows[1].lines());
            let lines = lines.map(|(left, right)| format!("{left}{between}{right}\n"));
            format!("{first}{between}{second}\n{}", String::from_iter(lines))
        }
    };
    (text, case, outcome(layout, &said))
}

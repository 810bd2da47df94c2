//! The code that is known to keep the order of the cells.

use alloc::vec::Vec;

use crate::read::cells::cells;
use crate::read::lex::{is_among, is_separator};
use crate::read::order::names_a_board;

/// Types, their modules, and the constructors that are named after them.
const TYPES: &str = "np numpy jnp torch pd pandas tf std java util json loads \
    array arrays asarray ndarray arr tensor as_tensor from_numpy constant dataframe matrix mat \
    inttensor longtensor floattensor booltensor bytetensor vec vector list arraylist aslist tuple \
    of from new vstack rbind c arrayof intarrayof listof int int_ uint integer i u f long short \
    byte char bool bool_ boolean float double unsigned str string";
/// Calls that hold boards under their names.
const HOLDERS: &str = "dict list print echo return";
const METHODS: &str = "astype tolist reshape view copy clone to to_vec to_owned into unwrap numpy \
    to_numpy values cpu cuda int long float bool byte split splitlines strip";
const ARGUMENTS: &str =
    "dtype device cpu cuda requires_grad copy ndmin order data nrow ncol byrow size n true false";
const DECLARERS: &str = "let mut const constexpr static pub public private var val auto n";

pub fn is_in_a_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn ends_a_word(character: char) -> bool {
    matches!(character, '[' | ']' | '{' | '}' | '(' | ')') || is_separator(character)
}

/// The identifiers of some code. `uint8_t` counts as `uint`.
pub fn names(code: &str) -> impl Iterator<Item = &str> {
    let all = code.split(|it| !is_in_a_name(it)).map(|name| name.trim_end_matches("_t"));
    all.map(|name| name.trim_end_matches(|it: char| it.is_ascii_digit()))
        .filter(|it| !it.is_empty())
}

/// Whether some code has no operator, and no names but those of a list.
fn has_only(list: &str, code: &str) -> bool {
    let is_plain = |it: char| is_in_a_name(it) || it.is_whitespace() || ".:<>[],&".contains(it);
    let is_free_of_operators = code != "!" && code.trim_end_matches('!').chars().all(is_plain);
    is_free_of_operators && names(code).all(|name| is_among(name, list))
}

pub fn is_a_holder(call: &str) -> bool {
    has_only(HOLDERS, call)
}

/// Julia's `vec` and `reshape` go by columns.
pub fn is_a_constructor(call: &str) -> bool {
    has_only(TYPES, call) && call != "vec" || ["np.reshape", "numpy.reshape"].contains(&call)
}

pub fn is_a_method(name: &str) -> bool {
    is_among(name, METHODS)
}

/// Whether a word of a declaration is not the variable's name. Java's `final` has a type after it.
pub fn is_a_declarer(word: &str, after: &str) -> bool {
    let is_typed = || after.starts_with(' ') && names(after).any(|name| is_among(name, TYPES));
    has_only(TYPES, word) || has_only(DECLARERS, word) || word == "final" && is_typed()
}

/// The first argument that is not a type, a size or the like.
pub fn unknown_argument(code: &str) -> Option<&str> {
    let is_listed = |name| is_among(name, ARGUMENTS) || is_among(name, TYPES);
    let is_known = |name| name == "T" || is_listed(name) && !is_among(name, "f");
    let sides = code.split([',', '(', ')']).filter_map(|side| side.trim().parse::<u16>().ok());
    // A shape such as `4, 4, 2` would deal the cells out between the boards.
    let is_square =
        Vec::from_iter(sides).last_chunk().is_none_or(|[rows, columns]| rows == columns);
    let unknown = code.split(',').find(|argument| !names(argument).all(is_known));
    unknown.or((!is_square).then_some(code))
}

/// Whether the text before a bracket only names the board, as in `Start [` and `Case 1 [`.
pub fn is_a_title(head: &str) -> bool {
    let last = head.trim_matches(is_separator).rsplit(' ').next().unwrap_or(head);
    head.ends_with(is_separator)
        && (names_a_board(head) || is_among(last, "a b") || last.parse::<u32>().is_ok())
}

/// Whether it declares something, as in `Grid target{`, `vector<int> a(` and `fn main() {`.
pub fn is_a_declaration(head: &str, bracket: char) -> bool {
    (bracket == '{' || head.contains("> "))
        && head.trim_start().contains(' ')
        && head.trim_end().ends_with(|it: char| it.is_alphanumeric() || "])>".contains(it))
}

/// Whether the text after a list leaves it alone: it is punctuation, a comment, or more of the case.
pub fn may_follow(text: &str, is_in_apostrophes: bool) -> bool {
    const MARKS: [&str; 7] = ["->", "-->", "=>", "-- ", "% ", ". ", "..."];
    let line = text.split(['\n', '\r']).next().unwrap_or(text);
    let starts_a_row = |word| cells(word).is_some() || is_among(word, TYPES);
    match line.chars().next().unwrap_or(',') {
        '\'' | '’' => is_in_apostrophes,
        '[' | '{' | '(' if line.starts_with("[ ") => true,
        '[' | '{' | '(' => {
            text.split(ends_a_word).find(|it| !it.is_empty()).is_some_and(starts_a_row)
        }
        '|' => !line[1..].trim_start().starts_with(|it: char| it == '>' || it.is_alphabetic()),
        // The name of the next board.
        it if it.is_alphanumeric() => {
            line.contains([':', '=', '[', '{']) || line.starts_with("as const")
        }
        it if is_separator(it) || "]})→".contains(it) => true,
        _ => line == "." || MARKS.iter().any(|mark| line.starts_with(mark)),
    }
}

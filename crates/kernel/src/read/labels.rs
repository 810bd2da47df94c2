//! Which board is the start, by the text before each.

use super::Fault;
use crate::board::Board;
use crate::case::Case;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Start,
    Target,
}

/// How surely a text with a role word is about its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    Sentence,
    /// A name, a few words or a short comment, which counts only if the other board has one too.
    Heading,
    /// Nothing but a label.
    Bare,
}

#[derive(Clone, Copy, Debug)]
pub struct Label {
    pub role: Role,
    pub weight: Weight,
    /// The other role, if the same text goes on to name that too.
    pub then: Option<Role>,
    /// `Input` may well stand over both boards.
    pub is_input: bool,
}

/// How the boards were put in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The start came first, and nothing suggested otherwise.
    Plain,
    /// The boards have names that do not say which is which.
    ByPosition,
    Swapped,
}

const STARTS: &str = "start initial source src before current";
const TARGETS: &str = "target goal final after dst dest destination desired output";
/// Words that a label may have beside the one that gives its role.
const FILLERS: &str = "board grid state position pattern matrix array configuration input rows x";

fn is_one_of(word: &str, list: &str) -> bool {
    list.split(' ').any(|entry| entry.eq_ignore_ascii_case(word))
}

fn letters(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// The role of a word such as `Start`, `starting` or `targetBoard`.
fn role(word: &str) -> Option<Role> {
    let has_stem = |stem: &str| {
        word.split_at_checked(stem.len()).is_some_and(|(head, tail)| {
            head.eq_ignore_ascii_case(stem) && (is_one_of(tail, " ing") || is_one_of(tail, FILLERS))
        })
    };
    [(STARTS, Role::Start), (TARGETS, Role::Target)]
        .into_iter()
        .filter(|_| word.len() > 2)
        .find_map(|(stems, role)| stems.split(' ').any(has_stem).then_some(role))
}

impl Label {
    /// The label in a text, if it has a role word. A name is text that a colon or a bracket ends.
    pub fn find(text: &str, is_name: bool) -> Option<Self> {
        const LONGEST: usize = 1000;
        let words = letters(if text.len() < LONGEST { text } else { "" });
        let is_alone = |list| is_name && words.clone().map(|word| is_one_of(word, list)).eq([true]);
        let mut roles = words.clone().filter_map(role);
        let (role, is_input) = match roles.next() {
            Some(role) => (role, false),
            None if is_alone("from begin") => (Role::Start, false),
            None if is_alone("to end finish") => (Role::Target, false),
            None => {
                words.clone().any(|word| is_one_of(word, "input")).then_some((Role::Start, true))?
            }
        };
        let then = roles.find(|&other| other != role);
        // `The final` and `Final 2026` are titles.
        let is_plain = |word| {
            self::role(word).is_some()
                || is_one_of(word, FILLERS)
                || (is_name && is_one_of(word, "the from begin to end finish"))
        };
        let is_numbered = !is_name
            && text.trim_end().rsplit(' ').next().is_some_and(|last| last.parse::<u32>().is_ok());
        let weight = match words.clone().count() {
            _ if words.clone().all(is_plain) && !is_numbered => Weight::Bare,
            count
                if is_name || (count <= 3 + usize::from(then.is_some()) && !text.contains(':')) =>
            {
                Weight::Heading
            }
            _ => Weight::Sentence,
        };
        Some(Self { role, weight, then, is_input })
    }
}

/// Whether a lone word after this name is cells, as in `board: 0110`, and not as in `seed: 110`.
pub fn names_a_board(name: &str) -> bool {
    Label::find(name, true).is_some()
        || letters(name).next_back().is_some_and(|word| is_one_of(word, "board grid"))
}

/// The case of two boards, given the weightiest label of each, and whether both have names at all.
pub fn in_order(
    [first, second]: [Board; 2],
    labels: [Option<Label>; 2],
    are_named: bool,
) -> Result<(Case, Order), Fault> {
    use {Role::*, Weight::*};
    let is_input = labels.iter().flatten().any(|label| label.is_input);
    let order = match labels.map(|label| label.map(|label| (label.role, label.weight))) {
        [Some((one, Bare)), Some((other, Bare))] if one == other && is_input => Order::ByPosition,
        [Some((one, Bare)), Some((other, Bare))] if one == other => return Err(Fault::LabelsClash),
        [Some((Start, Bare)), _] | [_, Some((Target, Bare))] => Order::Plain,
        [Some((Target, Bare)), _] | [_, Some((Start, Bare))] => Order::Swapped,
        [Some((Target, Heading)), Some((Start, Heading))] => Order::Swapped,
        [Some((Target, _)), Some((Start, _))] => return Err(Fault::UnclearLabels),
        [Some((Start, _)), Some((Target, _))] => Order::Plain,
        [None, None] if !are_named => Order::Plain,
        _ => Order::ByPosition,
    };
    let (start, target) = if order == Order::Swapped { (second, first) } else { (first, second) };
    Ok((Case::new(start, target).map_err(|cause| Fault::NoLock { cause })?, order))
}

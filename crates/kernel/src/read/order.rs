//! Which board is the start: the first, unless labels say otherwise. Nothing else decides that.
//!
//! A *label* is a short name with a role word that belongs to one board: the key or variable whose
//! value it is, or the line above it. Other text never swaps the boards, but may leave their order
//! in doubt, and then the text is refused.

use alloc::vec::Vec;

use super::Fault;
use super::lex::{is_among, is_quote, is_separator, offset_in, split_comment};
use crate::text::{Quote, lines};
use Role::{Start, Target};
use Weight::{Bare, Loose, Name};

const STARTS: &str = "start initial source src before current input";
const TARGETS: &str = "target goal final after dst dest destination desired output";
/// Words that a bare label may have beside its role word.
const FILLERS: &str = "board grid state position pattern matrix array configuration rows";

/// How the boards were put in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The start came first, and nothing suggested otherwise.
    Plain,
    /// The boards have names that do not say which is which.
    ByPosition,
    Swapped,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Start,
    Target,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Weight {
    /// `Target layout`, or a comment. It swaps the boards only if the other has a label too.
    Name,
    /// Bare, but set apart from its board, so that it could be a title.
    Loose,
    /// `Target:`, which swaps the boards by itself.
    Bare,
}

#[derive(Clone, Copy)]
struct Label<'a> {
    role: Role,
    weight: Weight,
    text: &'a str,
}

/// The order of two boards, from the text before, between and after them. Boards that stand side
/// by side have none between. A refusal comes with the text that causes it.
pub fn decide<'a>(
    texts @ [before, gap, after]: [&'a str; 3],
    are_beside: bool,
) -> Result<Order, (Fault, &'a str)> {
    let [first_caption, last_caption] = [caption(gap, false), caption(after, true)];
    let second =
        label_above(gap, true).filter(|label| first_caption.is_none_or(|it| it.text != label.text));
    let first = label_above(before, false)
        .filter(|label| second.is_some() || !holds_both(before, label, gap));
    let [first, second] =
        heading(before, are_beside).filter(|_| second.is_none()).unwrap_or([first, second]);

    let doubt = |text: &'a str| Err((Fault::UnclearOrder { word: Quote::new(text.trim()) }, text));
    let is_misplaced = |caption: &Label| second.map_or(Target, |label| label.role) != caption.role;
    let misplaced =
        first_caption.filter(|it| it.role == Target).or(last_caption.filter(is_misplaced));
    if let Some(caption) = misplaced.filter(|_| first.is_none_or(|label| label.weight != Bare)) {
        return Err((Fault::LabelAfterBoard { word: Quote::new(caption.text) }, caption.text));
    }
    let mut named = texts.into_iter().flat_map(words).filter_map(|word| Some((role(word)?, word)));
    Ok(match [first, second].map(|label| label.map(|it| (it.role, it.weight, it.text))) {
        [Some((one, Bare, _)), Some((other, Bare, text))] if one == other => {
            return Err((Fault::LabelsClash, text));
        }
        [Some((Start, Bare, _)), _] | [_, Some((Target, Bare, _))] => Order::Plain,
        [Some((Target, Bare, _)), _] | [_, Some((Start, Bare, _))] => Order::Swapped,
        [Some((Target, ..)), Some((Start, ..))] => Order::Swapped,
        [Some((Start, ..)), Some((Target, ..))] => Order::Plain,
        [Some((Target, Loose, text)), _] | [_, Some((Start, Loose, text))] => return doubt(text),
        [Some((Start, ..)), None] | [None, Some((Target, ..))] => Order::ByPosition,
        _ if named.clone().next().is_none() && words(gap).next().is_none() => Order::Plain,
        _ => {
            match named.find(|named| named.0 == Target).filter(|_| named.any(|it| it.0 == Start)) {
                Some((_, target)) => return doubt(target),
                None => Order::ByPosition,
            }
        }
    })
}

/// Whether a name is one of a board, as in `board: 0110`, and not as in `seed: 110`.
pub fn names_a_board(name: &str) -> bool {
    label(name, true).is_some()
        || words(name).last().is_some_and(|word| is_among(word, "board grid"))
}

/// The runs of letters. `targetBoard` is two.
fn words(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    core::iter::from_fn(move || {
        text = &text[text.find(char::is_alphabetic)?..];
        let mut was_small = false;
        let ends = |it: char| {
            !it.is_alphabetic()
                || core::mem::replace(&mut was_small, it.is_lowercase()) && it.is_uppercase()
        };
        let word;
        (word, text) = text.split_at(text.find(ends).unwrap_or(text.len()));
        Some(word)
    })
}

/// The role of a word such as `Start`, `starting` or `targetboard`.
fn role(word: &str) -> Option<Role> {
    let has_stem = |stem: &str| {
        word.split_at_checked(stem.len()).is_some_and(|(head, tail)| {
            head.eq_ignore_ascii_case(stem) && (is_among(tail, " ing") || is_among(tail, FILLERS))
        })
    };
    let roles = [(STARTS, Start), (TARGETS, Target)].into_iter().filter(|_| word.len() > 2);
    roles.into_iter().find_map(|(stems, role)| stems.split(' ').any(has_stem).then_some(role))
}

/// The label that a text is, if it is short and has one role. A key is a text that `:` or `=` ends.
fn label(text: &str, is_key: bool) -> Option<Label<'_>> {
    let name = if is_key { text.split('(').next()? } else { text };
    let all: Vec<_> = words(name).take(8).collect();
    let roles: Vec<_> = match all[..] {
        [word] if is_key && is_among(word, "from begin") => [Start].into(),
        [word] if is_key && is_among(word, "to end finish") => [Target].into(),
        _ => all.iter().filter_map(|word| role(word)).collect(),
    };
    let role = *roles.first().filter(|&first| roles.iter().all(|role| role == first))?;
    let is_filler =
        |word: &&&str| is_among(word, FILLERS) || all.len() > 2 && is_among(word, "the");
    let is_bare = all.iter().filter(is_filler).count() + 1 == all.len()
        && !name.contains(|it: char| it.is_numeric() || "#.!?".contains(it));
    let is_short = all.len() <= if is_key { 7 } else { 3 } && !name.contains(':');
    is_short.then_some(Label { role, weight: if is_bare { Bare } else { Name }, text: text.trim() })
}

/// The lines with text, nearest to the board first, each with its number from there and the
/// blank lines passed so far.
fn lines_upwards(text: &str) -> impl Iterator<Item = (&str, usize, usize)> {
    let mut blanks = 0;
    let all: Vec<_> = lines(text).collect();
    all.into_iter().rev().enumerate().filter_map(move |(number, line)| {
        blanks += usize::from(number > 0 && line.trim().is_empty());
        let is_markup = line.trim_start().starts_with("```") || line.trim_start().starts_with("P1");
        (words(line).next().is_some() && !is_markup).then_some((line, number, blanks))
    })
}

/// The label of the board that follows a text. Comments may stand between a key and its board.
fn label_above(text: &str, follows_a_board: bool) -> Option<Label<'_>> {
    let mut comment_label = None;
    for (passed, (line, number, blanks)) in lines_upwards(text).enumerate() {
        let (code, comment) = split_comment(line);
        // What a board's own line goes on to say is about that board, unless it is the next one's key.
        let is_trailing = follows_a_board && line.as_ptr() == text.as_ptr() && number > 0;
        if words(code).next().is_none() {
            let found = label(comment.trim_end().trim_end_matches(':'), false)
                .filter(|_| passed == 0 && !is_trailing);
            comment_label = comment_label.or(found.map(|label| Label { weight: Name, ..label }));
            continue;
        }
        let opens = |it: char| {
            is_separator(it) || "[]{(*".contains(it) || number == 0 && it.is_ascii_digit()
        };
        let code = code.trim_end_matches(opens);
        let key = [":=", ":", "=", "<-"].iter().find_map(|end| code.strip_suffix(end));
        let found = match key.filter(|key| !key.ends_with('=')) {
            Some(key) if key.ends_with(is_quote) || key.contains('{') || !code.ends_with(':') => {
                label(key.rsplit([',', ';', '{', '(']).next()?, true)
            }
            Some(key) => label(key, true).map(|it| {
                if it.weight == Bare && blanks > 0 { Label { weight: Loose, ..it } } else { it }
            }),
            None if is_trailing || passed > 0 => None,
            None => label(line, false)
                .map(|it| if blanks > 0 { Label { weight: Name, ..it } } else { it }),
        };
        return found
            .filter(|label| label.weight != Name || comment_label.is_none())
            .or(comment_label);
    }
    comment_label
}

/// The two labels of one heading, as in `Target   Start`. Over stacked boards, it needs an arrow.
fn heading(text: &str, are_beside: bool) -> Option<[Option<Label<'_>>; 2]> {
    let (line, ..) = lines_upwards(text).next()?;
    let joints = if are_beside {
        &["->", "→", "  ", "\t", ",", ";", "|", " "][..]
    } else {
        &["->", "→"]
    };
    let line = line.trim_matches(is_separator);
    let parts = joints.iter().find_map(|&joint| Some((joint, line.split_once(joint)?)));
    let Some((joint, (left, right))) = parts else { return are_beside.then_some([None; 2]) };
    let labels = [left, right].map(|part| label(part.trim_end().trim_end_matches(':'), false));
    let is_bare = |label: &Option<Label>| label.is_some_and(|label| label.weight == Bare);
    Some(match labels {
        [Some(_), Some(_)] if labels.iter().all(is_bare) || are_beside && joint != " " => labels,
        _ if joint == " " => [None; 2],
        _ => labels.map(|label| {
            label.filter(|it| it.weight == Bare).map(|it| Label { weight: Loose, ..it })
        }),
    })
}

/// Whether the second board is in the same list, or on the same line, as the one after the label.
fn holds_both(before: &str, label: &Label, gap: &str) -> bool {
    let depths = |text: &str| {
        let change = |it: char| i32::from("[{(".contains(it)) - i32::from("]})".contains(it));
        text.chars()
            .map(change)
            .fold((0, 0), |(depth, least), change| (depth + change, least.min(depth + change)))
    };
    let since = &before[offset_in(before, label.text)..];
    depths(since).0 + depths(gap).1 > 0
        || !gap.contains(|it: char| it.is_alphabetic() || "\n\r".contains(it))
}

/// A bare role word that clings to the end of a board, and not to the start of another.
fn caption(text: &str, is_last: bool) -> Option<Label<'_>> {
    let mut lines = lines(text);
    let (own, below) = (lines.next()?, lines.next());
    let stands_clear =
        is_last || lines.next().is_some_and(|it| it.trim().is_empty()) && lines.next().is_some();
    let below = below.filter(|line| stands_clear && (is_last || !line.contains([':', '='])));
    [Some(split_comment(own).1), below].into_iter().flatten().find_map(|line| {
        label(line.trim_matches(|it: char| is_separator(it) || "#/:".contains(it)), false)
            .filter(|it| it.weight == Bare)
    })
}

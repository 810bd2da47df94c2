//! The words that name the start or the target. `docs/boards.md` lists them.

use super::words::is_among;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Start,
    Target,
}

/// These words count in their usual forms too.
const STARTS: &str = "start initial source src before current input scrambl given begin origin \
    original inicio inicial origen entrada antes actual";
const TARGETS: &str = "target goal final after dst dest destination desired output solved \
    solution expected wanted end finish result objetivo destino salida deseado deseada resultado";
/// How `después` and `solución` begin. Their accents may be missing, or lost to an old encoding.
const ACCENTED_TARGETS: [&str; 2] = ["despu", "soluci"];
/// These endings make the usual forms of a role word, such as `scrambled` and `beginning`.
const ENDINGS: &str = " e s es ed ing ning";
/// These nouns only say that a board is meant, so `from_grid` is `from` alone.
const NOUNS: &str = "board grid state position pattern matrix array configuration rows";

/// Each role word of a text, with its role. A closing tag, such as `</start>`, names nothing.
pub fn role_words(text: &str) -> impl Iterator<Item = (&str, Role)> {
    let closing_tag = text.strip_prefix("</").and_then(|rest| rest.split_once('>'));
    let text = closing_tag.map_or(text, |(_, after)| after);
    let is_alone = only_word(text).is_some();
    name_words(text).filter_map(move |word| Some((word, role_of(word, is_alone)?)))
}

/// `from` and `to` count only alone, as any sentence has them. `fin` has no forms, or `fine` would be one.
fn role_of(word: &str, is_alone: bool) -> Option<Role> {
    let begins_with =
        |front: &&str| word.get(..front.len()).is_some_and(|own| is_among(own, front));
    let is_start = is_form_of(word, STARTS) || is_alone && is_among(word, "from");
    let is_target = is_form_of(word, TARGETS)
        || is_alone && is_among(word, "to")
        || is_among(word, "fin")
        || ACCENTED_TARGETS.iter().any(begins_with);
    is_start.then_some(Role::Start).or(is_target.then_some(Role::Target))
}

pub fn has_role(text: &str) -> bool {
    role_words(text).next().is_some()
}

/// Whether a text is a role word and no more, such as `goal` or `start_board`.
pub fn is_a_role(text: &str) -> bool {
    only_word(text).is_some() && has_role(text)
}

fn only_word(text: &str) -> Option<&str> {
    let mut words = name_words(text).filter(|word| !is_among(word, NOUNS));
    words.next().filter(|_| words.next().is_none())
}

fn is_form_of(word: &str, stems: &str) -> bool {
    stems.split(' ').any(|stem| {
        word.split_at_checked(stem.len()).is_some_and(|(front, ending)| {
            front.eq_ignore_ascii_case(stem)
                && (is_among(ending, ENDINGS) || is_among(ending, NOUNS))
        })
    })
}

/// The words of prose, or of a name in `snake_case` or `camelCase`.
fn name_words(text: &str) -> impl Iterator<Item = &str> {
    let is_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
    text.split(|c: char| !c.is_alphabetic()).flat_map(move |mut rest| {
        core::iter::from_fn(move || {
            let length =
                rest.as_bytes().windows(2).position(is_hump).map_or(rest.len(), |at| at + 1);
            let word;
            (word, rest) = rest.split_at(length);
            Some(word).filter(|word| !word.is_empty())
        })
    })
}

//! Which board is the start. [`decide`] is the table in `docs/boards.md`, row for row.

use super::clues::Clues;
use super::fault::Fault;
use super::roles::Role::{Start, Target};
use crate::error::Error;
use crate::text::Quote;

/// How the boards were put in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The start came first, and nothing suggested otherwise.
    Plain,
    /// The boards have names that do not say which is which.
    ByPosition,
    Swapped,
}

pub fn decide([first, second]: &[Clues; 2]) -> Result<Order, Error> {
    let for_the_order = first.naming(Start).or(second.naming(Target));
    let against_the_order = first.naming(Target).or(second.naming(Start));

    // 1. One label names only the start, and the other only the target.
    let labels_may_be_captions = second.has_bare_role_word_below;
    match (first.role_of_label(), second.role_of_label()) {
        _ if labels_may_be_captions => {}
        (Some(Start), Some(Target)) => return Ok(Order::Plain),
        (Some(Target), Some(Start)) => return Ok(Order::Swapped),
        _ => {}
    }

    // 2. Both boards are lists with a key, one key has a role word, and nothing contradicts it.
    let are_named_lists = [first, second].iter().all(|board| board.is_a_list && board.has_key);
    if are_named_lists && (first.has_role_in_a_key() || second.has_role_in_a_key()) {
        match (for_the_order, against_the_order) {
            (Some(_), None) => return Ok(Order::Plain),
            (None, Some(_)) => return Ok(Order::Swapped),
            _ => {}
        }
    }

    // 3. The boards are two values of an object, and its keys do not count up.
    if let (Some(one), Some(other)) = (&first.object_key, &second.object_key)
        && !count_up(&one.text.to_ascii_lowercase(), &other.text.to_ascii_lowercase())
    {
        let [first, second] = [one, other].map(|key| Quote::new(&key.text));
        return Err(Fault::UnorderedKeys { first, second }.at(one.spot));
    }

    // 4. No role word speaks against the order.
    let Some(word) = against_the_order else {
        let labels_say_nothing = first.has_label && second.has_label && for_the_order.is_none();
        return Ok(if labels_say_nothing { Order::ByPosition } else { Order::Plain });
    };

    // 5. Anything else is refused.
    Err(Fault::UnclearOrder { first: first.describe(), second: second.describe() }.at(word.spot))
}

/// Whether two keys differ only in a word, a number or a letter, and `next` has the one that follows.
fn count_up(key: &str, next: &str) -> bool {
    const WORDS: [[&str; 2]; 3] = [["first", "second"], ["left", "right"], ["one", "two"]];
    let has_next_word =
        |[word, after]: &[&str; 2]| key.contains(word) && key.replacen(word, after, 1) == next;
    let [part, next_part] = differing_parts(key.as_bytes(), next.as_bytes());
    let has_next_number = number(part).is_some_and(|count| number(next_part) == Some(count + 1));
    let has_next_letter = matches!(part, &[letter @ b'a'..=b'y'] if next_part == [letter + 1]);
    WORDS.iter().any(has_next_word) || has_next_number || has_next_letter
}

/// Two texts without the beginning and the end that they share.
fn differing_parts<'a>(one: &'a [u8], other: &'a [u8]) -> [&'a [u8]; 2] {
    let front = one.iter().zip(other).take_while(|(one, other)| one == other).count();
    let (one, other) = (&one[front..], &other[front..]);
    let pairs = one.iter().rev().zip(other.iter().rev());
    let back = pairs.take_while(|(one, other)| one == other).count();
    [one, other].map(|text| &text[..text.len() - back])
}

fn number(digits: &[u8]) -> Option<u64> {
    Some(str::from_utf8(digits).ok()?.parse::<u32>().ok()?.into())
}

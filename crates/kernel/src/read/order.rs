//! Which board is the start: the first, unless labels say otherwise.
//!
//! A *label* is a short name that belongs to one board: its key, its column's heading, or the line
//! above it. Other text never swaps the boards. If it speaks against their order, they are refused.

use alloc::vec::Vec;

use super::fault::Fault;
use super::layout::Layout;
use super::sheet::{Item, Kind, Sheet};
use super::words::{is_among, split_arrow, words};
use crate::error::Error;
use crate::text::Quote;
use Role::{Start, Target};

const STARTS: &str = "start initial source src before current input scrambled given";
const TARGETS: &str =
    "target goal final after dst dest destination desired output solved solution expected wanted";
/// Any sentence may have these, so they have a role only in a bare label.
const BARE_STARTS: &str = "from begin";
const BARE_TARGETS: &str = "to end finish";
/// What a bare label may have beside its role word.
const FILLERS: &str = "x board grid state position pattern matrix array configuration rows";
const LONGEST_LABEL: usize = 4;

/// How the boards were put in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The start came first, and nothing suggested otherwise.
    Plain,
    /// The boards have names that do not say which is which.
    ByPosition,
    Swapped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Start,
    Target,
}

#[derive(Clone, Copy, Debug)]
pub struct Label {
    role: Option<Role>,
    /// Whether it is only a role word, and so swaps the boards by itself.
    is_bare: bool,
}

/// The words of a name, in `snake_case`, `camelCase` or prose.
fn name_words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphabetic()).flat_map(|mut rest| {
        core::iter::from_fn(move || {
            let is_hump =
                |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
            let word;
            (word, rest) = rest.split_at(
                rest.as_bytes().windows(2).position(is_hump).map_or(rest.len(), |at| at + 1),
            );
            Some(word).filter(|word| !word.is_empty())
        })
    })
}

fn role_among(word: &str, starts: &str, targets: &str) -> Option<Role> {
    is_among(word, starts).then_some(Start).or(is_among(word, targets).then_some(Target))
}

fn bare_role(text: &str) -> Option<Role> {
    // `The target board` is a label, and `The final` a title.
    let has_noun = name_words(text).any(|word| is_among(word, FILLERS));
    let is_filler = |word| is_among(word, FILLERS) || has_noun && is_among(word, "the");
    let mut words = name_words(text).filter(|word| !is_filler(word));
    let word = words.next().filter(|_| words.next().is_none())?;
    role_among(word, STARTS, TARGETS).or(role_among(word, BARE_STARTS, BARE_TARGETS))
}

pub fn is_bare_role(text: &str) -> bool {
    bare_role(text).is_some()
}

/// The roles that a text names, in order.
fn roles(text: &str) -> impl Iterator<Item = Role> {
    name_words(text).filter_map(|word| role_among(word, STARTS, TARGETS)).chain(bare_role(text))
}

pub fn has_role(text: &str) -> bool {
    roles(text).next().is_some()
}

/// `None` if the text is no short name, or names both roles.
fn label(text: &str, may_be_bare: bool) -> Option<Label> {
    let role = roles(text).next();
    let is_name = (1..=LONGEST_LABEL).contains(&name_words(text).count())
        && roles(text).all(|other| Some(other) == role);
    // `Final 2026` and `Final #1` are titles.
    let is_bare = may_be_bare && is_bare_role(text) && !text.trim_end().ends_with(char::is_numeric);
    is_name.then_some(Label { role, is_bare })
}

/// The order that the labels settle, if they do.
pub fn by_labels(labels: [Option<Label>; 2]) -> Result<Option<Order>, Fault> {
    let has_both = labels.iter().all(Option::is_some);
    Ok(match labels.map(|label| label.filter(|label| has_both || label.is_bare)?.role) {
        [Some(first), Some(second)] if first == second => return Err(Fault::LabelsClash),
        [Some(Target), _] | [_, Some(Start)] => Some(Order::Swapped),
        [None, None] => None,
        _ => Some(Order::Plain),
    })
}

/// Whether a line has a name for each column, and is no sentence of as many words.
fn is_a_header(text: &str, size: usize) -> bool {
    let is_short = |word: &str| word.len() == 1 || word.ends_with(char::is_numeric);
    let are_names = text.split([',', ';', '|', '\t']).count() >= size || words(text).all(is_short);
    size > 2 && (size..size + 2).contains(&words(text).count()) && are_names && !has_role(text)
}

/// The label among the items above a board: its keys, comments, and the nearest line.
fn label_above<'a>(above: &[Item<'a>], size: usize) -> Option<(Label, &'a str)> {
    let (mut found, mut is_apart) = (Vec::new(), false);
    for (place, Item { kind, text }) in above.iter().enumerate().rev() {
        let has_mark = text.ends_with([':', '=']);
        let may_be_bare = match kind {
            Kind::Key(cells) if *cells > size * size => break,
            Kind::Key(_) => true,
            Kind::Gap if !found.is_empty() => break,
            Kind::Line if !is_apart && is_a_header(text, size) => continue,
            Kind::Line if above.get(place + 1).is_some_and(|next| next.kind == Kind::Aside) => {
                false
            }
            Kind::Line => has_mark || !is_apart,
            Kind::Comment => false,
            Kind::Property | Kind::Typo(_) => break,
            _ => {
                is_apart |= *kind == Kind::Gap;
                continue;
            }
        };
        found.extend(label(text, may_be_bare).map(|label| (label, *text)));
        if *kind == Kind::Line {
            break;
        }
    }
    found.into_iter().rev().max_by_key(|(label, _)| (label.is_bare, label.role.is_some()))
}

pub fn label_of_lone(sheet: &Sheet, size: usize) -> Option<Label> {
    let above = sheet.items.split(|item| item.row().is_some()).next()?;
    Some(label_above(above, size)?.0)
}

/// The two names of the line above boards that share their lines.
fn headings<'a>(above: &[Item<'a>]) -> Option<[(Label, &'a str); 2]> {
    let line =
        above.iter().rfind(|item| matches!(item.kind, Kind::Line | Kind::Comment | Kind::Property));
    let line = line.filter(|item| item.kind != Kind::Property)?.text;
    let parts = split_arrow(line).map_or([line, ""], |[before, _, after]| [before, after]);
    let names = parts
        .iter()
        .flat_map(|part| part.split([',', ';', '|', '\t']))
        .flat_map(|part| part.split("  "));
    let names = Vec::from_iter(names.filter(|name| name.contains(char::is_alphabetic)).take(3));
    let names = if names.len() == 1 && words(line).all(has_role) {
        words(line).take(3).collect()
    } else {
        names
    };
    let [left, right] = names[..] else { return None };
    Some([(label(left, false)?, left), (label(right, false)?, right)])
}

/// Takes from the items below a board its caption: the text that touches it, and not the next board.
fn split_caption<'s, 'a>(below: &'s [Item<'a>], is_last: bool) -> (&'s [Item<'a>], &'s [Item<'a>]) {
    let asides =
        below.iter().take_while(|item| matches!(item.kind, Kind::End | Kind::Aside)).count();
    let is_next = |item: &Item| {
        item.kind == Kind::Gap
            || item.text.ends_with([':', '='])
            || matches!(item.kind, Kind::Key(_))
    };
    match below.iter().position(is_next) {
        Some(end) if below[end].kind == Kind::Gap || is_last => below.split_at(end.max(asides)),
        None if is_last => (below, &[]),
        _ => below.split_at(asides),
    }
}

pub fn decide(sheet: &Sheet, layout: Layout, size: usize) -> Result<Order, Error> {
    // The items of each board's first and last rows.
    let (items, mut passed) = (&sheet.items[..], 0);
    let ends = Vec::from_iter(items.iter().map(|item| {
        passed += item.row().map_or(0, <[u8]>::len);
        passed
    }));
    let holding = |cell: usize| ends.partition_point(|&end| end <= cell);
    let area = size * size;
    let [first, first_end, second, last] = [0, area - 1, area, 2 * area - 1].map(holding);
    let (above, between) = (&items[..first], items.get(first_end + 1..second).unwrap_or_default());
    let has_key =
        between.iter().any(|item| matches!(item.kind, Kind::Key(_)) && !item.text.is_empty());
    let is_shared = layout == Layout::SideBySide
        || !has_key && sheet.is_one_line(items[first].text, items[second].text);

    let (caption, between) = split_caption(between, false);
    let labels = match is_shared {
        true => headings(above).map_or([None; 2], |both| both.map(Some)),
        false => [label_above(above, size), label_above(between, size)],
    };
    let clash = |fault| sheet.fault(fault, labels[1].map_or(sheet.text, |(_, text)| text));
    let settled = by_labels(labels.map(|label| Some(label?.0))).map_err(clash)?;

    // What speaks against that order. Once labels have settled it, only a bare role word can.
    let [first_role, second_role] =
        if settled == Some(Order::Swapped) { [Target, Start] } else { [Start, Target] };
    let against = |items: &[Item<'_>], role: Role| {
        let says = |text| if settled.is_some() { bare_role(text) } else { roles(text).next() };
        let mut notes = items.iter().filter(|item| item.row().is_none()).map(|item| item.text);
        let text = notes.find(|text| says(text).is_some_and(|said| said != role))?;
        Some(sheet.fault(Fault::UnclearOrder { word: Quote::new(text.trim()) }, text))
    };
    let by_second = [&items[second..last], split_caption(&items[last + 1..], true).0];
    let mut doubt =
        [&items[first..first_end], caption].iter().find_map(|items| against(items, first_role));
    doubt = doubt.or(by_second.iter().find_map(|items| against(items, second_role)));
    if settled.is_none() {
        let target = above.iter().position(|item| roles(item.text).any(|role| role == Target));
        let later = above[target.unwrap_or(first)..].iter().flat_map(|item| roles(item.text));
        let is_reversed = later.skip_while(|&role| role == Start).any(|role| role == Start);
        // A comment or a line set apart may be a label or a title. `Final` is a common title.
        let nearest =
            above.iter().rposition(|item| item.kind != Kind::Gap && !item.text.is_empty());
        let is_loose = |&place: &usize| {
            let text = above[place].text;
            bare_role(text) == Some(Target) && !name_words(text).any(|word| is_among(word, "final"))
        };
        let place = target.filter(|_| is_reversed).or(nearest.filter(is_loose));
        let title = place.map(|place| {
            sheet.fault(
                Fault::UnclearOrder { word: Quote::new(above[place].text) },
                above[place].text,
            )
        });
        doubt = doubt.or(title).or(against(between, Target));
    }
    let is_named = labels.iter().all(Option::is_some)
        || above.iter().any(|item| roles(item.text).next() == Some(Target));
    doubt
        .map_or(Ok(settled.unwrap_or(if is_named { Order::ByPosition } else { Order::Plain })), Err)
}

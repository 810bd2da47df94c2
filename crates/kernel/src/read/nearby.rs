//! Gathers the text by each board: its keys, its heading, the line above it, its caption and its
//! comments.

use alloc::vec::Vec;
use core::ops::Range;

use super::clues::{Clues, ObjectKey};
use super::fault::Spot;
use super::roles::{Role, has_role, role_words};
use super::sheet::{Item, Kind, Place, Sheet};
use super::words::{
    DELIMITERS, is_one_name, is_separator, is_space, offset_in, split_arrow, words,
};

/// The items from a board's first row to its last.
pub type Rows = Range<usize>;

/// The clues of boards that have lines of their own, or at least names of their own.
pub fn stacked<const N: usize>(sheet: &Sheet, boards: [Rows; N], size: usize) -> [Clues; N] {
    let (boards, mut all) = (&boards[..], core::array::from_fn(|_| Clues::default()));
    // The pairs of role words in text that speaks of both boards, such as `Start and target`.
    let shared_keys = held(sheet, boards, |holds| holds == [0, 1]);
    let shared_keys = shared_keys.filter(|&(_, place)| place != Place::Beside);
    let mut pairs = Vec::from_iter(shared_keys.filter_map(|(key, _)| both_roles(key)));

    let mut above = &sheet.items[..boards[0].start];
    for (index, rows) in boards.iter().enumerate() {
        let (clues, next) = (&mut all[index], boards.get(index + 1));
        clues.is_a_list = sheet.items[rows.start].is_in_a_list;
        clues.object_key = sheet.object_keys.map(|keys| ObjectKey {
            text: keys[index].into(),
            spot: Spot::of(keys[index], sheet.text),
        });
        for (text, place) in held(sheet, boards, |holds| holds == [index]) {
            clues.add(text, place, sheet.text);
        }
        for (line, place) in lines_above(sheet, above, size) {
            let names_the_start_first =
                role_words(line).next().is_some_and(|(_, role)| role == Role::Start);
            match both_roles(line).filter(|_| index == 0 && names_the_start_first) {
                Some(pair) => pairs.push(pair),
                None => {
                    clues.add(line, if clues.has_key { Place::Above } else { place }, sheet.text)
                }
            }
        }

        let below = &sheet.items[rows.end..next.map_or(sheet.items.len(), |next| next.start)];
        let (caption, rest) = below.split_at(caption_length(below, next.is_none()));
        // All the text between two boards is by one of them.
        let between = if index > 0 { above } else { &[] };
        for text in notes(between).chain(notes(&sheet.items[rows.clone()])) {
            clues.add(text, Place::Beside, sheet.text);
        }
        for note in caption.iter().filter(|item| item.is_note()) {
            let place = if note.kind == Kind::Aside { Place::Beside } else { Place::Below };
            clues.add(note.text, place, sheet.text);
        }
        above = rest;
    }
    for pair in pairs {
        all.iter_mut()
            .zip(pair)
            .for_each(|(clues, word)| clues.add(word, Place::Beside, sheet.text));
    }
    all
}

/// The clues of two boards that share their lines. `rows` are the items of both.
pub fn side_by_side(sheet: &Sheet, rows: Rows, size: usize) -> [Clues; 2] {
    let (above, below) = (&sheet.items[..rows.start], &sheet.items[rows.end..]);
    let margin = sheet.indent(sheet.items[rows.start].text);
    let mut both = [Clues::default(), Clues::default()];
    let mut add = |texts: [&str; 2], place| {
        both.iter_mut().zip(texts).for_each(|(clues, text)| clues.add(text, place, sheet.text));
    };
    for (line, _) in lines_above(sheet, above, size) {
        let is_at_the_left = sheet.indent(line) <= margin && !line.starts_with(is_separator);
        match (headings(line, size), both_roles(line)) {
            (Some(headings), _) => add(headings, Place::Above),
            (_, Some(words)) => add(words, Place::Beside),
            _ => add([line, if is_at_the_left { "" } else { line }], Place::Beside),
        }
    }
    let keys = sheet.items.iter().filter(|item| item.is_key());
    keys.filter_map(|key| both_roles(key.text)).for_each(|words| add(words, Place::Beside));
    let halves = |text| headings(text, size).or(both_roles(text)).unwrap_or([text; 2]);
    notes(&sheet.items[rows]).for_each(|text| add(halves(text), Place::Beside));
    notes(&below[..caption_length(below, true)]).for_each(|text| add(halves(text), Place::Below));
    both
}

fn notes<'a>(items: &[Item<'a>]) -> impl Iterator<Item = &'a str> {
    items.iter().filter(|item| item.is_note()).map(|item| item.text)
}

/// The keys, variables and strings whose value or object holds just the boards that are wanted.
fn held<'a>(
    sheet: &Sheet<'a>,
    boards: &[Rows],
    is_wanted: impl Fn(&[usize]) -> bool,
) -> impl Iterator<Item = (&'a str, Place)> {
    sheet.items.iter().filter_map(move |item| {
        let Kind::Held { place, items } = &item.kind else { return None };
        let overlaps =
            |&index: &usize| items.start < boards[index].end && boards[index].start < items.end;
        is_wanted(&Vec::from_iter((0..boards.len()).filter(overlaps)))
            .then_some((item.text, *place))
    })
}

/// The nearest line above a board, the lines that it is indented under, and the comments below it.
/// They come nearest first.
fn lines_above<'a>(sheet: &Sheet<'a>, above: &[Item<'a>], size: usize) -> Vec<(&'a str, Place)> {
    let counts = |item: &&Item| item.is_blank() || item.is_note() && !is_header(item.text, size);
    let above = Vec::from_iter(above.iter().filter(counts));
    let nearest = above.rsplit(|item| item.is_blank()).find(|paragraph| !paragraph.is_empty());
    let paragraph = nearest.unwrap_or_default();
    let lines = || (0..paragraph.len()).rev().filter(|&at| paragraph[at].is_line());
    // TOML's `[name]` holds the lines below it, although they are not indented.
    let depth = |line: &str| (!line.starts_with('['), sheet.indent(line));
    let top = lines().min_by_key(|&at| depth(paragraph[at].text)).unwrap_or(0);
    let nearest_line = lines().next();
    let place = |at: usize| {
        let is_nearest = Some(at) == nearest_line || at + 1 == paragraph.len();
        if is_nearest && is_a_label(paragraph[at].text) { Place::Key } else { Place::Above }
    };
    Vec::from_iter((top..paragraph.len()).rev().map(|at| (paragraph[at].text, place(at))))
}

/// Whether a line is one name and a colon or `=`, such as `Target:` or `**start_board:**`.
fn is_a_label(line: &str) -> bool {
    let line = line.trim_matches(|c| is_space(c) || "#/*%".contains(c));
    line.strip_suffix([':', '=']).is_some_and(is_one_name)
}

/// Whether a line has a name for each column of a table, and is no sentence of as many words.
fn is_header(line: &str, size: usize) -> bool {
    let is_short = |word: &str| word.len() == 1 || word.ends_with(char::is_numeric);
    let are_names = line.split(DELIMITERS).count() >= size || words(line).all(is_short);
    let names = words(line).count();
    let fits = [size, size + 1, 2 * size, 2 * size + 1].contains(&names);
    fits && are_names && !has_role(line) && (size > 2 || words(line).all(is_short))
}

/// Counts the items `below` a board that belong to it. Below the last board, they are the nearest
/// paragraph. Below another board, they are what stands on its last line, and text that touches it but
/// not the next board.
fn caption_length(below: &[Item], is_last: bool) -> usize {
    let is_on_last_line = |item: &&Item| {
        matches!(item.kind, Kind::End | Kind::Aside | Kind::Held { place: Place::Beside, .. })
    };
    let last_line = below.iter().take_while(is_on_last_line).count();
    let rest = &below[last_line..];
    if is_last {
        let blanks = rest.iter().take_while(|item| item.is_blank()).count();
        return last_line
            + blanks
            + rest[blanks..].iter().take_while(|item| !item.is_blank()).count();
    }
    let leads_on =
        |item: &Item| item.is_key() || item.text.trim_end_matches('*').ends_with([':', '=']);
    let end = rest.iter().position(|item| item.is_blank() || leads_on(item));
    last_line + end.filter(|&end| rest[end].is_blank()).unwrap_or(0)
}

/// The halves of a line that has a heading for each board, or for each of their columns.
fn headings(line: &str, size: usize) -> Option<[&str; 2]> {
    let sides = split_arrow(line).map_or([line, ""], |[before, _, after]| [before, after]);
    // A comma before a blank belongs to a sentence, and parts no fields.
    let marks: &[char] = if line.contains(", ") { &['|', '\t'] } else { &DELIMITERS };
    let names = sides.iter().flat_map(|side| side.split(marks)).flat_map(|part| part.split("  "));
    let names = Vec::from_iter(names.filter(|name| name.contains(char::is_alphabetic)));
    let is_even = names.len() == 2 || names.len() % (2 * size) == 0;
    let right = names.get(names.len() / 2).filter(|_| is_even)?;
    Some(line.split_at(offset_in(line, right)).into())
}

/// The first and the last role word of a text that is by both boards, if their roles differ.
fn both_roles(text: &str) -> Option<[&str; 2]> {
    let (first, last) = (role_words(text).next()?, role_words(text).last()?);
    (first.1 != last.1).then_some([first.0, last.0])
}

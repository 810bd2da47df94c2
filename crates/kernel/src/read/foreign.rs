//! Forms that are known and not read, so that a refusal can name the real cause.

use super::cells::cells;
use super::lex::words;
use super::{Fault, ReadError};
use crate::board::MAX_SIZE;
use crate::case::Mismatch;
use crate::text::{Quote, lines};

/// Whether the bracket between two texts opens the list in R's `matrix(c(...))` or its like, with
/// no `byrow = TRUE` after it.
pub fn fills_by_columns(before: &str, after: &str) -> bool {
    let Some(before) = before.trim_end().strip_suffix('c') else { return false };
    let call = before.trim_end_matches([' ', '=']).trim_end_matches("data").trim_end();
    let is_true = |value: &str| value.trim_start_matches([' ', '=']).starts_with('T');
    let is_by_rows = |arguments: &str| arguments.split("byrow").skip(1).any(is_true);
    ["matrix(", "structure(", "array(", "cbind("].iter().any(|name| call.ends_with(name))
        && !after.split(')').nth(1).is_some_and(is_by_rows)
}

/// The real cause of a refusal, if the text shows it.
pub fn telltale(text: &str, fault: &Fault) -> Option<ReadError> {
    let filled = || lines(text).take(8 * MAX_SIZE).map(str::trim).filter(|line| !line.is_empty());
    let drawn = || filled().filter(|line| is_drawn(line));
    match fault {
        _ if words(text).next() == Some("P4") => Some(Fault::RawBitmap.into()),
        Fault::NoCells | Fault::NotACell { .. }
            if 2 * drawn().count() > filled().count().max(2) =>
        {
            Some(Fault::Picture.at(text, drawn().next()?))
        }
        Fault::NoLock { cause: Mismatch::UnequalOnes { .. } } => None,
        _ => filled().find_map(|line| {
            let row = || words(line).take(2 * MAX_SIZE);
            row().find(|word| cells(word).is_some())?;
            row().find_map(|word| Some(stand_in(word)?.at(text, word)))
        }),
    }
}

/// The fault of a word that stands in for cells.
fn stand_in(word: &str) -> Option<Fault> {
    let is_error =
        word.starts_with('#') && word.ends_with(['!', '?']) && !word.contains(char::is_lowercase);
    match word {
        "..." | "…" => Some(Fault::Elided),
        _ => (is_error || word == "#N/A").then(|| Fault::ErrorCell { word: Quote::new(word) }),
    }
}

/// Whether a line has at most two different characters, and neither is a cell.
fn is_drawn(line: &str) -> bool {
    let marks = || words(line).flat_map(str::chars).take(MAX_SIZE);
    let first = marks().next();
    let second = marks().find(|&mark| Some(mark) != first);
    line.len() > 1
        && marks().all(|mark| [first, second].contains(&Some(mark)) && !matches!(mark, '0' | '1'))
}

//! Makes a text ready for the search of its brackets. Every byte keeps its place.

use alloc::string::String;

use crate::read::cells::cells;
use crate::read::lex::{is_rule, split_comment};
use crate::read::order::names_a_board;

/// Adds a line with blanks for YAML's dashes, and for the punctuation in strings of prose.
pub fn push_simplified(text: &mut String, line: &str) {
    let mut rest = line.trim_start_matches(' ').trim_start_matches("- ");
    if rest.len() < line.len() {
        // Two dashes start a row whose cells have a line each.
        let rows = usize::from(!is_rule(line));
        *text += &line[..line.len() - rest.len()].replacen("- -", "][ ", rows).replace('-', " ");
    }
    while let Some(open) = rest.find(['"', '\'']) {
        let (before, quote) = (&rest[..open], &rest[open..=open]);
        let opens = !before.ends_with(|it: char| it.is_alphanumeric() || "]})".contains(it));
        text.extend([before, quote]);
        rest = &rest[open + 1..];
        if let Some((string, after)) = opens.then(|| rest.split_once(quote)).flatten() {
            let words = string.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
            let prose: isize = words.map(|word| if cells(word).is_some() { -1 } else { 2 }).sum();
            let is_masked = |it: char| prose >= 0 && "#/`[]{}():=,".contains(it);
            text.extend(string.chars().map(|it| if is_masked(it) { ' ' } else { it }));
            *text += quote;
            rest = after;
        }
    }
    *text += rest;
}

/// A line without its comment. In Mathematica, `// Transpose` is no comment but a call.
pub fn code_of(line: &str) -> &str {
    let (code, comment) = split_comment(line);
    let call = comment.strip_prefix("//").unwrap_or_default().trim();
    let is_a_call = call.starts_with(char::is_uppercase) && !call.contains(' ');
    if is_a_call && code.trim_end().ends_with('}') && !names_a_board(call) { line } else { code }
}

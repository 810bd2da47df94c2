//! The rules of the grammar for the code around a board: declarations, and the statements that are
//! harmless. No other statement is, since it may change the boards.

use super::roles::is_a_role;
use super::words::{CLOSERS, OPENERS, is_among, is_one_name, is_quote, split_line, words};

/// A declaration is looked for only within this many bytes, so that a line of many statements is read
/// in linear time.
const LONGEST_DECLARATION: usize = 200;
const LONGEST_IMPORT: usize = 500;

/// What stands before a value.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    /// The declaration without its `=` or `:`, and without Java's `final`, which is no role word.
    pub text: &'a str,
    pub is_assignment: bool,
}

impl<'a> Declaration<'a> {
    /// The variable in `int start[4][4] =` or `let to: Grid =`, or the key in `target:`. A phrase has none.
    pub fn name(self) -> Option<&'a str> {
        if !self.is_assignment {
            return is_one_name(self.text).then_some(self.text);
        }
        let annotation = self.text.find(": ").unwrap_or(self.text.len());
        let mut before = self.text[..annotation].trim_end();
        while let Some((name, _)) = before.strip_suffix(']').and_then(|rest| rest.rsplit_once('['))
        {
            before = name;
        }
        identifiers(before).next_back()
    }
}

fn is_in_identifier(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn identifiers(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c| !is_in_identifier(c)).filter(|name| !name.is_empty())
}

/// The declaration that starts a statement, and the text after it.
pub fn declaration(text: &str) -> Option<(Declaration<'_>, &str)> {
    let head = split_line(&text[..text.floor_char_boundary(LONGEST_DECLARATION)]).0;
    let before_lists = head.split(OPENERS).next().unwrap_or(head);
    let colon = before_lists.rfind(':').filter(|_| !before_lists.contains("::"));
    let equals = equals_sign(head);
    let (declared, rest) = match equals.or(colon) {
        Some(at) => (&text[..at], &text[at + 1..]),
        None if is_a_role(before_lists) && before_lists.ends_with(' ') => {
            text.split_at(before_lists.len())
        }
        None => return None,
    };
    let is_operation = declared.ends_with(|c| "+-*/%&|^@!<~".contains(c)) && equals.is_some();
    let is_two_statements = declared.split(OPENERS).next().is_some_and(|front| front.contains(';'));
    if is_operation || is_two_statements || follows_a_name(declared, '(') {
        return None;
    }
    let after_modifier = declared.split_once("final ").map(|(_, rest)| rest);
    let typed =
        after_modifier.filter(|rest| identifiers(rest).nth(1).is_some() && equals.is_some());
    Some((Declaration { text: typed.unwrap_or(declared), is_assignment: equals.is_some() }, rest))
}

/// The first `=` outside brackets, unless a list of cells or the statement's end comes before it.
fn equals_sign(head: &str) -> Option<usize> {
    let mut depth = 0;
    for (at, character) in head.char_indices() {
        let follows_a_cell = head[..at].ends_with(['0', '1', '"', '\'']);
        match character {
            _ if OPENERS.contains(&character) && at == 0 => return None,
            _ if OPENERS.contains(&character) => depth += 1,
            _ if CLOSERS.contains(&character) => depth -= 1,
            ',' if depth > 0 && follows_a_cell => return None,
            ';' if depth == 0 => return None,
            '=' if depth == 0 && !head[at..].starts_with("=>") => return Some(at),
            _ => {}
        }
    }
    None
}

fn follows_a_name(text: &str, mark: char) -> bool {
    text.match_indices(mark).any(|(at, _)| text[..at].ends_with(is_in_identifier))
}

/// If the text starts by giving a name a plain number or string, as `const int size = 16` does, this is
/// the text after that.
pub fn setting(text: &str) -> Option<&str> {
    let (declaration, value) = declaration(text)?;
    let is_part_of_a_value = declaration.text.replace("[]", "").contains(['[', '.']);
    let value = value.trim_start_matches([' ', '\t']);
    let rest = match string(value) {
        Some((_, rest)) => rest,
        None => {
            let rest = value.trim_start_matches(|c: char| c.is_ascii_digit() || "+-._".contains(c));
            value.starts_with(|c: char| c.is_ascii_digit() || c == '-').then_some(rest)?
        }
    };
    Some(rest).filter(|rest| !is_part_of_a_value && ends_a_statement(rest))
}

/// If the text starts with an import, such as `from numpy import array` or `library(Matrix)`, this is
/// the text after it.
pub fn import(text: &str) -> Option<&str> {
    let keyword = text.split(|c| !is_in_identifier(c)).next().filter(|first| !first.is_empty())?;
    let head = &text[..text.floor_char_boundary(LONGEST_IMPORT)];
    let length = head.find([';', '\n', '\r', '#']).or((head == text).then_some(text.len()))?;
    let (statement, rest) = text.split_at(length);
    let is_import = match keyword {
        "from" => statement.contains(" import "),
        "library" | "require" => identifiers(statement).count() <= 3,
        _ => {
            is_among(keyword, "import use using package") && keyword.starts_with(char::is_lowercase)
        }
    };
    (is_import && !statement.contains(['=', '['])).then_some(rest)
}

/// The name in a line that only prints it at Python's prompt: `>>> start` or `>>> print(start)`.
pub fn prompt(line: &str) -> Option<&str> {
    let typed = line.trim().strip_prefix(">>>")?.trim_start();
    let printed = typed.strip_prefix("print(").and_then(|rest| rest.strip_suffix(')'));
    let name = printed.unwrap_or(typed).trim();
    let is_a_name =
        name.starts_with(|c: char| !c.is_numeric()) && name.chars().all(is_in_identifier);
    is_a_name.then_some(name)
}

fn ends_a_statement(rest: &str) -> bool {
    let rest = rest.trim_start_matches([' ', '\t']);
    rest.is_empty()
        || rest.starts_with([';', ',', '\n', '\r', '#'])
        || rest.starts_with("//")
        || rest.starts_with("/*")
}

/// The inside of the string that starts a text, and what follows it.
pub fn string(text: &str) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|&first| is_quote(first))?;
    let inside = &text[quote.len_utf8()..];
    let mut characters = inside.char_indices();
    while let Some((at, character)) = characters.next() {
        // Typographic quotes open and close with different characters.
        if character == quote || !quote.is_ascii() && is_quote(character) {
            return Some((&inside[..at], &inside[at + character.len_utf8()..]));
        } else if character == '\\' {
            characters.next();
        }
    }
    None
}

/// Whether a line is nothing but imports and settings.
pub fn is_harmless(line: &str) -> bool {
    let mut rest = line.trim();
    while let Some(after) = import(rest).or(setting(rest)) {
        rest = after.trim_start_matches([';', ',', ' ', '\t']);
    }
    rest.is_empty()
}

/// Whether a line assigns, calls or pipes something, as no title does.
pub fn has_marks_of_code(line: &str) -> bool {
    let has_operator = ["=", "<-", "|>", "%>%"].iter().any(|operator| line.contains(operator));
    let is_call = follows_a_name(line, '(') || follows_a_name(line, '[');
    has_operator || is_call || line.starts_with('.') || line.ends_with([';', '{', '}'])
}

/// Whether a line of plain words is a title, where `flip b` would be a statement. A title starts with
/// a key, such as `note:`, or is TOML's `[name]`. Or it starts with a capital, and names no variable.
pub fn title(line: &str, variables: &[&str]) -> bool {
    let has_key = line.split_once(':').is_some_and(|(key, _)| is_one_name(key));
    let is_table = line.starts_with('[') && line.ends_with(']') && is_one_name(line);
    let has_capital =
        line.chars().find(|c| c.is_alphabetic()).is_none_or(|first| !first.is_lowercase());
    let has_member = words(line).any(|word| follows_a_name(word.trim_end_matches('.'), '.'));
    let names_a_variable = identifiers(line).any(|name| variables.contains(&name));
    has_key || is_table || has_capital && !has_member && !names_a_variable
}

//! Prints items in long lines, with no more blanks than Rust needs.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Item;

/// A line ends with the item in which it passes this many tokens and blanks.
const WORDS_A_LINE: usize = 4000;

/// The tokens and brackets as text, without the commas that end lists.
pub fn tokens(stream: TokenStream) -> Vec<String> {
    let (mut all, mut is_joined) = (Vec::<String>::new(), false);
    for tree in stream {
        let joins = matches!(&tree, TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint);
        match tree {
            TokenTree::Group(group) => {
                let mut inside = tokens(group.stream());
                // `(one,)` may be a tuple.
                let may_be_tuple = group.delimiter() == Delimiter::Parenthesis
                    && group.stream().into_iter().filter(|tree| tree.to_string() == ",").count()
                        == 1;
                inside.pop_if(|last| last == "," && !may_be_tuple);
                let [open, close] = match group.delimiter() {
                    Delimiter::Brace => ["{", "}"],
                    Delimiter::Bracket => ["[", "]"],
                    Delimiter::Parenthesis | Delimiter::None => ["(", ")"],
                };
                all.extend([open.into()].into_iter().chain(inside).chain([close.into()]));
            }
            _ if is_joined => all.last_mut().expect("a mark").push_str(&tree.to_string()),
            _ => all.push(tree.to_string()),
        }
        is_joined = joins;
    }
    all
}

/// Tokens, blanks and line ends, which make the code when they are put together.
pub fn words(items: &[Item]) -> Vec<String> {
    let (mut words, mut line_start) = (Vec::<String>::new(), 0);
    for item in items {
        for token in tokens(item.to_token_stream()) {
            if words.last().is_some_and(|last| would_merge(last, &token)) {
                words.push(" ".into());
            }
            words.push(token);
        }
        if words.len() - line_start > WORDS_A_LINE {
            line_start = words.len();
            words.push("\n".into());
        }
    }
    words
}

fn would_merge(before: &str, after: &str) -> bool {
    let pair: String = before.chars().last().into_iter().chain(after.chars().next()).collect();
    pair.chars().all(|character| character.is_alphanumeric() || "_'\"".contains(character))
        || ["&&", "<-", "<<", "/*", "::", "..", ".=", "=="].contains(&&*pair)
}

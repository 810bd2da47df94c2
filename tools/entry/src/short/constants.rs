//! Drops what only constants need: the names of plain numbers, and `const` on functions that no constant calls.

use std::collections::{HashMap, HashSet};

use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ImplItemConst, ImplItemFn, Item, ItemConst, ItemFn, Signature};

use super::print::tokens;

/// About the characters of a constant's definition beyond its number, and those of its shortened name.
const DEFINITION: usize = 12;
const NAME: usize = 1;

/// Writes each number in the place of its name, where that is shorter.
pub fn put_in_numbers(items: &mut Vec<Item>) {
    let words = Vec::from_iter(items.iter().flat_map(|item| tokens(item.to_token_stream())));
    let mut numbers = HashMap::new();
    items.retain(|item| {
        let Item::Const(ItemConst { ident, expr, .. }) = item else { return true };
        let (name, number) = (ident.to_string(), expr.to_token_stream().to_string());
        let uses = Vec::from_iter(words.windows(2).filter(|pair| pair[0] == name));
        // A number without a type has no methods.
        let is_plain = number.parse::<u16>().is_ok() && uses.iter().all(|pair| pair[1] != ".");
        let is_shorter = (uses.len() - 1) * (number.len() - NAME.min(number.len())) < DEFINITION;
        if is_plain && is_shorter {
            numbers.insert(name, number);
        }
        !(is_plain && is_shorter)
    });
    for item in items {
        let text = item.to_token_stream().to_string();
        let pieces =
            text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').map(|piece| {
                let name = piece.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
                numbers.get(name).map_or(piece.to_owned(), |number| piece.replace(name, number))
            });
        *item = syn::parse_str(&String::from_iter(pieces)).expect("it was printed");
    }
}

/// Functions are known by their names alone, so some may stay `const` without need.
pub fn drop_needless_const(items: &mut [Item]) {
    let mut called = CalledByConstants::default();
    loop {
        let before = called.0.len();
        items.iter().for_each(|item| called.visit_item(item));
        if called.0.len() == before {
            return items.iter_mut().for_each(|item| called.visit_item_mut(item));
        }
    }
}

/// The words of every constant, and of every `const fn` that one of those words names.
#[derive(Default)]
struct CalledByConstants(HashSet<String>);

impl CalledByConstants {
    fn add(&mut self, value: &Expr) {
        self.0.extend(tokens(value.to_token_stream()));
    }

    fn add_function(&mut self, signature: &Signature, body: &syn::Block) {
        if signature.constness.is_some() && self.0.contains(&signature.ident.to_string()) {
            self.0.extend(tokens(body.to_token_stream()));
        }
    }
}

impl Visit<'_> for CalledByConstants {
    fn visit_item_const(&mut self, constant: &ItemConst) {
        self.add(&constant.expr);
    }

    fn visit_impl_item_const(&mut self, constant: &ImplItemConst) {
        self.add(&constant.expr);
    }

    fn visit_item_fn(&mut self, function: &ItemFn) {
        self.add_function(&function.sig, &function.block);
        visit::visit_item_fn(self, function);
    }

    fn visit_impl_item_fn(&mut self, method: &ImplItemFn) {
        self.add_function(&method.sig, &method.block);
        visit::visit_impl_item_fn(self, method);
    }
}

impl VisitMut for CalledByConstants {
    fn visit_signature_mut(&mut self, signature: &mut Signature) {
        signature.constness.take_if(|_| !self.0.contains(&signature.ident.to_string()));
        visit_mut::visit_signature_mut(self, signature);
    }
}

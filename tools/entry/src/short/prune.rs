//! Drops the items and members that nothing uses. It goes by names alone, and so may keep too much,
//! but never too little.

use std::collections::HashSet;

use quote::{ToTokens, quote};
use syn::{ImplItem, Item, ItemFn, ItemStatic, Signature, TraitItem, Type};

use super::print::tokens;

/// The name that an item defines, or the type that it gives members to.
pub fn subject(item: &Item) -> Option<String> {
    Some(match item {
        Item::Const(item) => item.ident.to_string(),
        Item::Enum(item) => item.ident.to_string(),
        Item::Fn(item) => item.sig.ident.to_string(),
        Item::Static(item) => item.ident.to_string(),
        Item::Struct(item) => item.ident.to_string(),
        Item::Type(item) => item.ident.to_string(),
        Item::Trait(item) => item.ident.to_string(),
        Item::Impl(item) => match &*item.self_ty {
            Type::Path(kind) => kind.path.segments.last()?.ident.to_string(),
            _ => return None,
        },
        Item::Macro(item) if item.mac.path.is_ident("global_asm") => return None,
        Item::Macro(item) => {
            item.ident.as_ref().map_or(item.mac.tokens.to_string(), ToString::to_string)
        }
        _ => return None,
    })
}

/// The ways in which the kept code mentions names: `name`, `name(`, `.name(` and `::name`.
#[derive(Default)]
struct Mentions(HashSet<String>);

impl Mentions {
    fn add(&mut self, item: &Item) {
        for window in tokens(quote!(; #item)).windows(3) {
            let [before, name, after] = [0, 1, 2].map(|place| &*window[place]);
            let is_called = after == "(" || after == "::";
            let form = match before {
                "fn" => continue,
                "::" => format!("::{name}"),
                "." if is_called => format!(".{name}("),
                "sym" => format!("{name}("),
                _ if is_called => format!("{name}("),
                // A function may be a call's one argument, as in `map(name)`.
                "(" if after == ")" => format!("{name}("),
                _ => String::new(),
            };
            self.0.extend([form, name.to_owned()]);
        }
    }

    fn has_method(&self, Signature { ident, .. }: &Signature, takes_self: bool) -> bool {
        self.0.contains(&format!("::{ident}"))
            || takes_self && self.0.contains(&format!(".{ident}("))
    }

    /// What is used of an item. `traits` are the hand-in's own: those of `core` need all their members.
    fn used_part(&self, item: &Item, traits: &HashSet<String>) -> Option<Item> {
        let Some(name) = subject(item) else { return Some(item.clone()) };
        let is_used = |method: &Signature| self.has_method(method, method.receiver().is_some());
        let has_constant = |name| self.0.contains(&format!("::{name}"));
        let mut item = item.clone();
        match &mut item {
            // Those with an attribute are the panic handler and the allocator.
            Item::Fn(ItemFn { attrs, .. }) | Item::Static(ItemStatic { attrs, .. })
                if !attrs.is_empty() =>
            {
                return Some(item);
            }
            Item::Fn(_) => return self.0.contains(&format!("{name}(")).then_some(item),
            Item::Trait(declared) => declared.items.retain(|member| match member {
                TraitItem::Fn(method) => is_used(&method.sig),
                TraitItem::Const(constant) => has_constant(constant.ident.clone()),
                _ => true,
            }),
            Item::Impl(block) => {
                match block.trait_.as_ref().map(|(_, path, _)| path.to_token_stream().to_string()) {
                    Some(name) if !traits.contains(&name) => {}
                    Some(name) if !self.0.contains(&name) => return None,
                    _ => {
                        block.items.retain(|member| match member {
                            ImplItem::Fn(method) => is_used(&method.sig),
                            ImplItem::Const(constant) => has_constant(constant.ident.clone()),
                            _ => true,
                        });
                        block.items.first()?;
                    }
                }
            }
            _ => {}
        }
        self.0.contains(&name).then_some(item)
    }
}

pub fn prune(items: &mut Vec<Item>) {
    let traits =
        items.iter().filter(|item| matches!(item, Item::Trait(_))).filter_map(subject).collect();
    let mut mentions = Mentions::default();
    loop {
        let known = mentions.0.len();
        let used: Vec<_> =
            items.iter().filter_map(|item| mentions.used_part(item, &traits)).collect();
        used.iter().for_each(|item| mentions.add(item));
        if mentions.0.len() == known {
            return *items = used;
        }
    }
}

//! Shortens names until the code fits: variables and fields first, then functions and constants, and
//! types last.
//!
//! A name is replaced everywhere at once. Two names may get the same letter unless they meet in a
//! *scope*: one function, one struct's fields, one type's members, or the file's own items.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Block, ConstParam, Field, ImplItem, Item, Macro, PatIdent};

use super::print::tokens;
use super::prune::subject;

/// Names of ours that the hand-in also needs for something in `core`.
const SHARED_WITH_CORE: &str = "min max take chunks alloc dealloc panic";
/// Names from `core` that are worth importing under a shorter one.
const IMPORTED: &str = "bool Layout Result usize isize u16 u32 u64 i32 __m256i Vec String Option Some _mm256_shuffle_epi8 \
    _mm256_permute4x64_epi64 _mm256_permute2x128_si256 _mm256_bslli_epi128 _mm256_bsrli_epi128 \
    _mm256_slli_epi64 _mm_cvtsi32_si128";
/// Keywords, methods that every type may have, and the type parameters.
const RESERVED: &str = "as do fn if in eq ne lt le gt ge L N P S T W";

/// In the order in which they are shortened.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Variable,
    Function,
    Type,
}

#[derive(Default)]
pub struct Names {
    kinds: BTreeMap<String, Kind>,
    /// The scopes that are a type's members, by its name; and the file's items, by the empty name.
    members: HashMap<String, HashSet<String>>,
    other_scopes: Vec<HashSet<String>>,
}

impl Names {
    pub fn defined_in(items: &[Item]) -> Self {
        let mut names = Self::default();
        IMPORTED.split(' ').for_each(|name| names.define_member("", &name, Kind::Type));
        items.iter().for_each(|item| names.visit_item(item));
        names.kinds.retain(|name, _| {
            name.len() > 1 && name != "None" && !is_among(SHARED_WITH_CORE, name)
        });
        names
    }

    pub fn shorten(&self, words: &mut Vec<String>, room: usize) {
        let mut renamings = self.renamings(words);
        renamings.sort_by_key(|(name, short, places)| {
            (self.kinds[*name], Reverse(places.len() * (name.len() - short.len())))
        });
        words.extend(["use{", "};"].map(String::from));
        for (name, short, places) in renamings {
            if super::length(&words.concat()) <= room {
                return;
            }
            places.into_iter().for_each(|place| words[place].clone_from(&short));
            if is_among(IMPORTED, name) {
                words.insert(words.len() - 1, format!("{name} as {short},"));
            }
        }
    }

    /// Each name with its short form and its places. The commonest names choose first.
    fn renamings(&self, words: &[String]) -> Vec<(&str, String, Vec<usize>)> {
        let mut places = BTreeMap::<&str, Vec<usize>>::new();
        for (place, word) in words.iter().enumerate() {
            let Some((name, &kind)) = self.kinds.get_key_value(word) else { continue };
            let [owner, before] = [2, 1].map(|back| &*words[place.saturating_sub(back)]);
            let is_method =
                before == "::" || before == "." && ["(", "::"].contains(&&*words[place + 1]);
            let is_cores = before == "::" && ["Vec", "String", "vec", "string"].contains(&owner);
            // A variable may have the name of a method from `core`.
            if !(is_cores || is_method && kind == Kind::Variable) {
                places.entry(name).or_default().push(place);
            }
        }
        let mut order: Vec<_> = places.into_iter().collect();
        order.sort_by_key(|(_, places)| Reverse(places.len()));

        let mut scopes: Vec<_> = self.members.values().chain(&self.other_scopes).cloned().collect();
        let choose = |(name, places): (&'_ str, Vec<usize>)| {
            let mut own: Vec<_> = scopes.iter_mut().filter(|scope| scope.contains(name)).collect();
            let is_free = |short: &String| {
                !is_among(RESERVED, short)
                    && own.iter().all(|scope| short == name || !scope.contains(short))
            };
            let short = abbreviations(name, self.kinds[name]).find(is_free).expect("a free name");
            own.iter_mut().for_each(|scope| _ = scope.insert(short.clone()));
            (self.kinds.get_key_value(name).expect("a defined name").0.as_str(), short, places)
        };
        order.into_iter().map(choose).collect()
    }

    fn define(&mut self, name: &impl ToString, kind: Kind) {
        let known = self.kinds.entry(name.to_string()).or_insert(kind);
        *known = kind.max(*known);
    }

    fn define_member(&mut self, owner: &str, name: &impl ToString, kind: Kind) {
        self.members.entry(owner.into()).or_default().insert(name.to_string());
        self.define(name, kind);
    }

    /// Makes a scope of the words of some code, but for those that name a member of something.
    fn add_scope(&mut self, code: &impl ToTokens) {
        let words = tokens(code.to_token_stream());
        let own = words.windows(2).filter(|pair| pair[0] != "." && pair[0] != "::");
        self.other_scopes.push(own.map(|pair| pair[1].clone()).collect());
        words
            .windows(2)
            .filter(|pair| pair[0] == "$" && pair[1] != "(")
            .for_each(|pair| self.define(&pair[1], Kind::Variable));
    }
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// One letter and then two, the name's own first. Types and constants get capitals, so that no
/// pattern takes a variable for one.
fn abbreviations(name: &str, kind: Kind) -> impl Iterator<Item = String> {
    let is_capital = kind == Kind::Type || name.starts_with(char::is_uppercase);
    let letters = || name.chars().filter(char::is_ascii_alphabetic).chain('a'..='z');
    let pairs = letters()
        .flat_map(move |first| letters().skip(1).map(move |second| format!("{first}{second}")));
    let all = letters().map(String::from).chain(pairs);
    all.map(move |short| if is_capital { short.to_uppercase() } else { short })
}

impl Visit<'_> for Names {
    fn visit_item(&mut self, item: &Item) {
        let name = subject(item).unwrap_or_default();
        match item {
            Item::Impl(block) => {
                for member in &block.items {
                    self.add_scope(member);
                    match member {
                        ImplItem::Fn(method) => {
                            self.define_member(&name, &method.sig.ident, Kind::Function)
                        }
                        ImplItem::Const(constant) => {
                            self.define_member(&name, &constant.ident, Kind::Function)
                        }
                        // `lanewise!(method => intrinsic, ...)`
                        ImplItem::Macro(methods) => (tokens(methods.mac.tokens.clone())
                            .iter()
                            .step_by(4))
                        .for_each(|method| self.define_member(&name, method, Kind::Function)),
                        _ => {}
                    }
                }
            }
            Item::Enum(choice) => {
                choice
                    .variants
                    .iter()
                    .for_each(|variant| self.define_member(&name, &variant.ident, Kind::Type));
                self.define_member("", &name, Kind::Type);
            }
            Item::Struct(_) | Item::Trait(_) | Item::Type(_) => {
                self.define_member("", &name, Kind::Type)
            }
            Item::Const(_) | Item::Static(_) | Item::Fn(_) => {
                self.define_member("", &name, Kind::Function)
            }
            Item::Macro(item) if item.ident.is_some() => {
                self.define_member("", &name, Kind::Function)
            }
            _ => {}
        }
        if !matches!(item, Item::Impl(_)) {
            self.add_scope(item);
        }
        visit::visit_item(self, item);
    }

    fn visit_macro(&mut self, call: &Macro) {
        call.parse_body_with(Block::parse_within)
            .iter()
            .flatten()
            .for_each(|statement| self.visit_stmt(statement));
    }

    fn visit_const_param(&mut self, parameter: &ConstParam) {
        self.define_member("", &parameter.ident, Kind::Function);
    }

    fn visit_pat_ident(&mut self, pattern: &PatIdent) {
        self.define(&pattern.ident, Kind::Variable);
    }

    fn visit_field(&mut self, field: &Field) {
        field.ident.iter().for_each(|name| self.define(name, Kind::Variable));
    }
}

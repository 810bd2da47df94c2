//! Writes the same code in fewer characters.

use std::collections::BTreeMap;

use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{
    Block, Expr, ExprMethodCall, Ident, Item, LitInt, Local, LocalInit, Macro, Pat, Stmt,
    parse_quote,
};

use super::print::tokens;

/// Long methods that are called often, and the macros that take their places, whose names can be shortened.
const WITHOUT_ARGUMENT: [(&str, &str); 1] = [("trailing_zeros", "lowest_one")];
const WITH_AN_ARGUMENT: [(&str, &str); 2] = [("saturating_sub", "less"), ("contains", "has")];

pub fn respell(items: &mut Vec<Item>) {
    items.iter_mut().for_each(|item| Respeller.visit_item_mut(item));
    let without = WITHOUT_ARGUMENT.map(|(method, name)| {
        format!("macro_rules! {name} {{ ($bits:expr) => {{ $bits.{method}() }} }}")
    });
    let with = WITH_AN_ARGUMENT.map(|(method, name)| {
        format!(
            "macro_rules! {name} {{ ($from:expr, $taken:expr) => {{ $from.{method}($taken) }} }}"
        )
    });
    items.splice(
        ..0,
        without.iter().chain(&with).map(|text| syn::parse_str(text).expect("a macro")),
    );
}

fn macro_for(call: &ExprMethodCall) -> Option<Ident> {
    let (_, name) = WITHOUT_ARGUMENT
        .iter()
        .chain(&WITH_AN_ARGUMENT)
        .find(|(method, _)| call.method == method)?;
    Some(format_ident!("{name}"))
}

/// Gives all the types that derive the same traits to one macro.
pub fn share_derives(items: Vec<Item>) -> Vec<Item> {
    let (mut others, mut groups) = (Vec::new(), BTreeMap::<String, Vec<Item>>::new());
    for mut item in items {
        match &mut item {
            Item::Struct(syn::ItemStruct { attrs, .. })
            | Item::Enum(syn::ItemEnum { attrs, .. })
                if attrs.len() == 1 =>
            {
                groups.entry(attrs.remove(0).to_token_stream().to_string()).or_default().push(item)
            }
            _ => others.push(item),
        }
    }
    for (attribute, types) in groups {
        let attribute: proc_macro2::TokenStream = attribute.parse().expect("it was printed");
        if types.len() > 3 {
            others.push(parse_quote!(
                macro_rules! D { ($($i:item)*) => { $(#attribute $i)* } }
            ));
            others.push(parse_quote!(D! { #(#types)* }));
        } else {
            others.extend(types.iter().map(|item| -> Item { parse_quote!(#attribute #item) }));
        }
    }
    others
}

/// Two `let`s as one of a tuple, if the second does not mention the first one's names.
fn joined(first: &Stmt, next: &Stmt) -> Option<Stmt> {
    let parts = |statement: &Stmt| {
        let Stmt::Local(Local { pat, init: Some(LocalInit { expr, diverge: None, .. }), .. }) =
            statement
        else {
            return None;
        };
        match (pat, &**expr) {
            (Pat::Type(_) | Pat::Struct(_), _) => None,
            (Pat::Tuple(names), Expr::Tuple(values)) => {
                Some([names.elems.to_token_stream(), values.elems.to_token_stream()])
            }
            (names, value) => Some([names.to_token_stream(), value.to_token_stream()]),
        }
    };
    let ([names, values], [more_names, more_values]) = (parts(first)?, parts(next)?);
    let (known, later) = (tokens(names.clone()), tokens(next.to_token_stream()));
    let is_mentioned = |word: &String| {
        word.starts_with(char::is_alphabetic) && word != "mut" && later.contains(word)
    };
    let ends_in_a_comma = [&names, &values].iter().any(|list| list.to_string().ends_with(','));
    (!known.iter().any(is_mentioned) && !ends_in_a_comma)
        .then(|| parse_quote!(let (#names, #more_names) = (#values, #more_values);))
}

struct Respeller;

impl VisitMut for Respeller {
    fn visit_lit_int_mut(&mut self, number: &mut LitInt) {
        let decimal = format!("{}{}", number.base10_digits(), number.suffix());
        *number = LitInt::new(&decimal, number.span());
    }

    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        visit_mut::visit_expr_mut(self, expression);
        match &*expression {
            Expr::MethodCall(call) => {
                let Some(name) = macro_for(call) else { return };
                let receiver = if let Expr::Paren(inner) = &*call.receiver {
                    &inner.expr
                } else {
                    &call.receiver
                };
                let arguments = call.args.iter();
                *expression = parse_quote!(#name!(#receiver #(, #arguments)*));
            }
            // A setting has been put in as 1.
            Expr::If(choice) if choice.cond.to_token_stream().to_string() == "1 != 0" => {
                let block = &choice.then_branch;
                *expression = parse_quote!(#block);
            }
            // A conversion that loses nothing is a cast.
            Expr::Call(call) => {
                let function = call.func.to_token_stream().to_string();
                let number =
                    function.strip_suffix(" :: from").filter(|name| name.starts_with(['u', 'i']));
                if let Some(number) = number {
                    let (value, number): (_, syn::Type) =
                        (call.args[0].clone(), syn::parse_str(number).expect("a type"));
                    let mut cast: syn::ExprCast = parse_quote!(value as #number);
                    *cast.expr = value;
                    *expression = cast.into();
                }
            }
            _ => {}
        }
    }

    /// A last statement that has no value needs no semicolon.
    fn visit_block_mut(&mut self, block: &mut Block) {
        visit_mut::visit_block_mut(self, block);
        block.stmts.dedup_by(|next, first| joined(first, next).map(|both| *first = both).is_some());
        if let Some(Stmt::Expr(last, semicolon)) = block.stmts.last_mut()
            && matches!(last, Expr::Assign(_) | Expr::Binary(_) | Expr::Break(_) | Expr::Return(_))
        {
            *semicolon = None;
        }
    }

    /// The arguments of the kernel's macros are statements, or a closure.
    fn visit_macro_mut(&mut self, call: &mut Macro) {
        if let Ok(mut statements) = call.parse_body_with(Block::parse_within) {
            statements.iter_mut().for_each(|statement| self.visit_stmt_mut(statement));
            call.tokens = quote!(#(#statements)*);
        }
    }
}

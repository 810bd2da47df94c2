//! Makes the planner one for these settings, one back end and one thread, and drops what only a
//! reader or a debug build needs.

use gridlock::config::{Values, find};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::*;

use super::print::tokens;

/// Values that need not be passed around: the settings are put in as numbers, there is one back end
/// and one thread, nothing is traced, and no term says its key.
const ERASED_VALUES: [&str; 5] = ["settings", "backend", "workers", "is_fallback", "setting"];
/// Type parameters that have one value, and the back end that the hand-in lacks.
const ERASED_TYPES: [&str; 3] = ["L", "H", "Portable"];
const ABSENT_TYPES: [&str; 1] = ["Board"];
const KEPT_ATTRIBUTES: [&str; 5] =
    ["derive", "repr", "default", "global_allocator", "panic_handler"];
const KEPT_DERIVES: [&str; 4] = ["Clone", "Copy", "Default", "PartialEq"];

pub fn specialise(items: &mut Vec<Item>, settings: &Values) {
    dissolve_lanes(items);
    for item in items {
        Specialiser(settings).visit_item_mut(item);
        // A type's name can be shortened, and `Self` cannot.
        if let Item::Impl(block) = item
            && let Ok(name) = parse2::<Ident>(block.self_ty.to_token_stream())
        {
            *item =
                parse_str(&text(item).replace("Self", &name.to_string())).expect("it was printed");
        }
    }
}

/// Makes the trait `Lanes` the methods of its one back end, whose name becomes `L`. Work that
/// ran `WithLanes` is left with a plain method.
fn dissolve_lanes(items: &mut Vec<Item>) {
    let mut provided = Vec::<ImplItem>::new();
    items.retain(|item| match item {
        Item::Trait(lanes) if lanes.ident == "Lanes" => {
            let has_body = |member: &&TraitItem| matches!(member, TraitItem::Fn(method) if method.default.is_some());
            provided.extend(lanes.items.iter().filter(has_body).map(|method| parse_quote!(#method)));
            false
        }
        _ => true,
    });
    for item in items {
        let Item::Impl(block) = item else { continue };
        if block.trait_.take_if(|(_, path, _)| path.is_ident("Lanes")).is_some() {
            block.items.retain(|member| !matches!(member, ImplItem::Type(_)));
            block.items.append(&mut provided);
        } else if block.trait_.take_if(|(_, path, _)| path.is_ident("WithLanes")).is_some() {
            block.items.retain(|member| matches!(member, ImplItem::Fn(_)));
        }
    }
}

struct Specialiser<'a>(&'a Values);

impl Specialiser<'_> {
    /// The number that `settings.NAME` or `settings.NAME as TYPE` stands for.
    fn setting(&self, expression: &Expr) -> Option<Expr> {
        match expression {
            Expr::Cast(cast) => self.setting(&cast.expr),
            Expr::Field(field) if text(&field.base) == "settings" => {
                let place = find(&text(&field.member)).ok()?;
                parse_str(&self.0[place].to_string()).ok()
            }
            _ => None,
        }
    }
}

fn text(node: &impl ToTokens) -> String {
    node.to_token_stream().to_string()
}

/// Whether a node starts with `#[cfg(not(short))]`, or is an assertion for debug builds.
fn is_left_out(node: &impl ToTokens) -> bool {
    let text = text(node).replace(' ', "");
    text.starts_with("#[cfg(not(short))]") || text.starts_with("debug_assert")
}

/// Whether an argument, a pattern or a field is an erased value, or borrows one from a field.
fn is_erased(node: &impl ToTokens) -> bool {
    let text = text(node).replace(' ', "");
    let name = text.trim_end_matches(".borrow()").rsplit('.').next();
    name.is_some_and(|name| ERASED_VALUES.contains(&name))
}

fn retain<T, P: Default>(list: &mut Punctuated<T, P>, keeps: impl Fn(&T) -> bool) {
    *list = std::mem::take(list).into_iter().filter(keeps).collect();
}

fn erase_types(arguments: &mut AngleBracketedGenericArguments) -> bool {
    retain(&mut arguments.args, |argument| !ERASED_TYPES.contains(&&*text(argument)));
    arguments.args.is_empty()
}

impl VisitMut for Specialiser<'_> {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        attributes.retain(|attribute| KEPT_ATTRIBUTES.contains(&&*text(attribute.path())));
        for derive in attributes.iter_mut().filter(|attribute| attribute.path().is_ident("derive"))
        {
            let all = derive.parse_args_with(Punctuated::<Ident, Token![,]>::parse_terminated);
            let mut kept = Vec::from_iter(
                all.into_iter().flatten().filter(|name| KEPT_DERIVES.contains(&&*text(name))),
            );
            // Types that derive the same can share one macro, and these can derive all four.
            if kept.len() == 3 {
                kept = KEPT_DERIVES.iter().map(|name| quote::format_ident!("{name}")).collect();
            }
            *derive = parse_quote!(#[derive(#(#kept),*)]);
        }
    }

    fn visit_visibility_mut(&mut self, visibility: &mut Visibility) {
        *visibility = Visibility::Inherited;
    }

    fn visit_ident_mut(&mut self, name: &mut Ident) {
        if name == "Avx2" {
            *name = parse_quote!(L);
        }
    }

    fn visit_generics_mut(&mut self, generics: &mut Generics) {
        retain(
            &mut generics.params,
            |parameter| !matches!(parameter, GenericParam::Type(kind) if ERASED_TYPES.contains(&&*text(&kind.ident))),
        );
        visit_mut::visit_generics_mut(self, generics);
    }

    fn visit_path_arguments_mut(&mut self, arguments: &mut PathArguments) {
        if let PathArguments::AngleBracketed(types) = arguments
            && erase_types(types)
        {
            *arguments = PathArguments::None;
        }
        visit_mut::visit_path_arguments_mut(self, arguments);
    }

    fn visit_signature_mut(&mut self, signature: &mut Signature) {
        retain(
            &mut signature.inputs,
            |input| !matches!(input, FnArg::Typed(typed) if is_erased(&typed.pat)),
        );
        visit_mut::visit_signature_mut(self, signature);
    }

    /// A variable can be shortened, and `self` cannot. That pays once it is used four times.
    fn visit_impl_item_fn_mut(&mut self, method: &mut ImplItemFn) {
        visit_mut::visit_impl_item_fn_mut(self, method);
        let body = text(&method.block);
        if body.matches("self").count() >= 4 && !text(&method.sig).contains("(mut self") {
            let body = body[1..].replace("self", "this");
            method.block =
                parse_str(&format!("{{ let this = self; {body}")).expect("it was printed");
        }
    }

    /// Members that mention a type which the hand-in lacks are of no use to it.
    fn visit_item_impl_mut(&mut self, block: &mut ItemImpl) {
        block.items.retain(|member| {
            !tokens(member.to_token_stream()).iter().any(|word| ABSENT_TYPES.contains(&&**word))
        });
        visit_mut::visit_item_impl_mut(self, block);
    }

    fn visit_fields_named_mut(&mut self, fields: &mut FieldsNamed) {
        retain(&mut fields.named, |field| !is_left_out(field) && !is_erased(&field.ident));
        visit_mut::visit_fields_named_mut(self, fields);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        block.stmts.retain(|statement| {
            !is_left_out(statement)
                && !matches!(statement, Stmt::Local(local) if is_erased(&local.pat))
        });
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        if let Some(number) = self.setting(expression) {
            *expression = number;
        }
        // `self.backend.run(work)` becomes `work.run()`.
        if let Expr::MethodCall(call) = expression
            && is_erased(&call.receiver)
            && call.method == "run"
        {
            let work = &call.args;
            *expression = parse_quote!(#work.run());
        }
        match expression {
            Expr::Match(choice) => choice.arms.retain(|arm| !is_left_out(arm)),
            Expr::Struct(literal) if literal.rest.is_none() => {
                retain(&mut literal.fields, |field| !is_erased(&field.member))
            }
            Expr::Call(call) => retain(&mut call.args, |argument| !is_erased(argument)),
            Expr::MethodCall(call) => {
                retain(&mut call.args, |argument| !is_erased(argument));
                call.turbofish.take_if(erase_types);
                if call.method == "expect" {
                    (call.method, call.args) = (parse_quote!(unwrap), Punctuated::new());
                }
            }
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expression);
    }

    /// The arguments of most macros are expressions.
    fn visit_macro_mut(&mut self, call: &mut Macro) {
        if let Ok(mut arguments) =
            call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
        {
            arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            call.tokens = arguments.into_token_stream();
        }
        // The bodies of the kernel's own macros have this one attribute.
        let body = call.tokens.to_string().replace("# [inline (always)]", "");
        call.tokens = body.parse().expect("the tokens were printed");
    }
}

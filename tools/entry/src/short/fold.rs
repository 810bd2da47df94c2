//! Puts the value of a variable in the place of its name, if only the next statement uses it, once.

use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{Arm, Block, Expr, FieldValue, Ident, Item, Local, Pat, PatIdent, Stmt};

use super::print::tokens;

pub fn fold(items: &mut [Item]) {
    items.iter_mut().for_each(|item| Folder.visit_item_mut(item));
}

struct Folder;

impl VisitMut for Folder {
    fn visit_block_mut(&mut self, block: &mut Block) {
        visit_mut::visit_block_mut(self, block);
        for place in (1..block.stmts.len()).rev() {
            let ([.., before], rest) = block.stmts.split_at_mut(place) else { continue };
            let Stmt::Local(Local {
                pat: Pat::Ident(PatIdent { ident, .. }),
                init: Some(init),
                ..
            }) = before
            else {
                continue;
            };
            let words = tokens(quote!(; #(#rest)*));
            let uses = words.windows(2).filter(|pair| pair[0] != "." && *ident == pair[1]).count();
            // A closure needs its name for its types, `*copy` ends a borrow, and a struct may be borrowed for longer.
            if uses == 1
                && !matches!(*init.expr, Expr::Closure(_) | Expr::Unary(_) | Expr::Struct(_))
            {
                let mut filler = Filler { name: ident, value: Some(&init.expr) };
                filler.visit_stmt_mut(&mut rest[0]);
                if filler.value.is_none() {
                    block.stmts.remove(place - 1);
                }
            }
        }
    }
}

/// Gives its value away where it finds the name. It stays out of what may run twice, or not at all.
struct Filler<'a> {
    name: &'a Ident,
    value: Option<&'a Expr>,
}

impl VisitMut for Filler<'_> {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        match expression {
            Expr::Path(path) if path.path.is_ident(self.name) => {
                *expression = self.value.take().expect("it is used once").clone();
            }
            Expr::Closure(_) | Expr::While(_) => {}
            Expr::Assign(assignment) => self.visit_expr_mut(&mut assignment.right),
            _ => visit_mut::visit_expr_mut(self, expression),
        }
    }

    fn visit_field_value_mut(&mut self, field: &mut FieldValue) {
        if field.colon_token.is_some() {
            self.visit_expr_mut(&mut field.expr);
        }
    }

    fn visit_block_mut(&mut self, _: &mut Block) {}

    fn visit_arm_mut(&mut self, _: &mut Arm) {}
}

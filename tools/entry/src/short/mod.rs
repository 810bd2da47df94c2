//! The short hand-in: the kernel's planner of a tile, cut down by a program until it fits a post.
//!
//! Its files are flattened into one list of items, after the hand-in's own. Then `specialise` puts in
//! the settings and the one back end, `prune` drops what nothing uses, `constants` and `fold` remove names that
//! are seldom used, `respell` writes the same things more briefly, and `rename` shortens names until
//! what `print` gives is within the limit.

mod constants;
mod fold;
mod print;
mod prune;
mod rename;
mod respell;
mod specialise;

use std::collections::HashSet;

use anyhow::Result;
use gridlock_kernel::board::tile::TILE;
use gridlock_kernel::effort::Level;
use gridlock_kernel::settings::Settings;
use syn::{Item, parse_quote};

use crate::{Tuning, source};

pub const BUILD: &str = "rustc --edition=2021 -Copt-level=3 -Cpanic=abort -Clto -Ccodegen-units=1 \
    -Crelocation-model=static -Ctarget-feature=+avx2,+bmi1,+bmi2,+popcnt -Clink-arg=-nostdlib \
    -Clink-arg=-static -Clink-arg=-Wl,-N entry.rs -o entry";

/// The hand-in's own files.
const OWN: [&str; 3] =
    ["tools/entry/parts/short.rs", "tools/entry/parts/read.rs", "src/bin/judge/system/short.rs"];

const KERNEL: &str = "beam peel/tile/space peel/tile/expand peel/tile/anchors peel/tile/scan \
    peel/tile/score peel/tile/evaluate peel/tile/queue peel/tile/position peel/fallback step moves \
    symmetry board/mod board/tile lanes/mod lanes/avx2";

/// The beam's width for boards of this size. One group cannot be much wider and stay quick.
pub fn width(tuning: &Tuning, size: usize) -> usize {
    Level::for_score(tuning.overhead, size, &Settings::from_values(tuning.values))
        .tile_width
        .min(1000)
}

/// The code, whose names are shortened until its `length` is at most `room`, or until none is left.
pub fn entry(tuning: &Tuning, room: usize) -> Result<String> {
    let mut items = planner(tuning)?;
    constants::put_in_numbers(&mut items);
    constants::drop_needless_const(&mut items);
    fold::fold(&mut items);
    respell::respell(&mut items);
    let head = format!("// {BUILD}\n#![no_std]#![no_main]#![allow(warnings)]\n");
    let names = rename::Names::defined_in(&items);
    let mut words = print::words(&respell::share_derives(items));
    names.shorten(&mut words, room - length(&head) - 2);
    Ok(format!("{head}{}\n", words.concat().trim_end()))
}

/// As a site counts it that takes a line end for two characters.
pub fn length(text: &str) -> usize {
    text.chars().count() + text.matches('\n').count()
}

/// What the hand-in uses of its own files and of the kernel's, where its own replace none.
fn planner(tuning: &Tuning) -> Result<Vec<Item>> {
    let widths = (1..=TILE).map(|size| syn::Index::from(width(tuning, size)));
    let mut items = syn::parse_file(&own_code()?)?.items;
    items.push(parse_quote!(const WIDTHS: [usize; TILE] = [#(#widths),*];));
    let own: HashSet<_> = items.iter().filter_map(prune::subject).collect();
    for file in KERNEL.split(' ') {
        let is_kept = |item: &Item| prune::subject(item).is_some_and(|name| !own.contains(&name));
        items.extend(
            syn::parse_file(&source(format!("crates/kernel/src/{file}.rs"))?)?
                .items
                .into_iter()
                .filter(is_kept),
        );
    }
    specialise::specialise(&mut items, &tuning.values);
    prune::prune(&mut items);
    // A macro must be defined before it is used.
    items.sort_by_key(|item| !matches!(item, Item::Macro(item) if item.ident.is_some()));
    Ok(items)
}

/// The hand-in's own files as one. The first has the imports of all.
fn own_code() -> Result<String> {
    let mut code = source(OWN[0])?;
    for path in &OWN[1..] {
        let text = source(path)?;
        let lines = text.split_inclusive('\n');
        code.extend(lines.filter(|line| !line.starts_with("//!") && !line.starts_with("use ")));
    }
    Ok(code)
}

/// The hand-in's own code as it is written, with the kernel's items that it needs, for Clippy.
#[cfg(test)]
pub fn for_linting(tuning: &Tuning) -> Result<String> {
    let code = own_code()?;
    let own: HashSet<_> = syn::parse_file(&code)?.items.iter().filter_map(prune::subject).collect();
    let mut kernels = planner(tuning)?;
    kernels.retain(|item| prune::subject(item).is_some_and(|name| !own.contains(&name)));
    let kernels = quote::quote!(#(#[allow(warnings, clippy::all, clippy::restriction)] #kernels)*);
    Ok(format!("#![no_std] #![no_main] #![allow(unused_attributes)]\n{code}\n{kernels}"))
}

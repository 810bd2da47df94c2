//! The short entry: the kernel's planner of a tile, cut down by a program until it fits a post.
//!
//! Its files are flattened into one list of items, after the entry's own. Then `specialise` puts in
//! the settings and the one back end, `prune` drops what nothing uses, `fold` removes variables that
//! are used once, and `rename` shortens names until what `print` gives is within the limit.

mod fold;
mod print;
mod prune;
mod rename;
mod specialise;

use std::collections::HashSet;

use anyhow::{Result, ensure};
use gridlock_kernel::board::tile::TILE;
use gridlock_kernel::effort::Level;
use gridlock_kernel::settings::Settings;
use syn::{Item, parse_quote};

use crate::{Recipe, post, source};

pub const BUILD: &str = "rustc --edition=2021 -Copt-level=3 -Cpanic=abort -Clto -Ccodegen-units=1 \
    -Crelocation-model=static -Ctarget-feature=+avx2,+bmi1,+bmi2,+popcnt -Clink-arg=-nostdlib \
    -Clink-arg=-static -Clink-arg=-Wl,-N entry.rs -o entry";

/// What the post's text leaves for the code.
const ROOM: usize = post::LONGEST - 1750;

/// The entry's own files.
const OWN: [&str; 3] =
    ["tools/entry/parts/short.rs", "tools/entry/parts/read.rs", "src/bin/judge/system/short.rs"];

const KERNEL: &str = "beam peel/tile/space peel/tile/expand peel/tile/anchors peel/tile/scan \
    peel/tile/score peel/tile/evaluate peel/tile/queue peel/tile/position peel/fallback step moves \
    symmetry board/mod board/tile lanes/mod lanes/avx2";

/// The beam's width for boards of this size. One group cannot be much wider and stay quick.
pub fn width(recipe: &Recipe, size: usize) -> usize {
    Level::for_score(recipe.overhead, size, &Settings::from_values(recipe.values)).tile_width.min(1000)
}

pub fn entry(recipe: &Recipe) -> Result<String> {
    let widths = (1..=TILE).map(|size| syn::Index::from(width(recipe, size)));
    let mut items = flatten(parse_quote!(const WIDTHS: [usize; TILE] = [#(#widths),*];))?;
    specialise::specialise(&mut items, &recipe.values);
    prune::prune(&mut items);
    fold::fold(&mut items);
    // A macro must be defined before it is used.
    items.sort_by_key(|item| !matches!(item, Item::Macro(item) if item.ident.is_some()));

    let head = format!("// {BUILD}\n#![no_std]#![no_main]#![allow(warnings)]\n");
    let mut words = print::words(&items);
    rename::Names::defined_in(&items).shorten(&mut words, ROOM - head.len() - 1);
    let code = format!("{head}{}\n", words.concat().trim_end());
    ensure!(
        code.len() <= ROOM,
        "the entry has {} characters, and a post has room for {ROOM}",
        code.len()
    );
    Ok(code)
}

/// The items of all files, without the kernel's that the entry replaces.
fn flatten(widths: Item) -> Result<Vec<Item>> {
    let items_of = |path: &str| anyhow::Ok(syn::parse_file(&source(path)?)?.items);
    let mut items = vec![widths];
    for path in OWN {
        // The reader is also a module of the long entry, where it needs imports of its own.
        let is_kept = |item: &Item| !(path.ends_with("read.rs") && matches!(item, Item::Use(_)));
        items.extend(items_of(path)?.into_iter().filter(is_kept));
    }
    let own: HashSet<_> = items.iter().filter_map(prune::subject).collect();
    for file in KERNEL.split(' ') {
        let is_kept = |item: &Item| prune::subject(item).is_some_and(|name| !own.contains(&name));
        items
            .extend(items_of(&format!("crates/kernel/src/{file}.rs"))?.into_iter().filter(is_kept));
    }
    Ok(items)
}

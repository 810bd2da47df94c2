//! Runs a closure as a function of its own, in a section that the timed program's layout places.
//! The closure is marked `#[inline(always)]`.
//!
//! The safety contract of each `link_section`: the section holds only code, as its name tells the linker.
#![allow(unsafe_code)]

macro_rules! sections {
    ($($(#[$about:meta])* $name:ident: $section:literal;)*) => {$(
        $(#[$about])*
        #[cfg_attr(target_os = "linux", unsafe(link_section = $section))]
        #[inline(never)]
        pub fn $name<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
    )*};
}

sections! {
    /// What the scored case runs.
    hot: ".text.hot";
    /// What a larger board adds.
    warm: ".text.warm";
    /// The portable back end, which is large and seldom runs.
    last: ".text.last";
}

//! The edge peel: shrink the box of wrong cells from its edges. `large` peels a box down to 16×16,
//! and `tile` opens that. `docs/planner.md` has the glossary.

mod fallback;
pub mod large;
pub mod tile;

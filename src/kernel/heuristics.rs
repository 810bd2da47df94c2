//! Every weight and switch of the planner, in one table.
//!
//! The table drives the flags, the config files, the tuner and the timed program's build.

/// One row of the table.
#[derive(Debug)]
pub struct Setting {
    pub name: &'static str,
    pub default: i32,
    pub min: i32,
    pub max: i32,
    pub help: &'static str,
}

macro_rules! heuristics {
    ($($name:ident = $default:literal in $min:literal ..= $max:literal, $help:literal;)*) => {
        /// A value for every setting. The planner counts on each being within its range.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Heuristics {
            $(#[doc = $help] pub $name: i32,)*
        }

        pub const SETTINGS: [Setting; [$($default),*].len()] = [$(Setting {
            name: stringify!($name), default: $default, min: $min, max: $max, help: $help,
        }),*];

        impl Heuristics {
            pub const DEFAULT: Self = Self { $($name: $default),* };

            /// The values, in the order of [`SETTINGS`].
            pub const fn values(&self) -> [i32; SETTINGS.len()] {
                [$(self.$name),*]
            }

            /// The reverse of [`Self::values`].
            pub const fn from_values([$($name),*]: [i32; SETTINGS.len()]) -> Self {
                Self { $($name),* }
            }
        }
    };
}

heuristics! {
    // The evaluation, in the order of its features. `scripts/fit.rs` fits these.
    hull_bits = 1444 in -2000..=2000, "Cost of a bit of entropy in the hull of the wrong cells";
    hull_cells = -189 in -2000..=2000, "Cost of a cell in the hull";
    box_bits = 209 in -2000..=2000, "Cost of a bit of entropy in the box of the wrong cells";
    box_cells = 145 in -2000..=2000, "Cost of a cell in the box";
    box_root = 6306 in -20000..=20000, "Cost of the square root of the box's entropy";
    box_sides = 936 in -5000..=5000, "Cost of the box's height and width";
    wrong_cells = -78 in -2000..=2000, "Cost of a wrong cell";
    wrong_root = 2115 in -20000..=20000, "Cost of the square root of the count of wrong cells";
    // The scan.
    edge_worth = 29 in 0..=40, "Promise of a bit that a move matches on the edge";
    behind_worth = 39 in 0..=40, "Promise of a bit that a move matches on the line behind the edge";
    cell_worth = 4 in 0..=40, "Promise of a matched cell, beyond its bits";
    finish_worth = 26 in 0..=80, "Promise of finishing an edge";
    length_worth = 10 in 0..=64, "Promise of finishing an edge, by the edge's length";
    corner_worth = 12 in 0..=40, "Promise of a block that starts in the corner of the box";
    candidates = 6 in 1..=512, "Most candidates that are applied and evaluated after a scan";
    promise_gain = 366 in 1..=5000, "How far the cost is expected to fall for each unit of promise";
    doubt = 10 in -200..=200, "The futility margin: promise that a candidate needs beyond what would just beat the children in hand";
    hope = 114 in 0..=400, "The scan cutoff: no further anchor is scanned once a candidate has this much promise";
    hope_growth = 42 in 0..=100, "What that cutoff gains from a box of 256 cells";
    hope_decay = 11 in 0..=30, "What that cutoff loses with each anchor scanned";
    favour = 7 in 0..=15, "What a position's candidates gain, in quarters, each time its rank halves";
    comb_one_in = 2000 in 0..=100000, "A beam tries every move on the edges of its best positions, one in so many; 0 for none";
    heights = 16 in 1..=16, "Heights tried for a candidate that leaves its block's height open";
    height_margin = 3678 in 0..=100000, "Cost by which both the lowest and the tallest block may miss, for those between to be tried";
    anchors = 17 in 1..=32, "Most places on the edges from which a position is scanned, likeliest first";
    open_worth = 27 in 0..=30, "How much likelier an anchor is if the line behind the edge can gain there";
    slack_cost = 2 in 0..=30, "How much less likely an anchor is for each cell that it stands before the span";
    held_cost = 7 in 0..=30, "The same again, for each such cell that is right on the line behind too";
    slack = 3 in 0..=3, "Matched cells before the span that a block may cover";
    narrowest_turn = 6 in 1..=16, "The narrowest half turn that is tried, unless the span is narrower";
    cycle_widths = 7 in 0..=16, "Block widths tried for cycles along the edge";
    flips = 1 in 0..=1, "Whether to scan flips, and cycles across the edge";
    half_turns = 1 in 0..=1, "Whether to scan half turns";
    squares = 1 in 0..=1, "Whether to scan the four moves that need a square block";
    edges = 4 in 1..=4, "Edges of the box that are peeled";
    ends = 2 in 1..=2, "2 moves the target too, and 1 only the start";
    // The beam.
    margin = 1903 in 0..=100000, "How much more than the best position another may cost and stay in a beam";
    margin_growth = 1457 in 0..=20000, "What that margin gains each time the width doubles";
    margin_endgame = 115 in 0..=400, "Per cent by which that margin widens as the box shrinks from 128 cells to none";
    scan_cutoff_lead = 71 in 0..=400, "What the scan cutoff gains, in eighths, each time a position's rank halves";
    futility_lead = 15 in 0..=200, "What the futility margin loses, in eighths, each time a position's rank halves";
    futility_growth = 20 in -100..=100, "What the futility margin gains from a box of 256 cells";
    planning_share = 80 in 0..=1000, "Thousandths of a 1 ms clock that the score spends on planning, which sets the beam's width";
    // Large boards, and restarts.
    reach = 48 in 16..=1024, "Rows that a beam of a given width searches for a step, on boards over 16x16";
    noise = 4000 in 0..=20000, "Largest random cost that a restart adds to a position";
}

impl Default for Heuristics {
    fn default() -> Self {
        Self::DEFAULT
    }
}

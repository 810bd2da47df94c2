//! Every weight and switch of the planner, in one table.
//!
//! The table drives the flags, the config files, the tuner and the timed program's build.

/// The searches that read a setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadBy {
    Every,
    /// Those wider than the greedy planner.
    Beam,
    /// Beams of hundreds or more.
    WideBeam,
    /// Those whose effort the score chooses.
    Score,
    /// A beam of a given width, on a board over 16×16.
    Rows,
    Restarts,
}

/// One row of the table.
#[derive(Debug)]
pub struct Setting {
    pub name: &'static str,
    /// The name that an earlier release gave it, which keeps working.
    pub former_name: Option<&'static str>,
    pub group: &'static str,
    pub read_by: ReadBy,
    pub default: i32,
    pub min: i32,
    pub max: i32,
    pub help: &'static str,
}

macro_rules! heuristics {
    ($($group:literal {$(
        $name:ident $(was $former:ident)? = $default:literal in $min:literal ..= $max:literal,
        $read_by:ident, $help:literal;
    )*})*) => {
        /// A value for every setting. The planner counts on each being within its range.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Heuristics {
            $($(#[doc = $help] pub $name: i32,)*)*
        }

        pub const SETTINGS: [Setting; [$($($default,)*)*].len()] = [$($(Setting {
            name: stringify!($name),
            former_name: [$(Some(stringify!($former)),)? None][0],
            group: $group,
            read_by: ReadBy::$read_by,
            default: $default,
            min: $min,
            max: $max,
            help: $help,
        },)*)*];

        impl Heuristics {
            pub const DEFAULT: Self = Self { $($($name: $default,)*)* };

            /// The values, in the order of [`SETTINGS`].
            pub const fn values(&self) -> [i32; SETTINGS.len()] {
                [$($(self.$name,)*)*]
            }

            /// The reverse of [`Self::values`].
            pub const fn from_values([$($($name,)*)*]: [i32; SETTINGS.len()]) -> Self {
                Self { $($($name,)*)* }
            }
        }
    };
}

heuristics! {
    "Anchors" {
        anchors = 28 in 1..=32, Every, "Most places on the edges from which a position is scanned, likeliest first";
        edges = 4 in 1..=4, Every, "Edges of the box that are peeled";
        ends = 2 in 1..=2, Every, "2 moves the target too, and 1 only the start";
        slack = 3 in 0..=3, Every, "Matched cells before the span that a block may cover";
        open_worth = 26 in 0..=60, Every, "How much likelier an anchor is if the line behind the edge can gain there";
        slack_cost = 3 in 0..=30, Every, "How much less likely an anchor is for each cell that it stands before the span";
        held_cost = 8 in 0..=30, Every, "The same again, for each such cell that is right on the line behind too";
    }
    "Scanned moves" {
        half_turns = 1 in 0..=1, Every, "Whether to scan half turns";
        narrowest_half_turn was narrowest_turn = 7 in 1..=16, Every, "The narrowest half turn that is tried, unless the span is narrower";
        flips = 1 in 0..=1, Every, "Whether to scan flips, and cycles across the edge";
        squares = 1 in 0..=1, Every, "Whether to scan the four moves that need a square block";
        cycle_widths = 10 in 0..=16, Every, "Block widths tried for cycles along the edge";
    }
    "Move score" {
        edge_worth = 32 in 0..=80, Every, "Score of a bit that a move matches on the edge";
        behind_worth = 39 in 0..=80, Every, "Score of a bit that a move matches on the line behind the edge";
        cell_worth = 4 in 0..=40, Every, "Score of a matched cell, beyond its bits";
        finish_worth = 30 in 0..=160, Every, "Score of finishing an edge";
        length_worth = 4 in 0..=64, Every, "Score of finishing an edge, by the edge's length";
        corner_worth = 6 in 0..=40, Every, "Score of a block that starts in the corner of the box";
        height_worth = 70 in 0..=400, Every, "Move score for each 64 rows of a block's height";
        smooth_worth = 16 in 0..=100, Every, "Move score of a move on the smoother board, for each 128 by which its roughness (neighbouring cells that differ) is lower";
        smooth_height_worth = 10 in 0..=100, Every, "What height-worth gains on the smoother board, for each 16 by which its roughness is lower";
    }
    "Pruning" {
        scan_cutoff was hope = 125 in 0..=400, Every, "No further anchor is scanned once a candidate has this move score";
        scan_cutoff_growth was hope_growth = 50 in 0..=100, Every, "What the scan cutoff gains from a box of 256 cells";
        scan_cutoff_decay was hope_decay = 13 in 0..=60, Every, "What the scan cutoff loses with each anchor scanned";
        cost_per_score was promise_gain = 299 in 1..=5000, Every, "How far the cost is expected to fall for each unit of move score";
        futility_margin was doubt = 21 in -200..=200, Every, "Move score that a candidate needs, beyond what would just beat the children in hand, to be applied";
        futility_growth = 25 in -100..=100, Every, "What the futility margin gains from a box of 256 cells";
        candidates = 4 in 1..=512, Every, "Most candidates that are applied and evaluated after a scan";
        heights = 16 in 1..=16, Every, "Heights tried for a candidate that leaves its block's height open";
        height_margin = 4707 in 0..=100000, Every, "Cost by which both the lowest and the tallest block may miss, for those between to be tried";
    }
    "Evaluation" {
        hull_bits = 1209 in -4000..=4000, Every, "Cost of a bit of entropy in the hull of the wrong cells";
        hull_cells = -156 in -2000..=2000, Every, "Cost of a cell in the hull";
        box_bits = 31 in -2000..=2000, Every, "Cost of a bit of entropy in the box of the wrong cells";
        box_cells = 192 in -2000..=2000, Every, "Cost of a cell in the box";
        box_root = 8849 in -20000..=20000, Every, "Cost of the square root of the box's entropy";
        box_sides = -544 in -5000..=5000, Every, "Cost of the box's height and width";
        wrong_cells = -214 in -2000..=2000, Every, "Cost of a wrong cell";
        wrong_root = 3463 in -20000..=20000, Every, "Cost of the square root of the count of wrong cells";
        rough_gap = 260 in -2000..=2000, Every, "Cost of each unit by which the boards differ in roughness (neighbouring cells that differ) within the hull";
        rough_gap_squared = 240 in -2000..=2000, Every, "Cost of the square of the boards' difference in roughness, over a quarter of the hull's cells";
    }
    "Beam" {
        margin = 1001 in 0..=100000, Beam, "How much more than the best position another may cost and stay in a beam";
        margin_growth = 1171 in 0..=20000, Beam, "What that margin gains each time the width doubles";
        margin_endgame = 169 in 0..=400, Beam, "Per cent by which that margin widens as the box shrinks from 128 cells to none";
        rank_exponent was favour = 8 in 0..=15, Beam, "A position's candidates grow as the width over its rank to this power, in sixteenths";
        scan_cutoff_lead = 92 in 0..=400, Beam, "What the scan cutoff gains, in eighths, each time a position's rank halves";
        futility_lead = 29 in 0..=200, Beam, "What the futility margin loses, in eighths, each time a position's rank halves";
        exhaustive_one_in was comb_one_in = 1000 in 0..=100000, WideBeam, "A beam tries every move on the edges of its best positions, one in so many; 0 for none";
    }
    "Effort" {
        planning_share = 80 in 0..=1000, Score, "Thousandths of a 1 ms clock that the score spends on planning, which sets the beam's width";
        reach = 48 in 16..=1024, Rows, "Rows that a beam of a given width searches for a step, on boards over 16x16";
        noise = 4000 in 0..=20000, Restarts, "Largest random cost that a restart adds to a position";
    }
}

impl Heuristics {
    /// These settings, with another value at one place of [`SETTINGS`].
    pub fn with(self, index: usize, value: i32) -> Self {
        let mut values = self.values();
        values[index] = value;
        Self::from_values(values)
    }
}

impl Default for Heuristics {
    fn default() -> Self {
        Self::DEFAULT
    }
}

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
        anchors = 28 in 1..=32, Every, "The most places on the box's edges from which moves are scanned for one position, likeliest first";
        edges = 4 in 1..=4, Every, "How many of the four edges of the box of wrong cells are peeled";
        ends = 2 in 1..=2, Every, "The boards that moves are made on: 1 is the start alone, and 2 is the target too";
        slack = 3 in 0..=3, Every, "How many right cells a block may cover before the first wrong cell of an edge";
        open_worth = 26 in 0..=60, Every, "How much earlier a place on an edge is scanned if a move there can also right cells on the line behind the edge";
        slack_cost = 3 in 0..=30, Every, "How much later a place on an edge is scanned for each right cell between it and the first wrong one";
        held_cost = 8 in 0..=30, Every, "How much later a place on an edge is scanned for each column that a move there would disturb, though it is right on both the edge and the line behind";
    }
    "Scanned moves" {
        half_turns = 1 in 0..=1, Every, "Whether to scan half turns";
        narrowest_half_turn was narrowest_turn = 7 in 1..=16, Every, "The fewest columns of a half turn that is tried, unless the edge's wrong cells span fewer";
        flips = 1 in 0..=1, Every, "Whether to scan flips, and cycles across the edge";
        squares = 1 in 0..=1, Every, "Whether to scan the four moves that need a square block";
        cycle_widths = 10 in 0..=16, Every, "How many widths of block are tried for cycles along the edge";
    }
    "Move score" {
        edge_worth = 32 in 0..=80, Every, "Move score for each bit of information in the cells that a move rights on the edge";
        behind_worth = 39 in 0..=80, Every, "Move score for each bit of information in the cells that a move rights on the line behind the edge";
        cell_worth = 4 in 0..=40, Every, "What each cell that a move rights counts for beyond its information, in 32nds of a bit";
        finish_worth = 30 in 0..=160, Every, "Move score for leaving a whole edge right";
        length_worth = 4 in 0..=64, Every, "Further move score for leaving a whole edge right, for each 8 cells of its length";
        corner_worth = 6 in 0..=40, Every, "Move score for a block that starts in a corner of the box of wrong cells";
        height_worth = 70 in 0..=400, Every, "Move score for each 64 rows of a block's height";
        smooth_worth = 16 in 0..=100, Every, "Move score of a move on the smoother board, for each 128 by which its roughness (neighbouring cells that differ) is lower";
        smooth_height_worth = 10 in 0..=100, Every, "What height-worth gains on the smoother board, for each 16 by which its roughness is lower";
    }
    "Pruning" {
        scan_cutoff was hope = 125 in 0..=400, Every, "No more places on the edges are scanned once a move with this move score is found";
        scan_cutoff_growth was hope_growth = 50 in 0..=100, Every, "What is added to scan-cutoff when the box of wrong cells is 16x16; a smaller box adds its share";
        scan_cutoff_decay was hope_decay = 13 in 0..=60, Every, "What is taken off scan-cutoff for each place that has been scanned";
        cost_per_score was promise_gain = 299 in 1..=5000, Every, "How far a position's cost is expected to fall for each unit of a move's score";
        futility_margin was doubt = 21 in -200..=200, Every, "A move is tried only if its move score, less this margin, is expected to get it into the beam";
        futility_growth = 25 in -100..=100, Every, "What is added to futility-margin when the box of wrong cells is 16x16; a smaller box adds its share";
        candidates = 4 in 1..=512, Every, "The most moves that are made and evaluated after each scan";
        heights = 16 in 1..=16, Every, "The most heights of block that are tried for a move that rights the same cells at any height";
        height_margin = 4707 in 0..=100000, Every, "The middle heights of a block are skipped if its lowest and its tallest both cost this much too much for the beam";
    }
    "Evaluation" {
        hull_bits = 1209 in -4000..=4000, Every, "Cost of each bit of entropy in the hull (the box of wrong cells, less its right corners)";
        hull_cells = -156 in -2000..=2000, Every, "Cost of each cell in the hull (the box of wrong cells, less its right corners)";
        box_bits = 31 in -2000..=2000, Every, "Cost of a bit of entropy in the box of the wrong cells";
        box_cells = 192 in -2000..=2000, Every, "Cost of each cell in the box of wrong cells";
        box_root = 8849 in -20000..=20000, Every, "Cost of the square root of the entropy in the box of wrong cells";
        box_sides = -544 in -5000..=5000, Every, "Cost of each row and each column of the box of wrong cells";
        wrong_cells = -214 in -2000..=2000, Every, "Cost of a wrong cell";
        wrong_root = 3463 in -20000..=20000, Every, "Cost of the square root of the count of wrong cells";
        rough_gap = 260 in -2000..=2000, Every, "Cost of each unit by which the boards differ in roughness (neighbouring cells that differ) within the hull";
        rough_gap_squared = 240 in -2000..=2000, Every, "Cost of the square of the boards' difference in roughness, over a quarter of the hull's cells";
    }
    "Beam" {
        margin = 1001 in 0..=100000, Beam, "How much more than the best position another may cost and still stay in the beam";
        margin_growth = 1171 in 0..=20000, Beam, "What is added to the beam's margin each time its width doubles";
        margin_endgame = 169 in 0..=400, Beam, "Per cent by which the beam's margin widens as the box of wrong cells shrinks from 128 cells to none";
        rank_exponent was favour = 8 in 0..=15, Beam, "How many more moves the beam's better positions try: candidates is multiplied by (width / rank) to the power of this / 16";
        scan_cutoff_lead = 92 in 0..=400, Beam, "Eighths that are added to scan-cutoff each time a position's rank in the beam halves, so that better positions are scanned more";
        futility_lead = 29 in 0..=200, Beam, "Eighths that are taken off futility-margin each time a position's rank in the beam halves, so that better positions try more moves";
        exhaustive_one_in was comb_one_in = 1000 in 0..=100000, WideBeam, "A beam tries every move on the edges of its best (width / this) positions; 0 turns that off";
    }
    "Effort" {
        planning_share = 80 in 0..=1000, Score, "Microseconds of planning when the score sets the effort and a run takes 1 ms without it; longer runs get more, and so a wider beam";
        reach = 48 in 16..=1024, Rows, "On boards over 16x16 with --beam, how many rows below the edge are searched for a move";
        noise = 4000 in 0..=20000, Restarts, "The largest random amount that a restart adds to a position's cost";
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

//! Every weight and switch of the planner, in one table.
//!
//! The table drives the flags, the config files, the tuner and the build. Its order is that of the
//! kernel's `Settings`.

/// The searches that read a setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadBy {
    Every,
    /// Every search that is wider than the greedy planner reads it.
    Beam,
    /// A search whose effort the score chooses reads it: `Score` on a board up to 16×16, and
    /// `LargeScore` on a larger one.
    Score,
    LargeScore,
    /// A beam of a given width reads it, on a board over 16×16.
    Rows,
    Restarts,
}

/// One row of the table.
#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    pub group: &'static str,
    pub read_by: ReadBy,
    /// The key's value in a wide search. `judge.toml` has its value in a narrow one.
    pub wide: i32,
    pub min: i32,
    pub max: i32,
    /// A change that is just large enough to show in the score. The tuner tries such changes.
    pub stride: i32,
    pub help: &'static str,
}

/// A value for each key, in the order of [`KEYS`].
pub type Values<T = i32> = [T; KEYS.len()];

macro_rules! keys {
    ($($group:literal {$(
        $name:literal = $wide:literal in $min:literal ..= $max:literal by $stride:literal,
        $read_by:ident, $help:literal;
    )*})*) => {
        pub const KEYS: [Key; [$($($name,)*)*].len()] = [$($(Key {
            name: $name,
            group: $group,
            read_by: ReadBy::$read_by,
            wide: $wide,
            min: $min,
            max: $max,
            stride: $stride,
            help: $help,
        },)*)*];

        /// The settings of a wide search.
        pub const WIDE: Values = [$($($wide,)*)*];
    };
}

keys! {
    "Anchors" {
        "anchors" = 29 in 1..=32 by 4, Every, "The most places on the box's edges from which moves are scanned for one position, likeliest first";
        "edges" = 4 in 1..=4 by 1, Every, "How many of the four edges of the box of wrong cells are peeled";
        "ends" = 2 in 1..=2 by 1, Every, "The boards that moves are made on: 1 is the start alone, and 2 is the target too";
        "slack" = 3 in 0..=3 by 1, Every, "How many right cells a block may cover before the first wrong cell of an edge";
        "open-worth" = 29 in 0..=60 by 8, Every, "How much earlier a place on an edge is scanned if a move there can also right cells on the line behind the edge";
        "slack-cost" = 4 in 0..=30 by 3, Every, "How much later a place on an edge is scanned for each right cell between it and the first wrong one";
        "held-cost" = 12 in 0..=30 by 6, Every, "How much later a place on an edge is scanned for each column that a move there would disturb, though it is right on both the edge and the line behind";
    }
    "Scanned moves" {
        "half-turns" = 1 in 0..=1 by 1, Every, "Whether to scan half turns";
        "narrowest-half-turn" = 9 in 1..=16 by 2, Every, "The fewest columns of a half turn that is tried, unless the edge's wrong cells span fewer";
        "flips" = 1 in 0..=1 by 1, Every, "Whether to scan flips, and cycles across the edge";
        "squares" = 1 in 0..=1 by 1, Every, "Whether to scan the four moves that need a square block";
        "cycle-widths" = 9 in 0..=16 by 2, Every, "How many widths of block are tried for cycles along the edge";
    }
    "Move score" {
        "edge-worth" = 34 in 0..=80 by 5, Every, "Move score for each bit of information in the cells that a move rights on the edge";
        "behind-worth" = 37 in 0..=80 by 6, Every, "Move score for each bit of information in the cells that a move rights on the line behind the edge";
        "cell-worth" = 7 in 0..=40 by 4, Every, "What each cell that a move rights counts for beyond its information, in 32nds of a bit";
        "finish-worth" = 35 in 0..=160 by 10, Every, "Move score for leaving a whole edge right";
        "length-worth" = 9 in 0..=64 by 8, Every, "Further move score for leaving a whole edge right, for each 8 cells of its length";
        "corner-worth" = 8 in 0..=40 by 5, Every, "Move score for a block that starts in a corner of the box of wrong cells";
        "height-worth" = 70 in 0..=400 by 35, Every, "Move score for each 64 rows of a block's height";
        "turn-worth" = 9 in 0..=100 by 5, Every, "Move score for a half turn or a move of a square, beyond that for a flip";
        "cycle-worth" = 17 in 0..=100 by 5, Every, "Move score for a cycle, beyond that for a flip";
        "smooth-worth" = 14 in 0..=100 by 8, Every, "Move score of a move on the smoother board, for each 128 by which its roughness (neighbouring cells that differ) is lower";
        "smooth-height-worth" = 11 in 0..=100 by 5, Every, "What height-worth gains on the smoother board, for each 16 by which its roughness is lower";
    }
    "Pruning" {
        "scan-cutoff" = 146 in 0..=400 by 15, Every, "No more places on the edges are scanned once a move with this move score is found";
        "scan-cutoff-growth" = 60 in 0..=100 by 20, Every, "What is added to scan-cutoff when the box of wrong cells is 16x16; a smaller box adds its share";
        "scan-cutoff-decay" = 16 in 0..=60 by 4, Every, "What is taken off scan-cutoff for each place that has been scanned";
        "cost-per-score" = 326 in 1..=5000 by 25, Every, "How far a position's cost is expected to fall for each unit of a move's score";
        "futility-margin" = 41 in -200..=200 by 10, Every, "A move is tried only if its move score, less this margin, is expected to get it into the beam";
        "futility-growth" = 23 in -100..=100 by 12, Every, "What is added to futility-margin when the box of wrong cells is 16x16; a smaller box adds its share";
        "candidates" = 3 in 1..=512 by 1, Every, "The most moves that are made and evaluated after each scan";
        "heights" = 16 in 1..=16 by 3, Every, "The most heights of block that are tried for a move that rights the same cells at any height";
        "height-margin" = 4826 in 0..=100000 by 1200, Every, "The middle heights of a block are skipped if its lowest and its tallest both cost this much too much for the beam";
    }
    "Evaluation" {
        "hull-bits" = 1244 in -4000..=4000 by 130, Every, "Cost of each bit of entropy in the hull (the box of wrong cells, less its right corners)";
        "hull-cells" = -153 in -2000..=2000 by 80, Every, "Cost of each cell in the hull (the box of wrong cells, less its right corners)";
        "box-bits" = 25 in -2000..=2000 by 100, Every, "Cost of a bit of entropy in the box of the wrong cells";
        "box-cells" = 248 in -2000..=2000 by 70, Every, "Cost of each cell in the box of wrong cells";
        "box-root" = 8590 in -20000..=20000 by 1500, Every, "Cost of the square root of the entropy in the box of wrong cells";
        "box-sides" = 141 in -5000..=5000 by 500, Every, "Cost of each row and each column of the box of wrong cells";
        "rough-gap" = 251 in -2000..=2000 by 70, Every, "Cost of each unit by which the boards differ in roughness (neighbouring cells that differ) within the hull; under width 16, only if they start unlike in that";
        "rough-gap-squared" = 167 in -2000..=2000 by 100, Every, "Cost of the square of the boards' difference in roughness, over a quarter of the hull's cells; under width 16, only if they start unlike in that";
    }
    "Beam" {
        "margin" = 828 in 0..=100000 by 600, Beam, "How much more than the best position another may cost and still stay in the beam";
        "margin-growth" = 1427 in 0..=20000 by 200, Beam, "What is added to the beam's margin each time its width doubles";
        "margin-endgame" = 176 in 0..=400 by 35, Beam, "Per cent by which the beam's margin widens as the box of wrong cells shrinks from 128 cells to none";
        "rank-exponent" = 7 in 0..=15 by 2, Beam, "How many more moves the beam's better positions try: candidates is multiplied by (width / rank) to the power of this / 16";
        "scan-cutoff-lead" = 122 in 0..=800 by 30, Beam, "Eighths that are added to scan-cutoff each time a position's rank in the beam halves, so that better positions are scanned more";
        "futility-lead" = 44 in 0..=400 by 14, Beam, "Eighths that are taken off futility-margin each time a position's rank in the beam halves, so that better positions try more moves";
    }
    "Effort" {
        "planning-share" = 37 in 0..=1000 by 20, Score, "Microseconds of planning when the score sets the effort and a run takes 1 ms without it; longer runs get more, and so a wider beam";
        "large-share" = 130 in 0..=1000 by 20, LargeScore, "The same as planning-share, on boards over 16x16";
        "reach" = 48 in 16..=1024 by 12, Rows, "On boards over 16x16 with --beam, how many rows below the edge are searched for a move";
        "noise" = 4000 in 0..=20000 by 1000, Restarts, "The largest random amount that a restart adds to a position's cost";
    }
}

/// The keys of stored configs that the table lacks, each with the key that took its place, if any.
pub const FORMER_KEYS: [(&str, Option<&str>); 11] = [
    ("hope", Some("scan-cutoff")),
    ("hope-growth", Some("scan-cutoff-growth")),
    ("hope-decay", Some("scan-cutoff-decay")),
    ("doubt", Some("futility-margin")),
    ("promise-gain", Some("cost-per-score")),
    ("favour", Some("rank-exponent")),
    ("comb-one-in", None),
    ("exhaustive-one-in", None),
    ("wrong-cells", None),
    ("wrong-root", None),
    ("narrowest-turn", Some("narrowest-half-turn")),
];

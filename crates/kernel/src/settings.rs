//! The planner's weights and switches.

macro_rules! settings {
    ($($name:ident)*) => {
        /// A value for every setting. The library's table of keys says what each does, and gives the
        /// range that the planner counts on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Settings {
            $(pub $name: i32,)*
        }

        pub const NAMES: &[&str] = &[$(stringify!($name)),*];

        impl Settings {
            /// The values are in the order of [`NAMES`].
            pub const fn from_values([$($name),*]: [i32; NAMES.len()]) -> Self {
                Self { $($name),* }
            }
        }
    };
}

settings! {
    // Anchors
    anchors edges ends slack open_worth slack_cost held_cost
    // Scanned moves
    half_turns narrowest_half_turn flips squares cycle_widths
    // Move score
    edge_worth behind_worth cell_worth finish_worth length_worth corner_worth height_worth
    turn_worth cycle_worth smooth_worth smooth_height_worth
    // Pruning
    scan_cutoff scan_cutoff_growth scan_cutoff_decay cost_per_score futility_margin futility_growth
    candidates heights height_margin
    // Evaluation
    hull_bits hull_cells box_bits box_cells box_root box_sides rough_gap rough_gap_squared
    // Beam
    margin margin_growth margin_endgame rank_exponent scan_cutoff_lead futility_lead
    // Effort
    planning_share large_share reach noise
}

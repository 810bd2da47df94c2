use gridlock::Case;
use gridlock_kernel::board::Board;
use gridlock_kernel::board::tile::Views;
use gridlock_kernel::lanes::{Lanes, Portable, WithLanes};
use gridlock_kernel::moves::{Block, Move, Op};
use gridlock_kernel::peel::tile::evaluate::{SCALE, cost, terms};
use gridlock_kernel::peel::tile::expand::{Breadth, Expander};
use gridlock_kernel::peel::tile::position::Position;
use gridlock_kernel::peel::tile::scan::{Anchor, Candidate, scan};
use gridlock_kernel::peel::tile::score::{Lines, MoveScorer, Prices};
use gridlock_kernel::settings::Settings;
use gridlock_kernel::step::Step;
use gridlock_kernel::symmetry::Symmetry;
use proptest::prelude::*;

use crate::naive::{self, Grid, backends, case, grid, seeded};

struct Measure(Position);

impl WithLanes for Measure {
    type Output = Option<[(&'static str, i32); 8]>;

    fn run<L: Lanes>(self) -> Self::Output {
        let [start, target] = self.0.lanes::<L>();
        Some(terms(start, target, &naive::WIDE, true)?.map(|term| (term.setting, term.value)))
    }
}

/// The scan from the top left corner, with each candidate's score as the scan has it and as
/// its move really earns it; and what the best half turn of each height really earns.
struct Scan(Position, Block);

impl WithLanes for Scan {
    type Output = (Vec<[u16; 2]>, Vec<[u16; 2]>);

    fn run<L: Lanes>(self) -> Self::Output {
        let (Self(Position([start, target]), room), settings) = (
            self,
            Settings {
                narrowest_half_turn: 1,
                cycle_widths: 16,
                turn_worth: 0,
                cycle_worth: 0,
                ..naive::WIDE
            },
        );
        let lines = Lines {
            goal: [target.0[0], target.0[1]],
            wrong: [start.0[0] ^ target.0[0], start.0[1] ^ target.0[1]],
            open_behind: u16::MAX,
        };
        let scorer = MoveScorer::<L>::new(&lines, Prices::new(256, 64, &settings), 0, 9);
        let earned = |step| {
            let mut board = Board::from_fn(16, |row, column| start.0[row] >> column & 1 == 1);
            board.make(step);
            let rows = board.as_tile().unwrap().0;
            scorer.score(L::splat(u16::MAX), [L::splat(rows[0]), L::splat(rows[1])]).store()[0]
        };
        let anchor = Anchor { view: Symmetry::IDENTITY, room, span_width: 3 };
        let [found, half_turns] =
            [settings, Settings { flips: 0, squares: 0, ..settings }].map(|settings| {
                scan(&Views::new(L::load(&start.0)), anchor, &scorer, &settings)
                    .map(|lanes| lanes.store().map(Candidate))
            });
        let matched = |row: usize| (start.0[row] ^ target.0[0]).trailing_zeros() as usize;
        let candidates = found
            .iter()
            .flat_map(|lanes| lanes.iter().enumerate())
            .filter(|(_, candidate)| candidate.score() >= 64);
        let kept = candidates.map(|(lane, candidate)| {
            [candidate.score(), earned(candidate.to_move(lane, room, matched).0)]
        });
        let best_half_turn = |bottom| {
            (0..room.width())
                .map(|right| earned(Move::of(Op::Rotate180, Block::new(0, 0, bottom, right))))
                .max()
                .unwrap()
        };
        (
            kept.collect(),
            (1..room.height())
                .map(|bottom| [half_turns[0][bottom - 1].score(), best_half_turn(bottom)])
                .collect(),
        )
    }
}

/// The children that the scan finds, each with its cost.
struct Children(Position);

impl WithLanes for Children {
    type Output = Vec<(i32, Step)>;

    fn run<L: Lanes>(self) -> Self::Output {
        let (settings, mut scanned) = (&naive::WIDE, Vec::new());
        let breadth = Breadth::new(settings, 16 * SCALE, 256);
        Expander::<L>::new(settings, true).expand(
            &self.0,
            0,
            settings,
            breadth,
            i32::MAX,
            |cost, child| {
                scanned.push((cost, child.step()));
                i32::MAX
            },
        );
        scanned
    }
}

fn after(case: &Case, step: Step) -> [Grid<bool>; 2] {
    let mut boards = [grid(&case.start()), grid(&case.target())];
    naive::apply(&mut boards[step.end as usize], step.mv);
    boards
}

fn cost_of(boards: &[Grid<bool>; 2]) -> i32 {
    let [start, target] = boards.each_ref().map(|cells| {
        let board = Board::from_fn(cells.len(), |row, column| cells[row][column]);
        Portable::load(&board.as_tile().unwrap().0)
    });
    cost(start, target, &naive::WIDE, true)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_scan_scores_moves_as_applying_them_would(case in case(16), bottom in 1usize..16, right in 0usize..16) {
        let position = Position::of(case.boards()).unwrap();
        // An anchor is at most three cells before the span.
        prop_assume!((position.0[0].0[0] ^ position.0[1].0[0]) & 0xF != 0);
        for backend in backends() {
            let (kept, half_turns) = backend.run(Scan(position, Block::new(0, 0, bottom, right)));
            prop_assert!(kept.iter().chain(&half_turns).all(|[scored, earned]| scored == earned), "{kept:?} {half_turns:?}");
        }
    }

    #[test]
    fn the_features_match_a_count_of_cells(case in (1usize..=16).prop_flat_map(case)) {
        let cells: Vec<_> = (0..case.size()).flat_map(|row| (0..case.size()).map(move |column| (row, column))).collect();
        let wrong: Vec<_> = cells.iter().filter(|&&(row, column)| case.start().cell(row, column) != case.target().cell(row, column)).collect();
        let found = backends().map(|backend| backend.run(Measure(Position::of(case.boards()).unwrap())));
        prop_assert_eq!(found[0], found[1]);
        prop_assert_eq!(found[0].is_none(), wrong.is_empty());
        if let Some(found) = found[0] {
            let [hull_bits, hull_cells, box_cells, box_sides, rough_gap] = ["hull-bits", "hull-cells", "box-cells", "box-sides", "rough-gap"]
                .map(|name| found.iter().find(|feature| feature.0 == name).unwrap().1);
            let toward = |from: usize, to: usize, back: bool| if back { to <= from } else { to >= from };
            let hemmed_in = |&&(row, column): &&(usize, usize)| {
                (0..4).all(|corner| wrong.iter().any(|cell| toward(row, cell.0, corner < 2) && toward(column, cell.1, corner % 2 == 0)))
            };
            let hull: Vec<_> = cells.iter().filter(hemmed_in).collect();
            let ones = hull.iter().filter(|cell| case.start().cell(cell.0, cell.1)).count();
            let bits: f64 = (0..ones).map(|taken| ((hull.len() - taken) as f64 / (taken + 1) as f64).log2()).sum();
            let wrong_box = case.start().wrong_box(&case.target()).unwrap();
            let counts = [hull.len(), wrong_box.area(), wrong_box.height() + wrong_box.width()];
            prop_assert_eq!([hull_cells, box_cells, box_sides], counts.map(|count| count as i32 * SCALE));
            let gap = |(down, across): (usize, usize)| {
                let pairs = hull.iter().filter(|cell| hull.contains(&&(cell.0 + down, cell.1 + across)));
                let differs = |board: &Board, &&(row, column): &&(usize, usize)| i32::from(board.cell(row, column) != board.cell(row + down, column + across));
                pairs.map(|cell| differs(&case.start(), cell) - differs(&case.target(), cell)).sum::<i32>().abs()
            };
            prop_assert_eq!(rough_gap, (gap((0, 1)) + gap((1, 0))) * SCALE);
            prop_assert!((f64::from(hull_bits) / f64::from(SCALE) - bits).abs() < 0.1);
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_child_costs_what_its_step_leaves(case in (2usize..=16).prop_flat_map(case)) {
        let [portable, fastest] = backends().map(|backend| backend.run(Children(Position::of(case.boards()).unwrap())));
        prop_assert_eq!(&portable, &fastest);
        for &(cost, step) in portable.iter().step_by(1 + portable.len() / 500) {
            prop_assert_eq!(cost, cost_of(&after(&case, step)));
        }
    }
}

use std::collections::HashSet;

use gridlock_kernel::board::Board;
use gridlock_kernel::board::tile::Views;
use gridlock_kernel::lanes::{Lanes, WithLanes};
use gridlock_kernel::moves::{Block, Move, Op};
use gridlock_kernel::plan::{BadMove, read_plan, write_plan};
use gridlock_kernel::symmetry::Symmetry;
use proptest::prelude::*;

use crate::naive::{self, backends, case, grid, mv, seeded, sizes};

#[test]
fn the_counts_of_distinct_moves_are_the_known_ones() {
    for (size, count) in
        [(1, 0), (2, 11), (3, 89), (4, 352), (5, 1000), (6, 2335), (8, 8904), (16, 232_880)]
    {
        assert_eq!(
            (Move::distinct(size).count(), Move::count(size)),
            (count, count),
            "size {size}"
        );
    }
}

#[test]
fn the_distinct_moves_are_every_rearrangement_once() {
    for size in 1..=6 {
        let identity: Vec<Vec<_>> =
            (0..size).map(|row| (0..size).map(|column| (row, column)).collect()).collect();
        let permutation = |mv| {
            let mut cells = identity.clone();
            naive::apply(&mut cells, mv);
            cells
        };
        let every = Block::all(size).flat_map(|block| {
            let ops = Op::ALL
                .into_iter()
                .filter(move |op| !op.needs_square() || block.height() == block.width());
            ops.flat_map(move |op| {
                (0..op.cycle_length(block)).map(move |amount| Move::cycle(op, block, amount))
            })
        });
        let every: HashSet<_> = every.map(permutation).filter(|cells| *cells != identity).collect();
        assert_eq!(Move::distinct(size).map(permutation).collect::<HashSet<_>>(), every);
        assert_eq!(Move::count(size), every.len());
    }
}

#[test]
fn each_operation_does_what_the_rules_show() {
    let rules = [
        ("rotate-right", "cadb"),
        ("rotate-left", "bdac"),
        ("rotate-180", "dcba"),
        ("cycle-right", "badc"),
        ("cycle-left", "badc"),
        ("cycle-down", "cdab"),
        ("cycle-up", "cdab"),
        ("flip-horizontal", "badc"),
        ("flip-vertical", "cdab"),
        ("flip-diagonal", "acbd"),
        ("flip-antidiagonal", "dbca"),
    ];
    for (name, becomes) in rules {
        let line = format!("{name} 0 0 1 1 {}", if name.starts_with("cycle") { "1" } else { "" });
        for (cell, letter) in "abcd".chars().enumerate() {
            let mut board = Board::from_fn(2, |row, column| 2 * row + column == cell);
            board.make(read_plan(&line, 2).next().unwrap().mv.unwrap());
            assert_eq!(
                board,
                Board::from_fn(2, |row, column| becomes.find(letter) == Some(2 * row + column)),
                "{name}"
            );
        }
    }
}

#[test]
fn every_number_is_written_as_the_standard_library_would() {
    for number in 0..1024 {
        let mv = Move::cycle(Op::CycleRight, Block::new(number, number, 1023, number), number);
        assert_eq!(mv.to_string(), format!("cycle-right {number} {number} 1023 {number} {number}"));
    }
    let longest = Move::of(Op::FlipAntidiagonal, Block::new(1000, 1001, 1022, 1023));
    assert_eq!(longest.to_string(), "flip-antidiagonal 1000 1001 1022 1023");
}

#[test]
fn a_plan_line_is_refused_for_its_own_cause() {
    let read = |line: &str| read_plan(line, 4).next().unwrap().mv;
    assert!(matches!(read("spin 0 0 1 1"), Err(BadMove::UnknownOp(_))));
    assert!(matches!(read("cycle-up 0 0 1 1 -1"), Err(BadMove::NotANumber(_))));
    assert!(matches!(read("cycle-up 0 0 1 1"), Err(BadMove::Arity { found: 4, .. })));
    assert!(matches!(read("rotate-180 0 0 1 1 1 1 1"), Err(BadMove::Arity { found: 7, .. })));
    assert!(matches!(read("rotate-180 0 0 1 4"), Err(BadMove::OffBoard { .. })));
    assert!(matches!(
        read("rotate-180 0 0 1 99999999999999999999999"),
        Err(BadMove::OffBoard { .. })
    ));
    assert!(matches!(read("rotate-180 2 0 1 1"), Err(BadMove::Backwards)));
    assert!(matches!(read("rotate-left 0 0 1 2"), Err(BadMove::NotSquare { .. })));
    assert_eq!(read("\tCycle-UP  0 0 2 1 100000000000000000000000000001 # far").unwrap().amount, 2);
}

struct InView([u16; 16], Symmetry, Move);

impl WithLanes for InView {
    type Output = [[u16; 16]; 2];

    /// A view of the tile after a move, and the view's own move made on the view.
    fn run<L: Lanes>(self) -> Self::Output {
        let Self(tile, view, mv) = self;
        let views = Views::new(L::load(&tile));
        let moved = Views::new(views.after::<L>(Symmetry::IDENTITY, mv));
        [*moved.rows(view), views.after::<L>(view, mv.in_view(view, 16)).store()]
    }
}

proptest! {
    #![proptest_config(seeded(800))]

    #[test]
    fn a_move_matches_the_naive_one_and_its_inverse_undoes_it(
        (case, mv) in prop_oneof![9 => sizes(), 1 => 126usize..132].prop_flat_map(|size| (case(size), mv(size)))
    ) {
        let (mut board, mut expected) = (case.start(), grid(&case.start()));
        board.make(mv);
        naive::apply(&mut expected, mv);
        prop_assert_eq!(&board, &Board::from_fn(case.size(), |row, column| expected[row][column]));
        board.make(mv.inverse());
        prop_assert_eq!(&board, &case.boards()[0]);
        prop_assert_eq!(board.transposed(), Board::from_fn(case.size(), |row, column| board.cell(column, row)));
    }

    #[test]
    fn a_move_is_the_same_in_every_view_and_back_end(tile: [u16; 16], view in 0usize..8, mv in mv(16)) {
        let [portable, fastest] = backends().map(|backend| backend.run(InView(tile, Symmetry::from_index(view), mv)));
        prop_assert_eq!(portable[0], portable[1]);
        prop_assert_eq!(portable, fastest);
    }

    #[test]
    fn a_plan_reads_back(plan in prop::collection::vec(mv(1024), 0..5)) {
        let text = String::from_utf8(write_plan(&plan)).unwrap();
        prop_assert_eq!(read_plan(&text, 1024).map(|line| line.mv.unwrap()).collect::<Vec<_>>(), plan);
    }
}

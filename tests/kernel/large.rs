use gridlock_kernel::lanes::{Lanes, WithLanes};
use gridlock_kernel::moves::{Move, Op};
use gridlock_kernel::peel::large::pane::{PANE, Pane};
use gridlock_kernel::peel::large::strips::Strips;
use gridlock_kernel::step::{End, Step};
use proptest::prelude::*;

use crate::naive::{self, backends, case, grid, mv, seeded};

#[derive(Clone, Copy, Debug)]
struct Longest {
    rows: [u64; PANE],
    height: usize,
    width: usize,
    wanted: u64,
    least: usize,
}

impl WithLanes for Longest {
    /// The length of the runs, and their corners.
    type Output = Option<(usize, Vec<(usize, usize)>)>;

    fn run<L: Lanes>(self) -> Self::Output {
        let corners = Pane::<L::Quad>::corner(self.height, self.width);
        let runs = Pane::load(&self.rows).longest(corners, self.wanted, self.least, self.width)?;
        Some((runs.length, runs.collect()))
    }
}

impl Longest {
    fn cell_by_cell(self) -> <Self as WithLanes>::Output {
        let run = |&(row, column): &(usize, usize)| {
            (0..=column)
                .take_while(|back| {
                    (self.rows[row] >> (column - back) ^ self.wanted >> back) & 1 == 0
                })
                .count()
        };
        let corners = (0..self.height)
            .rev()
            .flat_map(|row| (0..self.width).rev().map(move |column| (row, column)));
        let length = corners
            .clone()
            .map(|corner| run(&corner))
            .max()
            .filter(|&length| length >= self.least)?;
        Some((length, corners.filter(|corner| run(corner) == length).collect()))
    }
}

fn cells() -> impl Strategy<Value = u64> {
    prop_oneof![any::<u64>(), any::<[u64; 3]>().prop_map(|[a, b, c]| a & b & c), Just(0)]
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_pane_finds_the_longest_runs(rows in prop::array::uniform16(cells()), height in 1..=PANE, width in 1usize..=64, wanted in cells(), least in 1usize..9) {
        let work = Longest { rows, height, width, wanted, least: least.min(width) };
        for backend in backends() {
            prop_assert_eq!(backend.run(work), work.cell_by_cell());
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn half_turns_on_strips_match_the_naive_ones(
        (case, steps) in prop::sample::select(vec![5, 17, 33, 64, 65, 129, 200]).prop_flat_map(|size| (case(size), prop::collection::vec(mv(size), 12)))
    ) {
        let on_either = |(mv, &end): (&Move, _)| Step::new(end, Move::of(Op::Rotate180, mv.block));
        let half_turns: Vec<_> = steps.iter().zip(End::BOTH.iter().cycle()).map(on_either).collect();
        let mut expected = case.boards().each_ref().map(grid);
        half_turns.iter().for_each(|step| naive::apply(&mut expected[step.end as usize], step.mv));
        for backend in backends() {
            let mut boards = case.boards().clone();
            Strips::replay(&mut boards, &half_turns, backend);
            prop_assert!(boards.each_ref().map(grid) == expected);
        }
    }
}

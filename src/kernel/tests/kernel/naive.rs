//! Boards as nested lists, and the random things that the tests draw.

use gridlock_kernel::board::Board;
use gridlock_kernel::case::Case;
use gridlock_kernel::lanes::Backend;
use gridlock_kernel::moves::{Block, Move, Op};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// `PROPTEST_CASES` asks for a longer run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(cases, |more| more.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Both back ends. On a CPU with AVX2, it is a failure not to get that one.
pub fn backends() -> [Backend; 2] {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") {
        assert_eq!(Backend::detect().name(), "avx2");
    }
    [Backend::Portable, Backend::detect()]
}

pub type Grid<T> = Vec<Vec<T>>;

pub fn grid(board: &Board) -> Grid<bool> {
    (0..board.size())
        .map(|row| (0..board.size()).map(|column| board.get(row, column)).collect())
        .collect()
}

/// A move as the rules describe it, by reversing, rotating and transposing lists.
pub fn apply<T: Copy>(grid: &mut Grid<T>, step: Move) {
    let [top, left, bottom, right] = step.block.sides();
    let mut block: Grid<T> =
        grid[top..=bottom].iter().map(|row| row[left..=right].to_vec()).collect();
    if matches!(step.op, Op::RotateRight | Op::RotateLeft | Op::FlipDiagonal | Op::FlipAntidiagonal)
    {
        block =
            (0..block.len()).map(|column| block.iter().map(|row| row[column]).collect()).collect();
    }
    if matches!(
        step.op,
        Op::RotateRight | Op::Rotate180 | Op::FlipHorizontal | Op::FlipAntidiagonal
    ) {
        block.iter_mut().for_each(|row| row.reverse());
    }
    let amount = usize::from(step.amount);
    match step.op {
        Op::RotateLeft | Op::Rotate180 | Op::FlipVertical | Op::FlipAntidiagonal => block.reverse(),
        Op::CycleUp => block.rotate_left(amount),
        Op::CycleDown => block.rotate_right(amount),
        Op::CycleLeft => block.iter_mut().for_each(|row| row.rotate_left(amount)),
        Op::CycleRight => block.iter_mut().for_each(|row| row.rotate_right(amount)),
        _ => {}
    }
    grid[top..=bottom]
        .iter_mut()
        .zip(block)
        .for_each(|(row, moved)| row[left..=right].copy_from_slice(&moved));
}

pub fn sizes() -> impl Strategy<Value = usize> {
    prop::sample::select((1..=20).chain(31..=33).chain(63..=65).collect::<Vec<_>>())
}

/// A case of any density.
pub fn case(size: usize) -> impl Strategy<Value = Case> {
    let cells = size * size;
    prop_oneof![Just(cells / 4), 0..=cells].prop_flat_map(move |ones| {
        let board = move || {
            let shuffled = Just((0..cells).map(|cell| cell < ones).collect::<Vec<_>>())
                .prop_shuffle()
                .no_shrink();
            shuffled.prop_map(move |cells| {
                Board::from_fn(size, |row, column| cells[row * size + column])
            })
        };
        (board(), board()).prop_map(|(start, target)| Case::new(start, target).unwrap())
    })
}

pub fn step(size: usize) -> impl Strategy<Value = Move> {
    (prop::sample::select(&Op::ALL), prop::array::uniform5(0..size)).prop_map(
        move |(op, [top, left, down, across, amount])| {
            let (mut down, mut across) = (down % (size - top), across % (size - left));
            if op.needs_square() {
                (down, across) = (down.min(across), down.min(across));
            }
            let block = Block::new(top, left, top + down, left + across);
            Move::cycle(op, block, if op.is_cycle() { amount % op.cycle_length(block) } else { 0 })
        },
    )
}

//! Boards as nested lists, and the random things that the tests draw.

use gridlock::Case;
use gridlock_kernel::board::Board;
use gridlock_kernel::lanes::Backend;
use gridlock_kernel::moves::{Block, Move, Op};
use gridlock_kernel::settings::Settings;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub const WIDE: Settings = Settings::from_values(gridlock::config::WIDE);

/// `PROPTEST_CASES` asks for a longer run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(cases, |more| more.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// The portable back end and this CPU's own. A CPU that has none is reported, as the tests then
/// hold the portable one against the naive code alone.
pub fn backends() -> [Backend; 2] {
    static REPORT: std::sync::Once = std::sync::Once::new();
    let own = Backend::detect();
    if own == Backend::Portable {
        #[cfg(target_arch = "x86_64")]
        assert!(!(is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2")));
        assert!(
            std::env::var_os("GRIDLOCK_NEED_VECTORS").is_none(),
            "no vector back end runs here"
        );
        // Written directly, since the test runner hides what a passing test prints.
        let notice = b"NOT TESTED: no vector back end runs on this CPU\n";
        REPORT.call_once(|| std::io::Write::write_all(&mut std::io::stderr(), notice).unwrap());
    }
    [Backend::Portable, own]
}

pub type Grid<T> = Vec<Vec<T>>;

pub fn grid(board: &Board) -> Grid<bool> {
    (0..board.size())
        .map(|row| (0..board.size()).map(|column| board.cell(row, column)).collect())
        .collect()
}

/// A move as the rules describe it, by reversing, rotating and transposing lists.
pub fn apply<T: Copy>(grid: &mut Grid<T>, mv: Move) {
    let [top, left, bottom, right] = mv.block.sides();
    let mut block: Grid<T> =
        grid[top..=bottom].iter().map(|row| row[left..=right].to_vec()).collect();
    if matches!(mv.op, Op::RotateRight | Op::RotateLeft | Op::FlipDiagonal | Op::FlipAntidiagonal) {
        block =
            (0..block.len()).map(|column| block.iter().map(|row| row[column]).collect()).collect();
    }
    if matches!(mv.op, Op::RotateRight | Op::Rotate180 | Op::FlipHorizontal | Op::FlipAntidiagonal)
    {
        block.iter_mut().for_each(|row| row.reverse());
    }
    let amount = usize::from(mv.amount);
    match mv.op {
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

pub fn mv(size: usize) -> impl Strategy<Value = Move> {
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

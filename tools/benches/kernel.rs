//! A move, an edge scan and a whole greedy plan on each back end; and the exact solvers beside the reader.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use gridlock::exact::{chessboard_in_text, draw, sudoku_in_text};
use gridlock_kernel::board::Board;
use gridlock_kernel::board::tile::Views;
use gridlock_kernel::effort::Level;
use gridlock_kernel::lanes::{Backend, Lanes, WithLanes};
use gridlock_kernel::moves::{Block, Move, Op};
use gridlock_kernel::peel::tile::position::Position;
use gridlock_kernel::peel::tile::scan::{Anchor, scan};
use gridlock_kernel::peel::tile::score::{Lines, MoveScorer, Prices};
use gridlock_kernel::planner::Planner;
use gridlock_kernel::read::read_case;
use gridlock_kernel::settings::Settings;
use gridlock_kernel::step::{End, Step};
use gridlock_kernel::symmetry::Symmetry;
use rand::{Rng, SeedableRng};

const NARROW: Settings = Settings::from_values(gridlock::config::NARROW);

struct OneMove(Position, Step);

impl WithLanes for OneMove {
    type Output = Position;

    #[inline(always)]
    fn run<L: Lanes>(mut self) -> Position {
        self.0.apply::<L>(self.1);
        self.0
    }
}

struct OneScan<'a>(&'a Views, &'a Lines, Prices);

impl WithLanes for OneScan<'_> {
    type Output = u16;

    #[inline(always)]
    fn run<L: Lanes>(self) -> u16 {
        let anchor =
            Anchor { view: Symmetry::IDENTITY, room: Block::new(0, 0, 15, 15), span_width: 14 };
        let [half_turns, others] =
            scan(self.0, anchor, &MoveScorer::<L>::new(self.1, self.2, 0, 16), &NARROW);
        half_turns.max(others).reduce_max()
    }
}

fn planner(criterion: &mut Criterion) {
    let (case, _) = read_case(include_bytes!("../../bench-inputs/stand-in.txt")).unwrap();
    let position @ Position([start, target]) = Position::of(&case).unwrap();
    let step = Step::new(End::Start, Move::of(Op::RotateRight, Block::new(1, 2, 12, 13)));
    let views = Views::new(gridlock_kernel::lanes::Portable::load(&start.0));
    let lines = Lines {
        goal: [target.0[0], target.0[1]],
        wrong: [start.0[0] ^ target.0[0], start.0[1] ^ target.0[1]],
        open_behind: u16::MAX,
    };
    let prices = Prices::new(256, 64, &NARROW);
    let mut backends = vec![Backend::Portable, Backend::detect()];
    backends.dedup();
    for backend in backends {
        let mut group = criterion.benchmark_group(backend.name());
        group.bench_function("move", |bencher| {
            bencher.iter(|| backend.run(black_box(OneMove(position, step))))
        });
        group.bench_function("edge scan", |bencher| {
            bencher.iter(|| backend.run(black_box(OneScan(&views, &lines, prices))))
        });
        group.bench_function("greedy plan", |bencher| {
            let planner = Planner::new(NARROW, backend);
            bencher.iter(|| planner.steps(black_box(&case), &mut Level::beam(1, &planner.settings)))
        });
    }
}

fn exact(criterion: &mut Criterion) {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let noise = Board::from_fn(1024, |_, _| random.next_u32() % 2 == 0).to_string();
    // Half of the rows and of the columns are out of place: the most swaps that a board can need.
    let shuffled = Board::from_fn(1024, |row, column| (row < 512) != (column < 512)).to_string();
    let read = |text: &str| gridlock::Board::read(black_box(text)).unwrap();
    let (sudoku, chessboard) = (read(&noise), read(&shuffled));
    let mut group = criterion.benchmark_group("1024x1024");
    group.bench_function("read", |bencher| bencher.iter(|| read(&noise)));
    group.bench_function("sudoku", |bencher| bencher.iter(|| sudoku.sudoku(None).unwrap()));
    group.bench_function("chessboard", |bencher| bencher.iter(|| chessboard.chessboard().unwrap()));
}

/// The throughput is in cells, so a check that takes linear time has about the same at each size.
fn answers(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("check");
    for size in [256, 1024] {
        let sudoku = draw::sudoku(size, 1);
        let toggles = sudoku_in_text(&sudoku, &sudoku.sudoku(None).unwrap());
        let chessboard =
            Board::from_fn(size, |row, column| (2 * row < size) != (2 * column < size));
        let swaps = chessboard_in_text(&chessboard.chessboard());
        group.throughput(Throughput::Elements((size * size) as u64));
        group.bench_function(format!("sudoku {size}"), |bencher| {
            bencher.iter(|| gridlock::check_sudoku(&sudoku, None, &toggles).unwrap())
        });
        group.bench_function(format!("chessboard {size}"), |bencher| {
            bencher.iter(|| gridlock::check_chessboard(&chessboard, &swaps).unwrap())
        });
    }
}

criterion_group!(benches, planner, exact, answers);
criterion_main!(benches);

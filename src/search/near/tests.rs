use std::time::{Duration, Instant};

use gridlock_kernel::board::Board;
use gridlock_kernel::effort::Level;
use gridlock_kernel::lanes::Backend;
use gridlock_kernel::moves::{Block, Move, Op};

use super::isometry::{parts, square};
use super::*;
use crate::Family;
use crate::generate::{Generator, Shape};
use crate::search::Limit;
use crate::search::best::Best;
use crate::search::resources::Resources;
use crate::search::timer::Timer;
use crate::search::undoer::Openings;
use crate::{Effort, Monitor, Search};

fn steps(case: &Case) -> usize {
    case.verify_plan(&case.plan(Effort::Score(Duration::from_millis(1))).unwrap()).unwrap()
}

fn moved(start: &Board, moves: &[Move]) -> Case {
    let mut target = start.clone();
    moves.iter().for_each(|&mv| target.make(mv));
    Case::new(start.clone(), target).unwrap()
}

/// A board that is dense, sparse, or periodic with a flaw.
fn any_board(random: &mut Generator, size: usize) -> Board {
    let (period, flaw) = (2 + random.below(3), random.below(size * size));
    match random.below(4) {
        0 => Board::from_fn(size, |row, column| {
            ((row + column) % period == 0) != (row * size + column == flaw)
        }),
        1 => Board::from_fn(size, |row, column| {
            (column % period == 0) != (row * size + column == flaw)
        }),
        kind => {
            let ones = if kind == 2 { size * size / 4 } else { 1 + random.below(size) };
            random.board(Shape { size, ones })
        }
    }
}

#[test]
fn the_parts_of_a_move_lead_back_to_where_each_cell_was() {
    let mut random = Generator::from_seed(1);
    for _ in 0..300 {
        let (start, mv) = (random.board(Shape { size: 9, ones: 40 }), random.any_move(9));
        let (case, mut cells) = (moved(&start, &[mv]), 0);
        for ([near, far], back) in parts(mv) {
            for (row, column) in
                (near[0]..far[0]).flat_map(|row| (near[1]..far[1]).map(move |column| (row, column)))
            {
                let [from, _] = back.of_rectangle(square([row, column], 1));
                assert_eq!(
                    start.cell(from[0] as usize, from[1] as usize),
                    case.target().cell(row as usize, column as usize)
                );
                cells += 1;
            }
        }
        assert_eq!(cells, mv.block.area());
    }
}

#[test]
fn one_move_is_found_just_when_trying_every_move_finds_one() {
    let mut random = Generator::from_seed(2);
    for round in 0..2000 {
        let size = 2 + round % 6;
        let start = any_board(&mut random, size);
        let case = moved(&start, &[random.any_move(size), random.any_move(size)]);
        let opens = |mv| {
            gridlock_kernel::peel::large::opens(
                case.boards(),
                &[Step::new(End::Start, mv)],
                Backend::Portable,
            )
        };
        let exists = case.wrong_cells() > 0 && Move::distinct(size).any(opens);
        assert_eq!(one_move(&case).map(opens), exists.then_some(true), "{case}");
    }
}

#[test]
fn a_plain_solve_finds_one_move_at_any_size_and_density() {
    let mut random = Generator::from_seed(3);
    for round in 0..600 {
        let size = [16, 17, 40, 64, 65, 200][round % 6];
        let case = moved(&any_board(&mut random, size), &[random.any_move(size)]);
        assert!(steps(&case) <= 1, "{case}");
    }
}

#[test]
fn a_plain_solve_undoes_most_short_scrambles() {
    for (size, moves) in [(16, 2), (32, 2), (64, 2), (64, 4), (200, 5)] {
        let case = |seed| {
            Generator::from_seed(seed).scrambled(Shape { size, ones: size * size / 4 }, moves).0
        };
        let undone = (100..111).filter(|&seed| steps(&case(seed)) <= moves).count();
        assert!(undone > 5, "{undone} of 11, at size {size} and {moves} moves");
    }
}

#[test]
fn clusters_are_solved_apart_and_without_seams() {
    let start = Generator::from_seed(4).board(Shape { size: 100, ones: 5000 });
    let corners = [(0, 0), (3, 90), (50, 50), (95, 2), (96, 60)];
    let case = moved(
        &start,
        &corners
            .map(|(top, left)| Move::of(Op::RotateLeft, Block::new(top, left, top + 3, left + 3))),
    );
    let planner = Planner::new(Settings::from_values(crate::config::WIDE), Backend::detect());
    let deadline =
        Deadline { monitor: &Monitor::default(), timer: &Timer::Wall(Instant::now()), at: None };
    let mut scheduler = Steady { level: Level::beam(1, &planner.settings), deadline };
    let found = finish(&case, usize::MAX, &planner, &mut scheduler).unwrap();
    assert_eq!((found.len(), case.after(&found).wrong_cells()), (5, 0));
}

#[test]
fn sparse_and_periodic_scrambles_open_within_the_bound() {
    let mut random = Generator::from_seed(5);
    for round in 0..60 {
        let size = [3, 12, 30, 90][round % 4];
        let case = moved(&any_board(&mut random, size), &[(); 3].map(|()| random.any_move(size)));
        assert!(steps(&case) <= 2 * case.wrong_cells(), "{case}");
    }
}

#[test]
fn seams_are_left_alone_without_the_memory_for_them() {
    let (lock, _) = Case::scrambled(200, 10_000, 4, 1).unwrap();
    let within = |memory| Search::new(Effort::Score(Duration::ZERO)).memory(memory).run(&lock);
    let [roomy, tight] = [1 << 30, 1 << 20].map(|memory| within(memory).unwrap());
    assert!(roomy.steps() <= 4 && roomy.effort().starts_with("seams and clusters"));
    assert!(tight.steps() > 100 && !tight.effort().starts_with("seams"));
    assert_eq!(tight.limit, Some(Limit::Memory));
}

#[test]
fn workers_do_not_count_on_memory_that_the_calling_thread_freed() {
    let (case, _) = Case::scrambled(20, 100, 2, 1).unwrap();
    let threads = std::thread::available_parallelism().unwrap().get().min(2);
    let (hour, monitor) = (Duration::from_secs(3600), Monitor::default());
    let mut options = Search::new(Effort::Time(hour));
    (options.threads, options.memory) = (threads.try_into().ok(), bytes(&case, 3, threads));
    let timer = Timer::Wall(Instant::now());
    let (mut resources, best) =
        (Resources::new(&options, case.size(), &timer, &monitor), Best::new(1, &monitor));
    // Width 1 stays on the calling thread.
    let held = [3, 1, 3].map(|width| {
        let seams =
            Seams { deadline: resources.deadline, width, is_thrifty: false, is_shared: width > 1 };
        Openings::by_seams(&case, seams, &mut resources, &best).1.is_none()
    });
    assert_eq!(held, [true, true, threads == 1]);
}

#[test]
fn a_plain_solve_leaves_a_deep_scramble_to_the_peel_and_says_so() {
    for seed in 0..5 {
        let (lock, _) = Case::scrambled(300, 22_500, 20, seed).unwrap();
        let plan = lock.plan(Effort::Score(Duration::from_millis(1))).unwrap();
        assert_eq!(
            plan.limit == Some(Limit::Time),
            has_few_wrong_cells(&lock),
            "{}",
            plan.effort()
        );
    }
}

#[test]
fn the_moves_of_a_scramble_are_estimated() {
    for moves in [2, 6, 18] {
        let apart = |seed| moves_apart(&Case::scrambled(150, 5000, moves, seed).unwrap().0);
        let mean = (0..20).map(apart).sum::<f64>() / 20.0;
        assert!((0.7..1.3).contains(&(mean / moves as f64)), "{mean} for {moves}");
    }
}

#[test]
fn a_lock_with_a_random_start_is_seldom_taken_for_near() {
    for (size, family) in [(16, Family::Random), (40, Family::Random), (40, Family::Block)] {
        let case =
            |seed| Generator::from_seed(seed).case(Shape { size, ones: size * size / 4 }, family);
        assert!((0..1000).filter(|&seed| has_few_wrong_cells(&case(seed))).count() <= 4);
        assert!(!(0..1000).any(|seed| is_patterned(&case(seed).start())));
    }
}

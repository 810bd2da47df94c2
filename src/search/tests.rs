use std::collections::HashSet;

use gridlock_kernel::board::Board;
use gridlock_kernel::lanes::Backend;
use gridlock_kernel::moves::Move;
use gridlock_kernel::plan::write_plan;

use super::*;
use crate::ErrorKind;
use crate::config::KEYS;
use crate::generate::{Generator, Shape};
use crate::referee::{verify, verify_moves};

/// Long enough that no test depends on the machine's speed.
const AMPLE: Duration = Duration::from_secs(600);

fn case(size: usize, seed: u64) -> Case {
    Generator::from_seed(seed).case(Shape { size, ones: size * size / 4 }, crate::Family::Random)
}

fn restarts(width: usize, count: u32, time: Option<Duration>, prove: bool) -> Search {
    Search::new(Effort::Restarts { width, count, time, prove })
}

fn beam(width: usize, count: u32, threads: usize) -> Search {
    Search { threads: NonZero::new(threads), ..restarts(width, count, None, false) }
}

fn by_score() -> Search {
    Search::new(Effort::Score(Duration::from_millis(1)))
}

fn solve_now(case: &Case, options: &Search) -> Result<Plan, Error> {
    options.run(case)
}

fn plan(case: &Case, options: &Search) -> Vec<Move> {
    let plan = Vec::from_iter(solve_now(case, options).unwrap().moves());
    assert_eq!(verify(case.boards(), &write_plan(&plan)).unwrap(), plan.len());
    plan
}

/// A change that is meant only for speed leaves this alone. Any other must update it.
#[test]
fn the_bench_signature_is_unchanged() {
    let mut plans = Vec::new();
    for (size, width, restarts) in
        [(16, 1, 0), (16, 1, 8), (16, 50, 0), (7, 20, 1), (9, 2000, 0), (40, 1, 0), (24, 6, 0)]
    {
        (1..=4).for_each(|seed| {
            plans.extend(write_plan(&plan(&case(size, seed), &beam(width, restarts, 1))))
        });
    }
    for size in [16, 40, 100, 200] {
        plans.extend(write_plan(&plan(&case(size, 1), &by_score())));
    }
    assert_eq!(format!("{:x}", md5::compute(plans)), "af5617bc5937ef2bb3c35d0be36d23f1");
}

#[test]
fn the_plan_is_the_same_for_any_threads_and_shorter_than_greedy() {
    for (size, width, restarts) in [
        (16, 300, 0),
        (10, 2000, 0),
        (16, 1, 60),
        (16, 4, 12),
        (12, 70, 2),
        (20, 40, 1),
        (33, 2, 5),
    ] {
        let case = case(size, 5);
        let alone = plan(&case, &beam(width, restarts, 1));
        assert!(alone.len() < plan(&case, &beam(1, 0, 1)).len(), "{size} {width} {restarts}");
        for threads in [2, 5] {
            assert_eq!(plan(&case, &beam(width, restarts, threads)), alone);
        }
    }
}

#[test]
fn the_seed_steers_the_restarts() {
    let plans: Vec<_> =
        (0..4).map(|seed| plan(&case(16, 6), &Search { seed, ..beam(1, 30, 1) })).collect();
    assert!(plans.iter().any(|plan| *plan != plans[0]));
}

#[test]
fn beams_are_valid_at_every_size_density_and_setting() {
    let mut random = Generator::from_seed(7);
    for size in (1..=20).chain(31..=33).chain(63..=65) {
        let ones = random.below(size * size + 1);
        let case = random.case(Shape { size, ones }, crate::Family::Random);
        let values = KEYS.each_ref().map(|setting| {
            setting.min + random.below((setting.max - setting.min + 1) as usize) as i32
        });
        for heuristics in [Heuristics::default(), values.into()] {
            plan(&case, &Search { heuristics, ..beam(3, 1, 1) });
        }
    }
}

#[test]
fn a_beam_too_wide_for_the_memory_is_refused() {
    let within = |width, memory| solve_now(&case(16, 1), &Search { memory, ..beam(width, 0, 1) });
    let widest = |memory| gridlock_kernel::effort::widest(16, memory);
    assert!(within(widest(1 << 20), 1 << 20).is_ok() && widest(512 << 20) >= 100_000);
    for width in [widest(1 << 20) + 1, usize::MAX] {
        assert_eq!(within(width, 1 << 20).unwrap_err().kind(), ErrorKind::OutOfMemory);
    }
}

#[test]
fn an_interrupted_search_still_has_a_plan() {
    let (case, monitor) = (case(16, 8), Monitor::default());
    monitor.cancel();
    let outcome = Search::new(Effort::Time(AMPLE)).run_watched(&case, &monitor).unwrap();
    assert_eq!(Vec::from_iter(outcome.moves()), plan(&case, &beam(1, 0, 1)));
}

#[test]
fn a_search_past_its_deadline_makes_the_quickest_plan() {
    for case in [case(16, 1), case(40, 1), case(200, 1)] {
        let late = Search::new(Effort::Time(Duration::ZERO));
        assert_eq!(plan(&case, &restarts(50, 9, Some(Duration::ZERO), false)), plan(&case, &late));
    }
}

#[test]
fn the_score_chooses_one_plan_on_any_threads_and_a_shorter_for_a_slower_clock() {
    for size in [16, 40, 130] {
        let steps = [0, 100].map(|millis| {
            let options = |threads| Search {
                threads: NonZero::new(threads),
                ..Search::new(Effort::Score(Duration::from_millis(millis)))
            };
            let alone = plan(&case(size, 3), &options(1));
            assert_eq!(plan(&case(size, 3), &options(2)), alone);
            alone.len()
        });
        assert!(steps[1] < steps[0], "{size}: {steps:?}");
    }
}

/// A lock of any kind: a scramble, a stand-in, or two patterns.
fn any_lock(random: &mut Generator) -> Case {
    let size = [16, 16, 24, 32, 48][random.below(5)];
    let shape = Shape { size, ones: size * size / 4 };
    let mut pattern = || {
        let (period, [down, across]) =
            (1 << random.below(3), [[0, 1], [1, 0], [1, 1]][random.below(3)]);
        Board::from_fn(size, |row, column| {
            (down * (row / period) + across * (column / period)) % 2 == 0
        })
    };
    let patterns = Case::new(pattern(), pattern()).unwrap();
    match (random.below(3), 1 + random.below(12)) {
        (0, moves) => random.scrambled(shape, moves).0,
        (1, _) => random.case(shape, crate::Family::Mixed),
        _ => patterns,
    }
}

/// The steps of a search whose time is its counted work, and that time.
fn counted(case: &Case, effort: Effort) -> (usize, Duration) {
    let (search, timer) = (Search::new(effort).threads(1), timer::Timer::Counted(0.into()));
    let plan = ladder::climb(case, &search, &timer, &Monitor::default()).unwrap();
    (case.verify_plan(&plan).unwrap(), timer.now())
}

#[test]
fn three_times_the_work_of_a_plain_search_never_gives_a_longer_plan() {
    let (mut random, mut shorter) = (Generator::from_seed(11), 0);
    for _ in 0..60 {
        let case = any_lock(&mut random);
        let (plain, work) =
            counted(&case, Effort::Score(gridlock_kernel::effort::ASSUMED_OVERHEAD));
        let (timed, _) = counted(&case, Effort::Time(work * (3 + random.below(6) as u32)));
        assert!(timed <= plain, "{timed} against {plain} steps:\n{case}");
        shorter += usize::from(timed < plain);
    }
    assert!(shorter > 10, "{shorter}");
}

/// The steps of the timed program, which is the planner with the narrow settings.
fn timed_steps(case: &Case, overhead: Duration) -> usize {
    let settings = gridlock_kernel::settings::Settings::from_values(crate::config::NARROW);
    let mut level = gridlock_kernel::effort::Level::for_score(overhead, case.size(), &settings);
    let (planner, mut steps) =
        (gridlock_kernel::planner::Planner::new(settings, Backend::detect()), Vec::new());
    planner.plan(case.boards(), &mut level, &mut steps);
    steps.len()
}

#[test]
fn the_score_is_never_behind_the_timed_program() {
    let mut random = Generator::from_seed(13);
    for _ in 0..80 {
        let (case, micros) = (any_lock(&mut random), random.below(100) << random.below(10));
        let overhead = Duration::from_micros(micros as u64);
        let steps = counted(&case, Effort::Score(overhead)).0;
        assert!(steps <= timed_steps(&case, overhead), "at {overhead:?}:\n{case}");
    }
}

#[test]
fn a_slower_clock_of_the_row_never_gives_a_longer_plan() {
    let mut random = Generator::from_seed(12);
    let reported =
        [(4, 27), (5, 32)].map(|(moves, seed)| Case::scrambled(16, 64, moves, seed).unwrap().0);
    for case in reported.into_iter().chain((0..40).map(|_| any_lock(&mut random))) {
        let steps =
            [0, 2, 10, 50].map(|ms| counted(&case, Effort::Score(Duration::from_millis(ms))).0);
        let is_erratic = near::has_few_wrong_cells(&case)
            || near::is_a_shortish_plan(&case, timed_steps(&case, Duration::from_millis(2)))
            || case.boards().iter().all(near::is_patterned);
        let compared = &steps[usize::from(!is_erratic)..];
        assert!(compared.is_sorted_by(|quicker, slower| quicker >= slower), "{steps:?}:\n{case}");
    }
}

#[test]
fn two_moves_are_found() {
    for seed in 0..4 {
        let (case, _) = Generator::from_seed(seed).scrambled(Shape { size: 16, ones: 64 }, 2);
        assert!(plan(&case, &Search::new(Effort::Time(AMPLE))).len() <= 2);
    }
}

/// Every board within reach of one, by its distance.
fn layers(from: &Board) -> Vec<Vec<Board>> {
    let moves: Vec<_> = Move::distinct(from.size()).collect();
    let (mut seen, mut layers) = (HashSet::from([from.clone()]), vec![vec![from.clone()]]);
    loop {
        let children = layers[layers.len() - 1].iter().flat_map(|board| {
            moves.iter().map(|&step| {
                let mut child = board.clone();
                child.make(step);
                child
            })
        });
        let next: Vec<_> = children.filter(|child| seen.insert(child.clone())).collect();
        if next.is_empty() {
            return layers;
        }
        layers.push(next);
    }
}

/// Checks the whole search, and the meeting in the middle without any beam's help.
fn assert_shortest(start: &Board, target: &Board, steps: usize) {
    let case = Case::new(start.clone(), target.clone()).unwrap();
    let outcome = solve_now(&case, &Search::new(Effort::Optimal(AMPLE))).unwrap();
    assert_eq!((outcome.steps(), outcome.at_least), (steps, steps), "{case}");
    if steps > 0 {
        let position = gridlock_kernel::peel::tile::position::Position::of(case.boards()).unwrap();
        let mut meet = meet::Meet::new(position, case.size(), Backend::detect());
        let (monitor, timer) = (&Monitor::default(), &timer::Timer::Wall(Instant::now()));
        let deadline = timer::Deadline { monitor, timer, at: None };
        let found = (0..steps).find_map(|_| meet.deepen(DEFAULT_MEMORY, deadline).unwrap());
        let plan = gridlock_kernel::step::join(&found.unwrap());
        let verified = verify_moves(case.boards(), plan.into_iter().map(Ok));
        assert_eq!((verified, meet.at_least), (Ok(steps), steps));
    }
}

#[test]
fn proofs_match_breadth_first_search() {
    let mut random = Generator::from_seed(9);
    let every_2x2 =
        (0..16).map(|bits| Board::from_fn(2, |row, column| bits >> (2 * row + column) & 1 == 1));
    for start in every_2x2.chain((0..10).map(|ones| random.board(Shape { size: 3, ones }))) {
        for (steps, layer) in layers(&start).iter().enumerate() {
            layer.iter().for_each(|target| assert_shortest(&start, target, steps));
        }
    }
}

#[test]
fn the_4x4_layers_have_the_known_counts() {
    let start = Board::read("0010 0111 1000 1101").unwrap();
    let layers = layers(&start);
    assert_eq!(layers.iter().map(Vec::len).collect::<Vec<_>>(), [1, 139, 4933, 7795, 2]);
    for (steps, layer) in layers.iter().enumerate() {
        layer.iter().take(4).for_each(|target| assert_shortest(&start, target, steps));
    }
}

#[test]
fn the_challenges_examples_take_two_and_three_steps() {
    for (text, steps) in [
        (include_str!("../../bench-inputs/examples/example-1.txt"), 2),
        (include_str!("../../bench-inputs/examples/example-2.txt"), 3),
    ] {
        let case = Case::read(text).unwrap();
        assert_shortest(&case.start(), &case.target(), steps);
    }
}

#[test]
fn a_proof_stops_at_its_memory_and_claims_no_more() {
    let outcome =
        solve_now(&case(16, 1), &Search { memory: 1 << 20, ..restarts(2, 0, Some(AMPLE), true) })
            .unwrap();
    assert_eq!((outcome.at_least, outcome.proof_limit), (2, Limit::Memory));
}

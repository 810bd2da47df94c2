//! The library as a researcher would embed it. Each part checks what it shows.
//!
//!     cargo run --example embed

use std::time::Duration;

use gridlock::{
    Board, Case, Effort, Error, ErrorKind, Heuristics, Monitor, Move, Op, Plan, Search,
};

fn main() -> Result<(), Error> {
    boards_and_moves()?;
    a_search_with_settings()?;
    a_watched_search()?;
    errors()
}

fn boards_and_moves() -> Result<(), Error> {
    let start = Board::from_rows([[1, 1, 0], [0, 0, 0], [0, 0, 0]])?;
    let mut target = start.clone();
    target.apply(Move::new(Op::RotateRight, 0..=2, 0..=2, 0)?)?;
    assert_eq!((target.size(), target.get(1, 2)), (3, Some(true)));
    assert_eq!(target.rows().next(), Some(vec![false, false, true]));
    let case = Case::new(start, target)?;
    assert_eq!(case.verify_plan(&Plan::read("rotate-right 0 0 2 2")?)?, 1);

    let (case, scramble) = Case::scrambled(6, 9, 3, 1)?;
    let plan = case.plan(Effort::Optimal(Duration::from_secs(600)))?;
    assert!(plan.is_optimal() && plan.at_least() <= scramble.steps());
    let mut board = case.start();
    for mv in plan.moves() {
        println!(
            "{:?} of rows {:?} and columns {:?}, by {}",
            mv.op(),
            mv.rows(),
            mv.columns(),
            mv.amount()
        );
        board.apply(mv)?;
    }
    assert_eq!(board, case.target());
    Ok(())
}

fn a_search_with_settings() -> Result<(), Error> {
    let case = Case::random(16, 64, 1)?;
    let mut heuristics = Heuristics::default();
    heuristics.set("squares", 0)?;
    let effort = Effort::Restarts { width: 4, count: 8, time: None, prove: false };
    let plan = Search::new(effort)
        .heuristics(heuristics)
        .threads(2)
        .seed(7)
        .memory(64 << 20)
        .run(&case)?;
    assert!(plan.moves().all(|mv| mv.op() != Op::RotateLeft));
    println!("{} steps with no move of a square", case.verify_plan(&plan)?);
    Ok(())
}

fn a_watched_search() -> Result<(), Error> {
    let (case, monitor) = (Case::random(16, 64, 2)?, Monitor::default());
    let plan = std::thread::scope(|scope| {
        scope.spawn(|| {
            while monitor.best().is_none_or(|steps| steps > 18) {
                std::thread::sleep(Duration::from_millis(1));
            }
            monitor.cancel();
        });
        Search::new(Effort::Time(Duration::from_secs(3600))).run_watched(&case, &monitor)
    })?;
    assert!(case.verify_plan(&plan)? <= 18 && plan.at_least() == monitor.at_least());
    println!("cancelled at {} steps; no plan has fewer than {}", plan.steps(), plan.at_least());
    Ok(())
}

fn errors() -> Result<(), Error> {
    let place = |error: Error| (error.kind(), error.line(), error.column());
    let typo = Case::read("10\n0O\n\n10\n00").unwrap_err();
    println!("{typo}");
    assert_eq!(place(typo), (ErrorKind::BadBoard, Some(2), Some(2)));
    assert_eq!(place(Case::read("10\n01\n\n10\n00").unwrap_err()), (ErrorKind::NoLock, None, None));
    let bad_line = Plan::read("# a plan\nrotate-180 0 0 x 1").unwrap_err();
    assert_eq!(place(bad_line), (ErrorKind::BadMove, Some(2), Some(16)));
    let unfinished = Case::random(4, 8, 1)?.verify_plan(&Plan::read("")?).unwrap_err();
    assert_eq!(unfinished.kind(), ErrorKind::NotOpen);
    Ok(())
}

#[test]
fn the_example_runs() -> Result<(), Error> {
    main()
}

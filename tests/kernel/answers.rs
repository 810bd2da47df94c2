//! The checks of anyone's answer, against the rules applied cell by cell, and the boards that are drawn
//! to expose a wrong solver.

use std::collections::HashSet;

use gridlock::exact::{chessboard_in_text, draw, sudoku_in_text};
use gridlock::generate::Generator;
use gridlock::{Board, ErrorKind, Swap, check_chessboard, check_sudoku};
use gridlock_kernel::exact::sudoku::{BoxShape, mended};

use crate::exact::{chessboards, odd_units, swapped, toggles_by_dynamic_programme};

const NINE: BoxShape = BoxShape { height: 3, width: 3 };

/// Our witness in another order, and perhaps with a move changed, dropped, added, or added twice.
fn variant<M: Copy>(
    random: &mut Generator,
    ours: &[M],
    any: impl Fn(&mut Generator) -> M,
) -> Vec<M> {
    let (mut moves, extra) = (ours.to_vec(), any(random));
    moves.rotate_left(random.below(ours.len().max(1)));
    match random.below(5) {
        0 => drop(moves.pop().map(|_| moves.push(extra))),
        1 => drop(moves.pop()),
        2 => moves.push(extra),
        3 => moves.extend([extra; 2]),
        _ => {}
    }
    moves
}

#[test]
fn a_sudokus_answer_passes_just_if_it_is_shortest_and_mends_the_board() {
    let (mut random, mut other_witnesses) = (Generator::from_seed(1), 0);
    for board in (0..30).map(|seed| draw::sudoku(9, seed)) {
        let (fewest, ours) = (toggles_by_dynamic_programme(&board), board.sudoku(None).unwrap());
        for count in 0..12 {
            assert_eq!(check_sudoku(&board, None, count.to_string()).is_ok(), count == fewest);
        }
        for _ in 0..200 {
            let mut cells =
                variant(&mut random, &ours, |random| (random.below(9), random.below(9)));
            // Two toggles that trade their columns keep every row and column, and perhaps every box.
            if let [one, other, ..] = &mut cells[..]
                && random.below(2) == 0
            {
                std::mem::swap(&mut one.1, &mut other.1);
            }
            let is_even = !odd_units(&mended(&board, &cells), NINE).contains(&true);
            let checked = check_sudoku(&board, None, sudoku_in_text(&board, &cells));
            let said = checked.as_ref().err().map_or(String::new(), ToString::to_string);
            assert_eq!(checked.ok(), Some(fewest).filter(|_| is_even && cells.len() == fewest));
            assert_eq!(said.contains("odd"), !is_even, "{said}");
            assert_eq!(said.contains("too high"), cells.len() > fewest, "{said}");
            assert_eq!(said.contains("too low"), cells.len() < fewest, "{said}");
            other_witnesses +=
                usize::from(said.is_empty() && cells.iter().any(|cell| !ours.contains(cell)));
        }
    }
    assert!(other_witnesses > 20);
}

/// The fewest swaps by breadth-first search, if any will do.
fn swaps_by_search(board: &Board) -> Option<usize> {
    let size = board.size();
    let pairs = (0..size).flat_map(|first| (0..first).map(move |second| (first, second)));
    let swaps = Vec::from_iter(
        pairs.flat_map(|(one, other)| [Swap::Rows(one, other), Swap::Columns(one, other)]),
    );
    let (mut seen, mut layer, mut depth) = (HashSet::new(), vec![board.clone()], 0);
    while !chessboards(size).iter().any(|goal| layer.contains(goal)) {
        let next = layer.iter().flat_map(|board| swaps.iter().map(|&swap| swapped(board, swap)));
        layer = next.filter(|board| seen.insert(board.clone())).collect();
        depth += layer.first().map(|_| 1)?;
    }
    Some(depth)
}

#[test]
fn a_chessboards_answer_passes_just_if_it_is_shortest_and_makes_one() {
    let mut random = Generator::from_seed(2);
    for (size, seed) in (1..=5).cycle().zip(0..100) {
        let board = draw::chessboard(size, seed);
        let (fewest, ours) = (swaps_by_search(&board), board.chessboard().unwrap_or_default());
        for count in -1..6 {
            let is_right = usize::try_from(count).ok() == fewest;
            assert_eq!(check_chessboard(&board, count.to_string()).is_ok(), is_right, "{board}");
        }
        for _ in 0..40 {
            let any = |random: &mut Generator| {
                [Swap::Rows, Swap::Columns][random.below(2)](random.below(size), random.below(size))
            };
            let swaps = variant(&mut random, &ours, any);
            let last = swaps.iter().fold(board.clone(), |board, &swap| swapped(&board, swap));
            let is_right = chessboards(size).contains(&last) && Some(swaps.len()) == fewest;
            let checked = check_chessboard(&board, chessboard_in_text(&Ok(swaps)));
            assert_eq!(checked.is_ok(), is_right, "{board}{checked:?}");
        }
    }
}

#[test]
fn a_wrong_answer_is_told_why() {
    let sudoku = Board::read("1000 0000 0000 0001").unwrap();
    for (answer, cause) in [
        ("-1", "can be solved; the fewest is 2"),
        ("99999999999999999999999", "too high; the fewest is 2"),
        ("2\ntoggle 0 0", "the count is 2, but the answer has 1 move; the moves leave row 3 odd"),
        ("2\ntoggle 0 3\ntoggle 3 0", "the box of rows 0 to 1 and columns 0 to 1 odd"),
        ("2\ntoggle 0 0\n\ntoggle 3 4", "line 4: `toggle 3 4` is off the board"),
        ("2\ntoggle -1 0", "off the board"),
        ("2\ntoggle 0 0\ntoggle 3 3\n0000\n0000\n0000\n0001", "not the one that they make"),
        ("2\n0 0\n3 3", "line 2 cannot be read: `0 0`; a move is `toggle ROW COLUMN`"),
        ("2\nswap rows 0 1", "line 2 cannot be read"),
        ("\nThe answer is 2", "line 2 cannot be read"),
        ("2\0", "line 1 cannot be read"),
        ("-2", "line 1 cannot be read"),
        (" \n", "empty"),
        (r#"{"toggles": 2, "cells": []}"#, "has 0 moves"),
        (r#"{"toggles": 2, "cells": [[0, 0], [4, 3]]}"#, "off the board"),
        (r#"{"toggles": 1, "toggles": 2}"#, "duplicate field"),
        (r#"{"swaps": 2}"#, "missing field"),
    ] {
        let error = check_sudoku(&sudoku, None, answer).unwrap_err();
        assert!(
            error.kind() == ErrorKind::WrongAnswer && error.to_string().contains(cause),
            "{error}"
        );
    }
    for (board, answer, cause) in [
        ("01\n11", "0", "cannot be solved, so it is -1: row 1 is neither"),
        ("110 001 001", "2\nswap rows 0 1\nswap columns 0 1", "(0, 0) and (0, 1) equal"),
        ("110 001 001", "2\nswap rows 0 3", "off the board"),
        ("110 001 001", r#"{"swaps": 2, "moves": [["line", 0, 1]]}"#, "no kind of move"),
    ] {
        let error = check_chessboard(&Board::read(board).unwrap(), answer).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

/// The counts of odd rows, odd columns and odd boxes.
fn odd_counts(board: &Board) -> [usize; 3] {
    let (size, side) = (board.size(), board.size().isqrt());
    let odd = odd_units(board, BoxShape { height: side, width: side });
    [0, 1, 2].map(|kind| odd[kind * size..][..size].iter().filter(|&&is_odd| is_odd).count())
}

/// Toggles the cell that leaves the fewest odd, until none is, or until it has plainly gone astray.
fn greedy(board: &Board) -> usize {
    let (mut board, size) = (board.clone(), board.size());
    let odd = |board: &Board| odd_counts(board).iter().sum::<usize>();
    let is_done = |_: &usize| {
        let was_even = odd(&board) == 0;
        let next = (0..size * size).map(|cell| mended(&board, &[(cell / size, cell % size)]));
        board = next.min_by_key(odd).unwrap();
        was_even
    };
    (0..2 * size).find(is_done).unwrap_or(2 * size)
}

#[test]
fn drawn_sudokus_expose_the_usual_mistakes() {
    let ignores_boxes = |board: &Board| odd_counts(board)[0].max(odd_counts(board)[1]);
    let lower_bound = |board: &Board| odd_counts(board).into_iter().max().unwrap();
    let boards = Vec::from_iter(
        [4, 9].into_iter().cycle().zip(0..200).map(|(size, seed)| draw::sudoku(size, seed)),
    );
    for solver in [greedy, ignores_boxes, lower_bound] {
        let passes = |board: &Board| check_sudoku(board, None, solver(board).to_string()).is_ok();
        assert!(boards.iter().any(passes) && !boards.iter().all(passes));
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    SkipsComplements,
    TreatsOddSizesAsEven,
    AssumesTheCorner,
    SkipsTheBalance,
    AllowsMoreKinds,
}

/// The usual solution, with one step of it left out or spoiled.
fn chessboard_solver(board: &Board, mistake: Option<Mistake>) -> Option<usize> {
    let makes = |this: Mistake| mistake == Some(this);
    let (size, rows) = (board.size(), Vec::from_iter(board.rows()));
    let complement = |row: &Vec<bool>| Vec::from_iter(row.iter().map(|cell| !cell));
    let has_two_kinds =
        HashSet::<_>::from_iter(&rows).len() <= 2 || makes(Mistake::AllowsMoreKinds);
    let are_complements = size == 1
        || rows.iter().all(|row| rows.contains(&complement(row)))
        || makes(Mistake::SkipsComplements);
    let swaps = |line: &[bool]| {
        let ones = line.iter().filter(|&&cell| cell).count();
        let misplaced = (0..size).filter(|&place| line[place] != (place % 2 == 0)).count();
        let fewest = match size % 2 {
            0 if makes(Mistake::AssumesTheCorner) => misplaced,
            1 if !makes(Mistake::TreatsOddSizesAsEven) && misplaced % 2 == 0 => misplaced,
            1 if !makes(Mistake::TreatsOddSizesAsEven) => size - misplaced,
            _ => misplaced.min(size - misplaced),
        };
        (size.abs_diff(2 * ones) <= 1 || makes(Mistake::SkipsTheBalance)).then_some(fewest / 2)
    };
    let column = Vec::from_iter(rows.iter().map(|row| row[0]));
    Some(swaps(&rows[0])? + swaps(&column)?).filter(|_| has_two_kinds && are_complements)
}

#[test]
fn drawn_chessboards_expose_the_usual_mistakes() {
    use Mistake::*;
    let boards = Vec::from_iter(
        (2..10).cycle().zip(0..200).map(|(size, seed)| draw::chessboard(size, seed)),
    );
    assert!((80..120).contains(&boards.iter().filter(|board| board.chessboard().is_ok()).count()));
    let mistakes = [
        SkipsComplements,
        TreatsOddSizesAsEven,
        AssumesTheCorner,
        SkipsTheBalance,
        AllowsMoreKinds,
    ];
    for mistake in mistakes.map(Some).into_iter().chain([None]) {
        let passes = |board: &Board| {
            let answer =
                chessboard_solver(board, mistake).map_or("-1".into(), |count| count.to_string());
            check_chessboard(board, answer).is_ok()
        };
        assert_eq!(boards.iter().all(passes), mistake.is_none(), "{mistake:?}");
    }
}

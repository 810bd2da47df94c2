use std::collections::{HashMap, VecDeque};

use gridlock_kernel::board::Board;

use gridlock::Swap;
use gridlock::generate::{Generator, Shape};
use gridlock_kernel::exact::sudoku::{BoxShape, mended};

fn board_of(size: usize, bits: u32) -> Board {
    Board::from_fn(size, |row, column| bits >> (row * size + column) & 1 == 1)
}

fn random_board(random: &mut Generator, size: usize) -> Board {
    let most = if random.below(2) == 0 { 12 } else { size * size };
    let ones = random.below(most + 1);
    random.board(Shape { size, ones })
}

/// The parity bits that a cell has a part in: its row's, its column's and its box's.
fn parities(size: usize, shape: BoxShape, row: usize, column: usize) -> [usize; 3] {
    [
        row,
        size + column,
        2 * size + row / shape.height * (size / shape.width) + column / shape.width,
    ]
}

pub fn odd_units(board: &Board, shape: BoxShape) -> Vec<bool> {
    let size = board.size();
    let mut odd = vec![false; 2 * size + size * size / (shape.height * shape.width)];
    for cell in (0..size * size).filter(|cell| board.cell(cell / size, cell % size)) {
        parities(size, shape, cell / size, cell % size)
            .into_iter()
            .for_each(|unit| odd[unit] ^= true);
    }
    odd
}

/// The count of toggles, once they are seen to be different cells that mend the board.
fn toggles(board: &Board, shape: BoxShape) -> usize {
    let cells = board.sudoku(Some((shape.height, shape.width))).unwrap();
    assert!(cells.is_sorted_by(|one, next| one < next));
    assert!(!odd_units(&mended(board, &cells), shape).contains(&true));
    cells.len()
}

#[test]
fn sudoku_matches_a_search_of_all_toggles() {
    let mut random = Generator::from_seed(1);
    for (size, height, width) in [(4, 2, 2), (4, 1, 2), (4, 4, 4), (6, 2, 3), (6, 3, 2), (6, 3, 3)]
    {
        let shape = BoxShape { height, width };
        // Breadth-first over the sets of odd units, trying every cell each time.
        let (mut fewest, mut queue) = (HashMap::from([(0u32, 0)]), VecDeque::from([0u32]));
        while let Some(odd) = queue.pop_front() {
            for cell in 0..size * size {
                let next = parities(size, shape, cell / size, cell % size)
                    .into_iter()
                    .fold(odd, |odd, unit| odd ^ 1 << unit);
                if !fewest.contains_key(&next) {
                    fewest.insert(next, fewest[&odd] + 1);
                    queue.push_back(next);
                }
            }
        }
        let boards: Vec<_> = if size == 4 {
            (0..1 << 16).map(|bits| board_of(4, bits)).collect()
        } else {
            (0..3000).map(|_| random_board(&mut random, 6)).collect()
        };
        for board in boards {
            let odd = odd_units(&board, shape)
                .iter()
                .rev()
                .fold(0, |bits, &odd| bits << 1 | u32::from(odd));
            assert_eq!(toggles(&board, shape), fewest[&odd], "{board}");
        }
    }
}

/// Cell by cell, over the parities of the 9 columns, the band's 3 boxes and the row.
pub fn toggles_by_dynamic_programme(board: &Board) -> usize {
    const NEVER: u8 = 100;
    let mut fewest = vec![NEVER; 1 << 13];
    fewest[0] = 0;
    for row in 0..9 {
        for column in 0..9 {
            let (units, cell) =
                (1 << column | 1 << (9 + column / 3) | 1 << 12, u8::from(board.cell(row, column)));
            fewest = (0..1 << 13)
                .map(|odd: usize| (fewest[odd] + cell).min(fewest[odd ^ units] + 1 - cell))
                .collect();
        }
        fewest[if row % 3 == 2 { 1 << 9 } else { 1 << 12 }..].fill(NEVER);
    }
    fewest[0].into()
}

#[test]
fn sudoku_matches_a_dynamic_programme() {
    let mut random = Generator::from_seed(2);
    for board in (0..100).map(|_| random_board(&mut random, 9)) {
        assert_eq!(
            toggles(&board, BoxShape { height: 3, width: 3 }),
            toggles_by_dynamic_programme(&board),
            "{board}"
        );
    }
}

#[test]
fn sudoku_mends_large_boards_and_refuses_boxes_that_do_not_tile() {
    let mut random = Generator::from_seed(3);
    for (size, height, width) in [(100, 10, 10), (130, 2, 65), (130, 1, 1)] {
        assert!(
            toggles(&random.board(Shape { size, ones: size * 9 }), BoxShape { height, width })
                >= size / 4
        );
    }
    assert!(Board::new(6).sudoku(None).is_err());
    assert!(Board::new(6).sudoku(Some((4, 3))).is_err());
    assert!(Board::new(6).sudoku(Some((0, 3))).is_err());
}

pub fn swapped(board: &Board, swap: Swap) -> Board {
    let trade = |line, first, second| {
        if line == first {
            second
        } else if line == second {
            first
        } else {
            line
        }
    };
    Board::from_fn(board.size(), |row, column| match swap {
        Swap::Rows(first, second) => board.cell(trade(row, first, second), column),
        Swap::Columns(first, second) => board.cell(row, trade(column, first, second)),
    })
}

pub fn chessboards(size: usize) -> [Board; 2] {
    [0, 1].map(|corner| Board::from_fn(size, |row, column| (row + column) % 2 == corner))
}

/// The count of swaps, once they are seen to make a chessboard.
fn swaps(board: &Board) -> Option<usize> {
    let swaps = board.chessboard().ok()?;
    assert!(
        chessboards(board.size())
            .contains(&swaps.iter().fold(board.clone(), |board, &swap| swapped(&board, swap)))
    );
    Some(swaps.len())
}

#[test]
fn chessboard_matches_breadth_first_search() {
    for size in 1..=7 {
        let mut queue = VecDeque::from(chessboards(size));
        let mut fewest: HashMap<_, _> = queue.iter().map(|board| (board.clone(), 0)).collect();
        while let Some(board) = queue.pop_front() {
            let pairs = (0..size).flat_map(|first| (0..first).map(move |second| (first, second)));
            for next in pairs
                .flat_map(|(first, second)| {
                    [Swap::Rows(first, second), Swap::Columns(first, second)]
                })
                .map(|swap| swapped(&board, swap))
            {
                if !fewest.contains_key(&next) {
                    fewest.insert(next.clone(), fewest[&board] + 1);
                    queue.push_back(next);
                }
            }
        }
        let boards: Vec<_> = if size <= 4 {
            (0..1 << (size * size)).map(|bits| board_of(size, bits)).collect()
        } else {
            fewest.keys().cloned().collect()
        };
        boards
            .iter()
            .for_each(|board| assert_eq!(swaps(board), fewest.get(board).copied(), "{board}"));
    }
}

#[test]
fn shuffled_chessboards_are_restored_unless_a_cell_is_changed() {
    let mut random = Generator::from_seed(4);
    for size in [15, 16, 17, 64, 65, 130] {
        let mut board = chessboards(size)[size % 2].clone();
        for _ in 0..4 {
            board = swapped(
                &swapped(&board, Swap::Rows(random.below(size), random.below(size))),
                Swap::Columns(random.below(size), random.below(size)),
            );
        }
        assert!(swaps(&board).unwrap() <= 8);
        board.toggle(2, size - 1);
        assert_eq!(
            board.chessboard().unwrap_err().to_string(),
            "row 2 is neither row 0 nor its complement"
        );
    }
}

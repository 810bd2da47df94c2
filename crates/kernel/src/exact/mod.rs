//! The two exact solvers. Each gives a witness, which it checks before it answers.

pub mod chessboard;
pub mod sudoku;

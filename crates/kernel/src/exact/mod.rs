//! The two exact solvers. Each gives a witness, and checks it with the function that checks anyone's moves.

pub mod chessboard;
pub mod sudoku;

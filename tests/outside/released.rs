//! Every item of the first release's interface, as a program of that time uses it. Never edit it.

use std::time::Duration;

use gridlock::{Board, Case, Effort, Error, Plan, Swap};

fn is_a_value<T: Clone + std::fmt::Debug + Eq + Send + Sync + Unpin + std::panic::UnwindSafe>(
    _: &T,
) {
}

fn main() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let case: Case = Case::read("100\n000\n000\n\n000\n000\n001")?;
    let second = Duration::from_secs(1);
    for effort in
        [Effort::Score(second), Effort::Time(second), Effort::Beam(3), Effort::Optimal(second)]
    {
        let plan: Plan = case.plan(effort)?;
        assert_eq!(case.verify(plan.to_string().into_bytes())?, plan.steps());
        assert!(plan.is_optimal());
        is_a_value(&(effort, plan));
    }
    let refusal: Error = case.plan(Effort::Beam(0)).unwrap_err();
    assert!(!refusal.to_string().is_empty());
    assert_eq!(Case::read(case.to_string())?, case);

    let board: Board = Board::read(b"110\n001\n001")?;
    let toggles: Vec<(usize, usize)> = board.sudoku(Some((1, 3)))?;
    let swaps: Vec<Swap> = board.chessboard()?;
    assert_eq!((toggles.len(), &swaps[..]), (2, &[Swap::Rows(0, 1), Swap::Columns(1, 2)][..]));
    is_a_value(&(case, board, swaps));
    Ok(())
}

//! A plan as every picture needs it: its steps in plain words, and how it ends.

use gridlock::Case;
use gridlock_kernel::board::Board;
use gridlock_kernel::moves::{Move, Op};
use gridlock_kernel::plan::read_plan;
use gridlock_kernel::text::counted;

pub struct Playback<'a> {
    pub case: &'a Case,
    /// Each step up to any bad line, with its comment.
    pub steps: Vec<(Move, &'a str)>,
    /// The line that is no move, as it was written.
    pub bad_line: Option<&'a str>,
    /// Why the plan does not open the lock.
    pub failure: Option<String>,
}

/// The most that a kind of picture shows.
#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    pub size: usize,
    pub steps: usize,
}

/// That of the page and of the terminal, which is the largest.
pub const PAGE: Capacity = Capacity { size: 64, steps: 2000 };

#[derive(Debug, thiserror::Error)]
#[error(
    "a plan of {} on a {size}x{size} board has too many steps or cells to show this way, which takes up to {} steps \
     and {largest}x{largest} cells; {remedy}",
    counted(*steps, "step"), capacity.steps, largest = capacity.size
)]
pub struct TooLarge {
    steps: usize,
    size: usize,
    capacity: Capacity,
    remedy: &'static str,
}

impl<'a> Playback<'a> {
    pub fn new(case: &'a Case, plan: &'a str) -> Self {
        let mut replay = Self { case, steps: Vec::new(), bad_line: None, failure: None };
        for line in read_plan(plan, case.size()) {
            match line.mv {
                Ok(mv) => replay.steps.push((mv, line.comment)),
                Err(cause) => {
                    replay.bad_line = Some(line.text);
                    replay.failure =
                        Some(format!("Line {} of the plan is bad: {cause}", line.number));
                    return replay;
                }
            }
        }
        let last = replay.boards().last().expect("the start");
        let wrong = last.distance(&case.target());
        replay.failure =
            (wrong > 0).then(|| format!("The plan ends with {wrong} cells still wrong"));
        replay
    }

    /// The start, and the board after each step.
    pub fn boards(&self) -> impl Iterator<Item = Board> {
        let mut steps = self.steps.iter();
        std::iter::successors(Some(self.case.start()), move |before| {
            let mut board = before.clone();
            board.make(steps.next()?.0);
            Some(board)
        })
    }

    pub fn ending(&self) -> String {
        let opened = || format!("The lock is open after {}", counted(self.steps.len(), "step"));
        self.failure.clone().unwrap_or_else(opened)
    }

    pub fn fits(&self, capacity: Capacity) -> Result<(), TooLarge> {
        let (steps, size) = (self.steps.len(), self.case.size());
        let is_within = |most: Capacity| size <= most.size && steps <= most.steps;
        let remedy = if is_within(PAGE) {
            "--html can show it"
        } else {
            "`gridlock verify` checks a plan of any size"
        };
        if is_within(capacity) { Ok(()) } else { Err(TooLarge { steps, size, capacity, remedy }) }
    }
}

pub fn in_words(mv: Move) -> String {
    let [top, left, bottom, right] = mv.block.sides();
    let lines = |kind, first, last| {
        if first == last { format!("{kind} {first}") } else { format!("{kind}s {first} to {last}") }
    };
    let block = format!("{}, {}", lines("row", top, bottom), lines("column", left, right));
    let cycle = |way| format!("Cycle {block} {way} by {}", mv.amount);
    match mv.op {
        Op::RotateRight => format!("Turn {block} a quarter clockwise"),
        Op::RotateLeft => format!("Turn {block} a quarter anticlockwise"),
        Op::Rotate180 => format!("Turn {block} half way round"),
        Op::FlipHorizontal => format!("Mirror {block} left to right"),
        Op::FlipVertical => format!("Mirror {block} top to bottom"),
        Op::FlipDiagonal => format!("Mirror {block} in the main diagonal"),
        Op::FlipAntidiagonal => format!("Mirror {block} in the other diagonal"),
        Op::CycleRight => cycle("right"),
        Op::CycleLeft => cycle("left"),
        Op::CycleDown => cycle("down"),
        Op::CycleUp => cycle("up"),
    }
}

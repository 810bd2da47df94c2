//! A plan as every picture needs it: its steps in plain words, and how it ends.

use gridlock_kernel::board::Board;
use gridlock_kernel::moves::{Move, Op};
use gridlock_kernel::plan::read_plan;
use gridlock_kernel::text::counted;
use serde_json::{Value, json};

use crate::{Case, referee};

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

/// The capacity of a page and of the terminal, which is the largest.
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

    /// All that the viewer's scripts need. The type `PlaybackData` in its `playback.js` describes it.
    pub fn to_json(&self) -> Value {
        let step = |&(mv, comment): &(Move, &str)| {
            json!({
                "block": mv.block.sides(), "sources": sources(mv),
                "words": in_words(mv), "line": mv.to_string(), "comment": comment,
            })
        };
        let [start, target] = self.case.boards().each_ref().map(digits);
        json!({
            "size": self.case.size(), "start": start, "target": target,
            "steps": Value::from_iter(self.steps.iter().map(step)),
            "opens": self.failure.is_none(), "badLine": self.bad_line, "ending": self.ending(),
        })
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

/// A board's cells as one string, in reading order.
pub fn digits(board: &Board) -> String {
    board.to_string().replace('\n', "")
}

/// The row and column within a move's block from which three of its cells come: the top left one, the
/// one below that, and the one to its right. Every move is linear, wrapping round the block's sides, so a
/// viewer can follow all the cells from these three and need not know the moves.
fn sources(mv: Move) -> [[usize; 2]; 3] {
    let (height, width) = (mv.block.height(), mv.block.width());
    let mut places =
        Vec::from_iter((0..height * width).map(|place| [place / width, place % width]));
    let mut rows = Vec::from_iter(places.chunks_mut(width));
    referee::rearrange(mv, &mut rows);
    [rows[0][0], rows[1 % height][0], rows[0][1 % width]]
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

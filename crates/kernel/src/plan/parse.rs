//! Reads a plan's lines.

use core::fmt;

use crate::error::{Error, ErrorKind};
use crate::moves::{Block, Move, Op};
use crate::text::{Quote, is_blank, lines};

/// Why a line is not a step on this board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BadMove {
    /// The line has a NUL in this column, from 1.
    Nul {
        column: usize,
    },
    UnknownOp(Quote),
    NotANumber(Quote),
    Arity {
        op: Op,
        found: usize,
    },
    Backwards,
    OffBoard {
        size: usize,
    },
    NotSquare {
        op: Op,
        block: Block,
    },
}

impl fmt::Display for BadMove {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nul { column } => write!(
                out,
                "column {column} has a NUL byte; print the plan without it, or if the plan is UTF-16, save it as UTF-8"
            ),
            Self::UnknownOp(word) => {
                write!(out, "{word} is not an operation; use one of")?;
                Op::ALL.iter().try_for_each(|op| write!(out, " {}", op.name()))
            }
            Self::NotANumber(word) => write!(out, "{word} is not a whole number, 0 or more"),
            Self::Arity { op, found } => {
                let amount = if op.is_cycle() { " AMOUNT" } else { "" };
                write!(
                    out,
                    "{} takes TOP LEFT BOTTOM RIGHT{amount}, but has {found} numbers",
                    op.name()
                )
            }
            Self::Backwards => {
                out.write_str("the block's TOP is below its BOTTOM, or its LEFT beyond its RIGHT")
            }
            Self::OffBoard { size } => {
                write!(
                    out,
                    "the block is off the board, whose rows and columns go from 0 to {}",
                    size - 1
                )
            }
            Self::NotSquare { op, block } => {
                write!(
                    out,
                    "{} needs a square block, not {}x{}",
                    op.name(),
                    block.height(),
                    block.width()
                )
            }
        }
    }
}

impl From<BadMove> for Error {
    fn from(cause: BadMove) -> Self {
        Self::new(ErrorKind::BadMove, cause)
    }
}

/// One line of a plan that holds a step.
pub struct PlanLine<'a> {
    /// The line's number, from 1.
    pub number: usize,
    pub text: &'a str,
    pub mv: Result<Move, BadMove>,
    pub comment: &'a str,
}

impl PlanLine<'_> {
    /// Where the line goes wrong, from 1: at a NUL, at a word that is no number, or else at its operation.
    pub fn column(&self) -> usize {
        if let Err(BadMove::Nul { column }) = self.mv {
            return column;
        }
        let is_about_a_number = matches!(self.mv, Err(BadMove::NotANumber(_)));
        let words = self.text.split(is_blank).filter(|word| !word.is_empty());
        let word = words.skip(is_about_a_number.into()).find(|word| !is_number(word));
        let offset = word.map_or(0, |word| word.as_ptr().addr() - self.text.as_ptr().addr());
        self.text[..offset].chars().count() + 1
    }
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The steps of a plan for a board of this size. Blank lines, comments and Markdown fences are passed over.
pub fn read_plan(text: &str, size: usize) -> impl Iterator<Item = PlanLine<'_>> {
    lines(text).zip(1..).filter_map(move |(line, number)| {
        if let Some((before, _)) = line.split_once('\0') {
            let mv = Err(BadMove::Nul { column: before.chars().count() + 1 });
            return Some(PlanLine { number, text: line, mv, comment: "" });
        }
        let (mv, comment) = line.split_once('#').unwrap_or((line, ""));
        let mut words = mv.split(is_blank).filter(|word| !word.is_empty());
        let name = words.next().filter(|name| !name.starts_with("```"))?;
        Some(PlanLine {
            number,
            text: line,
            mv: read_move(name, words, size),
            comment: comment.trim(),
        })
    })
}

fn read_move<'a>(
    name: &str,
    words: impl Iterator<Item = &'a str>,
    size: usize,
) -> Result<Move, BadMove> {
    let op = Op::ALL.into_iter().find(|op| op.name().eq_ignore_ascii_case(name));
    let op = op.ok_or_else(|| BadMove::UnknownOp(Quote::new(name)))?;
    let (mut numbers, mut found) = (["0"; 5], 0);
    for word in words {
        if !is_number(word) {
            return Err(BadMove::NotANumber(Quote::new(word)));
        }
        numbers[found.min(4)] = word;
        found += 1;
    }
    if found != 4 + usize::from(op.is_cycle()) {
        return Err(BadMove::Arity { op, found });
    }
    let [top, left, bottom, right, _] = numbers.map(|number| number.parse().unwrap_or(usize::MAX));
    let block = checked_block(op, [top, left, bottom, right], size)?;
    // The remainder is taken digit by digit, since an amount may be of any size.
    let length = op.cycle_length(block);
    let amount =
        numbers[4].bytes().fold(0, |rest, digit| (rest * 10 + usize::from(digit - b'0')) % length);
    Ok(Move::cycle(op, block, amount))
}

/// The block with these sides, if the operation can be made on it on a board of this size.
pub fn checked_block(op: Op, sides: [usize; 4], size: usize) -> Result<Block, BadMove> {
    let [top, left, bottom, right] = sides;
    if sides.iter().any(|&side| side >= size) {
        return Err(BadMove::OffBoard { size });
    }
    if top > bottom || left > right {
        return Err(BadMove::Backwards);
    }
    let block = Block::new(top, left, bottom, right);
    if op.needs_square() && block.height() != block.width() {
        return Err(BadMove::NotSquare { op, block });
    }
    Ok(block)
}

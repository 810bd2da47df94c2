//! Reads an answer, as text or as the JSON that `--json` prints.

use gridlock_kernel::read::{MAX_INPUT, TOO_MUCH_INPUT};
use gridlock_kernel::text::{Quote, characters, is_blank, lines};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::wrong;
use crate::{Error, Swap};

/// The row and the column of a cell.
pub type Toggle = (usize, usize);

pub struct Answer<M> {
    /// The count of moves, or `None` for -1.
    pub count: Option<usize>,
    /// The moves, or `None` if the answer is a count alone.
    pub moves: Option<Vec<M>>,
    /// The rows of the mended board, which may follow a sudoku's moves.
    pub board: Vec<String>,
}

/// A move as it was written: the words that name its kind, and its two numbers.
type Written = (String, [i64; 2]);

/// A move of one of the two puzzles.
pub trait PuzzleMove: Sized {
    /// How a move is written, for a message.
    const FORM: &str;
    /// Whether the moves may be followed by the board that they make.
    const HAS_BOARD: bool;
    type Json: DeserializeOwned;

    /// What makes a move of this kind from its two numbers, if there is such a kind.
    fn of_kind(kind: &str) -> Option<fn(usize, usize) -> Self>;

    /// Takes the JSON apart into the count, the moves and the board.
    fn parts(json: Self::Json) -> (i64, Option<Vec<Written>>, Vec<String>);
}

#[derive(Deserialize)]
pub struct SudokuJson {
    toggles: i64,
    cells: Option<Vec<[i64; 2]>>,
    #[serde(default)]
    board: Vec<String>,
}

impl PuzzleMove for Toggle {
    const FORM: &str = "`toggle ROW COLUMN`";
    const HAS_BOARD: bool = true;
    type Json = SudokuJson;

    fn of_kind(kind: &str) -> Option<fn(usize, usize) -> Self> {
        (kind == "toggle").then_some(|row, column| (row, column))
    }

    fn parts(json: SudokuJson) -> (i64, Option<Vec<Written>>, Vec<String>) {
        let written = |cell| ("toggle".to_owned(), cell);
        (json.toggles, json.cells.map(|cells| cells.into_iter().map(written).collect()), json.board)
    }
}

#[derive(Deserialize)]
pub struct ChessboardJson {
    swaps: i64,
    moves: Option<Vec<(String, i64, i64)>>,
}

impl PuzzleMove for Swap {
    const FORM: &str = "`swap rows I J` or `swap columns I J`";
    const HAS_BOARD: bool = false;
    type Json = ChessboardJson;

    fn of_kind(kind: &str) -> Option<fn(usize, usize) -> Self> {
        match kind {
            "swap rows" => Some(Self::Rows),
            "swap columns" => Some(Self::Columns),
            _ => None,
        }
    }

    fn parts(json: ChessboardJson) -> (i64, Option<Vec<Written>>, Vec<String>) {
        let written = |(line, first, second)| (format!("swap {line}s"), [first, second]);
        (json.swaps, json.moves.map(|moves| moves.into_iter().map(written).collect()), Vec::new())
    }
}

impl<M: PuzzleMove> Answer<M> {
    /// Reads an answer, whose moves must be on a board of this `size`.
    pub fn read(bytes: &[u8], size: usize) -> Result<Self, Error> {
        if bytes.len() > MAX_INPUT {
            return Err(wrong(TOO_MUCH_INPUT.to_owned()));
        }
        let text = characters(bytes);
        if text.trim_start().starts_with('{') {
            Self::from_json(&text, size)
        } else {
            Self::from_text(&text, size)
        }
    }

    fn from_text(text: &str, size: usize) -> Result<Self, Error> {
        let trimmed = lines(text).map(|line| line.trim_matches(is_blank));
        let mut lines = trimmed.zip(1..).filter(|(line, _)| !line.is_empty());
        let (first, number) =
            lines.next().ok_or_else(|| wrong(format!("the answer is empty; {START}")))?;
        let count =
            integer(first).and_then(as_count).ok_or_else(|| unreadable(first, number, START))?;
        let (mut moves, mut board) = (Vec::new(), Vec::new());
        // What follows -1 is its reason, in anyone's words.
        for (line, number) in lines.take_while(|_| count.is_some()) {
            let is_a_row = line.len() == size && line.bytes().all(|cell| b"01".contains(&cell));
            if M::HAS_BOARD && is_a_row && board.len() < size {
                board.push(line.to_owned());
                continue;
            }
            let mv = written(line).and_then(|mv| checked(&mv, size));
            let mv =
                mv.ok_or_else(|| unreadable(line, number, &format!("a move is {}", M::FORM)))?;
            moves.push(
                mv.map_err(|cause| wrong(format!("line {number}: {cause}")).at(number, None))?,
            );
        }
        let is_count_alone = moves.is_empty() && board.is_empty();
        Ok(Self { count, moves: (!is_count_alone).then_some(moves), board })
    }

    fn from_json(text: &str, size: usize) -> Result<Self, Error> {
        let json = serde_json::from_str(text).map_err(|error| {
            let (line, cause) = (error.line(), Quote::new(&error.to_string()));
            wrong(format!("line {line} cannot be read as what `--json` prints: {cause}"))
                .at(line, None)
        })?;
        let (count, moves, board) = M::parts(json);
        let count =
            as_count(count).ok_or_else(|| wrong(format!("{count} is no count; {START}")))?;
        let on_the_board = |mv: &Written| {
            checked(mv, size)
                .unwrap_or_else(|| Err(format!("{} is no kind of move", Quote::new(&mv.0))))
                .map_err(wrong)
        };
        let moves = moves.map(|moves| moves.iter().map(on_the_board).collect()).transpose()?;
        Ok(Self { count, moves, board })
    }
}

const START: &str = "an answer starts with its count, or -1, alone on a line";

fn unreadable(line: &str, number: usize, remedy: &str) -> Error {
    wrong(format!("line {number} cannot be read: {}; {remedy}", Quote::new(line))).at(number, None)
}

/// A whole number. One that is too long for an `i64` counts as the largest, or the smallest.
fn integer(word: &str) -> Option<i64> {
    let (digits, limit) =
        word.strip_prefix('-').map_or((word, i64::MAX), |digits| (digits, i64::MIN));
    let is_a_number = !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit());
    is_a_number.then(|| word.parse().unwrap_or(limit))
}

/// The count that a number stands for, if it is one or is -1.
fn as_count(number: i64) -> Option<Option<usize>> {
    (number >= -1).then(|| (number >= 0).then(|| number.try_into().unwrap_or(usize::MAX)))
}

fn written(line: &str) -> Option<Written> {
    const MOST_WORDS: usize = 4;
    let words = line.split(is_blank).filter(|word| !word.is_empty());
    let words = Vec::from_iter(words.take(MOST_WORDS + 1));
    let (kind, [first, second]) = words.split_last_chunk().filter(|_| words.len() <= MOST_WORDS)?;
    Some((kind.join(" ").to_ascii_lowercase(), [integer(first)?, integer(second)?]))
}

/// The move, or why it is off a board of this size. There is neither if its kind is unknown.
fn checked<M: PuzzleMove>(
    (kind, [first, second]): &Written,
    size: usize,
) -> Option<Result<M, String>> {
    let (make, last) = (M::of_kind(kind)?, size - 1);
    let place = |&number: &i64| usize::try_from(number).ok().filter(|&place| place <= last);
    let mv = place(first).zip(place(second)).map(|(first, second)| make(first, second));
    Some(mv.ok_or_else(|| format!("`{kind} {first} {second}` is off the board, whose rows and columns count from 0 to {last}")))
}

//! A plan in a terminal. Colour only repeats what the characters already say.

use gridlock::playback::{PAGE, Playback, TooLarge, in_words};
use gridlock_kernel::board::Board;
use gridlock_kernel::moves::Block;
use gridlock_kernel::text::printable;

const RED: &str = "\x1b[1;31m";
const CYAN: &str = "\x1b[36m";
const PLAIN: &str = "\x1b[0m";

pub fn draw(replay: &Playback, colour: bool) -> Result<String, TooLarge> {
    replay.fits(PAGE)?;
    let painter = Painter { target: &replay.case.target(), colour };
    let mut text = "The block is between [ and ]. A wrong cell has * after it.\n\n".to_owned();
    text +=
        &painter.pair([("start", &replay.case.start()), ("target", &replay.case.target())], None);
    let boards: Vec<_> = replay.boards().collect();
    for ((&(step, comment), pair), number) in replay.steps.iter().zip(boards.windows(2)).zip(1..) {
        let comment =
            if comment.is_empty() { String::new() } else { format!("  # {}", printable(comment)) };
        text += &format!(
            "\nStep {number} of {}: {} ({step}){comment}\n",
            replay.steps.len(),
            in_words(step)
        );
        text += &painter.pair([("before", &pair[0]), ("after", &pair[1])], Some(step.block));
    }
    Ok(format!("{text}\n{}.\n", replay.ending()))
}

struct Painter<'a> {
    target: &'a Board,
    colour: bool,
}

impl Painter<'_> {
    fn paint(&self, text: &str, colour: &str) -> String {
        if self.colour { format!("{colour}{text}{PLAIN}") } else { text.to_owned() }
    }

    fn pair(
        &self,
        [(left_title, left), (right_title, right)]: [(&str, &Board); 2],
        block: Option<Block>,
    ) -> String {
        let width = 2 * left.size() + if block.is_some() { 2 } else { 0 };
        let gap = " ".repeat(3 + left_title.len().saturating_sub(width));
        let rows = (0..left.size()).map(|row| {
            format!("{row:>3}  {}{gap}{}", self.row(left, row, block), self.row(right, row, block))
                .trim_end()
                .to_owned()
                + "\n"
        });
        format!("     {left_title:<width$}   {right_title}\n{}", rows.collect::<String>())
    }

    fn row(&self, board: &Board, row: usize, block: Option<Block>) -> String {
        let mut text = String::new();
        for column in 0..board.size() {
            let edge = |side: fn(Block) -> u16, bracket| match block
                .filter(|&block| usize::from(side(block)) == column)
            {
                Some(block) if block.covers(row, column) => self.paint(bracket, CYAN),
                Some(_) => " ".to_owned(),
                None => String::new(),
            };
            let (digit, is_wrong) = (
                u8::from(board.cell(row, column)),
                board.cell(row, column) != self.target.cell(row, column),
            );
            text += &edge(|block| block.left, "[");
            text +=
                &if is_wrong { self.paint(&format!("{digit}*"), RED) } else { format!("{digit} ") };
            text += &edge(|block| block.right, "]");
        }
        text
    }
}

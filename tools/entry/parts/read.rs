//! The entries' reader. It takes two boards of digits in the ordinary layouts, and refuses all else.

use alloc::vec::Vec;

/// The side of the boards, and the cells of the start and the target in reading order.
pub type Boards = (usize, [Vec<u8>; 2]);

pub fn read_boards(bytes: &[u8]) -> Result<Boards, &'static str> {
    let text = core::str::from_utf8(bytes).ok().filter(|text| text.len() <= 64 << 20);
    let text = text.unwrap_or("").replace("\r\n", "\n").replace('\r', "\n").replace("->", ">");
    let text = text.trim_start_matches(['\u{feff}', ' ', '\t', '\n']);
    // The cells are never twice a square both with and without a leading side length.
    let (side, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let found = lay_out(text).or_else(|| lay_out(rest).filter(|found| side.parse() == Ok(found.0)));
    let (size, boards) = found.ok_or(
        "give two square boards of 0s and 1s of one size, up to 1024, with no labels or other text",
    )?;
    if count_of(&boards[0], 1) != count_of(&boards[1], 1) {
        return Err("the boards have unequal numbers of 1s");
    }
    Ok((size, boards))
}

fn count_of(bytes: &[u8], wanted: u8) -> usize {
    bytes.iter().filter(|&&byte| byte == wanted).count()
}

/// The count of digits sets the size. Every break between digits must then agree with that size.
fn lay_out(text: &str) -> Option<Boards> {
    let digits = |text: &str| text.bytes().filter(u8::is_ascii_digit).count();
    let (cells, line_length) =
        (digits(text), text.split('\n').map(digits).find(|&count| count > 0)?);
    let size = (1..1025).find(|size| 2 * size * size == cells)?;
    let area = size * size;
    let is_beside =
        line_length == 2 * size && digits(text.split('>').next()?) % line_length == size;
    let is_known = match line_length {
        1 if text.contains('[') => true,
        // Two lines of four could be a board each, or two boards side by side.
        4 if size == 2 => text.contains('>') || text.contains("]]"),
        _ => is_beside || [size, area, cells].contains(&line_length),
    };

    let mut boards = [Vec::new(), Vec::new()];
    let (mut seen, mut in_run, mut in_line, mut last) = (0, 0, 0, 0);
    for byte in text.bytes().chain([b'\n']) {
        if byte | 1 == b'1' {
            boards[if is_beside { seen / size % 2 } else { seen / area }].push(byte & 1);
            (seen, in_run, in_line) = (seen + 1, in_run + 1, in_line + 1);
        } else {
            let fits = match byte {
                b'\n' if in_line > 0 => core::mem::take(&mut in_line) == line_length,
                b'\n' | b']' | b'}' | b')' if byte == last => seen % area == 0,
                b'[' | b']' | b'{' | b'}' | b'(' | b')' => seen % size == 0,
                b'>' if is_beside => seen % line_length == size,
                b'>' => seen == area,
                _ => b"\n\t ,".contains(&byte),
            };
            (fits && (in_run < 2 || in_run % size == 0)).then_some(())?;
            in_run = 0;
        }
        if !b"\t ".contains(&byte) {
            last = byte;
        }
    }
    is_known.then_some((size, boards))
}

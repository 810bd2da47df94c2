//! Forms that are known and not read, so that a refusal can name the real cause.

use super::cells::cells;
use super::lex::words;
use super::{Fault, ReadError};
use crate::board::MAX_SIZE;
use crate::text::{Quote, lines};

const PICTURE: &str = "convert it to plain PBM, as with `magick FILE -compress none board.pbm`";

/// What a word of each format starts with, the format's name, and the way to convert it.
const FORMATS: [(&str, &str, &str); 13] = [
    ("NUMPY", "NumPy's .npy", "load it with `np.load`, and write each board with `np.savetxt`"),
    ("PNG", "a PNG picture", PICTURE),
    ("GIF8", "a GIF picture", PICTURE),
    ("\x10JFIF", "a JPEG picture", PICTURE),
    ("XPM", "an XPM picture", PICTURE),
    ("PK\x03", "a zip archive, as .xlsx and .npz are", "save the boards as CSV"),
    ("P4", "a raw PBM (`P4`)", "convert it with `pnmtoplainpnm`"),
    ("#define", "an XBM picture", "convert it with `xbmtopbm FILE | pnmtoplainpnm`"),
    (
        "%%MatrixMarket",
        "Matrix Market",
        "load it with `scipy.io.mmread`, and write it with `np.savetxt`",
    ),
    ("MAT-file", "MATLAB's .mat", "write each board with `writematrix`"),
    (
        "\\begin{",
        "LaTeX",
        "remove `\\begin`, `\\end`, `&` and `\\\\`, and leave a row on each line",
    ),
    ("0b", "a list of `0b` literals", "remove each `0b`, and write every row with all its digits"),
    ("0x", "a list of hexadecimal numbers", "write each row as digits 0 and 1"),
];

/// The real cause of a refusal, if the text shows it.
pub fn telltale(text: &str, fault: &Fault) -> Option<ReadError> {
    let filled = || lines(text).take(8 * MAX_SIZE).map(str::trim).filter(|line| !line.is_empty());
    let drawn = || filled().filter(|line| is_drawn(line));
    let foreign = filled().flat_map(|line| words(line).take(2 * MAX_SIZE)).find_map(|word| {
        let word = word.trim_start_matches(['[', '{', '(', '$']);
        let &(_, format, remedy) = FORMATS.iter().find(|&&(start, ..)| match start {
            "#define" => word == start && text.contains("_width"),
            "0b" | "0x" => word.len() > 3 && word.starts_with(start),
            _ => word.starts_with(start),
        })?;
        Some(Fault::Foreign { format, remedy }.at(text, word))
    });
    match fault {
        Fault::NoLock { .. } | Fault::UnclearOrder { .. } => None,
        _ if foreign.is_some() => foreign,
        Fault::NoCells | Fault::NotACell { .. }
            if 2 * drawn().count() > filled().count().max(2) =>
        {
            Some(Fault::Picture.at(text, drawn().next()?))
        }
        _ => filled().find_map(|line| {
            let row = || words(line).take(2 * MAX_SIZE);
            row().find(|word| cells(word).is_some())?;
            row().find_map(|word| Some(stand_in(word)?.at(text, word)))
        }),
    }
}

/// The fault of a word that stands in for cells.
fn stand_in(word: &str) -> Option<Fault> {
    let is_error =
        word.starts_with('#') && word.ends_with(['!', '?']) && !word.contains(char::is_lowercase);
    match word {
        "..." | "…" => Some(Fault::Elided),
        _ => (is_error || word == "#N/A").then(|| Fault::ErrorCell { word: Quote::new(word) }),
    }
}

/// Whether a line has at most two different characters, and neither is a cell.
fn is_drawn(line: &str) -> bool {
    let marks = || words(line).flat_map(str::chars).take(MAX_SIZE);
    let first = marks().next();
    let second = marks().find(|&mark| Some(mark) != first);
    line.len() > 1
        && marks().all(|mark| [first, second].contains(&Some(mark)) && !matches!(mark, '0' | '1'))
}

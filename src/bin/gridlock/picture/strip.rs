//! A plan as one still SVG: each board with the block that moves next, and last the result.

use std::fmt::Write;

use gridlock::playback::{Capacity, PAGE, Playback, TooLarge};

const BOARD: f64 = 112.0;
const MARGIN: f64 = 12.0;
const CAPTION: f64 = 16.0;
const ACROSS: usize = 6;
/// A still draws every board, so it takes fewer steps than the page.
const STILL: Capacity = Capacity { steps: 200, ..PAGE };

pub fn draw(replay: &Playback) -> Result<String, TooLarge> {
    replay.fits(STILL)?;
    let (size, panels) = (replay.case.size(), replay.steps.len() + 1);
    let (pitch, drop) = (BOARD + MARGIN, BOARD + MARGIN + CAPTION);
    let (width, height) = (
        panels.min(ACROSS) as f64 * pitch + MARGIN,
        panels.div_ceil(ACROSS) as f64 * drop + MARGIN,
    );
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" font-size=\"11\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n"
    );
    for (index, board) in replay.boards().enumerate() {
        let (x, y) = (
            MARGIN + (index % ACROSS) as f64 * pitch,
            MARGIN + CAPTION + (index / ACROSS) as f64 * drop,
        );
        let mv = replay.steps.get(index).map(|&(mv, _)| mv);
        let ending = if replay.failure.is_none() { "open" } else { "not open" };
        let caption = mv.map_or(ending.to_owned(), |mv| format!("{}. {}", index + 1, mv.op.name()));
        let _ =
            writeln!(svg, "<text x=\"{x}\" y=\"{}\" fill=\"#1c2430\">{caption}</text>", y - 5.0);
        let _ =
            writeln!(svg, "<g transform=\"translate({x} {y}) scale({})\">", BOARD / size as f64);
        let _ = writeln!(svg, "<rect width=\"{size}\" height=\"{size}\" fill=\"#eceff3\"/>");
        for (value, wanted, colour) in
            [(true, true, "#26303f"), (true, false, "#c2330f"), (false, true, "#f8c9b4")]
        {
            let cells = (0..size * size).map(|cell| (cell / size, cell % size));
            let cells = cells.filter(|&(row, column)| {
                (board.cell(row, column), replay.case.target().cell(row, column)) == (value, wanted)
            });
            let path: String =
                cells.map(|(row, column)| format!("M{column} {row}h1v1h-1z")).collect();
            let _ = writeln!(svg, "<path d=\"{path}\" fill=\"{colour}\"/>");
        }
        if let Some(block) = mv.map(|mv| mv.block) {
            let _ = writeln!(
                svg,
                "<path d=\"M{} {}h{w}v{}h-{w}z\" fill=\"none\" stroke=\"#0b63e5\" stroke-width=\"2\" vector-effect=\"non-scaling-stroke\"/>",
                block.left,
                block.top,
                block.height(),
                w = block.width(),
            );
        }
        svg += "</g>\n";
    }
    Ok(svg + "</svg>\n")
}

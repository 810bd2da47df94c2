//! Reads the table that `index.sh` prints, and draws each solver's index against the size as an SVG.

use indexmap::IndexMap;
use plotters::prelude::*;

fn main() -> anyhow::Result<()> {
    let table = std::io::read_to_string(std::io::stdin())?;
    let mut curves = IndexMap::<&str, Vec<(f64, f64)>>::new();
    for line in table.lines().skip(2) {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        let [_, size, solver, .., index, _family, _] = cells[..] else {
            anyhow::bail!("{line:?} is not a row")
        };
        curves.entry(solver).or_default().push((size.parse()?, index.parse()?));
    }
    let highest = curves.values().flatten().map(|&(_, index)| index).fold(10.0, f64::max);

    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (860, 480)).into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .caption("The index against the size; lower is better", ("sans-serif", 18))
            .margin(14)
            .x_label_area_size(44)
            .y_label_area_size(84)
            .build_cartesian_2d((7.0..1200.0).log_scale(), (3.0..2.0 * highest).log_scale())?;
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .label_style(("sans-serif", 14))
            .x_label_formatter(&|size| format!("{size:.0}"))
            .y_label_formatter(&|index| format!("{index:.0}"))
            .x_desc("side of the board")
            .y_desc("steps × floors")
            .draw()?;
        let colours = [RGBColor(120, 120, 120), RGBColor(11, 99, 229), RGBColor(217, 95, 2)];
        for ((solver, points), colour) in curves.into_iter().zip(colours.into_iter().cycle()) {
            let style = colour.filled().stroke_width(2);
            let curve = chart.draw_series(LineSeries::new(points, style).point_size(3))?;
            curve
                .label(solver)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperLeft)
            .label_font(("sans-serif", 14))
            .draw()?;
        area.present()?;
    }
    print!("{svg}");
    Ok(())
}

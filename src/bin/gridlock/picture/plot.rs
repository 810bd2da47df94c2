//! A plot of steps against wall time, one labelled point for each solver.

use gridlock_kernel::text::printable;
use plotters::prelude::*;

use crate::measure::figures::Figures;

/// An SVG with both axes logarithmic, so that equal scores lie on a straight line.
pub fn draw(title: &str, time_axis: &str, points: &[(String, Figures)]) -> anyhow::Result<String> {
    let range = |of: fn(&Figures) -> f64, below: f64, above: f64| {
        let values = || points.iter().map(|(_, point)| of(point)).filter(|&value| value > 0.0);
        values().reduce(f64::min).unwrap_or(1.0) / below
            ..values().reduce(f64::max).unwrap_or(1.0) * above
    };
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (860, 480)).into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .caption(printable(title), ("sans-serif", 18))
            .margin(14)
            .x_label_area_size(44)
            .y_label_area_size(52)
            .build_cartesian_2d(
                range(|point| point.seconds * 1e3, 2.0, 30.0).log_scale(),
                range(|point| point.steps, 1.2, 1.2).log_scale(),
            )?;
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .label_style(("sans-serif", 14))
            .x_label_formatter(&|millis| millis.to_string())
            .y_label_formatter(&|steps| ((steps * 100.0).round() / 100.0).to_string())
            .x_desc(time_axis)
            .y_desc("mean steps")
            .draw()?;
        chart.draw_series(points.iter().filter(|(_, point)| point.steps > 0.0).map(
            |(name, point)| {
                EmptyElement::at((point.seconds * 1e3, point.steps))
                    + Circle::new((0, 0), 4, RGBColor(11, 99, 229).filled())
                    + Text::new(
                        format!("{} ({:.1})", printable(name), point.steps),
                        (7, -13),
                        ("sans-serif", 13),
                    )
            },
        ))?;
        area.present()?;
    }
    Ok(svg)
}

//! Summaries as text: a plain table, Markdown or CSV. Names stay text in each.

use super::statistics::Estimate;
use super::summary::{Group, Row};
use gridlock_kernel::text::printable;

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Markdown,
    Csv,
}

const HEADINGS: [&str; 9] = [
    "solver",
    "cases",
    "steps",
    "worst",
    "wall ms",
    "steps × s",
    "steps vs first",
    "score vs first, %",
    "failures",
];

pub fn render(groups: &[Group], format: Format) -> String {
    let each =
        |render: fn(&Group) -> String| groups.iter().map(render).collect::<Vec<_>>().join("\n");
    match format {
        Format::Table => each(plain),
        Format::Markdown => each(markdown),
        Format::Csv => comma_separated(groups),
    }
}

fn title(group: &Group) -> String {
    group.machine.as_ref().map_or("all machines, steps only".to_owned(), ToString::to_string)
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
}

fn failures(row: &Row) -> String {
    row.failures
        .iter()
        .map(|(verdict, runs)| format!("{runs} {verdict}"))
        .collect::<Vec<_>>()
        .join(", ")
}

fn cells(row: &Row, name: String) -> [String; 9] {
    [
        name,
        row.cases.to_string(),
        or_blank(row.steps.map(|steps| format!("{steps:.2}"))),
        or_blank(row.worst),
        or_blank(row.seconds.map(|seconds| format!("{:.3}", seconds * 1e3))),
        or_blank(row.score.map(|score| format!("{score:.5}"))),
        or_blank(row.steps_difference),
        or_blank(row.score_difference),
        failures(row),
    ]
}

fn plain(group: &Group) -> String {
    let mut lines = vec![HEADINGS.map(String::from)];
    lines.extend(group.rows.iter().map(|row| cells(row, printable(&row.name))));
    let widths: [usize; 9] = std::array::from_fn(|column| {
        lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0)
    });
    let aligned = lines.iter().map(|line| {
        let pad = |(column, cell): (usize, &String)| match (column, widths[column]) {
            (1..=5, width) => format!("{cell:>width$}"),
            (_, width) => format!("{cell:<width$}"),
        };
        line.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    });
    format!("{}\n{}", printable(&title(group)), aligned.collect::<String>())
}

fn markdown(group: &Group) -> String {
    let escaped = |text: &str| -> String {
        printable(text)
            .chars()
            .map(|c| if "\\`*_[]<>|&~#$!@:".contains(c) { format!("\\{c}") } else { c.to_string() })
            .collect()
    };
    let rows = group
        .rows
        .iter()
        .map(|row| format!("| {} |\n", cells(row, escaped(&row.name)).join(" | ")));
    let rule = "|---|--:|--:|--:|--:|--:|---|---|---|";
    format!(
        "{}\n\n| {} |\n{rule}\n{}",
        escaped(&title(group)),
        HEADINGS.join(" | "),
        rows.collect::<String>()
    )
}

fn comma_separated(groups: &[Group]) -> String {
    // A spreadsheet would run text that starts like a formula, or turn it into a number.
    let as_text = |text: &str| {
        if text.starts_with(char::is_alphabetic) {
            printable(text)
        } else {
            format!("'{}", printable(text))
        }
    };
    let bounds = |estimate: Option<Estimate>| {
        [|e: Estimate| e.value, |e: Estimate| e.low, |e: Estimate| e.high]
            .map(|part| or_blank(estimate.map(part).filter(|bound| bound.is_finite())))
    };
    let headings = "machine,solver,cases,steps,worst,wall_seconds,score,steps_difference,steps_low,steps_high,\
                    score_percent,score_low,score_high,failures\n";
    let mut writer = csv::Writer::from_writer(Vec::from(headings));
    for (group, row) in
        groups.iter().flat_map(|group| group.rows.iter().map(move |row| (group, row)))
    {
        let mut fields = vec![as_text(&title(group)), as_text(&row.name), row.cases.to_string()];
        fields.extend([
            or_blank(row.steps),
            or_blank(row.worst),
            or_blank(row.seconds),
            or_blank(row.score),
        ]);
        fields.extend(bounds(row.steps_difference).into_iter().chain(bounds(row.score_difference)));
        fields.push(failures(row));
        writer.write_record(fields).expect("writing to memory");
    }
    String::from_utf8(writer.into_inner().expect("writing to memory")).expect("the fields are text")
}

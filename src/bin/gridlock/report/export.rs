//! One exporter for each format.

use gridlock_kernel::text::printable;

use super::table::Table;
use super::{Block, Line, Medium, Report, Text};

/// A table and Markdown are for people. CSV and JSON are for programs, and round nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Markdown,
    Csv,
    Json,
}

pub fn export(report: &impl Report, format: Format) -> String {
    match format {
        Format::Table => plain(&report.page(Medium::Terminal)),
        Format::Markdown => markdown(&report.page(Medium::Published)),
        Format::Csv => spreadsheet(&report.sheet()),
        Format::Json => serde_json::to_string(&report.data()).expect("plain data") + "\n",
    }
}

/// Makes users' text safe in one format.
type Escape = fn(&str) -> String;

fn written(text: &Text, escape: Escape) -> String {
    match text {
        Text::Ours(text) => text.clone(),
        Text::Users(text) => escape(&printable(text)),
    }
}

fn lines(lines: &[Line], start: &str, escape: Escape) -> String {
    let line = |line: &Line| String::from_iter(line.iter().map(|text| written(text, escape)));
    lines.iter().map(|parts| format!("{start}{}\n", line(parts))).collect()
}

/// The headings, and then each row.
fn rows(table: &Table, escape: Escape) -> Vec<Vec<String>> {
    let count = table.columns.first().map_or(0, |column| column.cells.len());
    let row = |place: usize| {
        table.columns.iter().map(|column| written(&column.cells[place], escape)).collect()
    };
    (0..count).map(row).collect()
}

/// A page for a terminal.
pub fn plain(page: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Lines(all) => lines(all, "", str::to_owned),
        Block::Bullets(all) => lines(all, "- ", str::to_owned),
        Block::Table(table) => plain_table(table),
        Block::Titled(title, table) => {
            format!("{}\n{}", written(title, str::to_owned), plain_table(table))
        }
    };
    Vec::from_iter(page.iter().map(block)).join("\n")
}

fn plain_table(table: &Table) -> String {
    let rows = rows(table, str::to_owned);
    let widest =
        |place: usize| rows.iter().map(|row| row[place].chars().count()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..table.columns.len()).map(widest));
    let padded =
        |(place, cell): (usize, &String)| match (table.columns[place].is_numbers, widths[place]) {
            (true, width) => " ".repeat(width - cell.chars().count()) + cell,
            (false, width) => cell.clone() + &" ".repeat(width - cell.chars().count()),
        };
    let line = |row: &Vec<String>| Vec::from_iter(row.iter().enumerate().map(padded)).join("  ");
    rows.iter().map(|row| format!("{}\n", line(row).trim_end())).collect()
}

fn markdown(page: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Lines(all) => lines(all, "", markdown_text),
        Block::Bullets(all) => lines(all, "- ", markdown_text),
        Block::Table(table) => markdown_table(table),
        Block::Titled(title, table) => {
            format!("{}\n\n{}", written(title, markdown_text), markdown_table(table))
        }
    };
    Vec::from_iter(page.iter().map(block)).join("\n")
}

fn markdown_table(table: &Table) -> String {
    let mut lines = Vec::from_iter(
        rows(table, markdown_text).iter().map(|row| format!("| {} |\n", row.join(" | "))),
    );
    let rule = table.columns.iter().map(|column| if column.is_numbers { "|--:" } else { "|---" });
    lines.insert(1, rule.chain(["|\n"]).collect());
    lines.concat()
}

fn spreadsheet(table: &Table) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows(table, spreadsheet_text) {
        writer.write_record(row).expect("writing to memory");
    }
    String::from_utf8(writer.into_inner().expect("writing to memory")).expect("text")
}

fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        let starts_a_link = character == '.' && escaped.to_ascii_lowercase().ends_with("www");
        escaped.extend((starts_a_link || "\\`*_[]<>|&~#$!@:".contains(character)).then_some('\\'));
        escaped.push(character);
    }
    escaped
}

/// Escapes users' text for a spreadsheet, which would run a cell that starts like a formula, or make a
/// number of it. In many countries, `;` starts a cell too.
fn spreadsheet_text(text: &str) -> String {
    let is_numeric =
        |character: char| character.is_ascii_digit() || " .,:/%$()+-eE".contains(character);
    let is_a_number = text.chars().all(is_numeric) && text.contains(|it: char| it.is_ascii_digit());
    let cell = |cell: &str| {
        let is_a_formula = cell
            .trim_start_matches([' ', '"'])
            .trim_start()
            .starts_with(|it| "=+-@'＝＋－＠".contains(it));
        format!("{}{cell}", if is_a_number || is_a_formula { "'" } else { "" })
    };
    Vec::from_iter(text.split(';').map(cell)).join(";")
}

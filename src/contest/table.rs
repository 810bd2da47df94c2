//! Tables as text: plain, Markdown or CSV. Users' text stays text in each.

use gridlock_kernel::text::printable;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Markdown,
    Csv,
}

/// What a column holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Column {
    Number,
    OurText,
    UsersText,
}

pub struct Table {
    columns: Vec<(String, Column)>,
    pub rows: Vec<Vec<String>>,
}

pub fn or_blank(value: Option<impl ToString>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
}

/// A figure to so many places, or blank.
pub fn rounded(figure: Option<f64>, places: usize) -> String {
    or_blank(figure.map(|figure| format!("{figure:.places$}")))
}

pub fn markdown_text(text: &str) -> String {
    let escaped =
        |c| if "\\`*_[]<>|&~#$!@:".contains(c) { format!("\\{c}") } else { String::from(c) };
    printable(text).chars().map(escaped).collect()
}

/// A spreadsheet would run text that starts like a formula, or make a number of it.
fn spreadsheet_text(text: &str) -> String {
    let is_safe = text.is_empty() || text.starts_with(char::is_alphabetic);
    format!("{}{}", if is_safe { "" } else { "'" }, printable(text))
}

impl Table {
    /// Each kind of column comes with its headings, which `|` separates.
    pub fn new<'a>(columns: impl IntoIterator<Item = (Column, &'a str)>) -> Self {
        let each = |(kind, headings): (Column, &'a str)| {
            headings.split('|').map(move |heading| (heading.to_owned(), kind))
        };
        Self { columns: columns.into_iter().flat_map(each).collect(), rows: Vec::new() }
    }

    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Table => self.plain(),
            Format::Markdown => self.markdown(),
            Format::Csv => self.comma_separated(),
        }
    }

    /// The headings and then the rows, with the users' text made safe.
    fn lines(&self, safe: fn(&str) -> String) -> Vec<Vec<String>> {
        let cell = |(text, (_, kind)): (&String, &(String, Column))| {
            if *kind == Column::UsersText { safe(text) } else { text.clone() }
        };
        let headings = self.columns.iter().map(|(heading, _)| heading.clone()).collect();
        let rows = self.rows.iter().map(|row| row.iter().zip(&self.columns).map(cell).collect());
        std::iter::once(headings).chain(rows).collect()
    }

    fn plain(&self) -> String {
        let lines = self.lines(printable);
        let widest = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
        let widths: Vec<_> = (0..self.columns.len()).filter_map(widest).collect();
        let pad = |(column, cell): (usize, &String)| {
            let padding = " ".repeat(widths[column] - cell.chars().count());
            if self.columns[column].1 == Column::Number {
                padding + cell
            } else {
                cell.clone() + &padding
            }
        };
        let aligned =
            |line: &Vec<String>| line.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ");
        lines.iter().map(|line| aligned(line).trim_end().to_owned() + "\n").collect()
    }

    fn markdown(&self) -> String {
        let mut lines: Vec<_> = self
            .lines(markdown_text)
            .iter()
            .map(|line| format!("| {} |\n", line.join(" | ")))
            .collect();
        let rule = self
            .columns
            .iter()
            .map(|(_, kind)| if *kind == Column::Number { "|--:" } else { "|---" });
        lines.insert(1, rule.chain(["|\n"]).collect());
        lines.concat()
    }

    fn comma_separated(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for line in self.lines(spreadsheet_text) {
            writer.write_record(line).expect("writing to memory");
        }
        String::from_utf8(writer.into_inner().expect("writing to memory"))
            .expect("the fields are text")
    }
}

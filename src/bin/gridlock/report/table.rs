//! Tables as text: plain, Markdown or CSV. Users' text stays text in each.

use gridlock_kernel::text::printable;

use super::figures::Figures;
use super::statistics::Estimate;
use super::summary::Differences;

/// The first two are for people. The others are for programs, and round nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Markdown,
    Csv,
    Json,
}

impl Format {
    /// Users' text, in a form that stays text.
    pub fn text(self, text: &str) -> String {
        match self {
            Self::Markdown => markdown_text(&printable(text)),
            Self::Csv => spreadsheet_text(&printable(text)),
            _ => printable(text),
        }
    }
}

/// A column of [`Figures`].
#[derive(Clone, Copy)]
pub enum Figure {
    Steps,
    Wall,
    Planning,
    Score,
}

pub fn or_blank(value: Option<impl ToString>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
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

/// A spreadsheet would run a cell that starts like a formula, or make a number of it. In many
/// countries, `;` starts a cell too.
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

/// Built a column at a time, each from its heading and what it shows of a row.
pub struct Table<'a, R> {
    rows: &'a [R],
    format: Format,
    /// Whether each column is of numbers, and its cells, the heading first.
    columns: Vec<(bool, Vec<String>)>,
}

impl<'a, R> Table<'a, R> {
    pub fn new(rows: &'a [R], format: Format) -> Self {
        Self { rows, format, columns: Vec::new() }
    }

    fn column(mut self, is_numbers: bool, heading: &str, cell: impl Fn(&R) -> String) -> Self {
        let cells = [self.format.text(heading)].into_iter().chain(self.rows.iter().map(cell));
        self.columns.push((is_numbers, cells.collect()));
        self
    }

    pub fn number<T: ToString>(self, heading: &str, cell: impl Fn(&R) -> Option<T>) -> Self {
        self.column(true, heading, |row| or_blank(cell(row)))
    }

    pub fn our_text(self, heading: &str, cell: impl Fn(&R) -> String) -> Self {
        self.column(false, heading, cell)
    }

    pub fn users_text(self, heading: &str, cell: impl Fn(&R) -> String) -> Self {
        let format = self.format;
        self.column(false, heading, |row| format.text(&cell(row)))
    }

    pub fn figure(self, figure: Figure, of: impl Fn(&R) -> Option<Figures>) -> Self {
        let (value, key, heading, scale, places): (fn(Figures) -> f64, _, _, _, _) = match figure {
            Figure::Steps => (|all| all.steps, "steps", "steps", 1.0, 2),
            Figure::Wall => (|all| all.seconds, "wall_seconds", "wall ms", 1e3, 3),
            Figure::Planning => (|all| all.seconds, "plan_seconds", "plan ms", 1e3, 3),
            Figure::Score => (|all| all.score, "score", "steps × s", 1.0, 6),
        };
        match self.format {
            Format::Csv => self.number(key, |row| of(row).map(value)),
            _ => self.number(heading, |row| Some(format!("{:.places$}", value(of(row)?) * scale))),
        }
    }

    /// The differences from the first row, in steps and in per cent of the score. `missing` says
    /// why a row has none in the score.
    pub fn differences(
        self,
        of: impl Fn(&R) -> Differences,
        missing: fn(&R) -> &'static str,
    ) -> Self {
        if self.format != Format::Csv {
            let score = |row: &R| {
                of(row).score_percent.map_or(missing(row).to_owned(), |score| score.to_string())
            };
            return self
                .our_text("steps vs first", |row| or_blank(of(row).steps))
                .our_text("score vs first, %", score);
        }
        let keys = [
            "steps_difference",
            "steps_low",
            "steps_high",
            "score_percent",
            "score_low",
            "score_high",
        ];
        keys.into_iter().enumerate().fold(self, |table, (index, key)| {
            table.number(key, |row| {
                Estimate::parts([of(row).steps, of(row).score_percent][index / 3])[index % 3]
            })
        })
    }

    pub fn render(&self) -> String {
        let cells = |line: usize| self.columns.iter().map(move |(_, cells)| &cells[line][..]);
        let lines = (0..=self.rows.len()).map(|line| cells(line).collect::<Vec<_>>());
        match self.format {
            Format::Table | Format::Json => {
                let widest = |cells: &[String]| cells.iter().map(|cell| cell.chars().count()).max();
                let widths: Vec<_> =
                    self.columns.iter().filter_map(|(_, cells)| widest(cells)).collect();
                let pad = |(cell, (&width, &(is_numbers, _))): (&str, (&usize, &(bool, _)))| {
                    let padding = " ".repeat(width - cell.chars().count());
                    if is_numbers {
                        format!("{padding}{cell}  ")
                    } else {
                        format!("{cell}{padding}  ")
                    }
                };
                let padded = |line: Vec<_>| {
                    line.into_iter()
                        .zip(widths.iter().zip(&self.columns))
                        .map(pad)
                        .collect::<String>()
                };
                lines.map(|line| padded(line).trim_end().to_owned() + "\n").collect()
            }
            Format::Markdown => {
                let mut lines: Vec<_> =
                    lines.map(|line| format!("| {} |\n", line.join(" | "))).collect();
                let rule = self.columns.iter().map(|column| if column.0 { "|--:" } else { "|---" });
                lines.insert(1, rule.chain(["|\n"]).collect());
                lines.concat()
            }
            Format::Csv => {
                let mut writer = csv::Writer::from_writer(Vec::new());
                lines.for_each(|line| writer.write_record(line).expect("writing to memory"));
                String::from_utf8(writer.into_inner().expect("writing to memory")).expect("text")
            }
        }
    }
}

//! Tables, which are built a column at a time from any kind of row.

use super::Text;
use crate::measure::figures::Figures;
use crate::measure::statistics::Estimate;
use crate::measure::summary::Differences;

pub struct Table {
    pub(super) columns: Vec<Column>,
}

pub(super) struct Column {
    pub is_numbers: bool,
    /// The column's cells, of which the first is its heading.
    pub cells: Vec<Text>,
}

/// People get headings in words and rounded figures. Programs get keys and every digit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    People,
    Programs,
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

/// Builds a table from rows of type `R`. Each column is given as a heading and a function of a row.
pub struct Columns<'a, R> {
    rows: &'a [R],
    audience: Audience,
    columns: Vec<Column>,
}

impl<'a, R> Columns<'a, R> {
    pub fn new(rows: &'a [R], audience: Audience) -> Self {
        Self { rows, audience, columns: Vec::new() }
    }

    pub fn table(self) -> Table {
        Table { columns: self.columns }
    }

    fn column(mut self, is_numbers: bool, heading: &str, cell: impl Fn(&R) -> Text) -> Self {
        let cells = [Text::Users(heading.to_owned())].into_iter().chain(self.rows.iter().map(cell));
        self.columns.push(Column { is_numbers, cells: cells.collect() });
        self
    }

    pub fn number<T: ToString>(self, heading: &str, cell: impl Fn(&R) -> Option<T>) -> Self {
        self.column(true, heading, |row| Text::Ours(or_blank(cell(row))))
    }

    pub fn our_text(self, heading: &str, cell: impl Fn(&R) -> String) -> Self {
        self.column(false, heading, |row| Text::Ours(cell(row)))
    }

    pub fn users_text(self, heading: &str, cell: impl Fn(&R) -> String) -> Self {
        self.column(false, heading, |row| Text::Users(cell(row)))
    }

    pub fn figure(self, figure: Figure, of: impl Fn(&R) -> Option<Figures>) -> Self {
        let (value, key, heading, scale, places): (fn(Figures) -> f64, _, _, _, _) = match figure {
            Figure::Steps => (|all| all.steps, "steps", "steps", 1.0, 2),
            Figure::Wall => (|all| all.seconds, "wall_seconds", "wall ms", 1e3, 3),
            Figure::Planning => (|all| all.seconds, "plan_seconds", "plan ms", 1e3, 3),
            Figure::Score => (|all| all.score, "score", "steps × s", 1.0, 6),
        };
        match self.audience {
            Audience::Programs => self.number(key, |row| of(row).map(value)),
            Audience::People => {
                self.number(heading, |row| Some(format!("{:.places$}", value(of(row)?) * scale)))
            }
        }
    }

    /// Adds the differences from the row that each row is compared with, in steps and in per cent of
    /// the score. `missing` says why a row has no difference in the score.
    pub fn differences(
        self,
        of: impl Fn(&R) -> Differences,
        missing: fn(&R) -> &'static str,
    ) -> Self {
        let (steps, score) = (|row: &R| of(row).steps, |row: &R| of(row).score_percent);
        match self.audience {
            Audience::People => self
                .our_text("steps vs first", |row| or_blank(steps(row)))
                .our_text("score vs first, %", |row| {
                    score(row).map_or(missing(row).to_owned(), |score| score.to_string())
                }),
            Audience::Programs => self
                .estimate(["steps_difference", "steps_low", "steps_high"], steps)
                .estimate(["score_percent", "score_low", "score_high"], score),
        }
    }

    /// Columns for a value and the two ends of its interval.
    fn estimate(mut self, keys: [&str; 3], of: impl Fn(&R) -> Option<Estimate>) -> Self {
        for (part, key) in keys.into_iter().enumerate() {
            self = self.number(key, |row| Estimate::parts(of(row))[part]);
        }
        self
    }
}

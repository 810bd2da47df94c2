//! Reports, and their four formats. A report says what it holds, and `export` alone says how that is written.

pub mod export;
pub mod table;

use serde::Serialize;

use table::Table;

/// A piece of text that is either ours or a user's. A user's text is escaped, so that it stays text in
/// every format.
#[derive(Clone)]
pub enum Text {
    Ours(String),
    Users(String),
}

pub type Line = Vec<Text>;

/// A part of a page. A blank line stands between each two parts.
pub enum Block {
    Lines(Vec<Line>),
    Bullets(Vec<Line>),
    Table(Table),
    Titled(Text, Table),
}

/// Where a page is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    Terminal,
    Published,
}

pub trait Report {
    /// All that the report holds, for JSON.
    fn data(&self) -> impl Serialize;

    /// The report as one table for programs, which rounds nothing.
    fn sheet(&self) -> Table;

    /// The report as people read it.
    fn page(&self, medium: Medium) -> Vec<Block>;
}

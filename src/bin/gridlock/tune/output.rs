//! The config that a tuning writes. Its first line has a hash of the rest, which shows any edit.

use std::path::Path;

use anyhow::{Result, ensure};
use gridlock::Heuristics;

use super::job::Round;
use crate::hashes::Algorithm;
use crate::system::files;

pub const DEFAULT_NAME: &str = "tuned.toml";
const MARK: &str =
    "# Written by `gridlock tune`, which will not replace it once it is edited. MD5 ";

pub fn text(config: Heuristics) -> String {
    marked(&config.to_string())
}

fn marked(config: &str) -> String {
    format!("{MARK}{}\n{config}", Algorithm::Md5.hex(config))
}

/// Refuses a file that a tuning would lose: an earlier output that was edited, or any other file
/// that the user did not name.
pub fn check_replaceable(named: Option<&Path>, rounds: &[Round]) -> Result<()> {
    let path = named.unwrap_or(Path::new(DEFAULT_NAME));
    if !path.is_file() {
        return Ok(());
    }
    let text = String::from_utf8_lossy(&files::read(path, "a config")?).into_owned();
    let is_untouched = text.is_empty()
        || text.split_once('\n').is_some_and(|(_, config)| marked(config) == text)
        || rounds.iter().any(|round| round.champion == text);
    let is_an_output = text.contains(MARK) || rounds.iter().any(|round| round.has_written);
    let name = files::name(path);
    ensure!(
        is_untouched || !is_an_output,
        "{name} has been edited since a tuning wrote it; move it away, or name another file with --output"
    );
    ensure!(
        is_untouched || named.is_some(),
        "{name} is there already, and no tuning wrote it as it is; name the file to write with --output"
    );
    Ok(())
}

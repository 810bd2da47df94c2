//! A file that is given as a plan: its text, or JSON that one of our commands printed.

use std::path::Path;

use anyhow::{Context, Result, bail};
use gridlock_kernel::text::characters;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{files, json};

pub enum PlanFile {
    /// The text of a plan, which `solve --json` may have held.
    Plan(Vec<u8>),
    /// The bytes of a result of `check`.
    Result(Vec<u8>),
}

/// A plan in JSON that cannot be read. Like any malformed plan, it fails its check.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct MalformedPlan(String);

#[derive(Deserialize)]
struct Keys {
    plan: Option<Vec<String>>,
    ranking: Option<IgnoredAny>,
}

impl PlanFile {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path, "a plan")?;
        let text = characters(&bytes);
        if !text.trim_start().starts_with('{') {
            return Ok(Self::Plan(bytes));
        }
        let is_cut_off =
            |error: &anyhow::Error| error.downcast_ref().is_some_and(serde_json::Error::is_eof);
        let cause = match json::parse(&text) {
            Ok(Keys { plan: Some(plan), .. }) => return Ok(Self::Plan(plan.join("\n").into())),
            Ok(Keys { ranking: Some(_), .. }) => return Ok(Self::Result(bytes)),
            Ok(_) => "the JSON has no `plan`".to_owned(),
            Err(error) if is_cut_off(&error) => {
                "the JSON is incomplete; it may have been cut off".to_owned()
            }
            Err(error) => format!("the JSON is not as `solve --json` prints it: {error}"),
        };
        Err(MalformedPlan(cause)).with_context(|| files::name(path))
    }
}

/// The text of a plan, for a command that has no use for a result.
pub fn read_plan(path: &Path) -> Result<Vec<u8>> {
    match PlanFile::read(path)? {
        PlanFile::Plan(text) => Ok(text),
        PlanFile::Result(_) => bail!("{} is a result of `check`, and no plan", files::name(path)),
    }
}

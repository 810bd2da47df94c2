use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use gridlock_kernel::text::{decode, printable};

use super::{Ending, Exit};
use crate::flags::CaseFlags;
use crate::report::ranking::Ranking;
use crate::seal::review::Review;
use crate::system::files;
use crate::system::streams::{note, print};

/// Replay a plan cell by cell, and print its step count if it opens the lock
///
/// With a folder of cases in place of CASE, it checks a result of `check --output`: its hashes, its plans and its arithmetic.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock-judge case.txt | gridlock verify case.txt\n  gridlock verify hidden result.json"
)]
pub struct Verify {
    #[command(flatten)]
    case: CaseFlags,
    /// The plan, as text or as `solve --json` prints it, or a folder's result; `-` is standard input
    #[arg(default_value = "-")]
    plan: PathBuf,
    /// The published manifest that a result must rest on [default: the folder's own, if it does]
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
}

impl Verify {
    pub fn run(self) -> Ending {
        if self.case.case.is_dir() {
            return self.review(&self.case.case);
        }
        ensure!(self.manifest.is_none(), "--manifest is for a folder and its result");
        ensure!(
            !files::is_stdin(&self.case.case) || !files::is_stdin(&self.plan),
            "the case and the plan cannot both come from standard input; name a file for one"
        );
        match self.case.read()?.verify(files::read_plan(&self.plan)?) {
            Ok(steps) => print(format!("{steps}\n")).map(|()| Exit::Answered),
            Err(rejection) => {
                note(format_args!("gridlock: {}: {rejection}", files::name(&self.plan)));
                Ok(Exit::SaidNo)
            }
        }
    }

    fn review(&self, folder: &Path) -> Ending {
        let name = files::name(&self.plan);
        let read = || {
            anyhow::Ok(serde_json::from_str::<Ranking>(&decode(&files::read_up_to(
                &self.plan,
                "a result",
                LARGEST_RESULT,
            )?)?)?)
        };
        let result = read().with_context(|| {
            format!(
                "{} is a folder, but {name} is no result of `check --output`",
                files::name(folder)
            )
        })?;
        let Review { faults, gaps, plans } = Review::new(folder, &result, self.manifest.as_deref())
            .with_context(|| format!("cannot check {name}"))?;
        gaps.iter()
            .for_each(|gap| note(printable(&format!("gridlock: {name}: not checked: {gap}"))));
        faults.iter().for_each(|fault| note(printable(&format!("gridlock: {name}: {fault}"))));
        if !faults.is_empty() {
            return Ok(Exit::SaidNo);
        }
        let gap = if result.matches { "" } else { "; it says that it is incomplete" };
        print(format!("{name} is true to {} cases, with {plans} plans{gap}\n", result.cases))?;
        Ok(Exit::Answered)
    }
}

/// A result holds a plan for each entry and case, so it may be far larger than a case.
const LARGEST_RESULT: usize = 1 << 30;

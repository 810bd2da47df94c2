use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use gridlock_kernel::text::{counted, printable};

use super::{Ending, Exit};
use crate::contest::ranking::Ranking;
use crate::contest::review::Review;
use crate::contest::stored;
use crate::flags::{CaseFlags, FormatFlags};
use crate::report::export::export;
use crate::seal::audit::Scope;
use crate::system::files;
use crate::system::streams::{note, print};

/// Replay a plan cell by cell, and print its step count if it opens the lock
///
/// With a folder of cases in place of CASE, it checks a result of `check --output`: its hashes, its plans and its arithmetic. With --format, a true result is printed again, as `check` printed it.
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
    #[command(flatten)]
    export: FormatFlags,
}

impl Verify {
    pub fn run(self) -> Ending {
        if self.case.case.is_dir() {
            return self.review(&self.case.case);
        }
        ensure!(
            self.manifest.is_none() && self.export.given().is_none(),
            "--manifest, --format and --json are for a folder and its result"
        );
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
        let bytes = files::read_up_to(&self.plan, "a result", LARGEST_RESULT)?;
        let in_folder =
            Vec::from_iter(files::all_in(folder)?.iter().map(|path| files::name_in(folder, path)));
        let stored = stored::read(&bytes, &in_folder).with_context(|| {
            format!(
                "{} is a folder, but {name} is no result of `check --output`",
                files::name(folder)
            )
        })?;
        let review = Review::new(folder, &stored, self.manifest.as_deref())
            .with_context(|| format!("cannot check {name}"))?;

        let (cases, plans) = (counted(review.cases, "case"), counted(review.plans, "plan"));
        if !review.is_true() {
            let say = |text: &str| note(printable(&format!("gridlock: {name}: {text}")));
            review.faults.iter().for_each(|fault| say(fault));
            if review.faults.is_empty() {
                say(&format!("checked: the hashes of {cases}, and {plans}"));
            }
            review.gaps.iter().for_each(|gap| say(&format!("not checked: {gap}")));
            return Ok(Exit::SaidNo);
        }
        let scope = match stored.contest.listing.scope {
            Scope::Folder => "",
            Scope::File => "; it is a check of one file, and not of the whole folder",
        };
        let finding = format!("{name} is true to {cases}, with {plans}{scope}");
        match self.export.given() {
            Some(format) => {
                note(finding);
                print(export(&Ranking::of(&stored.contest), format))?;
            }
            None => print(finding + "\n")?,
        }
        Ok(Exit::Answered)
    }
}

/// A result holds a plan for each entry and case, so it may be far larger than a case.
const LARGEST_RESULT: usize = 1 << 30;

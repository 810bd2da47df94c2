use std::path::PathBuf;

use anyhow::{Context, ensure};
use gridlock_kernel::text::{counted, printable};

use super::{Ending, Exit};
use crate::contest::ranking::Ranking;
use crate::contest::review::{AtHand, Review};
use crate::contest::stored;
use crate::flags::{CaseFlags, FormatFlags};
use crate::report::export::export;
use crate::seal::audit::Scope;
use crate::system::files;
use crate::system::plans::PlanFile;
use crate::system::streams::{note, print};

/// Replay a plan cell by cell, and print its step count if it opens the lock
///
/// In place of a plan, it also checks a result of `check --output` against its folder of cases or its one case: its hashes, its plans and its arithmetic. With --format, a true result is printed again, as `check` printed it.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock-judge case.txt | gridlock verify case.txt\n  gridlock verify hidden result.json"
)]
pub struct Verify {
    #[command(flatten)]
    case: CaseFlags,
    /// The plan, as text or as `solve --json` prints it, or a result of `check`; `-` is standard input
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
        let given = &self.case.case;
        if given.is_dir() {
            return self.review(&files::read_up_to(&self.plan, "a result", LARGEST_RESULT)?);
        }
        ensure!(
            !files::is_stdin(given) || !files::is_stdin(&self.plan),
            "the case and the plan cannot both come from standard input; name a file for one"
        );
        let case = self.case.read()?;
        let plan = match PlanFile::read(&self.plan)? {
            PlanFile::Plan(plan) => plan,
            PlanFile::Result(result) => return self.review(&result),
        };
        ensure!(
            self.manifest.is_none() && self.export.given().is_none(),
            "--manifest, --format and --json are for a result of `check`, and not for a plan"
        );
        match case.verify(plan) {
            Ok(steps) => print(format!("{steps}\n")).map(|()| Exit::Answered),
            Err(rejection) => {
                note(format_args!("gridlock: {}: {rejection}", files::name(&self.plan)));
                Ok(Exit::SaidNo)
            }
        }
    }

    /// Checks a result against CASE, which is a folder or the one file of that result.
    fn review(&self, result: &[u8]) -> Ending {
        let (given, name) = (&self.case.case, files::name(&self.plan));
        ensure!(
            given.is_dir() || given.is_file() && self.case.target.is_none(),
            "{name} is a result of `check`; name the folder or the one file of its cases"
        );
        let at_hand = AtHand::new(given)?;
        let stored = stored::read(result, &at_hand.names()).with_context(|| {
            let kind = if given.is_dir() { "folder" } else { "case" };
            format!(
                "{} is a {kind}, but {name} is no result of `check --output`",
                files::name(given)
            )
        })?;
        ensure!(
            given.is_dir() || stored.contest.listing.scope == Scope::File,
            "{name} is a result of `check` on a folder; give `verify` the case's folder with it"
        );
        let review = Review::new(&at_hand, &stored, self.manifest.as_deref())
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

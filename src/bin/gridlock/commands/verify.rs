use std::path::PathBuf;

use crate::system::files;
use crate::system::streams::{note, print};

use super::{Ending, Exit};
use crate::flags::CaseFlags;

/// Replay a plan cell by cell, and print its step count if it opens the lock
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridlock-judge case.txt | gridlock verify case.txt")]
pub struct Verify {
    #[command(flatten)]
    case: CaseFlags,
    /// The plan, as text or as `solve --json` prints it; `-` is standard input
    #[arg(default_value = "-")]
    plan: PathBuf,
}

impl Verify {
    pub fn run(self) -> Ending {
        anyhow::ensure!(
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
}

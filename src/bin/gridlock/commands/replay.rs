use std::io::IsTerminal;
use std::path::PathBuf;

use crate::picture::{self, page, strip, terminal};
use crate::system::files;
use crate::system::output::Output;
use crate::system::streams::note;
use gridlock::Effort;
use gridlock_kernel::text::decode;

use super::{Ending, Exit};
use crate::flags::CaseFlags;
use gridlock_kernel::effort::ASSUMED_OVERHEAD;

/// Show a plan step by step, in the terminal or on a page
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridlock replay case.txt\n  gridlock replay case.txt plan.txt --html replay.html"
)]
pub struct Replay {
    #[command(flatten)]
    case: CaseFlags,
    /// The plan, as text or as `solve --json` prints it; `-` is standard input [default: the one that `gridlock solve` prints]
    plan: Option<PathBuf>,
    /// Write an animated page that needs no network
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a still picture of every step
    #[arg(long, value_name = "FILE", conflicts_with = "html")]
    svg: Option<PathBuf>,
}

impl Replay {
    pub fn run(self) -> Ending {
        let output = Output::new(
            self.html.as_deref().or(self.svg.as_deref()),
            self.case.paths().chain(&self.plan),
        )?;
        let case = self.case.read()?;
        let plan = match &self.plan {
            Some(path) => files::read_plan(path)?,
            None => {
                note(
                    "gridlock: no plan was given, so this is the one that `gridlock solve` prints",
                );
                case.plan(Effort::Score(ASSUMED_OVERHEAD))?.to_string().into()
            }
        };
        let plan = decode(&plan)?;
        let replay = picture::replay::Replay::new(&case, &plan);
        output.write(if self.html.is_some() {
            let title = if files::is_stdin(&self.case.case) {
                files::name(&self.case.case)
            } else {
                files::file_name(&self.case.case)
            };
            page::draw(&replay, &title)?
        } else if self.svg.is_some() {
            strip::draw(&replay)?
        } else {
            let is_unset = |name| std::env::var_os(name).is_none_or(|value| value.is_empty());
            let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
            terminal::draw(
                &replay,
                std::io::stdout().is_terminal() && is_unset("NO_COLOR") && !is_dumb,
            )?
        })?;
        Ok(replay.failure.map_or(Exit::Answered, |failure| {
            note(format_args!("gridlock: {failure}"));
            Exit::SaidNo
        }))
    }
}

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::ensure;
use gridlock::Effort;
use gridlock::playback::Playback;
use gridlock_kernel::effort::ASSUMED_OVERHEAD;
use gridlock_kernel::text::characters;

use super::{Ending, Exit};
use crate::flags::CaseFlags;
use crate::picture::{page, strip, terminal};
use crate::system::output::Output;
use crate::system::streams::{note, print};
use crate::system::{files, plans};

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
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Replay {
    pub fn run(self) -> Ending {
        let output = |path: &Option<PathBuf>| {
            let inputs = self.case.paths().chain(&self.plan);
            path.as_deref().map(|path| Output::new(Some(path), inputs)).transpose()
        };
        let (html, svg) = (output(&self.html)?, output(&self.svg)?);
        let is_shared =
            html.as_ref().zip(svg.as_ref()).is_some_and(|(html, svg)| html.is_same_as(svg));
        ensure!(!is_shared, "--html and --svg name the same output; give each its own");
        let case = self.case.read()?;
        let plan = match &self.plan {
            Some(path) => plans::read_plan(path)?,
            None => {
                note(
                    "gridlock: no plan was given, so this is the one that `gridlock solve` prints",
                );
                case.plan(Effort::Score(ASSUMED_OVERHEAD))?.to_string().into()
            }
        };
        let plan = characters(&plan);
        let replay = Playback::new(&case, &plan);
        let path = &self.case.case;
        let title = if files::is_stdin(path) { files::name(path) } else { files::file_name(path) };
        // Both are drawn before either is written, as one may be too large.
        let page = html
            .map(|output| page::draw(&replay, &title).map(|text| (output, text)))
            .transpose()?;
        let still =
            svg.map(|output| strip::draw(&replay).map(|text| (output, text))).transpose()?;
        page.iter().chain(&still).try_for_each(|(output, text)| output.write(text))?;
        if page.or(still).is_none() {
            let is_unset = |name| std::env::var_os(name).is_none_or(|value| value.is_empty());
            let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
            print(terminal::draw(
                &replay,
                std::io::stdout().is_terminal() && is_unset("NO_COLOR") && !is_dumb,
            )?)?;
        }
        Ok(replay.failure.map_or(Exit::Answered, |failure| {
            note(format_args!("gridlock: {failure}"));
            Exit::SaidNo
        }))
    }
}

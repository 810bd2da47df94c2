//! Shell completions and the man page, both from the definitions of the flags.

use clap::CommandFactory;

use super::{Command, Ending, Exit};
use crate::system::streams::print;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  gridlock completions bash > ~/.local/share/bash-completion/completions/gridlock"
)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Ending {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Command::command(), "gridlock", &mut script);
        print(script).map(|()| Exit::Answered)
    }
}

/// Print the man page, which covers every command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridlock man > gridlock.1 && man ./gridlock.1")]
pub struct Man;

impl Man {
    pub fn run(self) -> Ending {
        let mut command = Command::command().disable_help_subcommand(true);
        command.build();
        let mut page = Vec::new();
        let top = clap_mangen::Man::new(command.clone());
        for render in [
            clap_mangen::Man::render_title,
            clap_mangen::Man::render_name_section,
            clap_mangen::Man::render_synopsis_section,
            clap_mangen::Man::render_extra_section,
        ] {
            render(&top, &mut page)?;
        }
        command.get_subcommands().try_for_each(|subcommand| describe(subcommand, &mut page))?;
        print(page).map(|()| Exit::Answered)
    }
}

/// Adds a command's own page as a section, with its headings one level down.
fn describe(command: &clap::Command, page: &mut Vec<u8>) -> std::io::Result<()> {
    let (man, mut text) = (clap_mangen::Man::new(command.clone()), Vec::new());
    man.render_synopsis_section(&mut text)?;
    man.render_description_section(&mut text)?;
    man.render_options_section(&mut text)?;
    man.render_extra_section(&mut text)?;
    let name = command.get_bin_name().unwrap_or_default().to_uppercase();
    page.extend(
        format!(".SH \"{name}\"\n{}", String::from_utf8_lossy(&text).replace("\n.SH ", "\n.SS "))
            .bytes(),
    );
    command.get_subcommands().try_for_each(|subcommand| describe(subcommand, page))
}

//! `completions`: the script with which a shell completes commands and flags.

use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::status::Status;
use crate::terminal;

pub const EXAMPLES: &str = "\
Examples:
  gridjudge completions bash > ~/.local/share/bash-completion/completions/gridjudge
  gridjudge completions zsh > ~/.zfunc/_gridjudge
  gridjudge completions fish > ~/.config/fish/completions/gridjudge.fish";

#[derive(clap::Args)]
pub struct Arguments {
    /// The shell that is to read it
    shell: Shell,
}

impl Arguments {
    pub fn run(self) -> Status {
        // Written to standard output directly, a closed pipe would be a panic.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "gridjudge", &mut script);
        terminal::print_raw(&String::from_utf8_lossy(&script));
        Status::Yes
    }
}

//! `man`: one page for all commands, from the definitions that `--help` shows.

use std::io;

use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::Cli;
use crate::status::Status;
use crate::terminal;

pub const EXAMPLES: &str = "\
Examples:
  gridjudge man | man -l -
  gridjudge man > ~/.local/share/man/man1/gridjudge.1";

pub fn run() -> Status {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let man = Man::new(command.clone());
    let mut page = rendered(|out| {
        man.render_title(out)?;
        man.render_name_section(out)?;
        man.render_synopsis_section(out)
    });
    page += &Roff::new().control("SH", ["DESCRIPTION"]).to_roff();
    describe(&command, &mut page);
    terminal::print_raw(&page);
    Status::Yes
}

/// Adds a command's summary, flags and examples, and then a section for each command under it.
fn describe(command: &Command, page: &mut String) {
    let about = command.get_about().unwrap_or_default().to_string();
    *page += &Roff::new().text([roman(about + ".")]).to_roff();
    if command.has_subcommands() && command.get_version().is_none() {
        return command.get_subcommands().for_each(|inner| add_section(inner, page));
    }
    let man = Man::new(command.clone());
    if !command.has_subcommands() {
        *page += &without_heading(&rendered(|out| man.render_synopsis_section(out)));
    }
    *page += &without_heading(&rendered(|out| man.render_options_section(out)));
    let mut examples = Roff::new();
    examples.control("PP", []).control("nf", []);
    for line in command.get_after_help().unwrap_or_default().to_string().lines() {
        examples.text([roman(line)]);
    }
    *page += &examples.control("fi", []).to_roff();
    command.get_subcommands().for_each(|inner| add_section(inner, page));
}

fn add_section(command: &Command, page: &mut String) {
    let name = command.get_bin_name().unwrap_or(command.get_name()).to_uppercase();
    *page += &Roff::new().control("SH", [&*name]).to_roff();
    describe(command, page);
}

fn rendered(render: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    render(&mut bytes).expect("writing to memory succeeds");
    String::from_utf8_lossy(&bytes).into_owned()
}

fn without_heading(section: &str) -> String {
    let lines = section.lines().map(|line| if line.starts_with(".SH") { ".PP" } else { line });
    lines.flat_map(|line| [line, "\n"]).collect()
}

//! The gridjudge command line.

mod arguments;
mod bundled;
mod commands;
mod failure;
mod files;
mod problems;
mod reports;
mod solutions;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let status = commands::Cli::parse().run().unwrap_or_else(|failure| {
        terminal::error(&failure.message);
        failure.status
    });
    ExitCode::from(status as u8)
}

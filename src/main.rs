//! The gridjudge command line.

mod arguments;
mod bundled;
mod commands;

mod files;
mod problems;
mod reports;

mod status;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use self::failure::Status;

fn main() -> ExitCode {
    let status = commands::Cli::parse().run().unwrap_or_else(|failure| {
        terminal::error(&failure.message);
        failure.status
    });
    let status = if terminal::has_failed() { Status::JudgeError } else { status };
    ExitCode::from(status as u8)
}

//! The gridjudge command line.

mod arguments;
mod bundled;
mod commands;

mod files;
mod output;
mod problems;
mod results;

mod status;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use self::status::Status;

fn main() -> ExitCode {
    let status = commands::Cli::parse().run().unwrap_or_else(|error| terminal::fail(&error));
    let status = if terminal::has_failed() { Status::JudgeError } else { status };
    ExitCode::from(status as u8)
}

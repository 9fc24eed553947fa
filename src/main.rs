//! The gridjudge command line.

mod arguments;
mod bundled;
mod commands;

mod files;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod lookups;
mod output;
mod problems;
mod results;

mod status;
mod terminal;

use std::process::ExitCode;

use self::status::Status;

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    lookups::keep_to_built_in_sources();
    let status =
        commands::Cli::from_arguments().run().unwrap_or_else(|error| terminal::fail(&error));
    let status = if terminal::has_failed() { Status::JudgeError } else { status };
    ExitCode::from(status as u8)
}

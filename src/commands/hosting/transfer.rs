//! `backup`, `restore` and `move`: a site's whole record from one place to another.

use std::path::PathBuf;

use gridjudge_base::Error;
use gridjudge_base::text::counted;
use gridjudge_server::{Copied, Location, back_up, block_on, move_site, restore};

use super::Storage;
use crate::status::Status;
use crate::terminal;

pub const EXAMPLES: &str = "\
Examples:
  gridjudge backup site.backup                    while the site runs
  gridjudge restore site.backup --data new-data
  gridjudge move postgres://USER@HOST/NAME        from SQLite, once the site is stopped

The problem folders are not part of a backup.";

#[derive(clap::Args)]
pub struct Backup {
    /// The file to write; an earlier backup is replaced
    file: PathBuf,
    #[command(flatten)]
    storage: Storage,
}

#[derive(clap::Args)]
pub struct Restore {
    /// A backup
    file: PathBuf,
    /// Replace the site that is there; a SQLite file is kept beside the new one
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    storage: Storage,
}

#[derive(clap::Args)]
pub struct Move {
    /// An empty database: postgres://USER:PASSWORD@HOST/NAME or sqlite:FILE
    #[arg(value_name = "URL")]
    to: String,
    #[command(flatten)]
    storage: Storage,
}

impl Backup {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        let copied = block_on(back_up(&self.storage.location()?, &self.file))?;
        Ok(report(copied, &self.file.display(), json))
    }
}

impl Restore {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        let site = self.storage.location()?;
        Ok(report(block_on(restore(&self.file, &site, self.replace))?, &site, json))
    }
}

impl Move {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        let (from, to) = (self.storage.location()?, Location::parse(&self.to)?);
        let status = report(block_on(move_site(&from, &to))?, &to, json);
        terminal::note(&format!(
            "give `gridjudge serve` the new --database; {from} is left as it was"
        ));
        Ok(status)
    }
}

fn report(copied: Copied, place: &dyn std::fmt::Display, json: bool) -> Status {
    let (users, submissions) =
        (counted(copied.users, "user"), counted(copied.submissions, "submission"));
    match json {
        true => terminal::print_json(&copied),
        false => terminal::print(format_args!("{place} holds {users} and {submissions}")),
    }
    Status::Yes
}

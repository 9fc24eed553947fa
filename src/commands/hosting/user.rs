//! `user`: a site's accounts, while it runs or not.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use gridjudge_base::Error;
use gridjudge_base::text::{counted, legible};
use gridjudge_server::{Accounts, Enrolled, Enrolment, Location, User, block_on, new_password};
use serde_json::json;

use super::Storage;
use crate::files::Input;
use crate::status::Status;
use crate::terminal;

pub const EXAMPLES: &str = "\
Examples:
  gridjudge user add NAME --admin
  gridjudge user import class.csv > accounts.csv
  gridjudge user password NAME

A password is asked for on a terminal, and else read from standard input. If it is empty, one is
made and printed.";

const MAX_LIST_BYTES: u64 = 16 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    storage: Storage,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make an account
    #[command(after_help = EXAMPLES)]
    Add {
        name: String,
        /// Let them run the site
        #[arg(long)]
        admin: bool,
        #[command(flatten)]
        password: Secret,
    },
    /// Make the accounts of a class list, and print them with their passwords as CSV
    #[command(after_help = EXAMPLES)]
    Import {
        /// CSV, as a spreadsheet or a course system saves it
        file: Option<PathBuf>,
        /// Also give new passwords to those whom an earlier list added
        #[arg(long)]
        reset_passwords: bool,
    },
    /// Set a user's password, and sign them out everywhere
    #[command(after_help = EXAMPLES)]
    Password {
        name: String,
        #[command(flatten)]
        password: Secret,
    },
    /// Make a user an administrator
    #[command(after_help = EXAMPLES)]
    Promote { name: String },
    /// Take an administrator's rights away
    #[command(after_help = EXAMPLES)]
    Demote { name: String },
    /// List the accounts
    #[command(after_help = EXAMPLES)]
    List,
}

#[derive(clap::Args)]
struct Secret {
    /// The password; other users of this machine can see a command's arguments
    #[arg(long, env = "GRIDJUDGE_PASSWORD", hide_env_values = true)]
    password: Option<String>,
}

impl Secret {
    /// Also tells whether it was made here.
    fn read(&self) -> Result<(String, bool), Error> {
        let given = match &self.password {
            Some(password) => password.clone(),
            None => terminal::ask_secret("Password (empty to have one made): ")?,
        };
        let is_typed = self.password.is_none() && io::stdin().is_terminal() && !given.is_empty();
        if is_typed && terminal::ask_secret("The same again: ")? != given {
            return Err(Error::input("the two passwords differ"));
        }
        Ok(if given.is_empty() { (new_password(), true) } else { (given, false) })
    }
}

impl Arguments {
    pub fn run(self, json: bool) -> Result<Status, Error> {
        let location = self.storage.location()?;
        if matches!(&location, Location::Sqlite(file) if !file.exists()) {
            if !matches!(self.action, Action::Add { .. } | Action::Import { .. }) {
                return Err(Error::input(format!(
                    "{location}: there is no site here; --data names its folder"
                )));
            }
            terminal::note(&format!(
                "a new site starts in {location}; --data names the folder of another"
            ));
        }
        block_on(async {
            let accounts = Accounts::open(&location).await?;
            let done = self.action.run(&accounts, json).await;
            accounts.close().await;
            Ok(done)
        })??;
        Ok(Status::Yes)
    }
}

impl Action {
    async fn run(&self, accounts: &Accounts, json: bool) -> Result<(), Error> {
        match self {
            Self::Add { name, admin, password } => {
                let (password, is_made) = password.read()?;
                let user = accounts.add(name, &password, *admin).await?;
                report(
                    &user,
                    if *admin { "is a new administrator" } else { "is a new user" },
                    is_made.then_some(&*password),
                    json,
                );
            }
            Self::Password { name, password } => {
                let (user, (password, is_made)) = (accounts.named(name).await?, password.read()?);
                accounts.set_password(&user, &password).await?;
                report(&user, "has a new password", is_made.then_some(&*password), json);
            }
            Self::Promote { name } | Self::Demote { name } => {
                let is_admin = matches!(self, Self::Promote { .. });
                accounts.set_admin(&accounts.named(name).await?, is_admin).await?;
                report(
                    &accounts.named(name).await?,
                    if is_admin { "is an administrator" } else { "is no administrator" },
                    None,
                    json,
                );
            }
            Self::Import { file, reset_passwords } => {
                import(accounts, Input::new(file.as_deref()), *reset_passwords, json).await?
            }
            Self::List => accounts.all().await?.iter().for_each(|user| list(user, json)),
        }
        Ok(())
    }
}

fn report(user: &User, news: &str, made_password: Option<&str>, json: bool) {
    match made_password {
        _ if json => terminal::print_json(
            &json!({ "name": user.name, "is_admin": user.is_admin, "password": made_password }),
        ),
        Some(password) => {
            terminal::print(format_args!("{} {news}\npassword: {password}", user.name))
        }
        None => terminal::print(format_args!("{} {news}", user.name)),
    }
}

fn list(user: &User, json: bool) {
    if json {
        return terminal::print_json(user);
    }
    let facts = [
        user.is_admin.then_some("administrator"),
        user.full_name.as_deref(),
        user.student_id.as_deref(),
    ];
    let line = format!(
        "{:24}  {}",
        user.name,
        legible(&Vec::from_iter(facts.into_iter().flatten()).join(", "))
    );
    terminal::print(line.trim_end());
}

async fn import(
    accounts: &Accounts,
    list: Input<'_>,
    renews: bool,
    json: bool,
) -> Result<(), Error> {
    let people = accounts.plan_import(&list.bytes(MAX_LIST_BYTES)?, &list.name(), renews).await?;
    // If the passwords cannot be written, the command ends here with nothing changed.
    match json {
        true => people.iter().for_each(terminal::print_json),
        false => terminal::print_raw(&Enrolled::spreadsheet(&people)),
    }
    accounts.finish_import(&people).await?;
    for person in people.iter().filter(|person| person.status == Enrolment::Taken) {
        let Enrolled { user, full_name, .. } = person;
        terminal::warning(&format!(
            "someone has registered `{user}` already; check that it is {full_name}"
        ));
    }
    let new = people.iter().filter(|person| person.status == Enrolment::New).count();
    terminal::note(&format!(
        "{} of {} listed; their passwords cannot be shown again",
        counted(new, "new account"),
        people.len()
    ));
    Ok(())
}

//! `user`: a site's accounts, while it runs or not.

mod import;

use std::io::{self, IsTerminal};

use gridjudge_base::Error;
use gridjudge_base::text::legible;
use gridjudge_server::{Accounts, Location, User, UserChange, block_on, new_password};
use serde_json::json;

use self::import::Import;
use super::Storage;
use crate::status::Status;
use crate::terminal;

pub const EXAMPLES: &str = "\
Examples:
  gridjudge user add NAME --admin
  gridjudge user import class.csv --preview
  gridjudge user import class.csv > accounts.csv
  gridjudge user edit NAME --id 2001 --group monday
  gridjudge user password NAME

A password is asked for on a terminal, and else read from standard input. If it is empty, one is
made and printed.";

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
    Import(Import),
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
    /// Change the name that a user signs in with
    #[command(after_help = EXAMPLES)]
    Rename { name: String, new_name: String },
    /// Correct a user's details and groups; an empty value clears one
    #[command(after_help = EXAMPLES)]
    Edit {
        name: String,
        #[command(flatten)]
        details: Details,
    },
    /// Sign a user out everywhere and keep them out; their results stay
    #[command(after_help = EXAMPLES)]
    Disable { name: String },
    /// Let a disabled user sign in again
    #[command(after_help = EXAMPLES)]
    Enable { name: String },
    /// Move one account's work to another, and end it
    #[command(after_help = EXAMPLES)]
    Merge {
        /// The account that ends
        name: String,
        /// The account that stays, with its password
        into: String,
    },
    /// Delete an account with all its submissions and results
    #[command(after_help = EXAMPLES)]
    Delete { name: String },
    /// List the accounts
    #[command(after_help = EXAMPLES)]
    List,
}

#[derive(clap::Args)]
#[group(required = true)]
struct Details {
    /// The person's own name, which only the staff see
    #[arg(long, value_name = "NAME")]
    full_name: Option<String>,
    /// Their student id
    #[arg(long)]
    id: Option<String>,
    /// Their e-mail address
    #[arg(long, value_name = "ADDRESS")]
    email: Option<String>,
    /// Put them in this group and no other; repeat it for several
    #[arg(long, value_name = "NAME")]
    group: Option<Vec<String>>,
    /// Whether they are graded with the class, and their scores private
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    listed: Option<bool>,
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
            if !matches!(self.action, Action::Add { .. } | Action::Import(_)) {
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
        let change = async |name: &str, change: UserChange| {
            accounts.change(&accounts.named(name).await?, change).await
        };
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
                let user =
                    change(name, UserChange { is_admin: Some(is_admin), ..UserChange::default() })
                        .await?;
                report(
                    &user,
                    if is_admin { "is an administrator" } else { "is no administrator" },
                    None,
                    json,
                );
            }
            Self::Disable { name } | Self::Enable { name } => {
                let is_disabled = matches!(self, Self::Disable { .. });
                let user = change(
                    name,
                    UserChange { is_disabled: Some(is_disabled), ..UserChange::default() },
                )
                .await?;
                report(&user, if is_disabled { "is disabled" } else { "is enabled" }, None, json);
            }
            Self::Rename { name, new_name } => {
                let user = change(
                    name,
                    UserChange { name: Some(new_name.clone()), ..UserChange::default() },
                )
                .await?;
                report(&user, &format!("is the new name of {name}"), None, json);
            }
            Self::Edit { name, details } => {
                let details = UserChange {
                    full_name: details.full_name.clone(),
                    student_id: details.id.clone(),
                    email: details.email.clone(),
                    groups: details.group.clone(),
                    is_listed: details.listed,
                    ..UserChange::default()
                };
                list(&change(name, details).await?, json);
            }
            Self::Merge { name, into } => {
                let (from, into) = (accounts.named(name).await?, accounts.named(into).await?);
                confirm(&format!(
                    "Move all the work of {} to {}, and end {0}?",
                    from.name, into.name
                ))?;
                report(
                    &accounts.merge(&from, &into).await?,
                    &format!("has the work of {}, which is gone", from.name),
                    None,
                    json,
                );
            }
            Self::Delete { name } => {
                let user = accounts.named(name).await?;
                confirm(&format!("Delete {} with all their submissions and results?", user.name))?;
                accounts.delete(&user).await?;
                report(&user, "is deleted, with all their submissions and results", None, json);
            }
            Self::Import(import) => import.run(accounts, json).await?,
            Self::List => accounts.all().await?.iter().for_each(|user| list(user, json)),
        }
        Ok(())
    }
}

/// Asks a person at a terminal before what cannot be undone.
fn confirm(question: &str) -> Result<(), Error> {
    let is_agreed = !io::stdin().is_terminal()
        || ["y", "yes"]
            .contains(&&*terminal::ask(&format!("{question} [y/N] "))?.trim().to_lowercase());
    is_agreed.then_some(()).ok_or_else(|| Error::input("nothing was changed"))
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
    let groups = format!("in {}", user.groups.join(" and "));
    let facts = [
        user.is_admin.then_some("administrator"),
        user.is_disabled.then_some("disabled"),
        user.full_name.as_deref(),
        user.student_id.as_deref(),
        user.email.as_deref().filter(|_| user.email != user.student_id),
        (!user.groups.is_empty()).then_some(&*groups),
        (user.full_name.is_some() && !user.is_listed).then_some("not listed"),
    ];
    let line = format!(
        "{:24}  {}",
        user.name,
        legible(&Vec::from_iter(facts.into_iter().flatten()).join(", "))
    );
    terminal::print(line.trim_end());
}

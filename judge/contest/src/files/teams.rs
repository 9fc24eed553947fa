//! `teams.json`, `groups.json`, `organizations.json` and `accounts.yaml`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use gridjudge_base::text::{legible, lines};
use gridjudge_base::{Content, Error};
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use crate::feed::read_value;
use crate::model::{Team, identifier};
use crate::objects::{self, Collection, text};

pub const MAX_TEAMS: usize = 10_000;
const MAX_NAME: usize = 200;

#[derive(Default)]
pub struct Roster {
    pub teams: Vec<Team>,
    pub logins: Vec<Login>,
}

#[derive(Clone)]
pub struct Login {
    pub name: String,
    /// Without one, an account of this name must be there, or a password is made.
    pub password: Option<String>,
    /// Without one they are on the jury.
    pub team: Option<String>,
}

/// A team's or an organisation's name on one line, or why it is none.
pub fn tidy_name(name: &str) -> Result<String, String> {
    let name = String::from_iter(Vec::from_iter(name.split_whitespace()).join(" ").nfc());
    match name.chars().count() {
        1..=MAX_NAME if legible(&name) == name => Ok(name),
        _ => Err(format!("a name has 1 to {MAX_NAME} characters, and no invisible one")),
    }
}

/// The list in a JSON or YAML file of this stem, with that file.
pub(super) fn list_in(folder: &Path, stem: &str) -> Result<Option<(PathBuf, Vec<Value>)>, Error> {
    let files = ["yaml", "yml", "json"].map(|ending| folder.join(format!("{stem}.{ending}")));
    let Some(file) = files.into_iter().find(|file| file.is_file()) else { return Ok(None) };
    let mut value = read_value(&file)?;
    match value.get_mut("problems").map(Value::take).unwrap_or(value) {
        Value::Array(list) if list.len() > MAX_TEAMS => {
            Err(Error::in_file(&file, format!("more than the limit of {MAX_TEAMS} entries")))
        }
        Value::Array(list) if list.iter().all(Value::is_object) => Ok(Some((file, list))),
        Value::Null => Err(Error::in_file(&file, "it is empty; fill it, or remove it")),
        _ => Err(Error::in_line(
            &file,
            1,
            "this is not a list of entries with keys, such as `- id: first`",
        )),
    }
}

/// An error at the last line that has this value. The line is not quoted, since it may hold a password.
fn error_at(file: &Path, value: &str, cause: String) -> Error {
    let whole = Content::Raw(file.to_owned()).text().unwrap_or_default();
    let has_value = |line: &str| {
        line.split([':', ',', '{', '}', '[', ']'])
            .any(|part| part.trim().trim_matches(['"', '\'']) == value)
    };
    Error::in_line(
        file,
        lines(&whole).filter(|line| has_value(line.text)).last().map_or(1, |line| line.number),
        cause,
    )
}

impl Roster {
    pub(super) fn read(folder: &Path) -> Result<Self, Error> {
        let collection = |stem| {
            Ok::<_, Error>(Collection::from_iter(list_in(folder, stem)?.unwrap_or_default().1))
        };
        let (groups, organizations) = (collection("groups")?, collection("organizations")?);
        let (mut roster, mut ids) = (Self::default(), HashSet::new());
        let (file, listed) = list_in(folder, "teams")?.unwrap_or_default();
        for object in &listed {
            let team = objects::team(object, &groups, &organizations);
            match &*team.id {
                "" => return Err(error_at(&file, &team.name, "a team has no `id`".to_owned())),
                id if !ids.insert(id.to_owned()) => {
                    return Err(error_at(&file, id, format!("two teams have the id `{id}`")));
                }
                id if identifier(id) != id => {
                    return Err(error_at(
                        &file,
                        id,
                        "an id has up to 36 letters, digits and the signs _ - .".to_owned(),
                    ));
                }
                _ => roster.teams.push(team),
            }
        }
        // A parser's words may quote a password.
        let unquoted = |error: Error| Error {
            cause: "this cannot be read as a list of accounts".to_owned(),
            detail: String::new(),
            ..error
        };
        let (file, accounts) = list_in(folder, "accounts").map_err(unquoted)?.unwrap_or_default();
        for account in &accounts {
            let name = text(account, "username")
                .or(text(account, "id"))
                .ok_or_else(|| Error::in_file(&file, "an account has no `username`"))?;
            let login = roster
                .login(account, &name, &mut ids, listed.is_empty())
                .map_err(|cause| error_at(&file, &name, cause))?;
            roster.logins.extend(login);
        }
        let mut names = HashSet::new();
        match roster.logins.iter().find(|login| !names.insert(login.name.to_lowercase())) {
            Some(Login { name, .. }) => {
                Err(error_at(&file, name, format!("two accounts are called `{name}`")))
            }
            None => Ok(roster),
        }
    }

    /// `None` for those who only watch. Without a file of teams, the accounts make them.
    fn login(
        &mut self,
        account: &Value,
        name: &str,
        ids: &mut HashSet<String>,
        makes_teams: bool,
    ) -> Result<Option<Login>, String> {
        let team = match text(account, "type").as_deref() {
            Some("judge" | "jury" | "admin") => None,
            Some("analyst" | "staff") => return Ok(None),
            Some("team") => Some(text(account, "team_id").unwrap_or_else(|| identifier(name))),
            _ => {
                return Err(format!(
                    "the `type` of `{name}` is none of team, judge, admin, analyst and staff"
                ));
            }
        };
        if let Some(id) = team.as_ref().filter(|id| !ids.contains(*id)) {
            if !makes_teams {
                return Err(format!(
                    "`{name}` is of the team `{id}`, which is not among the teams"
                ));
            }
            ids.insert(id.clone());
            self.teams.push(Team {
                id: id.clone(),
                name: text(account, "name").unwrap_or_else(|| name.to_owned()),
                ..Team::default()
            });
        }
        Ok(Some(Login { name: name.to_owned(), password: text(account, "password"), team }))
    }

    pub(super) fn add(&mut self, more: Self) -> Result<(), String> {
        let ids: HashSet<&String> = self.teams.iter().map(|team| &team.id).collect();
        if let Some(team) = more.teams.iter().find(|team| ids.contains(&team.id)) {
            return Err(format!("the team `{}` is in another file too", team.name));
        }
        self.teams.extend(more.teams);
        self.logins.extend(more.logins);
        Ok(())
    }
}

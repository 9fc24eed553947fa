//! Makes the accounts of a class from its list. A plan comes first, and changes nothing.

mod matching;
mod naming;
mod people;

use std::collections::BTreeMap;
use std::path::Path;

use futures_util::{StreamExt, TryStreamExt, stream};
use gridjudge_base::spreadsheet;
use gridjudge_base::text::{counted, legible, spreadsheet_cell};
use serde::Serialize;
use utoipa::ToSchema;

use self::matching::{Match, match_people};
use self::naming::FreeNames;
use self::people::{Person, read_people};
use super::accounts::{Accounts, HASHES_AT_ONCE};
use crate::model::{Conflict, NewUser, Result, User, UserChange, UserId, invalid};
use crate::system::secrets;

/// So many of a list's questions are quoted in its refusal.
const QUESTIONS_QUOTED: usize = 10;

/// What the host says of some rows: the account that is that person's, or that they are new.
#[derive(Default)]
pub struct Answers(BTreeMap<usize, Option<String>>);

/// What an import would do.
pub struct ClassPlan {
    pub people: Vec<Enrolled>,
}

#[derive(Serialize, ToSchema)]
pub struct Enrolled {
    /// The person's place in the list, from 1.
    pub row: usize,
    /// Their account, or the one that would be made.
    pub user: String,
    pub full_name: String,
    pub student_id: Option<String>,
    pub email: Option<String>,
    pub groups: Vec<String>,
    pub status: Enrolment,
    /// What changes in their account, or why it is unclear which is theirs.
    pub note: String,
    /// The accounts that may be theirs, where that is unclear.
    pub candidates: Vec<String>,
    /// It cannot be shown again. A preview has none.
    pub password: Option<String>,
    #[serde(skip)]
    listed_password: Option<String>,
    #[serde(skip)]
    account: Option<(UserId, UserChange)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Enrolment {
    New,
    /// They have an account, which takes the list's details.
    Known,
    /// The host must say whether they have one.
    Unclear,
}

impl Enrolment {
    pub fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Known => "known",
            Self::Unclear => "unclear",
        }
    }
}

impl Answers {
    /// `None` says that the person is new.
    pub fn add(&mut self, row: &str, account: Option<&str>) -> Result<()> {
        let row = row
            .trim()
            .parse()
            .map_err(|_| invalid(format!("`{}` is not the number of a row", legible(row))))?;
        match self.0.insert(row, account.map(str::to_owned)) {
            Some(_) => Err(invalid(format!("row {row} is answered twice"))),
            None => Ok(()),
        }
    }

    /// Takes `ROW=NAME`.
    pub fn add_link(&mut self, link: &str) -> Result<()> {
        let malformed =
            || invalid(format!("`{}` is no link; write ROW=NAME, such as 3=ann", legible(link)));
        let (row, account) = link.split_once('=').ok_or_else(malformed)?;
        self.add(row, Some(account))
    }
}

impl ClassPlan {
    pub fn count(&self, status: Enrolment) -> usize {
        self.people.iter().filter(|person| person.status == status).count()
    }

    /// Refuses while a row is unclear. `advice` says how to answer.
    pub fn require_clear(&self, advice: &str) -> Result<()> {
        let unclear = self.people.iter().filter(|person| person.status == Enrolment::Unclear);
        let question = |person: &Enrolled| {
            legible(&format!("row {}, {}: {}", person.row, person.full_name, person.note))
        };
        let questions = Vec::from_iter(unclear.take(QUESTIONS_QUOTED).map(question)).join("\n");
        match self.count(Enrolment::Unclear) {
            0 => Ok(()),
            count => Err(Conflict.because(format!(
                "nothing was changed, since {} of the list may or may not have an account already\n{questions}\n{advice}",
                counted(count, "row")
            ))),
        }
    }

    /// Gives the new people their passwords, and with `renews` the known ones too.
    pub fn choose_passwords(&mut self, renews: bool) {
        for person in
            self.people.iter_mut().filter(|person| renews || person.status == Enrolment::New)
        {
            person.password =
                Some(person.listed_password.take().unwrap_or_else(secrets::new_password));
        }
    }

    /// A CSV file to hand the passwords out from.
    pub fn spreadsheet(&self) -> String {
        let row = |person: &Enrolled| {
            let [id, password] = [&person.student_id, &person.password]
                .map(|text| text.as_deref().unwrap_or_default());
            // A spreadsheet's guard against formulas would pass for part of the password.
            let password =
                if spreadsheet_cell(password) == password { password } else { "(as listed)" };
            [&*person.user, &person.full_name, id, password, person.status.name()]
                .map(spreadsheet_cell)
                .to_vec()
        };
        let headings = ["user", "name", "id", "password", "status"].map(str::to_owned).to_vec();
        spreadsheet([headings].into_iter().chain(self.people.iter().map(row)))
    }
}

impl Accounts {
    /// Changes nothing. `path` names the file in messages.
    pub async fn plan_import(
        &self,
        bytes: &[u8],
        path: &Path,
        answers: &Answers,
    ) -> Result<ClassPlan> {
        let (people, users) = (read_people(bytes, path)?, self.all().await?);
        let matches = match_people(&people, &users, &answers.0)?;
        let mut names = FreeNames::beside(&users);
        let rows = people.into_iter().zip(matches).enumerate();
        let people =
            rows.map(|(index, (person, found))| enrolled(index + 1, person, found, &mut names));
        Ok(ClassPlan { people: people.collect() })
    }

    /// Stores a plan whose passwords have been chosen, whole or not at all.
    pub async fn finish_import(&self, plan: &ClassPlan) -> Result<()> {
        plan.require_clear("answer each of them first")?;
        let hash = |password: Option<String>| async move {
            let Some(password) = password else { return Ok(None) };
            self.hash(&password).await.map(Some)
        };
        let passwords = Vec::from_iter(plan.people.iter().map(|person| person.password.clone()));
        let hashes: Vec<Option<String>> =
            stream::iter(passwords).map(hash).buffered(HASHES_AT_ONCE / 2).try_collect().await?;
        let (mut new, mut changes, mut renewed) = (Vec::new(), Vec::new(), Vec::new());
        for (person, hash) in plan.people.iter().zip(hashes) {
            match &person.account {
                Some((id, change)) => {
                    changes
                        .extend((*change != UserChange::default()).then(|| (*id, change.clone())));
                    renewed.extend(hash.map(|hash| (*id, hash)));
                }
                None => new.push(NewUser {
                    name: person.user.clone(),
                    full_name: Some(person.full_name.clone()),
                    student_id: person.student_id.clone(),
                    email: person.email.clone(),
                    groups: person.groups.clone(),
                    password_hash: hash.unwrap_or_default(),
                    is_admin: false,
                }),
            }
        }
        self.database.enrol(&new, &changes, &renewed).await?;
        tracing::info!(new = new.len(), changed = changes.len(), "class list imported");
        Ok(())
    }
}

fn enrolled(row: usize, person: Person, found: Match<'_>, names: &mut FreeNames) -> Enrolled {
    let mut entry = Enrolled {
        row,
        user: String::new(),
        full_name: person.name.clone(),
        student_id: person.id.clone(),
        email: person.email.clone(),
        groups: person.groups.clone().unwrap_or_default(),
        status: Enrolment::New,
        note: String::new(),
        candidates: Vec::new(),
        password: None,
        listed_password: person.password.clone(),
        account: None,
    };
    match found {
        Match::Known(user) => {
            let (change, note) = correction(&person, user);
            let User { name, full_name, student_id, email, groups, .. } = change.applied_to(user);
            let (status, account) = (Enrolment::Known, Some((user.id, change)));
            return Enrolled {
                user: name,
                full_name: full_name.unwrap_or_default(),
                student_id,
                email,
                groups,
                status,
                note,
                account,
                ..entry
            };
        }
        Match::Unclear(candidates, question) => {
            entry.candidates = candidates.iter().map(|user| user.name.clone()).collect();
            (entry.status, entry.note) = (Enrolment::Unclear, question);
        }
        Match::New(note) => entry.note = note,
    }
    Enrolled { user: names.take(&person.account_name()), ..entry }
}

/// What the list changes in an account, and that in words. What it does not state stays.
fn correction(person: &Person, user: &User) -> (UserChange, String) {
    let mut notes = Vec::new();
    let mut differing = |what: &str, old: &Option<String>, new: Option<&String>| {
        let new = new.filter(|&new| Some(new) != old.as_ref())?;
        notes.push(
            old.as_ref()
                .map_or_else(|| format!("gains its {what}"), |old| format!("its {what} was {old}")),
        );
        Some(new.clone())
    };
    let keeps_id = user.student_id.as_ref().is_some_and(|old| !person.replaces_id(old));
    let change = UserChange {
        full_name: differing(
            "full name",
            &user.full_name,
            Some(&person.name).filter(|_| person.has_name || user.full_name.is_none()),
        ),
        student_id: differing("id", &user.student_id, person.id.as_ref().filter(|_| !keeps_id)),
        email: differing("address", &user.email, person.email.as_ref()),
        groups: person.groups.clone().filter(|groups| *groups != user.groups),
        is_listed: (!user.is_listed).then_some(true),
        ..UserChange::default()
    };
    if change.groups.is_some() {
        notes.push(match &user.groups[..] {
            [] => "gains its groups".to_owned(),
            old => format!("it was in {}", old.join(", ")),
        });
    }
    notes.extend(change.is_listed.map(|_| "becomes listed".to_owned()));
    notes.extend(user.is_disabled.then(|| "stays disabled".to_owned()));
    (change, notes.join("; "))
}

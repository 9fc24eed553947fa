//! Makes the accounts of a class from its list.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use futures_util::{StreamExt, TryStreamExt, stream};
use gridjudge_base::spreadsheet;
use gridjudge_base::text::spreadsheet_cell;
use gridjudge_class::people::{Row, parse_roster};
use serde::Serialize;
use utoipa::ToSchema;

use super::accounts::{Accounts, HASHES_AT_ONCE, MAX_NAME, check_name, check_password, taken};
use crate::model::{NewUser, Result, TooLarge, User, folded, invalid};
use crate::system::secrets;

const MAX_PEOPLE: usize = 10_000;

#[derive(Serialize, ToSchema)]
pub struct Enrolled {
    pub user: String,
    pub full_name: String,
    pub student_id: Option<String>,
    pub status: Enrolment,
    /// Of a new account. It cannot be shown again.
    pub password: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Enrolment {
    New,
    /// An earlier list made it, and it stays as it is.
    Known,
    /// Someone has registered that name, who may or may not be this person. It stays as it is.
    Taken,
}

impl Enrolment {
    pub fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Known => "known",
            Self::Taken => "taken",
        }
    }
}

impl Enrolled {
    /// A CSV file to hand the passwords out from.
    pub fn spreadsheet(people: &[Self]) -> String {
        let row = |person: &Self| {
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
        spreadsheet([headings].into_iter().chain(people.iter().map(row)))
    }
}

impl Accounts {
    /// Makes all the missing accounts or none. `path` names the file in messages.
    pub(crate) async fn import(&self, bytes: &[u8], path: &Path) -> Result<Vec<Enrolled>> {
        let people = self.plan_import(bytes, path, false).await?;
        self.finish_import(&people).await.map(|()| people)
    }

    /// Changes nothing, so that the passwords can be saved first. `renews` gives the known people
    /// new ones too.
    pub async fn plan_import(
        &self,
        bytes: &[u8],
        path: &Path,
        renews: bool,
    ) -> Result<Vec<Enrolled>> {
        let refuse = |cause: String| invalid(format!("{}: {cause}", path.display()));
        let rows = parse_roster(bytes, path)?;
        if rows.len() > MAX_PEOPLE {
            return Err(
                TooLarge.because(refuse(format!("more than the limit of {MAX_PEOPLE} people")))
            );
        }
        for Row { name, password, .. } in &rows {
            let checked = password.as_deref().map_or(Ok(()), check_password);
            checked.map_err(|error| refuse(format!("{name}: {error}")))?;
        }
        Ok(enrol(rows, &self.all().await?, renews))
    }

    /// Stores what [`Accounts::plan_import`] gave.
    pub async fn finish_import(&self, people: &[Enrolled]) -> Result<()> {
        let new =
            people.iter().filter(|person| person.status == Enrolment::New).filter_map(|person| {
                let (name, full_name) = (person.user.clone(), Some(person.full_name.clone()));
                let student_id = person.student_id.clone();
                let user = NewUser { name, full_name, student_id, ..NewUser::default() };
                Some((user, person.password.clone()?))
            });
        let with_hash = |(user, password): (NewUser, String)| async move {
            self.hash(&password).await.map(|password_hash| NewUser { password_hash, ..user })
        };
        let hashed = stream::iter(Vec::from_iter(new)).map(with_hash).buffered(HASHES_AT_ONCE / 2);
        let users: Vec<NewUser> = hashed.try_collect().await?;
        self.database.add_users(&users).await?.map_err(taken)?;
        tracing::info!(accounts = users.len(), "class list imported");
        for person in people.iter().filter(|person| person.status == Enrolment::Known) {
            if let Some(password) = &person.password {
                self.set_password(&self.named(&person.user).await?, password).await?;
            }
        }
        Ok(())
    }
}

/// Gives each row an account of its own.
fn enrol(rows: Vec<Row>, existing: &[User], renews: bool) -> Vec<Enrolled> {
    let by_name: HashMap<String, &User> =
        existing.iter().map(|user| (folded(&user.name), user)).collect();
    let mut listed: HashMap<&str, Vec<&User>> = HashMap::new();
    for user in existing {
        user.full_name.iter().for_each(|name| listed.entry(name).or_default().push(user));
    }
    let mut used = HashSet::new();
    let enrol_one = |row: &Row| {
        let namesakes = listed.get(&*row.name).into_iter().flatten();
        let mut earlier = namesakes.chain(by_name.get(&folded(&account_name(row))));
        let known =
            earlier.find(|user| is_same_person(user, row) && !used.contains(&folded(&user.name)));
        let (user, status) = match known {
            Some(user) => (user.name.clone(), Enrolment::Known),
            None => {
                // An account that a list made is another person's.
                let is_free = |name: &String| {
                    !used.contains(&folded(name))
                        && by_name.get(&folded(name)).is_none_or(|user| user.full_name.is_none())
                };
                let stem = account_name(row);
                let mut names =
                    [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}{number}")));
                let name = names.find(is_free).unwrap_or_default();
                let status = if by_name.contains_key(&folded(&name)) {
                    Enrolment::Taken
                } else {
                    Enrolment::New
                };
                (name, status)
            }
        };
        used.insert(folded(&user));
        let password = (status == Enrolment::New || (renews && status == Enrolment::Known))
            .then(|| row.password.clone().unwrap_or_else(secrets::new_password));
        Enrolled { user, full_name: row.name.clone(), student_id: row.id.clone(), status, password }
    };
    rows.iter().map(enrol_one).collect()
}

/// For an account with the row's name or login. An id alone would not do, as lists number their rows.
fn is_same_person(user: &User, row: &Row) -> bool {
    let has_name = user.full_name.as_ref() == Some(&row.name);
    user.student_id.as_ref().map_or(has_name, |id| row.handles.contains(id))
}

/// Everyone sees it, so it is neither a whole e-mail address nor, if there is a name, an id.
fn account_name(row: &Row) -> String {
    let login = row.login.as_deref().and_then(|login| login.split('@').next());
    let wanted = login.filter(|login| !login.is_empty()).unwrap_or(&row.name);
    if check_name(wanted).is_ok() && !wanted.contains(' ') && wanted.len() < MAX_NAME - 5 {
        return wanted.to_owned();
    }
    let ascii = deunicode::deunicode(wanted).to_lowercase().replace('\'', "");
    let words =
        ascii.split(|sign: char| !sign.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = Vec::from_iter(words).join(".").chars().take(MAX_NAME - 5).collect();
    if name.is_empty() { "student".to_owned() } else { name }
}

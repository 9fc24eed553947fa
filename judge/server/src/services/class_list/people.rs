//! Reads the people of a class list, and refuses a file that is none.

use std::collections::HashMap;
use std::path::Path;

use gridjudge_base::text::legible;
use gridjudge_class::people::{Row, parse_roster};

use super::naming;
use crate::model::{Result, TooLarge, folded, invalid};
use crate::services::accounts::{check_password, detail, group_names};

const MAX_PEOPLE: usize = 10_000;
/// Programs and data files are full of these, and names have none.
const SIGNS_OF_CODE: &str = "(){}[]<>=#;:*/\\|!?$%&^~+";
const MOST_WORDS: usize = 7;

pub struct Person {
    /// Their full name, or else their id.
    pub name: String,
    pub has_name: bool,
    /// Their student number, or else their login or their address. It is never a row's number.
    pub id: Option<String>,
    /// Whether that id is more than a login or an address.
    pub has_number: bool,
    /// Each of their ids, logins and addresses, as [`id_key`] gives it.
    pub keys: Vec<String>,
    pub email: Option<String>,
    /// A user name, or else their address.
    pub login: Option<String>,
    /// `None` where the list puts nobody in a group.
    pub groups: Option<Vec<String>>,
    pub password: Option<String>,
}

/// Spreadsheets drop an id's leading zeros.
pub fn id_key(id: &str) -> String {
    let is_number = id.bytes().all(|byte| byte.is_ascii_digit());
    folded(if is_number { id.trim_start_matches('0') } else { id })
}

pub fn read_people(bytes: &[u8], path: &Path) -> Result<Vec<Person>> {
    let refuse = |cause: String| invalid(legible(&format!("{}: {cause}", path.display())));
    let rows = parse_roster(bytes, path)?;
    if rows.len() > MAX_PEOPLE {
        return Err(TooLarge.because(refuse(format!("more than the limit of {MAX_PEOPLE} people"))));
    }
    let start = |row: &Row| String::from_iter(row.name.chars().take(60));
    if let Some(row) = rows.iter().find(|row| row.is_guessed && !is_like_a_person(row)) {
        return Err(refuse(format!(
            "this does not look like a class list, since `{}` is no name; if it is one, start it with a line such as `name,id`",
            start(row)
        )));
    }
    let has_groups = rows.iter().any(|row| !row.groups.is_empty());
    let (mut people, mut rows_by_id) = (Vec::new(), HashMap::new());
    for (number, row) in (1..).zip(&rows) {
        let in_row = |cause: String| refuse(format!("row {number}, {}: {cause}", start(row)));
        let person = Person::of(row, has_groups).map_err(|error| in_row(error.message))?;
        if let Some(first) = person.id.as_ref().and_then(|id| rows_by_id.insert(folded(id), number))
        {
            return Err(in_row(format!("the same id or address as in row {first}")));
        }
        people.push(person);
    }
    Ok(people)
}

fn is_like_a_person(row: &Row) -> bool {
    let name = &row.name;
    if row.handles.contains(name) {
        // A bare address, or a student number.
        return !name.contains(' ')
            && (name.contains('@') || (name.len() > 3 && name.chars().all(char::is_alphanumeric)));
    }
    let is_phrase = name.contains(' ')
        && name.contains(char::is_lowercase)
        && !name.contains(char::is_uppercase);
    name.contains(char::is_alphabetic)
        && !name.contains(|sign| SIGNS_OF_CODE.contains(sign))
        && name.split_whitespace().count() <= MOST_WORDS
        && !(is_phrase && row.handles.is_empty())
}

impl Person {
    fn of(row: &Row, has_groups: bool) -> Result<Self> {
        row.password.as_deref().map(check_password).transpose()?;
        let handles = row.lasting_handles();
        let handles = handles.map(|handle| detail(handle, "an id")).collect::<Result<Vec<_>>>()?;
        let is_number =
            |handle: &&String| !handle.contains('@') && Some(*handle) != row.login.as_ref();
        let number = handles.iter().find(is_number);
        let (id, has_name) =
            (number.or(handles.first()).cloned(), row.id.as_ref() != Some(&row.name));
        Ok(Self {
            name: detail(id.as_ref().filter(|_| !has_name).unwrap_or(&row.name), "a name")?,
            has_name,
            id,
            has_number: number.is_some(),
            keys: handles.iter().map(|handle| id_key(handle)).collect(),
            email: handles.iter().find(|handle| handle.contains('@')).cloned(),
            login: row.login.clone(),
            groups: has_groups.then(|| group_names(&row.groups)).transpose()?,
            password: row.password.clone(),
        })
    }

    /// Everyone sees it, so it is neither a whole e-mail address nor, if there is a name, an id.
    pub fn account_name(&self) -> String {
        let login = self.login.as_deref().and_then(|login| login.split('@').next());
        naming::fit_for_account(login.filter(|login| !login.is_empty()).unwrap_or(&self.name))
    }

    pub fn has_key(&self, id: &str) -> bool {
        self.keys.contains(&id_key(id))
    }

    /// An account keeps a student number that the list also has, or for which it has only an address.
    pub fn replaces_id(&self, old: &str) -> bool {
        let is_login = self.login.as_ref().is_some_and(|login| folded(login) == folded(old));
        match old.contains('@') || is_login {
            true => self.has_number || !self.has_key(old),
            false => self.has_number && !self.has_key(old),
        }
    }
}

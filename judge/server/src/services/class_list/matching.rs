//! Finds each listed person's account. A wrong match hands one person's work and password to
//! another, so whatever could be read in two ways becomes a question for the host.

use std::collections::{BTreeMap, HashMap};

use gridjudge_base::text::legible;

use super::naming::words;
use super::people::{Person, id_key};
use crate::model::{Result, User, UserId, folded, invalid};

/// Spellings that are this alike, from 0 to 1, are taken for one name where the id is the same.
const SAME_SPELLING: f64 = 0.8;
/// No more accounts than this are weighed for one row.
const MOST_CANDIDATES: usize = 20;

pub enum Match<'u> {
    /// With a note, which may be empty.
    New(String),
    Known(&'u User),
    /// The accounts that may be theirs, and why.
    Unclear(Vec<&'u User>, String),
}

/// The accounts under each text.
#[derive(Default)]
struct Lookup<'u>(HashMap<String, Vec<&'u User>>);

#[derive(Default)]
struct Matcher<'u> {
    by_id: Lookup<'u>,
    by_full_name: Lookup<'u>,
    /// By the [`name_key`] of the account's own name, and by its letters as they stand.
    by_account_name: Lookup<'u>,
    /// The row that each account has been given to.
    owners: HashMap<UserId, usize>,
}

/// `answers` has, for some rows from 1 on, their account's name or that they are new.
pub fn match_people<'u>(
    people: &[Person],
    users: &'u [User],
    answers: &BTreeMap<usize, Option<String>>,
) -> Result<Vec<Match<'u>>> {
    let mut matcher = Matcher::new(users);
    let mut found = Vec::from_iter(people.iter().map(|_| None));
    let by_name: HashMap<_, _> = users.iter().map(|user| (folded(&user.name), user)).collect();
    for (&row, answer) in answers {
        let place = row.checked_sub(1).and_then(|index| found.get_mut(index));
        let place = place.ok_or_else(|| invalid(format!("the list has no row {row}")))?;
        let Some(name) = answer else {
            *place = Some(Match::New(String::new()));
            continue;
        };
        let missing = || invalid(format!("row {row}: there is no user `{}`", legible(name)));
        let user = *by_name.get(&folded(name)).ok_or_else(missing)?;
        if let Some(first) = matcher.owners.insert(user.id, row) {
            return Err(invalid(format!("rows {first} and {row} cannot both be `{}`", user.name)));
        }
        *place = Some(Match::Known(user));
    }
    // Ids go first, so that a namesake cannot take an account that is certainly another's.
    for rule in [Matcher::by_ids, Matcher::by_names] {
        let open = Vec::from_iter((0..people.len()).filter(|&index| found[index].is_none()));
        let mut claims: HashMap<UserId, usize> = HashMap::new();
        for &index in &open {
            found[index] = rule(&matcher, &people[index]);
            if let Some(Match::Known(user)) = &found[index] {
                *claims.entry(user.id).or_default() += 1;
            }
        }
        for index in open {
            let Some(Match::Known(user)) = found[index] else { continue };
            if claims[&user.id] > 1 {
                found[index] = Some(ask(vec![user], "fits more than one row"));
            } else {
                matcher.owners.insert(user.id, index + 1);
            }
        }
    }
    Ok(found.into_iter().map(|found| found.unwrap_or(Match::New(String::new()))).collect())
}

impl<'u> Lookup<'u> {
    fn add(&mut self, key: String, user: &'u User) {
        self.0.entry(key).or_default().push(user);
    }

    fn find(&self, keys: &[String]) -> Vec<&'u User> {
        let under = |key| self.0.get(key).into_iter().flatten().copied().take(MOST_CANDIDATES);
        let mut users = Vec::from_iter(keys.iter().flat_map(under));
        users.sort_by_key(|user| user.id);
        users.dedup_by_key(|user| user.id);
        users
    }
}

impl<'u> Matcher<'u> {
    fn new(users: &'u [User]) -> Self {
        let mut matcher = Self::default();
        for user in users {
            for id in [&user.student_id, &user.email].into_iter().flatten() {
                matcher.by_id.add(id_key(id), user);
            }
            if let Some(name) = &user.full_name {
                matcher.by_full_name.add(name_key(name), user);
            }
            for key in [name_key(&user.name), words(&user.name).concat()] {
                matcher.by_account_name.add(key, user);
            }
        }
        matcher
    }

    fn unowned(&self, mut users: Vec<&'u User>) -> Vec<&'u User> {
        users.retain(|user| !self.owners.contains_key(&user.id));
        users
    }

    fn by_ids(&self, person: &Person) -> Option<Match<'u>> {
        let mut users = self.unowned(self.by_id.find(&person.keys));
        // A family may share an address.
        users.retain(|user| !has_other_id(person, user) || has_like_name(person, user));
        let is_sure = |user: &&User| {
            let has_id =
                user.student_id.as_ref().is_some_and(|id| !id.contains('@') && person.has_key(id));
            match same_address(person, user) {
                _ if has_other_id(person, user) => false,
                Some(true) => has_id || has_like_name(person, user),
                Some(false) => has_same_name(person, user),
                None => has_like_name(person, user),
            }
        };
        match (&Vec::from_iter(users.iter().copied().filter(is_sure))[..], &users[..]) {
            (&[only], _) => Some(Match::Known(only)),
            (_, []) => None,
            (_, [only]) => {
                let reason = match same_address(person, only) {
                    _ if has_other_id(person, only) => "has this address, but another id",
                    Some(true) => "has this address, but another name",
                    Some(false) => "has this id, but another name and address",
                    None => "has this id, but another name",
                };
                Some(ask(users, reason))
            }
            _ => Some(ask(users, "each have this id or this address")),
        }
    }

    fn by_names(&self, person: &Person) -> Option<Match<'u>> {
        let (others, namesakes): (Vec<_>, Vec<_>) = self
            .unowned(self.by_full_name.find(&[name_key(&person.name)]))
            .into_iter()
            .partition(|user| has_other_id(person, user));
        match namesakes[..] {
            [] => {}
            [only] if same_address(person, only) == Some(false) => {
                return Some(ask(namesakes, "has this name, but another address"));
            }
            [only] if has_same_name(person, only) => return Some(Match::Known(only)),
            [_] => return Some(ask(namesakes, "has nearly this name")),
            _ => return Some(ask(namesakes, "each have this name")),
        }
        let names = [&person.name, &person.account_name()]
            .map(String::clone)
            .into_iter()
            .chain(person.keys.clone());
        let keys = Vec::from_iter(names.flat_map(|name| [name_key(&name), words(&name).concat()]));
        let mut users = self.unowned(self.by_account_name.find(&keys));
        users.retain(|user| !has_other_id(person, user) && has_like_name(person, user));
        // Anyone can register under a student's name, so that alone proves nothing.
        if !users.is_empty() {
            return Some(ask(users, "may be theirs, to judge by its name"));
        }
        Some(Match::New(
            others
                .first()
                .map(|user| format!("{} has this name, but another id", described(user)))
                .unwrap_or_default(),
        ))
    }
}

fn ask<'u>(users: Vec<&'u User>, reason: &str) -> Match<'u> {
    let names = Vec::from_iter(users.iter().map(|user| described(user))).join(" and ");
    let noun = if users.len() == 1 { "account" } else { "accounts" };
    Match::Unclear(users, format!("the {noun} {names} {reason}"))
}

fn described(user: &User) -> String {
    let mut details = Vec::from_iter(
        [&user.full_name, &user.student_id, &user.email].into_iter().flatten().map(String::as_str),
    );
    details.dedup();
    let details = if details.is_empty() { "on no list".to_owned() } else { details.join(", ") };
    format!("`{}` ({details})", user.name)
}

/// The same for `Lee, Ann` and `ann.lee`.
fn name_key(name: &str) -> String {
    let mut words = words(name);
    words.sort();
    if words.is_empty() { folded(name) } else { words.join(" ") }
}

/// `None` unless both have one. A list without ids leaves the address in the id's place.
fn same_address(person: &Person, user: &User) -> Option<bool> {
    let address = user.email.as_ref().or(user.student_id.as_ref().filter(|id| id.contains('@')))?;
    person.email.as_ref().map(|_| person.has_key(address))
}

/// Whether both have a student number, and not the same one.
fn has_other_id(person: &Person, user: &User) -> bool {
    person.has_number
        && user.student_id.as_ref().is_some_and(|id| !id.contains('@') && !person.has_key(id))
}

/// In any order and case, but letter for letter: in ASCII, many Chinese names are one.
fn has_same_name(person: &Person, user: &User) -> bool {
    let parts = |name: &str| {
        let mut parts =
            Vec::from_iter(name.split([' ', ',']).filter(|part| !part.is_empty()).map(folded));
        parts.sort();
        parts
    };
    user.full_name.as_ref().is_some_and(|name| parts(name) == parts(&person.name))
}

/// Allows for a slip of spelling, a middle name, and for either having no name.
fn has_like_name(person: &Person, user: &User) -> bool {
    let name = user
        .full_name
        .as_ref()
        .filter(|&name| person.has_name && Some(name) != user.student_id.as_ref());
    let Some(name) = name else { return true };
    let (one, other) = (words(name), words(&person.name));
    let is_within = |part: &[String], whole: &[String]| {
        part.len() > 1 && part.iter().all(|word| whole.contains(word))
    };
    let is_spelt_alike =
        |one: &str, other: &str| strsim::normalized_levenshtein(one, other) >= SAME_SPELLING;
    is_within(&one, &other)
        || is_within(&other, &one)
        || is_spelt_alike(&one.join(" "), &other.join(" "))
        || is_spelt_alike(&name_key(name), &name_key(&person.name))
}

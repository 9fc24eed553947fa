//! Accounts.

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use utoipa::ToSchema;

use super::{Extension, Membership, Moment, SetId, UserId};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct User {
    #[serde(skip_serializing)]
    #[schema(ignore)]
    pub(crate) id: UserId,
    /// The name that others see.
    pub name: String,
    /// From a class list. Only administrators see it.
    pub full_name: Option<String>,
    /// From a class list too.
    pub student_id: Option<String>,
    pub email: Option<String>,
    pub is_admin: bool,
    /// They cannot sign in. Their results stay.
    pub is_disabled: bool,
    /// They are on a class list, so their scores are private unless a set says otherwise.
    pub is_listed: bool,
    #[serde(rename(deserialize = "in_groups"), deserialize_with = "lines")]
    pub groups: Vec<String>,
    pub(crate) created_at: Moment,
    /// Those that hold for them. Only a user who is asking has them here.
    #[serde(skip)]
    pub(crate) extensions: Vec<Extension>,
    /// As with `extensions`.
    #[serde(skip)]
    pub(crate) contests: Vec<Membership>,
}

/// Reads a list that the database keeps with a name on each line.
pub fn lines<'de, D: serde::Deserializer<'de>>(column: D) -> Result<Vec<String>, D::Error> {
    Ok(String::deserialize(column)?.lines().map(str::to_owned).collect())
}

impl User {
    pub(crate) fn runs_site(&self) -> bool {
        self.is_admin && !self.is_disabled
    }

    pub(crate) fn membership(&self, contest: &SetId) -> Option<&Membership> {
        self.contests.iter().find(|own| own.set_id == *contest)
    }

    pub(crate) fn team_in(&self, contest: &SetId) -> Option<&str> {
        self.membership(contest)?.team_id.as_deref()
    }

    /// Administrators are on every jury.
    pub(crate) fn is_jury_of(&self, contest: &SetId) -> bool {
        self.is_admin || self.membership(contest).is_some_and(|own| own.is_jury)
    }

    /// All that a search may find, also as it is typed without accents.
    pub(crate) fn search_text(&self) -> String {
        let details = [&self.full_name, &self.student_id, &self.email].into_iter().flatten();
        let parts = [&self.name].into_iter().chain(details).chain(&self.groups);
        let text = Vec::from_iter(parts.map(String::as_str)).join("\n");
        searchable(&format!("{text}\n{}", deunicode::deunicode(&text)))
    }
}

#[derive(Default)]
pub struct NewUser {
    pub name: String,
    /// Whoever has one is listed.
    pub full_name: Option<String>,
    pub student_id: Option<String>,
    pub email: Option<String>,
    pub groups: Vec<String>,
    pub password_hash: String,
    pub is_admin: bool,
}

/// What is left out stays as it is. An empty text clears its field.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct UserChange {
    pub name: Option<String>,
    #[serde(deserialize_with = "null_as_empty")]
    pub full_name: Option<String>,
    #[serde(deserialize_with = "null_as_empty")]
    pub student_id: Option<String>,
    #[serde(deserialize_with = "null_as_empty")]
    pub email: Option<String>,
    pub groups: Option<Vec<String>>,
    pub is_listed: Option<bool>,
    pub is_admin: Option<bool>,
    pub is_disabled: Option<bool>,
}

fn null_as_empty<'de, D: serde::Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    Ok(Some(Option::deserialize(value)?.unwrap_or_default()))
}

impl UserChange {
    pub(crate) fn applied_to(&self, old: &User) -> User {
        let text = |new: &Option<String>, old: &Option<String>| {
            new.clone().or_else(|| old.clone()).filter(|text| !text.is_empty())
        };
        User {
            name: self.name.clone().unwrap_or_else(|| old.name.clone()),
            full_name: text(&self.full_name, &old.full_name),
            student_id: text(&self.student_id, &old.student_id),
            email: text(&self.email, &old.email),
            groups: self.groups.clone().unwrap_or_else(|| old.groups.clone()),
            is_listed: self.is_listed.unwrap_or(old.is_listed),
            is_admin: self.is_admin.unwrap_or(old.is_admin),
            is_disabled: self.is_disabled.unwrap_or(old.is_disabled),
            ..old.clone()
        }
    }
}

/// A token, or a browser's session, as its owner sees it in a list.
#[derive(Deserialize)]
pub struct StoredToken {
    pub hash: String,
    pub label: Option<String>,
    pub created_at: Option<Moment>,
    pub expires_at: Moment,
}

/// Names that differ only in case are the same.
pub fn folded(name: &str) -> String {
    name.trim().to_lowercase().nfc().collect()
}

/// A part of a word may end in a sigma that the whole word has in its middle.
pub fn searchable(text: &str) -> String {
    folded(text).replace('ς', "σ")
}

/// Names that look alike have the same one. See Unicode's UTS 39.
pub fn skeleton(name: &str) -> String {
    // Some letters look alike only as capitals, and a capital I is taken for an l.
    let lower = String::from_iter(unicode_security::skeleton(name)).to_lowercase();
    String::from_iter(unicode_security::skeleton(&lower)).replace('i', "l")
}

/// Whether two names cannot both be had. People tell plain `Ian` from `Lan`.
pub fn names_clash(one: &str, other: &str) -> bool {
    folded(one) == folded(other)
        || (!(one.is_ascii() && other.is_ascii()) && skeleton(one) == skeleton(other))
}

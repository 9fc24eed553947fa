//! Accounts.

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use utoipa::ToSchema;

use super::{Moment, UserId};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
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
    pub is_admin: bool,
    /// They are on a class list, so their scores are private unless a set says otherwise.
    pub is_listed: bool,
    #[serde(rename(deserialize = "in_groups"), deserialize_with = "lines")]
    pub groups: Vec<String>,
    pub(crate) created_at: Moment,
}

/// Reads a list that the database keeps with a name on each line.
pub fn lines<'de, D: serde::Deserializer<'de>>(column: D) -> Result<Vec<String>, D::Error> {
    Ok(String::deserialize(column)?.lines().map(str::to_owned).collect())
}

#[derive(Default)]
pub struct NewUser {
    pub name: String,
    pub full_name: Option<String>,
    pub student_id: Option<String>,
    pub password_hash: String,
    pub is_admin: bool,
}

/// Names that differ only in case are the same.
pub fn folded(name: &str) -> String {
    name.trim().to_lowercase().nfc().collect()
}

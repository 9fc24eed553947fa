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
    pub(crate) created_at: Moment,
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

//! Teams and problems, as a scoreboard names them.

use gridjudge_standings::Worth;
use serde::{Deserialize, Serialize};

/// The most that CLICS allows.
const MAX_ID: usize = 36;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Team {
    pub id: String,
    pub name: String,
    /// Such as its table's number.
    pub label: Option<String>,
    pub organization: Option<Named>,
    pub groups: Vec<Named>,
    /// It is on no scoreboard.
    pub is_hidden: bool,
}

/// A group or an organisation.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Named {
    pub id: String,
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Problem {
    pub id: String,
    /// Such as `A`.
    pub label: String,
    pub name: String,
    /// Its balloon's colour in words, and as `#rrggbb` or `#rgb`.
    pub color: Option<String>,
    pub rgb: Option<String>,
    pub time_seconds: Option<f64>,
    pub worth: Worth,
}

impl Named {
    /// For one that has only a name.
    pub fn called(name: &str) -> Self {
        Self { id: identifier(&name.to_lowercase()), name: name.to_owned() }
    }
}

impl Problem {
    /// `A` to `Z`, and then `AA`.
    pub fn label_at(place: usize) -> String {
        let before = (place / 26).checked_sub(1).map(Self::label_at).unwrap_or_default();
        format!("{before}{}", char::from(b'A' + (place % 26) as u8))
    }

    /// With its `#`, if the text is a colour.
    pub(crate) fn rgb_of(text: &str) -> Option<String> {
        let digits = text.trim().trim_start_matches('#');
        ([3, 6].contains(&digits.len()) && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
            .then(|| format!("#{digits}"))
    }
}

/// The text itself if CLICS takes it for an id. Otherwise one like it, which few other texts get.
pub fn identifier(text: &str) -> String {
    let is_allowed = |sign: char| sign.is_ascii_alphanumeric() || "_-.".contains(sign);
    let is_good =
        text.chars().all(is_allowed) && !text.starts_with(['-', '.']) && !text.ends_with('.');
    if is_good && (1..=MAX_ID).contains(&text.len()) {
        return text.to_owned();
    }
    let letters =
        deunicode::deunicode(text).replace(|sign: char| !sign.is_ascii_alphanumeric(), "_");
    let hash = gridjudge_base::Digest::default().add(text).finish();
    format!("{}_{}", &letters[..letters.len().min(MAX_ID - 7)], &hash[..6])
}

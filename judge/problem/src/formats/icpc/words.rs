//! YAML values that packages write in more than one way.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::ValidatorArguments;

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "a word or a number")]
pub(crate) enum Scalar {
    Text(String),
    Whole(i64),
    Number(f64),
    Flag(bool),
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "words, or a list of them")]
pub(crate) enum Words {
    Joined(Scalar),
    List(Vec<Scalar>),
}

/// One value for all, or one for each name.
#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "a value, or values by name")]
pub(crate) enum Keyed<T> {
    One(T),
    ByName(BTreeMap<String, T>),
}

impl Keyed<Words> {
    /// The words; or the legacy format's pair of a validator's `name` and its `flags`.
    pub fn name_and_flags(&self) -> (Option<String>, Vec<String>) {
        match self {
            Self::One(flags) => (None, words(&Some(flags.clone()))),
            Self::ByName(pair) => {
                (words(&pair.get("name").cloned()).pop(), words(&pair.get("flags").cloned()))
            }
        }
    }
}

impl Scalar {
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Whole(number) => number.to_string(),
            Self::Number(number) => format!("{number:?}"),
            Self::Flag(flag) => flag.to_string(),
        }
    }
}

/// A list's items stay whole, and a string is split at its spaces.
pub(crate) fn words(stated: &Option<Words>) -> Vec<String> {
    match stated {
        None => Vec::new(),
        Some(Words::Joined(text)) => text.text().split_whitespace().map(str::to_owned).collect(),
        Some(Words::List(items)) => items.iter().map(Scalar::text).collect(),
    }
}

impl From<&Keyed<Words>> for ValidatorArguments {
    fn from(stated: &Keyed<Words>) -> Self {
        let by_name = match (stated, stated.name_and_flags()) {
            (Keyed::One(_), (_, others)) => return Self { others, ..Self::default() },
            (Keyed::ByName(map), (name, flags)) if map.contains_key("flags") => {
                name.map(|name| (name, flags)).into_iter().collect()
            }
            (Keyed::ByName(map), _) => {
                map.iter().map(|(name, own)| (name.clone(), words(&Some(own.clone())))).collect()
            }
        };
        Self { by_name, ..Self::default() }
    }
}

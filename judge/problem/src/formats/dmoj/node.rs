//! A map in `init.yml`, which takes every key that it lacks from the maps around it.

use gridjudge_base::Error;
use gridjudge_base::text::misspelt;
use gridjudge_base::yaml::Document;
use serde_yaml::{Mapping, Value};

use crate::formats::values;

/// The keys that bear on verdicts and points.
const DECIDING_KEYS: &str = "archive test_cases pretest_test_cases points batched dependencies \
    checker generator generator_args generator_in interactive signature_grader binary_data \
    unbuffered output_limit_length custom_judge";
/// Each with what it asks for.
const UNSUPPORTED: [(&str, &str); 5] = [
    ("custom_judge", "a grader written against DMOJ's Python classes"),
    ("communication", "a manager of several processes"),
    ("output_only", "answers in a zip that is matched by DMOJ's rules"),
    ("file_io", "files that a program may name in any letter case"),
    ("symlinks", "links to files of DMOJ's judge"),
];

#[derive(Clone)]
pub(super) struct Node<'y> {
    document: &'y Document,
    /// The outermost first.
    maps: Vec<&'y Mapping>,
}

impl<'y> Node<'y> {
    pub fn top(document: &'y Document, value: &'y Value) -> Result<Self, Error> {
        Self { document, maps: Vec::new() }.child("test_cases", value)
    }

    /// An item of the list under `key`.
    pub fn child(&self, key: &str, value: &'y Value) -> Result<Self, Error> {
        let map = value.as_mapping();
        let map = map
            .ok_or_else(|| self.error_at(key, "expected keys with values, such as `points: 5`"))?;
        for name in map.keys().filter_map(Value::as_str) {
            let plain = name.replace('-', "_");
            let known = DECIDING_KEYS.split_whitespace();
            let cause = match UNSUPPORTED.iter().find(|(known, _)| *known == plain) {
                Some((_, what)) => format!("`{name}` asks for {what}, which cannot be run here"),
                None if name.ends_with('+') => {
                    format!("`{name}` is Python code, which cannot be run here")
                }
                None if let Some(meant) = misspelt(&plain, known) => {
                    format!("unknown key `{name}`; did you mean `{meant}`?")
                }
                None => continue,
            };
            return Err(self.error_at(name, cause));
        }
        Ok(Self { document: self.document, maps: [&self.maps[..], &[map]].concat() })
    }

    /// The map under `key`, by itself.
    pub fn inner(&self, key: &str) -> Result<Option<Self>, Error> {
        let read = |value: &'y Value| match value.as_mapping() {
            Some(map) => Ok(Self { document: self.document, maps: vec![map] }),
            None => Err(self.error_at(key, format!("`{key}` must have keys with values"))),
        };
        self.get(key).map(read).transpose()
    }

    pub fn error_at(&self, text: &str, cause: impl Into<String>) -> Error {
        self.document.error_at(text, cause)
    }

    pub fn has_own(&self, key: &str) -> bool {
        self.maps.last().is_some_and(|map| map.contains_key(key))
    }

    pub fn get(&self, key: &str) -> Option<&'y Value> {
        let under = |key: &str| self.maps.iter().rev().find_map(|map| map.get(key));
        under(key).or_else(|| under(&key.replace('_', "-"))).filter(|value| !value.is_null())
    }

    pub fn text(&self, key: &str) -> Result<Option<String>, Error> {
        self.parsed(key, "a word", |text| Some(text.to_owned()))
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, Error> {
        self.parsed(key, "a number from 0", values::amount)
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>, Error> {
        self.parsed(key, "true or false", values::truth)
    }

    /// A list of words, or one word.
    pub fn words(&self, key: &str) -> Result<Vec<String>, Error> {
        let items = self.get(key).map(values::items).unwrap_or_default();
        let words = items.iter().map(values::text).collect::<Option<_>>();
        words
            .ok_or_else(|| self.error_at(key, format!("`{key}` must be a word or a list of words")))
    }

    pub fn numbers(&self, key: &str) -> Result<Vec<f64>, Error> {
        let numbers =
            self.words(key)?.iter().map(|word| values::amount(word)).collect::<Option<_>>();
        numbers
            .ok_or_else(|| self.error_at(key, format!("`{key}` must be a list of numbers from 0")))
    }

    fn parsed<T>(
        &self,
        key: &str,
        wanted: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let read = |value| {
            let parsed = values::text(value).and_then(|text| parse(&text));
            parsed.ok_or_else(|| self.error_at(key, format!("`{key}` must be {wanted}")))
        };
        self.get(key).map(read).transpose()
    }
}

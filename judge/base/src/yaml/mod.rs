//! The one place that reads YAML. Aliases expand, so their number and the file's size are capped.

mod fields;
mod spelt;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{DeserializeOwned, DeserializeSeed, IgnoredAny};

use crate::text::{self, ParseError, misspelt, unknown};
use crate::{Content, Error};

/// For files that people write.
pub const MAX_BYTES: u64 = 256 << 10;
const MAX_ALIASES: usize = 64;

pub struct Document {
    path: PathBuf,
    text: String,
}

impl Document {
    pub fn new(path: &Path, text: String) -> Self {
        Self { path: path.to_owned(), text }
    }

    /// A missing file reads as an empty one.
    pub fn read(path: &Path, max_bytes: u64) -> Result<Self, Error> {
        match path.metadata() {
            Err(_) => Ok(Self::new(path, String::new())),
            Ok(file) if file.len() > max_bytes => Err(Error::in_file(
                path,
                format!("larger than the limit of {} KiB", max_bytes >> 10),
            )),
            Ok(_) => Ok(Self::new(path, Content::Raw(path.to_owned()).text()?)),
        }
    }

    /// An empty document gives the default.
    pub fn parse<T: DeserializeOwned + Default>(&self) -> Result<T, Error> {
        if self.text.is_empty() {
            return Ok(T::default());
        }
        let mut aliases = text::lines(&self.text).flat_map(|line| {
            let words = line.text.split([' ', '\t', ',', '[', '{', ':']);
            words.filter(|word| word.len() > 1 && word.starts_with('*')).map(move |_| line)
        });
        if let Some(line) = aliases.nth(MAX_ALIASES).filter(|_| self.text.contains('&')) {
            return Err(line
                .error(format!("more than the limit of {MAX_ALIASES} aliases"))
                .in_file(&self.path));
        }
        let parsed: Result<Option<T>, _> = serde_yaml::from_str(&self.text);
        parsed.map(Option::unwrap_or_default).map_err(|error| self.explain(&error))
    }

    /// As [`Document::parse`], but every scalar is the text that was written, so `1.10` is not `1.1`.
    pub fn parse_as_spelt<T: DeserializeOwned + Default>(&self) -> Result<T, Error> {
        let shape: serde_yaml::Value = self.parse()?;
        if shape.is_null() {
            return Ok(T::default());
        }
        let spelt =
            spelt::Shape(&shape).deserialize(serde_yaml::Deserializer::from_str(&self.text));
        // Parsing it plainly tells the line of a fault.
        spelt
            .and_then(serde_yaml::from_value)
            .map_err(|error| self.parse::<T>().err().unwrap_or_else(|| self.explain(&error)))
    }

    /// The same file, with its text rewritten line for line.
    pub fn map_text(self, rewrite: impl FnOnce(&str) -> String) -> Self {
        Self { text: rewrite(&self.text), ..self }
    }

    /// Refuses a key that is nearly one of these. Other judges' files may have any further keys.
    pub fn require_spelling<'k>(
        &self,
        known: impl Iterator<Item = &'k str> + Clone,
    ) -> Result<(), Error> {
        let keys: BTreeMap<String, IgnoredAny> = self.parse()?;
        match keys.keys().find_map(|key| Some((key, misspelt(key, known.clone())?))) {
            Some((key, meant)) => {
                Err(self.error_at(key, format!("unknown key `{key}`; did you mean `{meant}`?")))
            }
            None => Ok(()),
        }
    }

    /// Parses one of our own formats, refusing a newer version before any of its keys.
    pub fn parse_versioned<T: DeserializeOwned + Default>(&self, newest: u32) -> Result<T, Error> {
        #[derive(Default, Deserialize)]
        #[serde(expecting = "keys with values, such as `version: 1`")]
        struct Versioned {
            version: Option<u32>,
        }
        match self.parse::<Versioned>()?.version {
            Some(0) => Err(self.error_at("version", "versions start at 1")),
            Some(version) if version > newest => Err(self.error_at(
                "version",
                format!("version {version} is newer than this gridjudge reads ({newest}); upgrade gridjudge"),
            )),
            _ => self.require_keys(fields::of::<T>()).and_then(|()| self.parse()), }
    }

    fn require_keys(&self, known: &[&str]) -> Result<(), Error> {
        let keys: BTreeMap<String, IgnoredAny> = self.parse()?;
        let stray = keys.keys().find(|key| !known.contains(&key.as_str()));
        stray.map_or(Ok(()), |key| Err(self.error_at(key, unknown("key", key, known))))
    }

    pub fn error_at(&self, key: &str, cause: impl Into<String>) -> Error {
        let lines =
            || text::lines(&self.text).filter(|line| !line.text.trim_start().starts_with('#'));
        let line = lines().find(|line| line.text.trim_start().starts_with(key));
        match line.or_else(|| lines().find(|line| line.text.contains(key))) {
            Some(line) => line.error(cause).in_file(&self.path),
            None => Error::in_file(&self.path, cause.into()),
        }
    }

    fn explain(&self, error: &serde_yaml::Error) -> Error {
        let mut cause = error.to_string();
        let (line, column) =
            error.location().map_or((1, 1), |place| (place.line(), place.column()));
        cause = cause.replacen(&format!(" at line {line} column {column}"), "", 1);
        for (rust, plain) in
            [("f64", "a number"), ("u64", "a whole number"), ("u32", "a whole number")]
        {
            cause = cause.replace(&format!("expected {rust}"), &format!("expected {plain}"));
        }
        if self.text.lines().any(|line| line.starts_with("<<<<<<<")) {
            cause = "a merge conflict is not resolved".to_owned();
        }
        let shown = self.text.lines().nth(line - 1).unwrap_or_default();
        if let Some(advice) = advice(&cause, shown) {
            cause = format!("{cause}; {advice}");
        }
        ParseError::new(line, Some(column), shown, cause).in_file(&self.path)
    }
}

/// The next step after one of the usual slips, which the parser names only by its symptom.
fn advice(cause: &str, line: &str) -> Option<&'static str> {
    let indent = &line[..line.len() - line.trim_start().len()];
    let key = cause.split(": ").next().unwrap_or_default();
    if indent.contains('\t') {
        Some("indent with spaces, and not with tabs")
    } else if cause.contains("mapping values are not allowed") {
        Some("put a value that holds `: ` in quotes, and line up the keys of one level")
    } else if key.contains(':') && cause.contains("unit value") {
        Some("put a space after the colon")
    } else {
        None
    }
}

use std::fmt;
use std::path::Path;

use super::visible;
use crate::{Error, Place};

/// How many characters of a faulty line are shown.
const SHOWN: usize = 72;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ParseError {
    /// Counted from 1.
    pub line: usize,
    /// In characters, from 1; `None` where the whole line is meant.
    pub column: Option<usize>,
    /// A clause without a final full stop.
    pub cause: String,
    shown: String,
    caret: Option<usize>,
}

impl ParseError {
    /// Keeps the part of `text` around `column` for showing.
    pub fn new(line: usize, column: Option<usize>, text: &str, cause: impl Into<String>) -> Self {
        let at = column.map_or(0, |column| column.saturating_sub(1));
        let skipped = at.saturating_sub(SHOWN * 2 / 3);
        let mut rest = text.chars().skip(skipped);
        let before: String = rest.by_ref().take(at - skipped).collect();
        let after: String = rest.by_ref().take(SHOWN - (at - skipped)).collect();
        let mut shown = String::from(if skipped > 0 { "..." } else { "" });
        shown += &visible(before.as_bytes());
        let caret = column.map(|_| shown.chars().count());
        shown += &visible(after.as_bytes());
        if rest.next().is_some() {
            shown += "...";
        }
        Self { line, column, cause: cause.into(), shown, caret }
    }

    /// The same error in a text that had `lines` more lines before it.
    pub fn after_lines(self, lines: usize) -> Self {
        Self { line: self.line + lines, ..self }
    }

    /// The faulty line, with a caret under the column; empty if the line is.
    pub fn excerpt(&self) -> String {
        if self.shown.is_empty() {
            return String::new();
        }
        let number = self.line.to_string();
        let mut excerpt = format!("{number} | {}\n", self.shown);
        if let Some(caret) = self.caret {
            excerpt += &format!("{} | {}^\n", " ".repeat(number.len()), " ".repeat(caret));
        }
        excerpt
    }

    /// The same as an error in one of the user's files.
    pub fn in_file(&self, path: &Path) -> Error {
        let place = Place { path: path.to_owned(), line: Some(self.line), column: self.column };
        Error {
            detail: self.excerpt().trim_end().to_owned(),
            ..Error::input(&self.cause).at(place)
        }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}", self.line)?;
        if let Some(column) = self.column {
            write!(f, ", column {column}")?;
        }
        write!(f, ": {}", self.cause)
    }
}

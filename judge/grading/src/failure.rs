use std::fmt::Display;

use crate::{Case, Content, Error};

/// Why inputs or answers could not be made.
#[derive(Debug)]
pub enum Failure {
    /// The reference or a generator crashed or gave up, as this explains.
    NoAnswer(String),
    /// A file is wrong, or the judge failed.
    Error(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl Failure {
    /// The same, as said of `subject`.
    pub fn of(self, subject: impl Display) -> Self {
        self.reworded(|text| format!("{subject}: {text}"))
    }

    /// The same, for an input that may be in no file, so that the command must lead to it.
    pub fn about_made(self, input: &Content, case: &Case, command: impl Display) -> Self {
        let subjects = [input.path().display().to_string(), format!("case {}", case.name)];
        self.reworded(|text| {
            let cause = subjects.iter().find_map(|subject| text.strip_prefix(subject));
            let cause = cause.map_or_else(|| format!(": {text}"), str::to_owned);
            format!("case {}, made by `{command}`{cause}", case.name)
        })
    }

    fn reworded(self, reword: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::NoAnswer(text) => Self::NoAnswer(reword(text)),
            Self::Error(Error::Input(text)) => Error::Input(reword(text)).into(),
            Self::Error(Error::Judge(text)) => Error::Judge(reword(text)).into(),
        }
    }
}

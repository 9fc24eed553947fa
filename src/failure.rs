//! Exit statuses, and the errors that end a command.

use std::fmt::Display;

use gridjudge_grading::{Error, Verdict};
use gridjudge_reference::Defect;
use gridjudge_workshop as workshop;

/// The exit statuses. They are part of the interface; a greater one outranks a lesser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// All is accepted, solved or up to date.
    Yes = 0,
    /// The work was done, and the result is no.
    No = 1,
    /// The call or an input file is wrong.
    BadInput = 2,
    /// The judge itself failed.
    JudgeError = 3,
}

impl Status {
    pub fn yes_if(condition: bool) -> Self {
        if condition { Self::Yes } else { Self::No }
    }
}

#[derive(Debug)]
pub struct Failure {
    pub status: Status,
    pub message: String,
}

impl Failure {
    pub fn bad_input(message: impl Display) -> Self {
        Self { status: Status::BadInput, message: message.to_string() }
    }

    pub fn judge_error(message: impl Display) -> Self {
        Self { status: Status::JudgeError, message: message.to_string() }
    }
}

impl From<Defect> for Failure {
    fn from(defect: Defect) -> Self {
        Self::judge_error(defect)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(message) => Self::bad_input(message),
            Error::Judge(message) => Self::judge_error(message),
        }
    }
}

impl From<workshop::Failure> for Failure {
    fn from(failure: workshop::Failure) -> Self {
        match failure {
            workshop::Failure::Error(error) => error.into(),
            workshop::Failure::NoAnswer(message) => Self { status: Status::No, message },
        }
    }
}

impl From<gridjudge_server::Failure> for Failure {
    fn from(failure: gridjudge_server::Failure) -> Self {
        if failure.is_own_fault() { Self::judge_error(failure) } else { Self::bad_input(failure) }
    }
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        if verdict == Verdict::JE { Self::JudgeError } else { Self::yes_if(verdict == Verdict::AC) }
    }
}

//! The exit statuses, and the one place where errors and verdicts become them.

use gridjudge_base::{Error, Fault};
use gridjudge_problem::Verdict;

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

impl From<&Error> for Status {
    fn from(error: &Error) -> Self {
        match error.fault {
            Fault::Input => Self::BadInput,
            Fault::NoAnswer => Self::No,
            Fault::Judge => Self::JudgeError,
        }
    }
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        if verdict == Verdict::JE { Self::JudgeError } else { Self::yes_if(verdict == Verdict::AC) }
    }
}

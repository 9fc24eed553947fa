//! The verdicts.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    AC,
    WA,
    TLE,
    MLE,
    OLE,
    RTE,
    CE,
    /// Judge error: never the contestant's fault.
    JE,
}

impl Verdict {
    pub fn meaning(self) -> &'static str {
        match self {
            Self::AC => "accepted",
            Self::WA => "wrong answer",
            Self::TLE => "time limit exceeded",
            Self::MLE => "memory limit exceeded",
            Self::OLE => "output limit exceeded",
            Self::RTE => "run-time error",
            Self::CE => "compile error",
            Self::JE => "judge error",
        }
    }

    /// As the package format has it, which knows neither `MLE` nor `OLE`.
    pub fn in_packages(self) -> Self {
        match self {
            Self::MLE => Self::RTE,
            Self::OLE => Self::WA,
            verdict => verdict,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}"))
    }
}

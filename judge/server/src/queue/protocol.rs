//! The subjects and messages, which are JSON. A worker drops a task that it cannot read, and its
//! lease brings it back. A change that old workers would misread needs `v2`.

use serde::{Deserialize, Serialize};

use super::objects::Payload;
use crate::model::{SubmissionId, Ticket};

pub const STREAM: &str = "gridjudge-v1-jobs";
pub const JOBS: &str = "gridjudge.v1.jobs";
pub const WAKE: &str = "gridjudge.v1.wake";
pub const HELLO: &str = "gridjudge.v1.hello";
pub const REPORTS: &str = "gridjudge.v1.reports";

/// The jobs that need the same of a worker. Each lane has a subject and a consumer.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Lane {
    /// The submission's, and those of the problem's own programs.
    pub languages: Vec<String>,
    /// For a worker's spare slot.
    pub is_spare: bool,
}

impl Lane {
    pub fn new(language: &str, jury_languages: &[String]) -> Self {
        let mut languages = [jury_languages, &[language.to_owned()]].concat();
        languages.retain(|language| !language.is_empty());
        languages.sort();
        languages.dedup();
        Self { languages, is_spare: false }
    }

    /// Such as `python-rust`, in signs that NATS allows.
    pub fn name(&self) -> String {
        let sign = |byte: u8| match byte.is_ascii_alphanumeric() {
            true => char::from(byte).to_string(),
            false => format!("_{byte:02x}"),
        };
        let names = self.languages.iter().map(|id| String::from_iter(id.bytes().map(sign)));
        // Handed-in answers may need no language at all.
        let name = if self.languages.is_empty() {
            "_none".to_owned()
        } else {
            Vec::from_iter(names).join("-")
        };
        name + if self.is_spare { "--spare" } else { "" }
    }

    pub fn subject(&self) -> String {
        format!("{JOBS}.{}", self.name())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Report {
    /// Asks for the job. Only a job that started counts against its submission if it dies.
    Started {
        ticket: Ticket,
        worker: String,
    },
    Progress {
        ticket: Ticket,
        submission: SubmissionId,
        letters: String,
    },
    Finished {
        ticket: Ticket,
        record: Payload,
    },
    /// `missing` is an object that is not in the store, or not as its hash says.
    GivenBack {
        ticket: Ticket,
        cause: String,
        missing: Option<String>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Noted,
    /// The job is another's now, or done.
    Stale,
    /// It was not stored.
    Again,
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).expect("messages have only string keys")
}

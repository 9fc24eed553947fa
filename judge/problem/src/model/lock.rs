//! `gridjudge.lock`: what each answer was made from, and whether it is proved optimal.

use std::collections::BTreeMap;
use std::path::Path;

use gridjudge_base::yaml::Document;
use gridjudge_base::{Content, Digest, Error};
use serde::{Deserialize, Serialize};

/// The file's name in a problem's folder.
pub const FILE: &str = "gridjudge.lock";
/// It is in a problem's folder while `regen` is renaming files.
pub const JOURNAL: &str = ".gridjudge-journal";
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 64 << 20;

/// The whole file. It holds no times and no tool version, so it is stable under git.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Lock {
    version: u32,
    /// By the case's name.
    pub cases: BTreeMap<String, Record>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    /// The input's [`Digest`].
    pub input: String,
    /// Set if `regen` made the input: the hash of the generator and its arguments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generator: Option<String>,
    /// The answer's [`Digest`].
    pub answer: String,
    /// The reference program's hash, or `builtin:NAME`.
    pub reference: String,
    /// For a puzzle.
    pub metric: Option<String>,
    /// No solution costs less than the answer.
    pub proved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// The answer was made for another input.
    Stale,
    /// It was never proved, or the answer or the metric has changed.
    Unproved,
    Proved,
}

impl Default for Lock {
    fn default() -> Self {
        Self { version: VERSION, cases: BTreeMap::new() }
    }
}

impl Lock {
    pub(crate) fn read(root: &Path) -> Result<Self, Error> {
        Document::read(&root.join(FILE), MAX_BYTES)?.parse_versioned(VERSION)
    }

    pub fn to_text(&self) -> String {
        let body = serde_yaml::to_string(self).expect("a lock holds only plain values");
        format!("# Written by `gridjudge regen`. Keep it under version control.\n{body}")
    }

    /// Whether any record proves this answer for this input.
    pub fn proves(
        &self,
        input: &Content,
        answer: &Content,
        metric: Option<&str>,
    ) -> Result<bool, Error> {
        let (input, answer) = (Digest::of(input)?, Digest::of(answer)?);
        Ok(self
            .cases
            .values()
            .any(|record| record.input == input && record.proves(&answer, metric)))
    }
}

impl Record {
    pub fn standing(
        &self,
        input: &Content,
        answer: &Content,
        metric: Option<&str>,
    ) -> Result<Standing, Error> {
        if Digest::of(input)? != self.input {
            return Ok(Standing::Stale);
        }
        let is_proved = self.proved && self.proves(&Digest::of(answer)?, metric);
        Ok(if is_proved { Standing::Proved } else { Standing::Unproved })
    }

    fn proves(&self, answer: &str, metric: Option<&str>) -> bool {
        self.proved && self.answer == answer && self.metric.as_deref() == metric
    }
}
